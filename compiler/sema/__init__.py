"""Semantic analysis: from the syntax tree to a typed tree in which C has nothing left to decide."""
