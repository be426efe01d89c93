"""The JSON of a repeated instruction comes from a cache, and must still be that instruction's."""

import json
import random

import pytest

import binutils
from tests.support import ours

# Jumps of two lengths, a call, an address relative to the next instruction, and a plain move.
REPEATED = bytes.fromhex("eb00 e900000000 e8f0ffffff 7410 ff2510000000 488d0510000000 4889e5")


def objects_in(value):
    if isinstance(value, dict) and value.get("kind") == "instruction":
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from objects_in(item)


@pytest.mark.parametrize("machine", ["i386:x86-64", "i386", "i8086"])
def test_repeats_say_what_the_api_says(machine, tmp_path):
    code = (REPEATED + random.Random(1).randbytes(300)) * 3
    (tmp_path / "code").write_bytes(code)
    _, output, _ = ours("objdump", "-Dz", "--json", "-bbinary", "-m", machine, tmp_path / "code")
    items = objects_in(json.loads(output))
    for item, found in zip(items, binutils.disassemble_bytes(code, machine), strict=True):
        shown = item["address"], item["bytes"], item["text"], item.get("target", {}).get("address")
        assert shown == (found.address, found.raw.hex(), found.text, found.target)
        addresses = [it["value"] for it in item["operands"] if it["kind"] == "address"]
        assert addresses in ([], [found.target])
