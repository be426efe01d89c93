"""The way into the parser.

It is recursive descent, with a method for each rule of the grammar. One class holds the rules, in
layers: `cursor.py`, `expressions.py`, `declarations.py` and `statements.py`. Of the program's
meaning it knows only which names are typedefs.
"""

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.parse.statements import Parser
from compiler.parse.syntax.statements import TranslationUnit
from compiler.tokens import Token


def parse_unit(
    tokens: list[Token], options: CompileOptions, reporter: Reporter, skips_unused: bool = False
) -> TranslationUnit:
    """After errors there is still a tree to analyse, unless a declaration had to be skipped.

    It may then hold `Invalid` expressions, and `TypedefName`s that name nothing.
    `skips_unused` leaves out the prototypes that `prototypes.py` describes.
    """
    parser = Parser(tokens, options, reporter)
    unit = parser.translation_unit(skips_unused)
    if parser.has_lost_names:
        reporter.stop_on_errors()
    return unit
