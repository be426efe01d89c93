"""The assembler. `pipeline.py` tells the whole story; `target.py` is what a machine supplies."""
