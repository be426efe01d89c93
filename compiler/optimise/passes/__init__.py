"""The passes, by subject. A file has the name that `--print-after` knows its pass by.

`expand` is a mode of `simplify`, and `last-library` of `library`.
"""
