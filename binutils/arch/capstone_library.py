"""capstone, less the modules that it imports without needing: they take a third of the time."""

from binutils.deferring import import_without

import_without("capstone", ("ctypes.util", "inspect", "tempfile", "zipfile"))

import capstone as capstone  # noqa: E402
