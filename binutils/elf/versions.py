"""Symbol versions: those a file defines and those it needs."""

from collections.abc import Iterator
from typing import Any

from binutils.elf import schemas
from binutils.elf.constants import SHT_GNU_VERNEED
from binutils.elf.headers import Section


class VersionDefinition:
    """`names` holds (offset, name) pairs: the version's own, then its parents'."""

    def __init__(self, offset: int, fields: dict[str, Any], names: list[tuple[int, str]]) -> None:
        self.offset = offset
        self.revision: int = fields["vd_version"]
        self.flags: int = fields["vd_flags"]
        self.index: int = fields["vd_ndx"]
        self.count: int = fields["vd_cnt"]
        self.hash: int = fields["vd_hash"]
        self.names = names
        self.name = names[0][1] if names else ""


class NeededVersion:
    def __init__(self, offset: int, fields: dict[str, Any], name: str) -> None:
        self.offset = offset
        self.hash: int = fields["vna_hash"]
        self.flags: int = fields["vna_flags"]
        self.index: int = fields["vna_other"]
        self.name = name


class VersionNeed:
    """The versions needed from one library."""

    def __init__(
        self, offset: int, fields: dict[str, Any], file: str, versions: list[NeededVersion]
    ) -> None:
        self.offset = offset
        self.revision: int = fields["vn_version"]
        self.count: int = fields["vn_cnt"]
        self.file = file
        self.versions = versions


class _Chains:
    """Follows the linked lists of one version section."""

    # A version index has 15 bits. Lists may share entries, so size alone does not bound them.
    _MAX_ENTRIES = 1 << 17

    def __init__(self, section: Section) -> None:
        self._section = section
        self._left = self._MAX_ENTRIES
        self.end = 0  # Of the furthest entry met.

    def follow(
        self, schema: schemas.Schema, offset: int, count: int
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        """As in the loader, the links decide where a list ends, and not its stated `count`."""
        section, image = self._section, self._section.image
        record = image.layout.record(schema)
        limit = min(max(section.size, section.room), image.size - section.offset)
        first, found = offset, 0
        while section.size:
            self._left -= 1
            if self._left < 0:
                image.warn(f"{section.label} has over {self._MAX_ENTRIES} entries")
                return
            if offset + record.size > limit:
                image.warn(f"{section.label} has an entry at {offset:#x}, past its end")
                return
            fields = record.unpack(image.read(section.offset + offset, record.size, "a version"))
            self.end = max(self.end, offset + record.size)
            found += 1
            yield offset, fields
            step = fields[record.fields[-1]]
            if step == 0:
                break
            offset += step
        if found != count:
            image.diagnostics.disagree(
                f"the list at {first:#x} in {section.label} has {found} entries, not {count}"
            )


def measure(section: Section) -> int:
    """The size of a table of definitions or needs, which no dynamic entry states."""
    chains = _Chains(section)
    (read_needs if section.type == SHT_GNU_VERNEED else read_definitions)(section, chains)
    return chains.end


def read_definitions(section: Section, chains: _Chains | None = None) -> list[VersionDefinition]:
    chains, strings = chains or _Chains(section), section.linked_strings()
    definitions = []
    for offset, fields in chains.follow(schemas.version_definition, 0, section.info):
        first, count = offset + fields["vd_aux"], fields["vd_cnt"]
        entries = chains.follow(schemas.version_definition_name, first, count)
        names = [(place, strings.get(entry["vda_name"])) for place, entry in entries]
        definitions.append(VersionDefinition(offset, fields, names))
    return definitions


def read_needs(section: Section, chains: _Chains | None = None) -> list[VersionNeed]:
    chains, strings = chains or _Chains(section), section.linked_strings()
    needs = []
    for offset, fields in chains.follow(schemas.version_need, 0, section.info):
        first, count = offset + fields["vn_aux"], fields["vn_cnt"]
        versions = [
            NeededVersion(place, entry, strings.get(entry["vna_name"]))
            for place, entry in chains.follow(schemas.version_need_entry, first, count)
        ]
        needs.append(VersionNeed(offset, fields, strings.get(fields["vn_file"]), versions))
    return needs


class Versions:
    """The three version tables of a file; any of them may be missing."""

    def __init__(
        self, indexes: Section | None, definitions: Section | None, needs: Section | None
    ) -> None:
        self.definitions = read_definitions(definitions) if definitions else []
        self.needs = read_needs(needs) if needs else []
        self.indexes: list[int] = []
        if indexes:
            self.indexes = indexes.image.layout.record(schemas.half).values(indexes.raw())
        self.defined_names = {version.index: version.name for version in self.definitions}
        self.needed_names = {v.index: v.name for need in self.needs for v in need.versions}
