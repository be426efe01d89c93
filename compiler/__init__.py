"""pycc, the C compiler. `pipeline.py` names its stages in order."""
