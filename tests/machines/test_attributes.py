"""Build attributes: the model, and `readelf -A` against GNU."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from binutils.elf import attributes as a
from binutils.elf import constants as c
from binutils.elf.opening import open_file
from binutils.views.readelf.attributes import attributes_json
from tests.machines.builder import ALL_TARGETS, Builder, Target, attribute_data, uleb
from tests.support import assert_same_as_gnu, ours

PUBLIC = {"arm": b"aeabi", "riscv32": b"riscv", "msp430": b"mspabi"}


def image(name, data):
    builder = Builder(ALL_TARGETS[name])
    kind = a.SHT_PROCESSOR_ATTRIBUTES if name in PUBLIC else c.SHT_GNU_ATTRIBUTES
    builder.section(".attributes", kind, data)
    return bytes(builder.finish())


@pytest.fixture
def write(tmp_path):
    def write(name, vendors):
        path = tmp_path / "a"
        path.write_bytes(image(name, attribute_data(ALL_TARGETS[name], vendors)))
        return path

    return write


def every_value(tags, has_text, values):
    return b"".join(
        uleb(tag) + (b"text\0" if has_text(tag) else uleb(value))
        for tag in tags
        for value in (values[:1] if has_text(tag) else values)
    )


def test_every_arm_tag(write):
    tags = [tag for tag in range(140) if tag not in (32, 64, 65)]
    values = [0xFFFFFFFF, *range(26), *b"AMRS"]
    data = every_value(tags, lambda tag: tag in (1, 3, 4, 5) or (tag > 32 and tag & 1), values)
    data += b"@\0\x20\1gnu\0" + b"A\6\x0b\0" + b"A\6\0\0" + b"A\6\x7f\0" + b"A\x08\1\0" + b"\6\1"
    assert_same_as_gnu("readelf", "-A", write("arm", {b"aeabi": [(1, data)]}))


@pytest.mark.parametrize("name", ["riscv32", "msp430"])
def test_every_public_tag(name, write):
    data = every_value([*range(14), *range(17, 40)], lambda tag: tag & 1, [0, 1])
    assert_same_as_gnu("readelf", "-A", write(name, {PUBLIC[name]: [(1, data)]}))


@pytest.mark.parametrize(
    "name", ["powerpc", "powerpc64", "mips", "mips64el", "s390x", "sparcv9", "msp430", "arm"]
)
def test_every_gnu_tag(name, write):
    values = [*range(20), *(1 << bit for bit in range(5, 20))]
    data = b"\x20\1gnu\0" + every_value([*range(1, 32), 33, 34, 36], lambda tag: tag & 1, values)
    assert_same_as_gnu("readelf", "-A", write(name, {b"gnu": [(1, data)]}))


def test_scopes_and_unknown_vendors(write):
    vendors = {
        b"aeabi": [(2, b"\1\x82\1\0\6\1"), (3, b"\0\6\1"), (4, b"\6\1")],
        b"other": [(1, bytes(range(20, 140))), (2, b"\1\0abc"), (1, b"a" * 16)],
    }
    assert_same_as_gnu("readelf", "-A", write("arm", vendors))


@pytest.mark.parametrize("name", ["x86-64", "aarch64"])
def test_machines_without_attributes(name, write):
    assert_same_as_gnu("readelf", "-A", write(name, {b"gnu": [(1, b"!abc\0\4\1")]}))


@pytest.mark.parametrize("machine", [45, 93, 195, 140, 252])
def test_machines_whose_attributes_are_not_decoded_say_so(machine, tmp_path):
    path = Builder(Target(machine, 32)).write(tmp_path / "a")
    assert "are not supported" in ours("readelf", "-A", path).stderr


def test_model(write):
    elf = open_file(write("riscv32", {b"riscv": [(1, b"\4\x10\5rv32i2p1\0"), (2, b"\1\0\4\4")]}))
    assert a.file_attributes(elf, "riscv")[5] == "rv32i2p1"
    assert a.file_attributes(elf, "riscv") == {4: 16, 5: "rv32i2p1"}
    assert a.file_attributes(elf, "gnu") == {}
    assert not elf.warnings


def test_text_is_escaped_and_newer_tags_are_named(write):
    path = write("riscv32", {b"riscv": [(1, b"\5a\x1b[2J\0\x0e\3")]})
    assert ours("readelf", "-A", path).stdout.splitlines()[2:] == [
        b'  Tag_RISCV_arch: "a^[[2J"',
        b"  Tag_RISCV_atomic_abi: A7",
    ]


def test_json(write):
    path = write("arm", {b"aeabi": [(1, b"\6\x0a\6\x70")], b"x": [(3, b"\7\0ab")]})
    known, unknown = attributes_json(open_file(path))
    assert known["attributes"] == [
        {"tag": 6, "tag_name": "Tag_CPU_arch", "number": 10, "text": None, "meaning": "v7"},
        {"tag": 6, "tag_name": "Tag_CPU_arch", "number": 112, "text": None, "meaning": None},
    ]
    assert [unknown[key] for key in ("scope_name", "indexes", "undecoded")] == [
        "symbol",
        [7],
        "6162",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"B", "format version 0x42"),
        (b"A\xff\0\0\0aeabi\0", "impossible size 0xff"),
        (b"A\0\0\0\0", "impossible size 0x0"),
        (b"A\6\0\0\0ab", "no terminating NUL"),
        (b"A\x10\0\0\0aeabi\0\1\6\0\0\0\6", "cut short"),
    ],
)
def test_damage_is_named(data, cause, tmp_path):
    (tmp_path / "a").write_bytes(image("arm", data))
    result = ours("readelf", "-A", tmp_path / "a")
    assert result.status == 1
    assert cause in result.stderr
    assert "'.attributes'" in result.stderr


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, 4), st.binary(max_size=40))
def test_any_content_is_read_within_bounds(scope, content):
    data = attribute_data(ALL_TARGETS["arm"], {b"aeabi": [(scope, content)]})
    elf = open_file(image("arm", data))
    groups = json.loads(json.dumps(list(attributes_json(elf))))
    assert groups or elf.warnings
    assert sum(len(group["attributes"]) for group in groups) <= len(content) // 2
