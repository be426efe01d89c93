"""JSON holds what the text shows, and both survive damage."""

import json
import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.elf import constants as c
from tests.support import BIN, FIXTURES, ours
from tests.views.readelf import samples

DOCUMENT = FIXTURES.parent / "docs" / "json.md"


def described(path, *words):
    return json.loads(ours("readelf", "--json", *words, path).stdout)["files"][0]


def described_sample(fill, kind, tmp_path, *words):
    (tmp_path / "a").write_bytes(samples.sample(fill, kind))
    return described(tmp_path / "a", *words)


@pytest.mark.parametrize("name", ["x86_64.so", "ppc.elf", "shapes.o"])
def test_agrees_with_the_text(name):
    file = described(BIN / name, "-a")

    def column(flags, pattern):
        return re.findall(pattern, ours("readelf", flags, BIN / name).stdout.decode(), re.M)

    assert [s["name"] for s in file["sections"]] == column("-t", r"^  \[ ?\d+\] (.*)")
    assert [s["sections"] for s in file["segments"]] == [
        row.split() for row in column("-l", r"^   \d\d     (.*)")
    ]
    assert [g["signature"] for g in file["groups"]] == column("-g", r"' \[(.*)\] contains")
    assert [(r["offset"], r["type_name"]) for t in file["relocations"] for r in t["entries"]] == [
        (int(offset, 16), kind) for offset, kind in column("-rW", r"^(\w+)  \w+ (R_\w+)")
    ]
    assert [(s["value"], s["type_name"]) for t in file["symbols"] for s in t["entries"]] == [
        (int(value, 16), kind) for value, kind in column("-s", r"^ +\d+: (\w+) +\w+ (\w+)")
    ]
    entries = file["dynamic"]["entries"] if file["dynamic"] else []
    assert [entry["tag_name"] for entry in entries] == column("-d", r"^ 0x\w+ \((\w+)\)")
    assert file["warnings"] == []


def test_notes_are_decoded(tmp_path):
    notes = described_sample(samples.notes, c.ET_CORE, tmp_path, "-n")["notes"]
    decoded = {note["type_name"]: note["decoded"] for note in notes}
    assert decoded["NT_FILE"]["files"][1] == {"start": 4, "end": 5, "page_offset": 6, "path": "/b"}
    assert decoded["NT_GNU_BUILD_ID"] == {"build_id": "010203"}
    assert decoded["NT_STAPSDT"]["arguments"] == "8@%rdi -4@%esi"
    assert notes[-1]["decoded"] == {"api_level": 21, "ndk_version": "r25", "ndk_build": "9"}


def test_dumps_are_decompressed_on_request():
    options = "-x.debug_str", "-p.debug_str"
    packed = described(BIN / "x86_64-zstd.o", *options)["dumps"][0]
    as_hex, as_strings = described(BIN / "x86_64-zstd.o", "-z", *options)["dumps"]
    data = bytes.fromhex(as_hex["hex"])
    assert packed["size"] < as_hex["size"] == len(data)
    assert [s["text"] for s in as_strings["strings"]] == data.decode().split("\0")[:-1]


def test_archive_index_and_demangling():
    file = described(BIN / "gnu.a", "-csC")
    symbols = {s["name"]: s for m in file["members"] for s in m["symbols"][0]["entries"]}
    assert {entry["symbol"] for entry in file["index"]} <= set(symbols)
    assert symbols["_ZTVN6shapes5ShapeE"]["demangled"] == "vtable for shapes::Shape"


def keys_of(value):
    if isinstance(value, dict):
        return {*value, *keys_of(list(value.values()))}
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def test_every_key_is_documented(tmp_path):
    flags = "-egsrdnVIC", "-x1", "-p1"
    files = [described_sample(fill, kind, tmp_path, *flags) for fill, kind, _ in samples.CASES]
    files += [described(BIN / name, *flags) for name in ("x86_64.so", "mips64el.o")]
    documented = set(re.findall(r"`(\w+)`", DOCUMENT.read_text()))
    assert keys_of(files) - documented <= {"path", "kind", "warnings"}


@cache
def originals():
    fills = samples.notes, samples.properties, samples.build_attributes, samples.groups
    made = [samples.sample(fill, c.ET_REL) for fill in (*fills, samples.relocated_notes)]
    return [*made, (BIN / "x86_64-stripped.so").read_bytes()]


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 5), st.randoms(use_true_random=False))
def test_damage_is_reported_not_fatal(tmp_path_factory, choice, rng):
    data = bytearray(originals()[choice])
    for _ in range(rng.randint(1, 12)):
        data[rng.randrange(4, len(data))] = rng.choice([0, 0x1B, 0x80, 0xFF])
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(data)
    for flags in "-a", "-aDtW":
        text = ours("readelf", flags, "-x1", "-p2", path)
        assert not re.search(rb"[\0-\x08\x0b-\x1f\x7f]", text.stdout)
        assert text.status == 0 or path.name in text.stderr
    assert described(path, "-a", "-x1", "-p2")["kind"] in ("elf", "error")
