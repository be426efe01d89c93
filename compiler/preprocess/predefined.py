"""The macros that are defined before the first line, as directives."""

from binutils import __version__
from compiler.options import CompileOptions
from compiler.target import I386, RV32, X86_64, Target

_VERSIONS = {1999: "199901L", 2011: "201112L", 2017: "201710L"}
_PROTECTORS = {"plain": "__SSP__", "all": "__SSP_ALL__=2", "strong": "__SSP_STRONG__=3"}
_PROTECTORS["explicit"] = "__SSP_EXPLICIT__=4"

# NAME stands for NAME=1.
_COMMON = """__pycc__ __GNUC__=4 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=1 __ELF__ __linux __linux__
    __gnu_linux__ __unix __unix__ __STDC__ __STDC_NO_COMPLEX__ __STDC_UTF_16__ __STDC_UTF_32__
    __CHAR_BIT__=8 __BIGGEST_ALIGNMENT__=16 __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321
    __ORDER_PDP_ENDIAN__=3412 __BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__ __USER_LABEL_PREFIX__=
    __FLOAT_WORD_ORDER__=__ORDER_LITTLE_ENDIAN__ __REGISTER_PREFIX__= __FINITE_MATH_ONLY__=0
    __FLT_RADIX__=2 __FLT_EVAL_METHOD__=0 __GCC_IEC_559=2 __GCC_IEC_559_COMPLEX=0
    __DECIMAL_DIG__=__LDBL_DECIMAL_DIG__ __SIZEOF_FLOAT__=4 __SIZEOF_DOUBLE__=8 __SIZEOF_SHORT__=2
    __SIZEOF_INT__=4 __SIZEOF_LONG_LONG__=8 __SIZEOF_WCHAR_T__=4 __SIZEOF_WINT_T__=4
    __WCHAR_MIN__=(-__WCHAR_MAX__-1) __SIG_ATOMIC_MIN__=(-__SIG_ATOMIC_MAX__-1) __WINT_MIN__=0U
    __ATOMIC_RELAXED=0 __ATOMIC_CONSUME=1 __ATOMIC_ACQUIRE=2 __ATOMIC_RELEASE=3 __ATOMIC_ACQ_REL=4
    __ATOMIC_SEQ_CST=5 __GCC_ATOMIC_TEST_AND_SET_TRUEVAL __PRAGMA_REDEFINE_EXTNAME"""
# __SSE2__ is left out: programs take it as a promise of <emmintrin.h>.
_X86 = "__SSE_MATH__ __SSE2_MATH__"
_MACHINES = {
    X86_64: f"__x86_64 __x86_64__ __amd64 __amd64__ __code_model_small__ __LP64__ _LP64 {_X86}",
    I386: f"__i386 __i386__ __i686 __i686__ __code_model_32__ __ILP32__ _ILP32 {_X86}",
    RV32: "__riscv __riscv_xlen=32 __riscv_arch_test __ILP32__ _ILP32",
}
_RISCV_FEATURES = {
    "m": "__riscv_mul __riscv_div __riscv_muldiv",
    "a": "__riscv_atomic",
    "c": "__riscv_compressed",
    "f": "__riscv_fdiv __riscv_fsqrt",
}
_RISCV_VERSIONS = {"i": 2001000, "a": 2001000, "f": 2002000, "d": 2002000}
_RISCV_VERSIONS |= dict.fromkeys(["m", "c", "zicsr", "zifencei"], 2000000)

_FLOAT_FIELDS = "MANT_DIG DIG DECIMAL_DIG MIN_EXP MAX_EXP MIN_10_EXP MAX_10_EXP"
_FLOAT_VALUES = "MAX MIN EPSILON DENORM_MIN"
_BINARY32 = """24 6 9 (-125) 128 (-37) 38 3.40282346638528859811704183484516925e+38F
    1.17549435082228750796873653722224568e-38F 1.19209289550781250000000000000000000e-7F
    1.40129846432481707092372958328991613e-45F"""
_BINARY64 = """53 15 17 (-1021) 1024 (-307) 308 1.7976931348623157e+308 2.2250738585072014e-308
    2.2204460492503131e-16 4.9406564584124654e-324"""
_X87 = """64 18 21 (-16381) 16384 (-4931) 4932 1.18973149535723176502126385303097021e+4932L
    3.36210314311209350626267781732175260e-4932L 1.08420217248550443400745280086994171e-19L
    3.64519953188247460252840593361941982e-4951L"""
_BINARY128 = """113 33 36 (-16381) 16384 (-4931) 4932 1.18973149535723176508575932662800702e+4932L
    3.36210314311209350626267781732175260e-4932L 1.92592994438723585305597794258492732e-34L
    6.47517511943802511092443895822764655e-4966L"""


def predefined_text(options: CompileOptions) -> str:
    target = options.target
    words = f"{_COMMON} {_MACHINES[target.name]}".split()
    words += _sizes(target) + _modes(options) + _riscv(options) + _atomics(target)
    words += _integers(target) + _floats(target)
    words.append(f'__VERSION__="4.2.1 Compatible pycc {__version__}"')
    if options.only_standard_macros:
        words = [word for word in words if word.startswith(("__STDC", "__ASSEMBLER__"))]
    return "".join(map(_definition, words))


def command_line_text(options: CompileOptions) -> str:
    lines = [
        _definition(text.partition("\n")[0]) if flag == "D" else f"#undef {text}\n"
        for flag, text in options.macros
    ]
    return "".join(lines) + "\n"


def _definition(text: str) -> str:
    name, equals, value = text.partition("=")
    return f"#define {name} {value if equals else 1}\n"


def _sizes(target: Target) -> list[str]:
    words = [
        f"__SIZEOF_{name}__={target.word}" for name in ("LONG", "POINTER", "SIZE_T", "PTRDIFF_T")
    ]
    return [*words, f"__SIZEOF_LONG_DOUBLE__={target.long_double_size}"]


def _modes(options: CompileOptions) -> list[str]:
    is_old_inline = options.gnu89_inline or options.standard < 1999
    has_version = options.standard in _VERSIONS and not options.is_assembly
    conditions = {
        f"__STDC_HOSTED__={int(options.hosted)}": True,
        f"__STDC_VERSION__={_VERSIONS.get(options.standard)}": has_version,
        "__GNUC_GNU_INLINE__" if is_old_inline else "__GNUC_STDC_INLINE__": True,
        "linux unix" if options.gnu else "__STRICT_ANSI__": True,
        "i386": options.gnu and options.target.name == I386,
        "__ASSEMBLER__": options.is_assembly,
        "__CHAR_UNSIGNED__": not options.is_char_signed,
        "__NO_INLINE__" if options.optimisation == "0" else "__OPTIMIZE__": True,
        "__OPTIMIZE_SIZE__": options.optimisation == "s",
        "__pic__=2 __PIC__=2": bool(options.pic),
        "__pie__=2 __PIE__=2": options.pic == "pie",
        _PROTECTORS.get(options.stack_protector, ""): True,
        f"__CET__={options.control_protection}": options.control_protection != 0,
    }
    return [word for words, holds in conditions.items() if holds for word in words.split()]


def _riscv(options: CompileOptions) -> list[str]:
    target = options.target
    if target.name != RV32:
        return []
    float_abi = {"d": "double", "f": "single"}.get(target.abi[-1], "soft")
    words = [f"__riscv_float_abi_{float_abi}"]
    words.append(f"__riscv_cmodel_{'medany' if options.pic else options.code_model or 'medlow'}")
    for name in sorted(target.extensions):
        words.append(f"__riscv_{name}={_RISCV_VERSIONS.get(name, 1000000)}")
        words += _RISCV_FEATURES.get(name, "").split()
    if "f" in target.extensions:
        words.append(f"__riscv_flen={64 if 'd' in target.extensions else 32}")
    return words


def _atomics(target: Target) -> list[str]:
    """2 is "always free of locks", 1 "sometimes"."""
    widest = target.widest_atomic
    sizes = {"BOOL": 1, "CHAR": 1, "SHORT": 2, "CHAR16_T": 2, "INT": 4, "CHAR32_T": 4}
    sizes |= {"WCHAR_T": 4, "LONG": target.word, "POINTER": target.word, "LLONG": 8}
    words = [f"__GCC_ATOMIC_{name}_LOCK_FREE={1 + (n <= widest)}" for name, n in sizes.items()]
    return words + [f"__GCC_HAVE_SYNC_COMPARE_AND_SWAP_{n}" for n in (1, 2, 4, 8) if n <= widest]


def _integers(target: Target) -> list[str]:
    # Each type's signed and unsigned spellings, bits and suffix.
    char = "signed char", "unsigned char", 8, ""
    short = "short int", "short unsigned int", 16, ""
    int_ = "int", "unsigned int", 32, ""
    long = "long int", "long unsigned int", target.word * 8, "L"
    long_long = "long long int", "long long unsigned int", 64, "LL"
    word, widest = (long, long) if target.word == 8 else (int_, long_long)

    kinds = {"INTMAX": widest, "INTPTR": word}
    for bits, kind in {8: char, 16: short, 32: int_, 64: widest}.items():
        fast = word if bits in (16, 32) else kind
        kinds |= {f"INT{bits}": kind, f"INT_LEAST{bits}": kind, f"INT_FAST{bits}": fast}
    kinds |= {f"U{name}": kind for name, kind in kinds.items()}
    wide = long if target.name == I386 else int_
    kinds |= {"PTRDIFF": word, "SIZE": word, "WCHAR": wide, "WINT": int_, "SIG_ATOMIC": int_}
    basic = {"SCHAR": char, "SHRT": short, "INT": int_, "LONG": long, "LONG_LONG": long_long}

    words = [f"__CHAR16_TYPE__={short[1]}", f"__CHAR32_TYPE__={int_[1]}"]
    for name, (signed, unsigned, bits, suffix) in (kinds | basic).items():
        is_unsigned = name[0] == "U" or name in ("SIZE", "WINT")
        suffix = "U" * (is_unsigned and bits >= 32) + suffix
        words.append(f"__{name}_MAX__={(1 << bits - (not is_unsigned)) - 1:#x}{suffix}")
        if name not in basic:
            words.append(f"__{name}_TYPE__={unsigned if is_unsigned else signed}")
        if name.endswith("MAX") or (name[-1].isdigit() and "_" not in name):
            words.append(f"__{name}_C(c)=c{suffix and ' ## ' + suffix}")
        if name[0] != "U" and not name[3:].isdigit():
            words.append(f"__{name}_WIDTH__={bits}")
    return words


def _floats(target: Target) -> list[str]:
    fields = f"{_FLOAT_FIELDS} {_FLOAT_VALUES} HAS_DENORM HAS_INFINITY HAS_QUIET_NAN".split()
    longest = _X87 if target.is_long_double_x87 else _BINARY128
    return [
        f"__{prefix}_{field}__={value}"
        for prefix, values in {"FLT": _BINARY32, "DBL": _BINARY64, "LDBL": longest}.items()
        for field, value in zip(fields, f"{values} 1 1 1".split(), strict=True)
    ]
