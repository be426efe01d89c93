"""The optimiser: a file a pass. `order.py` names them in the order in which they run."""
