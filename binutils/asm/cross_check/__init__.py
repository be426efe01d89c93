"""`--cross-check`: independent tools judge the bytes of each instruction. See `source.py`."""
