"""One thin module a command."""

import os

from binutils.deferring import import_without

# These serve construct's debugger and compiler, and take most of the time of importing it.
# Of `platform` it asks only whether this is Windows.
import_without(
    "construct",
    ("hashlib", "inspect", "pdb", "pickle", "platform", "traceback"),
    system=lambda: "Windows" if os.name == "nt" else "",
)
# Python has no translations of its messages.
import_without("getopt", ("gettext",), gettext=str)
