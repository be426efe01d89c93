"""`strings`: runs of printable characters."""
