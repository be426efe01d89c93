"""Everything that nm's command line can ask for."""

# Compiled by mypyc.


class ListOptions:
    def __init__(self) -> None:
        self.dynamic = False
        self.synthetic = False
        self.archive_index = False

        self.debugging = False
        self.special_symbols = False
        self.external_only = False
        self.undefined_only = False
        self.defined_only = False
        self.no_weak = False

        self.order = "name"  # Or "value", "size" or "none".
        self.reverse = False

        self.format = "bsd"  # Or "posix", "sysv" or "just-symbols".
        self.radix = "x"  # Or "d" or "o".
        self.sizes = False
        self.file_names = False
        self.line_numbers = False
        self.inlines = False
        self.versions = True
        self.demangling_style: str | None = None
        self.ifunc_letters = ""  # For global and for local indirect functions.
        self.quiet = False
        self.several_files = False
