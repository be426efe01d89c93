"""From sections of code to annotated instructions."""
