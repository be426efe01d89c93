"""Reading the inputs in order, and resolving their symbols."""
