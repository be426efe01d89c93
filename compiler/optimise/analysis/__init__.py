"""What the passes find out about a function or a module."""
