"""The machine-independent IR, in SSA form."""
