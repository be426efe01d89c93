"""From files to a process that is ready to start."""
