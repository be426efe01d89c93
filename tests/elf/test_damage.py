"""No damage gives a traceback, a raw control byte or broken JSON."""

import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.patching import Patch
from tests.support import FIXTURES, ours

COMMANDS = [
    ("readelf", "-a", "-t", "-z", "-x1", "-p2"),
    ("readelf", "-aWDc"),
    ("nm", "-asS"),
    ("nm", "-D", "-fsysv", "--synthetic"),
    ("objdump", "-xdr"),
    ("objdump", "-TR"),
    ("readelf", "--json", "-a"),
    ("objdump", "--json", "-xTdr"),
]
CONTROL = re.compile(rb"[\x00-\x08\x0b-\x1f\x7f]")
SOURCES = sorted(path for path in (FIXTURES / "bin").iterdir() if path.name != "thin.a")


def check_every_view(path):
    for words in COMMANDS:
        result = ours(*words, path)
        assert not CONTROL.search(result.stdout + result.stderr.encode(errors="replace")), words
        assert result.status == 0 or result.stderr, words
        if "--json" in words:
            json.loads(result.stdout)


@settings(max_examples=120)
@given(st.sampled_from(SOURCES), st.randoms(use_true_random=False))
def test_random_damage(tmp_path_factory, source, random):
    data = bytearray(source.read_bytes())
    for _ in range(random.randint(1, 12)):
        data[random.randrange(len(data))] = random.choice([0, 0x1B, 0xFF, random.randrange(256)])
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data[: random.choice([len(data), len(data), random.randrange(len(data))])])
    check_every_view(path)


def test_escape_sequences_in_names_are_spelled_out(tmp_path):
    patch = Patch("x86_64.elf")
    patch.data = bytearray(patch.data.replace(b"host_log", b"\x1b[31m\xc2\x9b\n"))
    patch.data = bytearray(patch.data.replace(b".text", b"\x1b]0;x").replace(b"LIB_", b"\x1b[2J"))
    path = patch.save(tmp_path)
    check_every_view(path)
    assert b" T ^[[31m\\u009b^J\n" in ours("nm", path).stdout
