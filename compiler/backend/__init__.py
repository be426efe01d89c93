"""From the IR to assembly text. `emit.py` names the steps; a target is a package beside it."""
