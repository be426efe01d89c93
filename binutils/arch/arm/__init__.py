"""32-bit Arm."""
