"""The keywords and punctuators, and the groups that the grammar puts them in."""

# ruff: noqa: SIM905 (a list of words reads best as text)

from typing import Final

from compiler.options import CompileOptions

STORAGE_CLASSES: Final = frozenset(["typedef", "extern", "static", "auto", "register"])
# The bits are those of `sema/types.py`.
QUALIFIERS: Final = {"const": 1, "volatile": 2, "restrict": 4, "_Atomic": 8}
TYPE_KEYWORDS: Final = frozenset(
    "void char short int long float double signed unsigned _Bool _Complex __int128 __auto_type "
    "_Float16 __float80 __float128 _Decimal32 _Decimal64 _Decimal128".split()
)
TYPE_NAME_STARTS: Final = frozenset(
    [*TYPE_KEYWORDS, *QUALIFIERS, "struct", "union", "enum", "typeof", "__attribute__", "_Alignas"]
)
DECLARATION_STARTS: Final = frozenset(
    [*TYPE_NAME_STARTS, *STORAGE_CLASSES, "inline", "_Noreturn", "_Thread_local"]
)
# The last five are no keywords, because glibc declares them for the version of GNU C that we claim.
BUILT_IN_TYPEDEFS: Final = (
    "__builtin_va_list __int128_t __uint128_t _Float32 _Float64 _Float128 _Float32x _Float64x"
).split()
# C23's attributes, and GNU's names for them.
STANDARD_ATTRIBUTES: Final = {"maybe_unused": "unused", "nodiscard": "warn_unused_result"} | {
    name: name for name in ("deprecated", "fallthrough", "noreturn")
}

ASSIGNMENTS: Final = frozenset("= *= /= %= += -= <<= >>= &= ^= |=".split())
PRECEDENCES: Final = {
    operator: level
    for level, operators in enumerate(
        ["||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"], 1
    )
    for operator in operators.split()
}
PREFIXES: Final = frozenset(
    "+ - ~ ! * & ++ -- && sizeof _Alignof __alignof__ __extension__ __real__ __imag__".split()
)
SUFFIXES: Final = frozenset("[ ( . -> ++ --".split())

_OTHERS: Final = (
    "if else switch case default while do for goto continue break return _Generic _Static_assert "
    "asm __label__ __builtin_va_arg __builtin_offsetof __builtin_types_compatible_p "
    "] ) { } ? : ; , ... # ##"
)
_WITH_UNDERSCORES: Final = "const volatile restrict inline signed typeof asm"
_ALTERNATES: Final = {
    "__attribute": "__attribute__",
    "__alignof": "__alignof__",
    "__thread": "_Thread_local",
    "__complex": "_Complex",
    "__complex__": "_Complex",
    "__int128__": "__int128",
    "__real": "__real__",
    "__imag": "__imag__",
}


def standard_spellings(options: CompileOptions) -> dict[str, str]:
    """From each way to write a keyword or punctuator of this dialect to the usual way."""
    words = [*DECLARATION_STARTS, *ASSIGNMENTS, *PRECEDENCES, *PREFIXES, *SUFFIXES]
    spellings = {word: word for word in words + _OTHERS.split()} | _ALTERNATES
    for word in _WITH_UNDERSCORES.split():
        spellings[f"__{word}"] = spellings[f"__{word}__"] = word
    if not options.gnu:
        del spellings["asm"], spellings["typeof"]
    if options.standard < 1999:
        del spellings["restrict"]
        if not options.gnu:
            del spellings["inline"]
    return spellings
