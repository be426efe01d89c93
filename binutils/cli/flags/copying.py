"""The options of pyobjcopy, and those that pystrip shares with it."""

from binutils.cli.options import Option


def _formats() -> list[str]:
    from binutils.rewrite.options import FLAT_FORMATS
    from binutils.views.objdump.target import known_formats

    return [*FLAT_FORMATS, *sorted(known_formats())]


def _input_formats() -> list[str]:
    return [name for name in _formats() if name != "verilog"]


SHARED = [
    Option(
        "-I --input-target",
        "Read FORMAT: binary, ihex, srec or an ELF format",
        "FORMAT",
        choices=_input_formats,
    ),
    Option(
        "-O --output-target", "Write FORMAT: one of those, or verilog", "FORMAT", choices=_formats
    ),
    Option("-F --target", "Both -I and -O", "FORMAT", choices=_input_formats),
    Option("-p --preserve-dates", "Give the output the times of the input"),
    Option(
        "-D --enable-deterministic-archives", "Zero the dates and owners of members (the default)"
    ),
    Option("-U --disable-deterministic-archives", "Keep the dates, owners and modes of members"),
    Option("-R --remove-section", "Leave these sections out", "PATTERN"),
    Option("--keep-section", "Keep these sections, whatever else is asked", "PATTERN"),
    Option("--remove-relocations", "Leave the relocations of these sections out", "PATTERN"),
    Option("--strip-unneeded", "Remove debugging information and the symbols no link needs"),
    Option("--strip-dwo", "Remove the .dwo sections"),
    Option("--only-keep-debug", "Empty the loaded sections, leaving a separate debug file"),
    Option("-N --strip-symbol", "Remove this symbol", "NAME"),
    Option("-K --keep-symbol", "Keep this symbol", "NAME"),
    Option("--keep-file-symbols", "Keep the symbols that name source files"),
    Option("--keep-section-symbols", "Keep the symbols that name sections"),
    Option("-w --wildcard", "Take the names of symbols as patterns"),
    Option("-x --discard-all", "Remove the local symbols"),
    Option("-X --discard-locals", "Remove the compiler's local labels"),
    Option("-M --merge-notes", "Merge build attribute notes, as pystrip does except under -g"),
    Option("--no-merge-notes", "Leave notes as they are"),
    Option("-v --verbose", "Name each file that is copied"),
    Option("-h --help", "Show this help"),
    Option("-V --version", "Show the version"),
]

OBJCOPY = [
    Option("-S --strip-all", "Remove all symbols, relocations and debugging information"),
    Option("-g --strip-debug", "Remove debugging information"),
    Option("--extract-dwo", "Keep only the .dwo sections"),
    Option("--extract-symbol", "Keep only the symbols, in sections that are emptied"),
    Option("-B --binary-architecture", "Checked, but -O decides the machine", "MACHINE"),
    Option("-j --only-section", "Copy only these sections", "PATTERN"),
    Option("--add-section", "Add a section that holds FILE", "NAME=FILE"),
    Option("--update-section", "Replace the contents of a section", "NAME=FILE"),
    Option("--dump-section", "Write the contents of a section to FILE", "NAME=FILE"),
    Option("--rename-section", "Rename a section, and perhaps set its flags", "OLD=NEW[,FLAGS]"),
    Option("--set-section-flags", "Set flags, such as alloc,load,readonly", "PATTERN=FLAGS"),
    Option("--set-section-alignment", "Set the alignment, in bytes", "PATTERN=N"),
    Option("--prefix-sections", "Put TEXT before the name of each section", "TEXT"),
    Option("--prefix-alloc-sections", "Put TEXT before that of each allocated section", "TEXT"),
    Option("--add-gnu-debuglink", "Name FILE as the separate debug file", "FILE"),
    Option(
        "--compress-debug-sections",
        "Use zlib (the default), zlib-gnu, zstd or none",
        "HOW",
        True,
        choices="zlib zlib-gnu zstd none",
    ),
    Option("--decompress-debug-sections", "Expand compressed debugging information"),
    Option("--set-start", "Set the entry point", "ADDRESS"),
    Option("--change-start --adjust-start", "Move the entry point", "N"),
    Option("--change-addresses --adjust-vma", "Move all sections and the entry point", "N"),
    Option(
        "--change-section-address --adjust-section-vma",
        "Set or move both addresses of sections",
        "PATTERN{=,+,-}N",
    ),
    Option("--change-section-lma", "Set or move the load address", "PATTERN{=,+,-}N"),
    Option("--change-section-vma", "Set or move the run-time address", "PATTERN{=,+,-}N"),
    Option("--change-warnings --adjust-warnings", "Warn if no section is moved (the default)"),
    Option("--no-change-warnings --no-adjust-warnings", "Do not warn of that"),
    Option("--gap-fill", "Fill the gaps between loaded sections with BYTE", "BYTE"),
    Option("--pad-to", "Extend the last loaded section up to ADDRESS", "ADDRESS"),
    Option("--reverse-bytes", "Reverse each N bytes", "N"),
    Option("-i --interleave", "Keep only a part of each N bytes (4 by default)", "N"),
    Option("-b --byte", "Where in those the kept part starts", "N"),
    Option("--interleave-width", "How many bytes it has (1 by default)", "N"),
    Option("--srec-len", "The most bytes of data in an S-record", "N"),
    Option("--srec-forceS3", "Write S3 records, whatever the addresses"),
    Option("--verilog-data-width", "The bytes in a word: 1, 2, 4, 8 or 16", "N"),
    Option("--strip-unneeded-symbol", "Remove this symbol unless a link needs it", "NAME"),
    Option("-L --localize-symbol", "Make this symbol local", "NAME"),
    Option("-G --keep-global-symbol", "Make all symbols local but these", "NAME"),
    Option("--globalize-symbol", "Make this symbol global", "NAME"),
    Option("-W --weaken-symbol", "Make this symbol weak", "NAME"),
    Option("--weaken", "Make all global symbols weak"),
    Option("--localize-hidden", "Make hidden and internal symbols local"),
    Option("--redefine-sym", "Rename a symbol", "OLD=NEW"),
    Option("--redefine-syms", "Rename symbols by the lines 'OLD NEW' of FILE", "FILE"),
    *[
        Option(f"--{verb}-symbols", f"--{verb}-symbol for each line of FILE", "FILE")
        for verb in (
            "strip",
            "strip-unneeded",
            "keep",
            "localize",
            "keep-global",
            "globalize",
            "weaken",
        )
    ],
    Option("--prefix-symbols", "Put TEXT before the name of each symbol", "TEXT"),
    Option("--add-symbol", "Add a symbol", "NAME=[SECTION:]VALUE[,FLAGS]"),
]

STRIP = [
    Option("-s --strip-all", "Remove all symbols and relocations too (the default)"),
    Option("-g -S -d --strip-debug", "Remove only debugging information"),
    Option("-o", "Write to FILE instead of replacing the input", "FILE"),
]

_REFUSED = """--info --debugging --long-section-names --change-leading-char
--remove-leading-char --alt-machine-code --writable-text --readonly-text --pure --impure
--file-alignment --heap --image-base --section-alignment --stack --subsystem --elf-stt-common"""
UNSUPPORTED = [Option(spellings, "", "VALUE", optional=True) for spellings in _REFUSED.split()]
