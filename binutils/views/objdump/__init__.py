"""The views of objdump."""
