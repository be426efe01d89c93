"""One thin module a command."""

from binutils.deferring import import_without

# These serve construct's debugger and compiler, and take most of the time of importing it.
import_without("construct", ("hashlib", "inspect", "pdb", "pickle", "traceback"))
