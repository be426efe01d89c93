"""The loader's view: sections as the segments and dynamic entries say they really are.

Nothing checks section headers when a program runs, so they can be missing or say anything.
`view.reconcile` tells the steps. A well-formed file comes through them unchanged.
"""
