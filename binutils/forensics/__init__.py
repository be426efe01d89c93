"""What changed between two files, and what is odd about one."""
