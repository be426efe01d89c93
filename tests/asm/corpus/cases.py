"""Which sources are compiled, by what, and with which flags."""

import re
import zlib
from pathlib import Path
from typing import NamedTuple

from tests.support import FIXTURES

OWN = Path(__file__).parent / "sources"
ZLIB = Path("/usr/share/doc/zlib1g-dev/examples")
STB = Path("/usr/include/stb")
DUKTAPE = Path("/usr/share/duktape/duktape.c")

_RV64 = "/usr/riscv64-linux-gnu/include"
_GLIBC = f"-isystem {_RV64}/c++/12 -isystem {_RV64}/c++/12/riscv64-linux-gnu -isystem {_RV64}"
_PICOLIBC = "-isystem /usr/lib/picolibc/riscv64-unknown-elf/include"
# Clang leaves out what only its own assembler knows when it is told to use GNU's.
_CLANG = "clang -fno-integrated-as --target="
COMPILERS = {
    ("x86_64", "gcc"): "gcc",
    ("i386", "gcc"): "i686-linux-gnu-gcc",
    ("rv64", "gcc"): "riscv64-linux-gnu-gcc",
    ("rv32", "gcc"): f"riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 {_PICOLIBC}",
    ("x86_64", "clang"): f"{_CLANG}x86_64-linux-gnu",
    ("i386", "clang"): f"{_CLANG}i686-linux-gnu",
    ("rv64", "clang"): f"{_CLANG}riscv64-linux-gnu -nostdlibinc {_GLIBC}",
    ("rv32", "clang"): f"{_CLANG}riscv32-linux-gnu -march=rv32gc -nostdlibinc {_PICOLIBC}",
}

SETTINGS = {
    "O0": "-O0",
    "O2": "-O2",
    "Os": "-Os",
    "O3": "-O3 -march=haswell",
    "pic": "-O2 -fPIC",
    "O0g": "-O0 -g",
    "O2g": "-O2 -g",
    "intel": "-O2 -masm=intel",
    "dwarf4": "-O1 -gdwarf-4 -ffunction-sections -fdata-sections -fno-pic -fexceptions",
    "frames": "-O2 -g3 -fno-dwarf2-cfi-asm -fasynchronous-unwind-tables",
}
# Rarer flags, for our own sources only: a pattern for "TARGET COMPILER", and the flags.
RARE_SETTINGS = {
    "hardened": ("86", "-O2 -fPIE -fcf-protection -fstack-protector-all -fstack-clash-protection"),
    "sanitized": ("86|rv64 gcc", "-O1 -g -fsanitize=address,undefined"),
    "profiled": ("gcc", "-O2 -pg --coverage -fpatchable-function-entry=4,1 -fcommon"),
    "split": ("86", "-O2 -g -gsplit-dwarf -fdebug-types-section -fPIC -fno-plt"),
    "dwarf2": ("", "-O1 -gdwarf-2 -fno-asynchronous-unwind-tables"),
    "dwarf64": ("64 gcc", "-O1 -g -gdwarf64"),
    "dwarf3": ("gcc", "-O2 -gdwarf-3 -fno-dwarf2-cfi-asm -fno-asynchronous-unwind-tables"),
    "lto": ("gcc", "-O2 -g -flto -ffat-lto-objects -fverbose-asm"),
    "large": ("x86_64", "-O2 -fPIC -mcmodel=large"),
    "medium": ("x86_64", "-O2 -fno-pic -mcmodel=medium"),
    "descriptors": ("86.* gcc", "-O2 -fPIC -mtls-dialect=gnu2 -mindirect-branch=thunk"),
    "avx512": ("86", "-O3 -march=icelake-server -ffast-math"),
    "intel512": ("86", "-O3 -g -fPIC -march=icelake-server -masm=intel"),
    "intel0": ("86", "-O0 -fno-pic -masm=intel"),
    "medany": ("rv", "-Os -mcmodel=medany -msave-restore -fasynchronous-unwind-tables"),
    "explicit": ("rv.* gcc", "-O2 -g -mcmodel=medany -mexplicit-relocs -falign-loops=16"),
    "norelax": ("rv", "-O2 -gdwarf-4 -mno-relax -falign-functions=16"),
}
_RISCV_O3 = {"rv32": "rv32imac_zba_zbb_zbs", "rv64": "rv64gc_zba_zbb_zbs"}


class Source(NamedTuple):
    """It is compiled for one in `every` of the combinations, which keeps large ones affordable."""

    name: str
    path: Path | None  # None for a program that csmith writes.
    every: int = 1
    flags: str = ""
    seed: int = 0


class Case(NamedTuple):
    target: str
    compiler: str
    setting: str
    source: Source

    @property
    def name(self):
        return f"{self.target}/{self.compiler}-{self.setting}/{self.source.name}"

    @property
    def command(self):
        flags = SETTINGS.get(self.setting) or RARE_SETTINGS[self.setting][1]
        if self.target in _RISCV_O3 and self.setting == "O3":
            is_float = (self.target, self.compiler) == ("rv32", "clang")
            flags = "-O3 -march=" + _RISCV_O3[self.target].replace("imac", "gc", is_float)
        if self.target in _RISCV_O3 and self.compiler == "clang" and self.setting == "O2g":
            flags += " -gdwarf-4"  # GNU as 2.40 refuses the label differences in its DWARF 5.
        return f"{COMPILERS[self.target, self.compiler]} -w {flags} {self.source.flags}".split()

    @property
    def is_possible(self):
        is_cxx = self.source.path is not None and self.source.path.suffix == ".cc"
        needs_library = is_cxx and "-nostdinc++" not in self.source.flags
        return not (
            (self.setting == "intel" and self.target.startswith("rv"))
            or (self.setting == "frames" and self.compiler == "clang")
            or (needs_library and self.target == "rv32")
        )

    @property
    def is_drawn(self):
        return zlib.crc32(self.name.encode()) % self.source.every == 0


def _zlib(name, every):
    return Source(name, ZLIB / f"{name}.c", every, "-idirafter /usr/include")


def _stb(name, every):
    flags = f"-x c -D{name.upper()}_IMPLEMENTATION -include stdlib.h -include math.h"
    return Source(name, STB / f"{name}.h", every, flags)


def _csmith(seed, every):
    return Source(f"csmith{seed}", None, every, "-I/usr/include/csmith", seed)


SOURCES = [
    Source("features", OWN / "features.c"),
    Source("inline_asm", OWN / "inline_asm.c"),
    Source("classes", OWN / "classes.cc", 1, "-std=c++17 -nostdinc++"),
    *(Source(n, FIXTURES / f"src/{n}.c", 3, "-DNEW=1") for n in ("library", "gateway", "edits")),
    *(_zlib(name, 3) for name in ("enough", "gun", "minigzip")),
    *(_stb(name, 4) for name in ("stb_sprintf", "stb_perlin", "stb_dxt", "stb_ds")),
    *(_csmith(seed, 8) for seed in (1, 2, 3, 4)),
    Source("containers", OWN / "containers.cc", 6),
    *(_stb(name, 8) for name in ("stb_image_write", "stb_truetype", "stb_image")),
    Source("json", OWN / "json.cc", 16, "-idirafter /usr/include"),
]
# Only `--held-out` uses these, so that they tell how the assembler does on sources it has not met.
HELD_OUT = [
    *(_zlib(name, 4) for name in ("gzlog", "gzappend", "gzjoin", "zran", "fitblk", "example")),
    *(_stb(name, 5) for name in ("stb_hexwave", "stb_c_lexer", "stb_rect_pack")),
    *(_csmith(seed, 10) for seed in (101, 102, 103, 104)),
    *(_stb(name, 8) for name in ("stb_image_resize", "stb_vorbis")),
    Source("streams", OWN / "streams.cc", 10, "-std=c++17"),
]
LARGE = Source("duktape", DUKTAPE)
_LARGE_CASES = [
    Case(*words.split(), LARGE)
    for words in (
        "x86_64 gcc O0",  # 135,000 lines.
        "x86_64 gcc O2",
        "rv64 gcc O0",
        "x86_64 gcc O2g",
        "rv32 gcc O2g",
        "i386 gcc pic",
        "x86_64 clang O2g",
        "rv64 gcc O2",
        "x86_64 gcc intel",
        "i386 clang Os",
    )
]


def all_cases(held_out=False):
    """The small ones come first."""
    cases = [
        Case(target, compiler, setting, source)
        for source in (HELD_OUT if held_out else SOURCES)
        for setting in SETTINGS
        for target, compiler in COMPILERS
    ]
    drawn = [case for case in cases if case.is_possible and case.is_drawn]
    rare = [
        Case(target, compiler, setting, source)
        for source in (SOURCES[0], SOURCES[2])
        for setting, (pattern, _) in RARE_SETTINGS.items()
        for target, compiler in COMPILERS
        if re.search(pattern, f"{target} {compiler}")
    ]
    return drawn if held_out else drawn + rare + _LARGE_CASES
