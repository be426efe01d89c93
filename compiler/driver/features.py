"""The -f and -m flags: those that do something, and those that can change no correct program."""

from binutils.diagnostics import UsageError
from compiler.driver import hardening
from compiler.options import VISIBILITIES, CompileOptions
from compiler.target import RV32

# -fNAME sets the option, and -fno-NAME clears it.
_SWITCHES = {
    "common": "common",
    "builtin": "builtins",
    "signed-char": "is_char_signed",
    "gnu89-inline": "gnu89_inline",
    "function-sections": "function_sections",
    "data-sections": "data_sections",
    "asynchronous-unwind-tables": "unwind_tables",
    "unwind-tables": "unwinds_calls",
    "exceptions": "passes_exceptions",
    "wrapv": "signed_overflow_wraps",
    "strict-aliasing": "strict_aliasing",
    "preprocessed": "is_preprocessed",
    "hosted": "hosted",
    "math-errno": "math_errno",
}
_OPTIMISATIONS = """crossjumping if-conversion inline inline-functions inline-functions-called-once
    jump-tables omit-frame-pointer shrink-wrap ipa-ra schedule-insns schedule-insns2
    optimize-sibling-calls reorder-blocks semantic-interposition thread-jumps
    tree-loop-distribute-patterns tree-switch-conversion"""
_OPPOSITES = {"unsigned-char": "signed-char", "strict-overflow": "wrapv", "freestanding": "hosted"}
_THREAD_MODELS = ("global-dynamic", "local-dynamic", "initial-exec", "local-exec")
_LARGEST_ALIGNMENT = 1 << 16

# In these lists a name that ends in `*` stands for all that start so.
# Tuning, permissions to optimise and the look of messages, with or without "no-".
_HARMLESS = """align-* associative-math branch-* caller-saves code-hoisting
    color-diagnostics conserve-stack crossjumping cse-* cx-* dce debug-* defer-pop
    delete-null-pointer-checks devirtualize* diagnostics-* dse dwarf2-cfi-asm eliminate-unused-*
    excess-precision=* expensive-optimizations fat-lto-objects
    finite-math-only float-store gcse* graphite* guess-branch-probability ident
    if-conversion* inline* ipa-* ira-* isolate-erroneous-* ivopts lifetime-dse* loop-*
    lto* merge-* message-length=* modulo-sched* move-loop-*
    optimize-* partial-inlining peel-loops peephole* plt predictive-commoning prefetch-loop-arrays
    random-seed=* reciprocal-math record-gcc-switches rename-registers reorder-* sched*
    semantic-interposition show-column shrink-wrap* signed-zeros split-ivs-* split-loops
    split-paths split-wide-types store-merging strength-reduce thread-jumps
    tracer track-macro-expansion* trapping-math tree-* unit-at-a-time
    unroll-* unsafe-math-optimizations unswitch-loops use-linker-plugin var-tracking*
    vect-cost-model* verbose-asm web working-directory wrapv-pointer
    aggressive-loop-optimizations allow-store-data-races pch-* use-ld=*"""
# These ask for what is done anyway.
_DEFAULTS = """asm dollars-in-identifiers extended-identifiers signed-bitfields toplevel-reorder
    zero-initialized-in-bss input-charset=utf-8 input-charset=utf8 exec-charset=utf-8
    exec-charset=utf8 no-unsigned-bitfields no-short-enums no-short-wchar no-pack-struct no-trapv
    no-sanitize* no-openmp no-ms-extensions no-rounding-math no-signaling-nans no-profile-*
    no-instrument-functions no-leading-underscore no-split-stack no-keep-* no-non-call-exceptions"""
# Those of distributions that ask only for position-independent programs, or for notes on the build.
_DEFAULT_SPECS = """redhat-hardened-cc1 redhat-hardened-ld redhat-hardened-ld-errors
    redhat-annobin-cc1 redhat-package-notes pie-compile.specs pie-link.specs"""
_HARMLESS_ON_X86 = """tune=* cmodel=small fpmath=sse* fpmath=both mmx sse sse2* sse3 sse4* ssse3
    avx* bmi* fma popcnt lzcnt aes pclmul sha f16c cx16 crc32 movbe adx rdrnd no-mmx no-3dnow
    no-sse3 no-ssse3 no-sse4* no-avx* no-fma no-bmi* no-popcnt no-lzcnt red-zone ieee-fp hard-float
    omit-leaf-frame-pointer no-omit-leaf-frame-pointer 80387 tls-dialect=* shstk asm=att vzeroupper
    accumulate-outgoing-args no-accumulate-outgoing-args no-vzeroupper no-ms-bitfields
    prefer-vector-width=* preferred-stack-boundary=4 no-red-zone stackrealign no-stackrealign"""
_HARMLESS_ON_RISCV = """tune=* cmodel=medlow cmodel=medany relax no-relax strict-align
    no-strict-align save-restore no-save-restore explicit-relocs no-explicit-relocs plt no-plt div
    fdiv small-data-limit=* branch-cost=* riscv-attribute little-endian isa-spec=*"""


def _is_among(name: str, names: str) -> bool:
    return any(
        name.startswith(each[:-1]) if each[-1] == "*" else name == each for each in names.split()
    )


def feature_names() -> list[str]:
    """What may follow -f and does something."""
    switches = [*_SWITCHES, *_OPPOSITES, *_OPTIMISATIONS.split(), "pic", "PIC", "pie", "PIE"]
    visibilities = [f"visibility={each}" for each in VISIBILITIES]
    return [*switches, *(f"no-{name}" for name in switches), *visibilities, *hardening.FLAGS]


def apply_feature(options: CompileOptions, text: str) -> None:
    """`text` is what follows -f."""
    is_on = not text.startswith("no-")
    name, _, value = text.removeprefix("no-").partition("=")
    if name in _OPPOSITES:
        name, is_on = _OPPOSITES[name], not is_on
    if text in hardening.FLAGS:
        setattr(options, *hardening.FLAGS[text])
    elif name in _SWITCHES:
        setattr(options, _SWITCHES[name], is_on)
        if name == "hosted":
            options.builtins = is_on
    elif _is_among(name, _OPTIMISATIONS):
        (options.turned_off.discard if is_on else options.turned_off.add)(name)
    elif name in ("pic", "PIC", "pie", "PIE"):
        keeps_pic = name.lower() == "pie" and options.pic == "pic"
        options.pic = name.lower() if is_on else "pic" * keeps_pic
    elif name == "fp-contract" and value in ("off", "on", "fast"):
        options.contracts = value == "fast"
    elif name == "fast-math":
        options.math_errno = not is_on
    elif text.startswith("no-builtin-"):
        options.builtins = False
    elif name == "visibility" and value in VISIBILITIES:
        options.visibility = value
    elif name == "stack-reuse" and value in ("all", "named_vars", "none"):
        (options.turned_off.discard if value == "all" else options.turned_off.add)(name)
    elif name == "tls-model" and value in _THREAD_MODELS:
        options.thread_model = value
    elif name == "align-functions":
        number = value.partition(":")[0][:9]
        wanted = min(int(number), _LARGEST_ALIGNMENT) if number.isdecimal() else 1
        options.function_alignment = 1 << max(wanted - 1, 0).bit_length()
    elif name == "max-errors" and value.isdecimal():
        options.max_errors = int(value[:9])
    elif name in ("macro-prefix-map", "debug-prefix-map", "file-prefix-map"):
        old, equals, new = value.rpartition("=")
        if not equals:
            raise UsageError(f"'-f{text}': the value is OLD=NEW")
        options.macro_prefix_map += [(old, new)] * (name != "debug-prefix-map")
        options.debug_prefix_map += [(old, new)] * (name != "macro-prefix-map")
    elif not (_is_among(text.removeprefix("no-"), _HARMLESS) or _is_among(text.lower(), _DEFAULTS)):
        raise UsageError(f"option '-f{text}' is not supported")


def check_machine_flag(options: CompileOptions, text: str) -> None:
    """`text` is what follows -m."""
    if text.startswith("stack-protector-guard"):
        hardening.set_guard(options, text)
        return
    if not _is_among(text, _HARMLESS_ON_RISCV if options.target.name == RV32 else _HARMLESS_ON_X86):
        raise UsageError(f"option '-m{text}' is not supported for {options.target.name}")
    if text.endswith("red-zone"):
        (options.turned_off.discard if text == "red-zone" else options.turned_off.add)("red-zone")
    elif text.endswith("stackrealign"):
        options.realigns_stack = text == "stackrealign"
    elif text.startswith("cmodel="):
        options.code_model = text.partition("=")[2]
    elif text.startswith("small-data-limit="):
        number = text.partition("=")[2]
        if not number.isdecimal():
            raise UsageError(f"'-m{text}': the limit is a number of bytes")
        options.small_data_limit = int(number[:9])


def check_specs(options: CompileOptions, path: str) -> None:
    if path.rpartition("/")[2] not in _DEFAULT_SPECS.split() or options.target.name == RV32:
        raise UsageError(f"option '-specs={path}' is not supported")
