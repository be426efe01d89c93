"""Lowering: from the typed tree to the IR."""
