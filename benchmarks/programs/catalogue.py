"""The real programs on which generated code is measured. Each has a driver beside this file."""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple


class Program(NamedTuple):
    name: str
    kind: str
    package: str  # Debian's source package.
    sources: str
    flags: str
    native: int  # The driver's amount of work when it is timed,
    emulated: int  # and when its instructions are counted.


_LUA = """api auxlib baselib code corolib ctype dblib debug do dump func gc init iolib lex mathlib
    mem oadlib object opcodes oslib parser state string strlib table tablib tm undump utf8lib vm
    zio"""
_LUA_FLAGS = '-Isrc -DDEB_HOST_MULTIARCH=""'
_ZLIB = "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil"
_BZIP2 = "blocksort bzlib compress crctable decompress huffman randtable"
_YAML = "src/api.c src/parser.c src/reader.c src/scanner.c"
_YAML_VERSION = " ".join(f"-DYAML_VERSION_{p}=0" for p in ("STRING", "MAJOR", "MINOR", "PATCH"))
_STB = " ".join(f"-DSTB_{p}_IMPLEMENTATION" for p in ("IMAGE_RESIZE", "IMAGE_WRITE", "PERLIN"))
_STB_FILES = "stb_image_resize.h stb_image_write.h stb_perlin.h"
_MD = "-Iinclude -DLITTLE_ENDIAN=1234 -DBIG_ENDIAN=4321 -DBYTE_ORDER=1234"


def _files(pattern, names):
    return " ".join(pattern.replace("*", name) for name in names.split())


TUNED = [
    Program("duktape", "interpreter", "duktape", "src/duktape.c", "-Isrc", 150, 2),
    Program("bzip2", "compression", "bzip2", _files("*.c", _BZIP2), "", 200, 5),
    Program("libmd", "hashing", "libmd", _files("src/*.c", "md5 sha1 sha2"), _MD, 1500, 5),
    Program("libyaml", "parsing", "libyaml", _YAML, f"-Iinclude {_YAML_VERSION}", 1500, 8),
    Program("stb", "floating point", "libstb", _STB_FILES, "", 600, 4),
]
# Nobody looks at these while working on the optimiser.
HELD_OUT = [
    Program("lua", "interpreter", "lua5.4", _files("src/l*.c", _LUA), _LUA_FLAGS, 600, 5),
    Program("zlib", "compression", "zlib", _files("*.c", _ZLIB), "", 50, 2),
    Program("xxhash", "hashing", "xxhash", "xxhash.c", "-DXXH_VECTOR=0", 12000, 30),
    Program("cjson", "parsing", "cjson", "cJSON.c", "", 3000, 15),
    Program("kissfft", "floating point", "kissfft", "kiss_fft.c", "", 25000, 150),
]
# Debian's build makes these for libmd and Lua. Empty ones serve here.
_GENERATED_HEADERS = ["config.h", "lua5.4-deb-multiarch.h"]
# For the package's own files, and not for the driver.
LIBRARY_FLAGS = {"stb": _STB}


def source_folder(program, cache):
    """Fetched on first use, from the repositories that apt has."""
    folder = Path(cache) / program.name
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            _fetch(program.package, Path(scratch)).rename(folder)
        for name in _GENERATED_HEADERS:
            (folder / name).touch()
    return folder


def _fetch(package, scratch):
    """With lists of its own, since few machines have `deb-src` lines."""
    targets = ["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main"]
    lines = subprocess.check_output([*targets, "Label: Debian"], text=True).splitlines()
    (scratch / "sources.list").write_text("\n".join(sorted(set(lines))) + "\n")
    (scratch / "lists").mkdir()
    settings = {
        "Etc::sourcelist": "sources.list",
        "Etc::sourceparts": "none",
        "State::lists": "lists",
    }
    apt = ["apt-get", "-qq", *(f"-oDir::{key}={scratch / name}" for key, name in settings.items())]
    for words in (["update"], ["source", package]):
        subprocess.run([*apt, *words], cwd=scratch, check=True, capture_output=True)
    return next(scratch.glob(f"{package}-*/"))
