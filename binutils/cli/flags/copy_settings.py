"""From the command line of pyobjcopy or pystrip to what is to be changed."""

from collections.abc import Collection, Iterator

from binutils.cli.options import Arguments
from binutils.diagnostics import UsageError
from binutils.files import read_source
from binutils.numerals import c_number
from binutils.rewrite import sections, symbols
from binutils.rewrite.options import FLAT_FORMATS, AddedSymbol, AddressChange, CopyOptions
from binutils.views.objdump.target import known_architectures, known_formats

_SWITCHES: dict[str, tuple[str, object]] = {
    "preserve-dates": ("preserve_dates", True),
    "enable-deterministic-archives": ("deterministic", True),
    "disable-deterministic-archives": ("deterministic", False),
    "strip-all": ("strip", "all"),
    "strip-debug": ("strip", "debug"),
    "strip-unneeded": ("strip", "unneeded"),
    "strip-dwo": ("strip", "dwo"),
    "extract-dwo": ("strip", "not-dwo"),
    "extract-symbol": ("extract_symbols", True),
    "only-keep-debug": ("strip", "not-debug"),
    "discard-all": ("discard", "all"),
    "discard-locals": ("discard", "labels"),
    "keep-file-symbols": ("keep_file_symbols", True),
    "keep-section-symbols": ("keep_section_symbols", True),
    "decompress-debug-sections": ("compression", "none"),
    "change-warnings": ("change_warnings", True),
    "no-change-warnings": ("change_warnings", False),
    "merge-notes": ("merge_notes", True),
    "no-merge-notes": ("merge_notes", False),
    "srec-forceS3": ("force_s3", True),
    "weaken": ("weaken_all", True),
    "localize-hidden": ("localize_hidden", True),
}
_TEXTS = {
    "prefix-sections": "section_prefix",
    "prefix-alloc-sections": "allocated_prefix",
    "prefix-symbols": "symbol_prefix",
    "add-gnu-debuglink": "debug_link",
}
_NUMBERS = {
    "set-start": "start",
    "change-start": "start_shift",
    "gap-fill": "gap_fill",
    "pad-to": "pad_to",
    "reverse-bytes": "reverse_bytes",
    "interleave": "interleave",
    "byte": "interleave_byte",
    "interleave-width": "interleave_width",
    "srec-len": "record_length",
    "verilog-data-width": "verilog_width",
}
_NAME_SETS = {
    "only-section": "only_sections",
    "remove-section": "removed_sections",
    "keep-section": "kept_sections",
    "remove-relocations": "removed_relocations",
    "strip-symbol": "stripped_symbols",
    "strip-unneeded-symbol": "unneeded_symbols",
    "keep-symbol": "kept_symbols",
    "localize-symbol": "localized",
    "keep-global-symbol": "only_globals",
    "globalize-symbol": "globalized",
    "weaken-symbol": "weakened",
}
# What these ask for is as good as done in a file that has no sections.
_ONLY_STRIPPING = ("strip-", "keep-", "discard-", "remove-", "preserve-", "verbose", "wildcard")
_COMPRESSIONS = ("none", "zlib", "zlib-gnu", "zlib-gabi", "zstd")


def read_options(arguments: Arguments) -> CopyOptions:
    options = CopyOptions("wildcard" in arguments)
    for name, value in arguments.given:
        try:
            _apply(options, name, value)
        except UsageError as error:
            raise UsageError(f"--{name}: {error}") from error
        is_stripping = name.startswith(_ONLY_STRIPPING) or name.endswith(("-archives", "-notes"))
        is_stripping = is_stripping or name in ("o", "dump-section")
        options.needs_sections |= not is_stripping
    _check(options, arguments)
    return options


def _apply(options: CopyOptions, name: str, value: str) -> None:
    if name in _SWITCHES:
        setattr(options, *_SWITCHES[name])
    elif name in _TEXTS:
        setattr(options, _TEXTS[name], value)
    elif name in _NUMBERS:
        setattr(options, _NUMBERS[name], _number(value))
    elif name in _NAME_SETS:
        getattr(options, _NAME_SETS[name]).add(value)
    elif name[:-1] in _NAME_SETS:
        for (word,) in _lines(value, 1):
            _apply(options, name[:-1], word)
    elif name.endswith("target"):
        _set_format(options, name, value)
    elif name.startswith("change-"):
        _change_addresses(options, name, value)
    elif name.endswith("-section") or name.startswith("set-section"):
        _change_section(options, name, *_pair(value))
    elif name == "compress-debug-sections":
        options.compression = _one_of(value or "zlib", _COMPRESSIONS).removesuffix("-gabi")
    elif name == "binary-architecture" and not value.startswith("arm"):
        _one_of(value.partition(":")[0], sorted(known_architectures()))
    elif name == "add-symbol":
        options.added_symbols.append(_added_symbol(*_pair(value)))
    elif name in ("redefine-sym", "redefine-syms"):
        for old, new in [_pair(value)] if name == "redefine-sym" else _lines(value, 2):
            if old in options.renamed_symbols:
                raise UsageError(f"the symbol '{old}' is renamed twice")
            options.renamed_symbols[old] = new


def _number(text: str) -> int:
    """As C writes it, and modulo 2**64."""
    value = c_number(text)
    if value is None or abs(value) >> 64:
        raise UsageError(f"'{text}' is not a number")
    return value % (1 << 64)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"'{text}' lacks an '='")
    return name, value


def _one_of(word: str, choices: Collection[str]) -> str:
    if word not in choices:
        raise UsageError(f"'{word}' is not one of {', '.join(choices)}")
    return word


def _lines(path: str, count: int) -> Iterator[list[str]]:
    for number, line in enumerate(read_source(path).split("\n"), 1):
        if words := line.partition("#")[0].split():
            if len(words) != count:
                raise UsageError(
                    f"{path}:{number}: a line is to have {count} name{'s' * (count > 1)}"
                )
            yield words


def _set_format(options: CopyOptions, name: str, value: str) -> None:
    if value == "default":  # That of the input.
        return
    _one_of(value, [*FLAT_FORMATS, *sorted(known_formats())])
    if name != "input-target":
        options.output_format = value
    if name != "output-target":
        if value == "verilog":
            raise UsageError("verilog can only be written")
        options.input_format = value


def _change_addresses(options: CopyOptions, name: str, value: str) -> None:
    if name == "change-addresses":
        options.address_shift = options.start_shift = _number(value)
        return
    sign = next((sign for sign in "=+-" if sign in value), "")
    if not sign:
        raise UsageError(f"'{value}' lacks an '=', a '+' or a '-'")
    pattern, _, digits = value.rpartition(sign)
    change = AddressChange(pattern, sign == "=", _number(digits) * (-1 if sign == "-" else 1))
    if name != "change-section-lma":
        options.address_changes.append(change)
    if name != "change-section-vma":
        options.load_changes.append(change)


def _change_section(options: CopyOptions, option: str, name: str, value: str) -> None:
    if option == "dump-section":
        options.dumped_sections.append((name, value))
    elif option == "set-section-flags":
        options.section_flags.append((name, _section_flags(value)))
    elif option == "set-section-alignment":
        if (alignment := _number(value)).bit_count() != 1:
            raise UsageError(f"{value} is not a power of two")
        options.section_alignments.append((name, alignment))
    elif option == "rename-section":
        if name in options.renamed_sections:
            raise UsageError(f"section {name} is renamed twice")
        new, comma, flags = value.partition(",")
        options.renamed_sections[name] = new, _section_flags(flags) if comma else None
    else:
        with open(value, "rb") as file:
            data = file.read()
        if option == "add-section":
            options.added_sections.append((name, data))
        else:
            options.updated_sections[name] = data


def _section_flags(text: str) -> frozenset[str]:
    """A flag may be abbreviated, as in `content`."""
    known = sections.FLAG_WORDS
    words = [word for word in text.lower().split(",") if word]
    return frozenset(
        next((flag for flag in known if flag.startswith(word)), "") or _one_of(word, known)
        for word in words
    )


def _added_symbol(name: str, text: str) -> AddedSymbol:
    place, *words = text.split(",")
    section, _, digits = place.rpartition(":")
    before = next((word[7:] for word in words if word.startswith("before=")), None)
    flags = [_one_of(w.lower(), symbols.FLAG_WORDS) for w in words if not w.startswith("before=")]
    return AddedSymbol(name, section or None, _number(digits), frozenset(flags), before)


def _check(options: CopyOptions, arguments: Arguments) -> None:
    if options.gap_fill is not None:
        options.gap_fill &= 0xFF
    if "reverse-bytes" in arguments and (options.reverse_bytes % 2 or not options.reverse_bytes):
        raise UsageError("--reverse-bytes takes a positive, even number")
    if options.verilog_width not in (1, 2, 4, 8, 16):
        raise UsageError("--verilog-data-width takes 1, 2, 4, 8 or 16")
    if options.interleave_byte is None:
        if "interleave" in arguments:
            raise UsageError("--interleave needs --byte")
        return
    options.interleave = options.interleave if "interleave" in arguments else 4
    if not 0 < options.interleave_width <= options.interleave - options.interleave_byte:
        raise UsageError("--byte and --interleave-width must lie within --interleave")
