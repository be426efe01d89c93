"""What is shown of a process: its memory map, its trace and its faults."""
