"""The kernel that a program sees. Every number and layout here is Linux's, whatever the host."""
