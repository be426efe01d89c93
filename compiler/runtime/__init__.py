"""Headers, start-up code, arithmetic helpers and a C library, built on first need."""

import os
from typing import Final

SOURCES: Final = os.path.dirname(os.path.abspath(__file__))
COMPILER_HEADERS: Final = os.path.join(SOURCES, "include")  # The first of the system's folders.
LIBC_HEADERS: Final = os.path.join(SOURCES, "libc", "include")  # The next, for the bundled libc.
FORTIFY_HEADERS: Final = os.path.join(SOURCES, "fortify")  # Before glibc's, for its level 3.
