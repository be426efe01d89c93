"""The untyped syntax tree: what was written, with nothing yet resolved or checked.

Each node has the `token` that a message about it points at: an operator, a name, or else its
first. Keywords have their standard spelling, whichever alternate was written. Chains of `else if`,
labels, commas and strings are lists. A chain of binary operators leans left, and one of `?:` right;
they may be of any length, so walk them with a loop. All else nests at most `MAXIMUM_NESTING` deep.
"""

# ruff: noqa: F403 (the three modules are one vocabulary)

from compiler.parse.syntax.declarations import *
from compiler.parse.syntax.expressions import *
from compiler.parse.syntax.statements import *
