"""The names of this family's own numbers."""

from binutils.arch.describe import Describer
from binutils.elf import constants as c

DESCRIBERS = dict.fromkeys((c.EM_AARCH64,), Describer)
