"""pyld's options: the table for parsing and `--help`."""

from binutils.cli.options import Option

OPTIONS = [
    # Inputs
    Option("-m", "elf_x86_64, elf_i386, elf32lriscv or elf64lriscv", "EMULATION"),
    Option("-l --library", "Search libNAME.so or libNAME.a; with :NAME, that file", "NAME"),
    Option("-L --library-path", "Look for libraries and scripts in FOLDER", "FOLDER"),
    Option("-nostdlib", "Look only in the folders that -L gives"),
    Option("--sysroot", "What = means at the start of a folder", "FOLDER"),
    Option("-rpath-link", "Look for the libraries that libraries need in FOLDERS", "FOLDERS"),
    Option("-( --start-group", "Search the archives up to --end-group until nothing is added"),
    Option("-) --end-group", "End the group"),
    Option("--whole-archive", "Take every member of the archives that follow"),
    Option("--no-whole-archive", "Take only the members that are needed (the default)"),
    Option("--as-needed", "Depend on the libraries that follow only if they are used"),
    Option("--no-as-needed", "Depend on them in any case (the default)"),
    Option("-Bstatic -static -dn -non_shared", "Use no shared library from here on"),
    Option("-Bdynamic -dy -call_shared", "Prefer shared libraries (the default)"),
    Option("--push-state", "Save the settings of the six options above, and of -b"),
    Option("--pop-state", "Restore them"),
    Option("-b --format", "binary: the files that follow are plain data", "FORMAT"),
    Option("-R --just-symbols", "Take only FILE's symbols; with a folder, as -rpath", "FILE"),
    # The kind of output
    Option("-o --output", "Write FILE instead of a.out", "FILE"),
    Option("--oformat", "binary, or the machine's ELF format", "FORMAT"),
    Option("-shared -Bshareable", "Make a shared library"),
    Option("-pie -pic-executable", "Make a position-independent program"),
    Option("-no-pie", "Make a program for a fixed address (the default)"),
    Option("-r -i --relocatable", "Make an object for a later link"),
    Option("-q --emit-relocs", "Keep the relocations in the output"),
    # Symbols
    Option("-e --entry", "Start at this symbol or address", "ENTRY"),
    Option("-u --undefined", "Search archives for SYMBOL, and keep it", "SYMBOL"),
    Option("--require-defined", "Like -u, but fail if nothing defines it", "SYMBOL"),
    Option("--defsym", "Define a symbol, as a script would", "SYMBOL=EXPRESSION"),
    Option("--wrap", "Send SYMBOL to __wrap_SYMBOL, and __real_SYMBOL to SYMBOL", "SYMBOL"),
    Option("--allow-multiple-definition", "Take the first of several definitions"),
    Option("--no-undefined", "Refuse undefined symbols in a shared library too"),
    Option("--allow-shlib-undefined", "Accept undefined symbols in the libraries linked with"),
    Option("--no-allow-shlib-undefined", "Refuse them (the default for programs)"),
    Option(
        "--unresolved-symbols",
        "report-all, ignore-all, ignore-in-object-files or ignore-in-shared-libs",
        "METHOD",
    ),
    Option("--warn-unresolved-symbols", "Only warn of undefined symbols"),
    Option("--error-unresolved-symbols", "Fail on them (the default)"),
    Option("-d -dc -dp", "Give common symbols room even with -r"),
    Option("--warn-common", "Warn when a common symbol meets another definition"),
    # Dynamic linking
    Option("-I --dynamic-linker", "The program's interpreter", "FILE"),
    Option("--no-dynamic-linker", "Name no interpreter"),
    Option("-h --soname", "The name by which programs will ask for the library", "NAME"),
    Option("-rpath", "Have the loader search FOLDER", "FOLDER"),
    Option("--enable-new-dtags", "Write the run path as DT_RUNPATH (the default)"),
    Option("--disable-new-dtags", "Write it as DT_RPATH"),
    Option("--hash-style", "gnu, sysv or both", "STYLE"),
    Option("-E --export-dynamic", "Export all of a program's global symbols"),
    Option("--no-export-dynamic", "Export only those that libraries use (the default)"),
    Option("--export-dynamic-symbol", "Export the symbols that match PATTERN", "PATTERN"),
    Option("--dynamic-list", "Export, and let be preempted, the symbols in FILE", "FILE"),
    Option("--exclude-libs", "Export nothing from these archives, or from ALL", "NAMES"),
    Option("--version-script", "Take versions and local symbols from FILE", "FILE"),
    Option("--no-undefined-version", "Fail if that script names an undefined symbol"),
    Option("--undefined-version", "Accept it (the default)"),
    Option("-Bsymbolic", "Bind a library's references to its own definitions"),
    Option("-Bsymbolic-functions", "The same, for functions only"),
    Option("-Bno-symbolic", "Let the loader bind them (the default)"),
    Option("-init", "The function for DT_INIT", "SYMBOL"),
    Option("-fini", "The function for DT_FINI", "SYMBOL"),
    Option("-z", "now, lazy, relro, norelro, execstack, defs and more: see pyld(1)", "KEYWORD"),
    # Layout
    Option("-T --script", "Lay the output out by this script", "FILE"),
    Option("-Ttext", "The address of .text, in hexadecimal", "ADDRESS"),
    Option("-Tdata", "The address of .data", "ADDRESS"),
    Option("-Tbss", "The address of .bss", "ADDRESS"),
    Option("-Ttext-segment", "The address of the first segment", "ADDRESS"),
    Option("--section-start", "The address of any section", "SECTION=ADDRESS"),
    Option("-n --nmagic", "Do not align segments to pages"),
    Option("-N --omagic", "The same, and make code writable"),
    Option("--sort-section", "Sort input sections by name or by alignment", "KEY"),
    Option("--orphan-handling", "place, warn, error or discard what no script names", "MODE"),
    Option("--check-sections", "Refuse sections that overlap (the default)"),
    Option("--no-check-sections", "Accept them"),
    Option("--relax", "Shorten and simplify instructions (the default)"),
    Option("--no-relax", "Leave them as they are"),
    Option("--relax-gp", "On RISC-V, reach data through gp (the default)"),
    Option("--no-relax-gp", "Leave gp alone"),
    # Contents
    Option("--gc-sections", "Leave out the sections that nothing uses"),
    Option("--no-gc-sections", "Keep them (the default)"),
    Option("--gc-keep-exported", "Count every visible symbol as used"),
    Option("--eh-frame-hdr", "Write the search table for exceptions"),
    Option("--no-eh-frame-hdr", "Do not (the default)"),
    Option("--build-id", "sha1 (the default), md5, uuid, 0xDIGITS or none", "STYLE", optional=True),
    Option("-s --strip-all", "Leave out symbols and debug information"),
    Option("-S --strip-debug", "Leave out debug information"),
    Option("-x --discard-all", "Leave out local symbols"),
    Option("-X --discard-locals", "Leave out those that start with .L"),
    Option("--discard-none", "Keep them all"),
    Option("--compress-debug-sections", "zlib, zlib-gnu, zstd or none", "METHOD"),
    # Reports
    Option("-Map", "Write a map of the link to FILE", "FILE"),
    Option("-M --print-map", "Print it"),
    Option("--cref", "Add a table of who uses each symbol"),
    Option("--print-memory-usage", "Print how full each memory region is"),
    Option("--print-gc-sections", "Name the sections that were left out"),
    Option("--no-print-gc-sections", "Do not (the default)"),
    Option("--why-extract", "Say why each archive member came in", "FILE", optional=True),
    Option("--dependency-file", "Write a rule for make that names the inputs", "FILE"),
    Option("-t --trace", "Print the name of each input"),
    Option("-y --trace-symbol", "Name the files that define or use SYMBOL", "SYMBOL"),
    Option("--fatal-warnings", "Fail on a warning"),
    Option("--no-fatal-warnings", "Do not (the default)"),
    Option("-w --no-warnings", "Print no warnings"),
    Option("--verbose", "Print the version and the default script", "LEVEL", optional=True),
    Option("-v", "Print the version, and link if there are inputs"),
    Option("-V", "The same, with the emulations"),
    Option("--help", "Show this help"),
    Option("--version", "Show the version"),
]

# What these ask for is already so, or changes nothing that a program can observe.
IGNORED = [
    Option("-plugin", "Ignored: an object with only LTO code is an error", "FILE"),
    Option("-plugin-opt", "Ignored", "OPTION"),
    Option("-O", "Ignored", "LEVEL"),
    Option("--sort-common", "Ignored: the most aligned always come first", "ORDER", optional=True),
    Option("--demangle", "Ignored: messages always show C++ names", "STYLE", optional=True),
    Option(
        "-g -EL -Qy --no-demangle --warn-once --no-keep-memory --reduce-memory-overheads "
        "--no-copy-dt-needed-entries --no-add-needed --no-warn-execstack --warn-execstack "
        "--no-warn-rwx-segments --warn-rwx-segments --no-warn-search-mismatch "
        "--ld-generated-unwind-info --no-ld-generated-unwind-info --no-omagic",
        "Ignored",
    ),
]

UNSUPPORTED = [
    Option(spellings, "", "VALUE", optional=True)
    for spellings in (
        "-A --architecture", "-c --mri-script", "-EB", "-f --auxiliary", "-F --filter",
        "-G --gpsize", "-P --depaudit", "--audit", "-dT --default-script", "-Ur", "-Bgroup",
        "--copy-dt-needed-entries", "--default-symver", "--force-group-allocation",
        "--no-define-common", "--no-warn-mismatch", "--noinhibit-exec", "--out-implib",
        "--package-metadata", "--retain-symbols-file", "--split-by-file", "--split-by-reloc",
        "--stats", "--traditional-format", "-Trodata-segment", "-Tldata-segment", "--unique",
        "--dynamic-list-data", "--dynamic-list-cpp-new", "--dynamic-list-cpp-typeinfo",
    )
]  # fmt: skip

ALL_OPTIONS = OPTIONS + IGNORED + UNSUPPORTED
