"""The standard library's functions, for `__builtin_` names, implicit declarations and hints."""

from functools import cache

from compiler.sema.context import Context
from compiler.sema.tree import FUNCTION, Entity, Traits
from compiler.sema.types import CONST, CType, function_returning
from compiler.tokens import Token

# A letter for the result, then for each parameter: see `_type_named`. A dot is `...`.
_FUNCTIONS = {
    "string.h": """memcpy:ppqz memmove:ppqz mempcpy:ppqz memset:ppiz memcmp:iqqz memchr:pqiz
        strlen:zt strnlen:ztz strcpy:sst stpcpy:sst strncpy:sstz stpncpy:sstz strcat:sst
        strncat:sstz strcmp:itt strncmp:ittz strchr:sti strrchr:sti strstr:stt strpbrk:stt
        strspn:ztt strcspn:ztt strdup:st strndup:stz""",
    "strings.h": """bzero:vpz bcopy:vqpz bcmp:iqqz index:sti rindex:sti strcasecmp:itt
        strncasecmp:ittz""",
    "stdlib.h": """abort:v exit:vi _Exit:vi malloc:pz calloc:pzz realloc:ppz free:vp
        aligned_alloc:pzz abs:ii labs:ll llabs:mm""",
    "unistd.h": "_exit:vi",
    "stdio.h": """printf:it. fprintf:ipt. sprintf:ist. snprintf:iszt. vprintf:ita vfprintf:ipta
        vsprintf:ista vsnprintf:iszta scanf:it. fscanf:ipt. sscanf:itt. puts:it putchar:ii
        fputs:itp fputc:iip putc:iip fwrite:zqzzp""",
    "ctype.h": """isalnum:ii isalpha:ii isblank:ii iscntrl:ii isdigit:ii isgraph:ii islower:ii
        isprint:ii ispunct:ii isspace:ii isupper:ii isxdigit:ii tolower:ii toupper:ii""",
    "": """__memcpy_chk:ppqzz __memmove_chk:ppqzz __mempcpy_chk:ppqzz __memset_chk:ppizz
        __strcpy_chk:sstz __stpcpy_chk:sstz __strcat_chk:sstz __strncpy_chk:sstzz
        __stpncpy_chk:sstzz __strncat_chk:sstzz __sprintf_chk:isizt. __snprintf_chk:iszizt.
        __vsprintf_chk:isizta __vsnprintf_chk:iszizta __printf_chk:iit. __fprintf_chk:ipit.
        __vprintf_chk:iita __vfprintf_chk:ipita __pycc_member:ppz""",
}
# Each also has forms that end in f and l, in which d is float and long double.
_MATHEMATICS = """acos:dd asin:dd atan:dd atan2:ddd cos:dd sin:dd tan:dd acosh:dd asinh:dd atanh:dd
    cosh:dd sinh:dd tanh:dd exp:dd exp2:dd expm1:dd log:dd log10:dd log1p:dd log2:dd logb:dd
    ilogb:id frexp:ddp ldexp:ddi scalbn:ddi modf:ddp cbrt:dd fabs:dd hypot:ddd pow:ddd sqrt:dd
    erf:dd erfc:dd lgamma:dd tgamma:dd ceil:dd floor:dd nearbyint:dd rint:dd lrint:ld llrint:md
    round:dd lround:ld llround:md trunc:dd fmod:ddd remainder:ddd copysign:ddd nextafter:ddd
    fdim:ddd fmax:ddd fmin:ddd fma:dddd remquo:dddp scalbln:ddl nexttoward:dde"""
_OTHER_NAMES = {
    "stddef.h": "NULL offsetof",
    "stdbool.h": "true false",
    "stdio.h": "stdin stdout stderr EOF fopen fclose fgets fread getchar perror",
    "stdlib.h": "EXIT_SUCCESS EXIT_FAILURE atoi getenv qsort rand strtol",
    "stdarg.h": "va_start va_end va_arg",
    "limits.h": "CHAR_BIT INT_MIN INT_MAX UINT_MAX LONG_MIN LONG_MAX",
    "stdint.h": "SIZE_MAX INT32_MAX UINT32_MAX INT64_MAX UINT64_MAX",
    "errno.h": "errno",
    "assert.h": "assert",
}
NEVER_RETURNING = ("abort", "exit", "_exit", "_Exit")


@cache
def _table() -> dict[str, tuple[str, str]]:
    """Each name's header and signature."""
    table = {}
    for header, entries in (*_OTHER_NAMES.items(), *_FUNCTIONS.items(), ("math.h", _MATHEMATICS)):
        for entry in entries.split():
            name, _, letters = entry.partition(":")
            table[name] = (header, letters)
            if header == "math.h":
                table[name + "f"] = (header, letters.replace("d", "f"))
                table[name + "l"] = (header, letters.replace("d", "e"))
    return table


def header_of(name: str) -> str:
    return _table().get(name, ("", ""))[0]


def is_standard_function(name: str) -> bool:
    return bool(_table().get(name, ("", ""))[1])


def _type_named(context: Context, letter: str) -> CType:
    types = context.types
    va_list = types.va_list
    return {
        "v": types.void,
        "i": types.int,
        "l": types.long,
        "m": types.signed[4],
        "z": types.size_t,
        "f": types.float,
        "d": types.double,
        "e": types.long_double,
        "p": types.void_pointer,
        "q": types.pointer_to(types.void.qualified(CONST)),
        "s": types.pointer_to(types.char),
        "t": types.pointer_to(types.char.qualified(CONST)),
        "a": types.pointer_to(va_list.base),
    }[letter]


def standard_type(context: Context, name: str) -> CType | None:
    if not is_standard_function(name):
        return None
    letters = _table()[name][1]
    result, *parameters = (_type_named(context, letter) for letter in letters.rstrip("."))
    return function_returning(result, parameters, letters.endswith("."))


def builtin_entity(context: Context, name: str, token: Token) -> Entity | None:
    """It is apart from any that the program declares, whose inline body may well call it."""
    entity = context.library.get(name)
    if entity is None and (type := standard_type(context, name)):
        entity = context.library[name] = Entity(FUNCTION, name, type, token)
        entity.is_external, entity.traits = True, Traits()
        declared = context.linked.get(name)
        if declared and declared.traits and "asm" in declared.traits.texts:
            entity.traits.texts["asm"] = declared.traits.texts["asm"]
        if name in NEVER_RETURNING:
            entity.traits.flags.add("noreturn")
    return entity
