"""The table of debug views, and what a command line asks of them."""

from collections.abc import Callable

# Each view by its long name: its letter, the kinds of section that it shows, and its module.
# A module has `show(dump, section)`, and `describe(dump, section)` for JSON. Views of one
# section come in this order.
VIEWS = {
    "abbrev": ("a", ("abbrev",), "abbreviations"),
    "addr": ("A", ("addr",), "addresses"),
    "aranges": ("r", ("aranges",), "aranges"),
    "cu_index": ("c", ("cu_index", "tu_index"), "packages"),
    "rawline": ("l", ("line",), "raw_lines"),
    "decodedline": ("L", ("line",), "decoded_lines"),
    "frames": ("f", ("frame", "eh_frame"), "frames"),
    "frames-interp": ("F", ("frame", "eh_frame"), "frame_tables"),
    "gdb_index": ("g", ("gdb_index", "names"), "indexes"),
    "info": ("i", ("info", "types"), "info"),
    "links": ("k", ("gnu_debuglink", "gnu_debugaltlink", "sup"), "links"),
    "loc": ("o", ("loc", "loclists"), "locations"),
    "macro": ("m", ("macro", "macinfo"), "macros"),
    "pubnames": ("p", ("pubnames", "gnu_pubnames"), "public_names"),
    "pubtypes": ("t", ("pubtypes", "gnu_pubtypes"), "public_names"),
    "Ranges": ("R", ("ranges", "rnglists"), "ranges"),
    "str": ("s", ("str", "line_str"), "strings"),
    "str-offsets": ("O", ("str_offsets",), "string_offsets"),
}
# What a bare -w leaves out.
ON_REQUEST = ("decodedline", "frames-interp")


class DwarfOptions:
    def __init__(self) -> None:
        self.views: set[str] = set()
        self.everything = False  # A bare -w, which also names the sections that have no view.
        self.follow_links = True
        self.depth: int | None = None  # Entries this deep are left out.
        self.start = 0  # The offset of the first entry to show.
        self.wide = False
        self.is_objdump = False
        # For what the user should hear of, but that does not make the run fail.
        self.remark: Callable[[str], None] = lambda message: None
        # For what GNU explains in the listing itself, and still counts as a failure.
        self.fail: Callable[[], None] = lambda: None
