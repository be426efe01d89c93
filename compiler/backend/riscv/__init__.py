"""The RV32 target."""
