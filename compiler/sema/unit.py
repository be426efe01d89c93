"""The analysis of a whole translation unit."""

# Compiled by mypyc.

from typing import final

from compiler.diagnostics import Reporter
from compiler.options import CompileOptions
from compiler.parse import syntax
from compiler.sema import expressions, specifiers, statements, tags
from compiler.sema.context import Context
from compiler.sema.declarations import declare
from compiler.sema.functions import define_function
from compiler.sema.literals import plain_text
from compiler.sema.symbols import finish_unit
from compiler.sema.tree import TYPEDEF, Entity, Expression, Unit
from compiler.sema.types import CType
from compiler.tokens import made_up


@final
class _Analysis(Context):
    def expression(self, node: syntax.Expression) -> Expression:
        return expressions.expression(self, node)

    def type_name(self, node: syntax.TypeName) -> CType:
        return specifiers.type_name(self, node)

    def tagged_type(self, node: syntax.Node) -> CType:
        return tags.tagged_type(self, node)

    def statement_expression(self, node: syntax.StatementExpression) -> Expression:
        return statements.statement_expression(self, node)


def analyse_unit(unit: syntax.TranslationUnit, options: CompileOptions, reporter: Reporter) -> Unit:
    """If the reporter has errors afterwards, the result is not fit to be lowered."""
    return finish_unit(analyse_items(unit, options, reporter))


def analyse_items(
    unit: syntax.TranslationUnit, options: CompileOptions, reporter: Reporter
) -> Context:
    context = _Analysis(options, reporter)
    context.skipped_functions = unit.skipped_functions
    _predeclare(context)
    for item in unit.items:
        if isinstance(item, syntax.Declaration):
            declare(context, item)
        elif isinstance(item, syntax.FunctionDefinition):
            define_function(context, item)
        elif isinstance(item, syntax.StaticAssertion):
            tags.static_assertion(context, item)
        elif isinstance(item, syntax.Pragma):
            tags.pragma(context, item)
        elif isinstance(item, syntax.Assembly):
            context.module.assembly.append(plain_text(context, item.text))
    return context


def _predeclare(context: Context) -> None:
    types = context.types
    typedefs = {"__builtin_va_list": types.va_list} | types.interchange
    if types.word == 8:
        typedefs.update({"__int128_t": types.signed[5], "__uint128_t": types.unsigned[5]})
    context.names.update(
        {name: Entity(TYPEDEF, name, type, made_up(name)) for name, type in typedefs.items()}
    )
