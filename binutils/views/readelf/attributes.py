"""`readelf -A`: build attributes."""

from collections.abc import Iterator

from binutils.arch.attribute_tags import Tags, attribute_tags
from binutils.arch.numbering import signed
from binutils.elf import attributes as a
from binutils.elf import constants as c
from binutils.elf.file import ElfFile
from binutils.text import decode, display, unicode_text
from binutils.views.output import Output

_SCOPES = {a.SCOPE_FILE: "file", a.SCOPE_SECTIONS: "section", a.SCOPE_SYMBOLS: "symbol"}
_KEEP_UNKNOWN_TAGS = (c.EM_SPARC, c.EM_SPARC32PLUS, c.EM_SPARCV9)
_PRINTABLE = bytes(byte if 0x20 <= byte < 0x7F else ord(".") for byte in range(256))


def show_attributes(elf: ElfFile, out: Output) -> None:
    for section in a.attribute_sections(elf):
        for vendor in a.read_attributes(section, elf.machine):
            out.line(f"Attribute Section: {display(vendor.name)}")
            for group in vendor.groups:
                out.write("".join(f"{line}\n" for line in _group_lines(elf, vendor.name, group)))


def _group_lines(elf: ElfFile, vendor: str, group: a.Group) -> Iterator[str]:
    if group.scope in _SCOPES:
        indexes = "".join(f" {index}" for index in group.indexes)
        yield f"{_SCOPES[group.scope].title()} Attributes" + (
            "" if group.scope == a.SCOPE_FILE else f":{indexes}"
        )
    else:
        yield f"Unknown tag: {group.scope}"
    vendors = attribute_tags(elf.machine)
    if group.attributes is None:
        yield "  Unknown attribute:"
        yield from _dump(group.data)
    elif not vendors:
        text = group.data.partition(b"\0")[0]
        yield f"  Unknown GNU attribute: {display(decode(text))}"
        yield from _dump(group.data[len(text) :])
    else:
        tags = vendors.get(vendor, {})
        for attribute in group.attributes:
            yield _label(elf, vendor, tags, attribute.tag) + _value(vendor, tags, attribute)


def _label(elf: ElfFile, vendor: str, tags: Tags, tag: int) -> str:
    if tag in tags:
        return f"  {tags[tag].name}: "
    if vendor == "mspabi":
        return f"  <unknown tag {tag}>: "
    if vendor == "gnu" and tag == a.TAG_COMPATIBILITY:
        return ""
    # Of a GNU tag that the machine could define but does not, readelf keeps only the lowest bit.
    if vendor == "gnu" and tags and not tag & 2 and elf.machine not in _KEEP_UNKNOWN_TAGS:
        tag &= 1
    return f"  Tag_unknown_{tag}: " if tag else ""


def _value(vendor: str, tags: Tags, attribute: a.Attribute) -> str:
    tag, number, text = attribute
    if number is None:
        wraps_other = vendor == "aeabi" and tag == a.TAG_ARM_ALSO_COMPATIBLE_WITH
        return "???" if wraps_other else f'"{display(text or "")}"'
    if text is not None:
        return f"flag = {number}, vendor = {display(text)}"
    return tags[tag].meaning(number) if tag in tags else f"{signed(number, 64)} (0x{number:x})"


def _dump(data: bytes) -> Iterator[str]:
    for offset in range(0, len(data), 16):
        row = data[offset : offset + 16]
        yield f"  0x{offset:08x} {row.hex(' ', -4):36}{row.translate(_PRINTABLE).decode()}"
    yield ""


def attributes_json(elf: ElfFile) -> Iterator[dict[str, object]]:
    """One record for each group."""
    return (
        {
            "section": unicode_text(section.name),
            "vendor": unicode_text(vendor.name),
            **_group_json(attribute_tags(elf.machine).get(vendor.name, {}), group),
        }
        for section in a.attribute_sections(elf)
        for vendor in a.read_attributes(section, elf.machine)
        for group in vendor.groups
    )


def _group_json(tags: Tags, group: a.Group) -> dict[str, object]:
    return {
        "scope": group.scope,
        "scope_name": _SCOPES.get(group.scope),
        "indexes": group.indexes,
        "attributes": [_attribute_json(tags, attribute) for attribute in group.attributes or ()],
        "undecoded": group.data.hex() if group.attributes is None else None,
    }


def _attribute_json(tags: Tags, attribute: a.Attribute) -> dict[str, object]:
    tag, number, text = attribute
    known = tags.get(tag)
    meaning = known.meaning(number) if known and number is not None else None
    return {
        "tag": tag,
        "tag_name": known.name if known else None,
        "number": number,
        "text": None if text is None else unicode_text(text),
        "meaning": None if meaning is None or "???" in meaning else meaning,
    }
