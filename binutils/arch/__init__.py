"""All that is known about each machine, loaded on demand."""
