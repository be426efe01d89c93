"""What a link is asked to do. The defaults are those of a plain `pyld a.o`."""

from typing import Final

from binutils.elf.constants import STV_PROTECTED

# The kinds of input.
FILE: Final = "file"
LIBRARY: Final = "library"  # What follows -l.
SCRIPT: Final = "script"  # Given with -T, so it takes the place of the default script.
ASSIGNMENT: Final = "assignment"  # What follows --defsym.
SYMBOLS_ONLY: Final = "symbols only"  # Given with --just-symbols.
GROUP_START: Final = "group start"
GROUP_END: Final = "group end"

# The -z words that only set a bit of DT_FLAGS_1.
DYNAMIC_FLAGS: Final = {
    "global": 0x2,
    "nodelete": 0x8,
    "loadfltr": 0x10,
    "initfirst": 0x20,
    "nodlopen": 0x40,
    "origin": 0x80,
    "interpose": 0x400,
    "nodefaultlib": 0x800,
    "nodump": 0x1000,
    "globalaudit": 0x1000000,
}


def is_input_format(name: str) -> bool:
    return name == "binary" or name.startswith(("elf", "default"))


class Mode:
    """The options that hold for the inputs after them."""

    def __init__(self) -> None:
        self.as_needed = False
        self.whole_archive = False
        self.static = False
        self.binary = False
        self.copies_needed = False  # A library offers those that it depends on too.

    def changed(self, **settings: bool) -> "Mode":
        mode = Mode()
        vars(mode).update(vars(self) | settings)
        return mode


class Input:
    def __init__(self, kind: str, name: str = "", mode: Mode | None = None) -> None:
        self.kind = kind
        self.name = name
        self.mode = mode or Mode()


class LinkOptions:
    def __init__(self) -> None:
        self.inputs: list[Input] = []
        self.objects_in_memory: dict[str, bytes] = {}  # Read in place of the files so named.
        self.output = ""  # A script's OUTPUT, or else a.out.
        self.emulation = ""  # That of the first object, if none is given.
        self.library_folders: list[str] = []
        self.default_folders = True  # Cleared by -nostdlib.
        self.sysroot = ""
        self.rpath_link: list[str] = []

        self.shared = False
        self.pie = False
        self.relocatable = False
        self.output_format = ""  # "binary", or an ELF format's name.

        self.entry = ""
        self.undefined: list[str] = []  # -u
        self.required: list[str] = []  # --require-defined
        self.wrapped: set[str] = set()
        self.allow_duplicates = False
        self.define_commons = False  # Even with -r.
        self.warn_common = False
        self.undefined_only_warns = False
        # "error" or "ignore"; "" is "ignore" for a shared library, otherwise "error".
        self.undefined_in_objects = ""
        self.undefined_in_libraries = ""

        self.interpreter: str | None = None  # None is the machine's, and "" is none.
        self.soname = ""
        self.rpath: list[str] = []
        self.new_dtags = True
        self.hash_style = "gnu"  # Or "sysv" or "both".
        self.export_dynamic = False
        self.exported_patterns: list[str] = []  # --export-dynamic-symbol
        self.exported_lists: list[str] = []
        self.dynamic_lists: list[str] = []
        self.dynamic_kinds: list[str] = []  # "data", "cpp-new" and "cpp-typeinfo".
        self.dynamic_undefined_weak = True
        self.default_version = False
        self.filters: list[str] = []
        self.auxiliary_filters: list[str] = []
        self.auditors: list[str] = []
        self.dependency_auditors: list[str] = []
        self.version_scripts: list[str] = []
        self.allow_undefined_versions = True
        self.excluded_libraries: list[str] = []
        self.symbolic = ""  # "all" or "functions".
        self.init = "_init"
        self.fini = "_fini"
        self.bind_now = False
        self.text_relocations = ""  # "allow" or "error"; by default they draw a warning.
        self.copy_relocations = True
        self.pack_relative_relocations = False
        self.dynamic_flags: list[str] = []  # Words of `DYNAMIC_FLAGS`.

        self.relro = True
        self.separate_code: bool | None = None  # None is the machine's habit.
        self.executable_stack: bool | None = None  # None leaves it to the objects' notes.
        self.stack_size = 0
        self.max_page_size = 0  # 0 is the machine's.
        self.common_page_size = 0
        self.magic = ""  # "n" or "N": do not align segments to pages.
        self.section_starts: dict[str, int] = {}  # -Ttext, -Tdata, -Tbss, --section-start
        self.text_segment: int | None = None
        self.sort_section = ""  # "name" or "alignment".
        self.orphan_handling = "place"  # Or "warn", "error" or "discard".
        self.check_sections = True
        self.relax = True
        self.relax_gp = True  # RISC-V's gp register may be used.
        self.feature_report = ""  # "warning" or "error", for objects without IBT or SHSTK.
        self.forced_features: list[str] = []  # -z ibt, -z shstk

        self.gc_sections = False
        self.gc_keep_exported = False
        self.bounds_keep_sections = True  # A use of __start_NAME counts as one of the sections.
        self.bounds_visibility = STV_PROTECTED
        self.eh_frame_header = False
        self.discards_sframe = False
        self.describes_stubs = True  # The PLT has unwind records.
        self.package_metadata = ""
        self.retained_symbols_path = ""
        self.dissolves_groups = False  # Even with -r.
        self.build_id = ""  # "sha1", "md5" or "0x" and digits.
        self.strip = ""  # "debug" or "all".
        self.discard = ""  # "all", "temporary" or "none"; see output_symbols.py.
        self.emit_relocations = False
        self.compress_debug = ""  # "zlib" or "zstd".

        # Reports. As a path, "-" is the standard output.
        self.map_path = ""
        self.cross_reference = False
        self.why_extract_path = ""
        self.dependency_path = ""
        self.print_memory_usage = False
        self.print_gc_sections = False
        self.trace = False
        self.traced_symbols: set[str] = set()
        self.fatal_warnings = False
        self.silent = False

    @property
    def lists_symbols(self) -> bool:
        """Whether some are singled out to be exported and preemptible."""
        lists = self.dynamic_lists + self.exported_lists
        return bool(lists or self.dynamic_kinds or self.exported_patterns)

    @property
    def is_position_independent(self) -> bool:
        return self.shared or self.pie
