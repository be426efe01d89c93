"""The optimiser. Start at `order.py`, the pipeline, and `catalogue.py`, the list of its passes.

`passes/` has a file a pass. They are built from `analysis/`, `rules/` and `tools/`.
"""
