"""What is particular to each machine."""
