"""Small ELF files made to order, for what no compiler or linker emits."""

from binutils.elf import constants as c
from binutils.elf import schemas
from binutils.elf.layout import layout_for

BASE_ADDRESS = 0x10000


class Packer:
    """Records of one class and byte order, whose fields are zero unless given."""

    def __init__(self, bits, big_endian):
        self.layout = layout_for(bits, big_endian)

    def pack(self, schema, **fields):
        record = self.layout.record(schema)
        return record.build(**record.unpack(bytes(record.size)) | fields)

    def file_header(self, **fields):
        """With the identification and the sizes of records filled in."""
        usual = {
            "ei_magic": c.ELF_MAGIC,
            "ei_class": self.layout.bits // 32,
            "ei_data": 1 + self.layout.big_endian,
            "ei_version": 1,
            "e_version": 1,
            "e_ehsize": self.layout.record(schemas.file_header).size,
            "e_phentsize": self.layout.record(schemas.program_header).size,
            "e_shentsize": self.layout.record(schemas.section_header).size,
        }
        return self.pack(schemas.file_header, **usual | fields)


class Builder(Packer):
    """Collects sections, and segments that each cover one section or nothing."""

    def __init__(self, bits=64, big_endian=False, machine=c.EM_X86_64, kind=c.ET_REL, **header):
        super().__init__(bits, big_endian)
        self.order = "big" if big_endian else "little"
        self.header = {"e_machine": machine, "e_type": kind, **header}
        self.sections = [("", b"", {})]
        self.segments = []

    def words(self, *values):
        return b"".join(value.to_bytes(4, self.order) for value in values)

    def wides(self, *values):
        return b"".join(value.to_bytes(self.layout.bits // 8, self.order) for value in values)

    def note(self, owner, kind, descriptor=b"", alignment=4):
        name = owner + b"\0" if owner else b""
        start = self.words(len(name), len(descriptor), kind) + name
        return _padded(start, alignment) + _padded(descriptor, alignment)

    def section(self, name, kind=c.SHT_PROGBITS, data=b"", **fields):
        fields = {f"sh_{key}": value for key, value in fields.items()}
        self.sections.append((name, data, {"sh_type": kind, "sh_addralign": 1} | fields))
        return len(self.sections) - 1

    def segment(self, kind, section=0, **fields):
        self.segments.append((section, {"p_type": kind} | {f"p_{k}": v for k, v in fields.items()}))

    def symbols(self, entries, name=".symtab", kind=c.SHT_SYMTAB):
        """`entries` are (name, fields) pairs. The null symbol is put before them."""
        strings, rows = bytearray(1), [self.pack(schemas.symbol)]
        for text, fields in entries:
            fields = {f"st_{key}": value for key, value in fields.items()}
            rows.append(self.pack(schemas.symbol, st_name=len(strings) if text else 0, **fields))
            strings += text + b"\0"
        link = self.section(".strtab", c.SHT_STRTAB, bytes(strings))
        return self.section(name, kind, b"".join(rows), link=link, info=1, entsize=len(rows[0]))

    def dynamic(self, entries, strings=b"\0name\0"):
        """A dynamic section with its strings, and the segments that they need."""
        table = self.section(".dynstr", c.SHT_STRTAB, strings, addr=BASE_ADDRESS, flags=2)
        entries = [(c.DT_STRTAB, BASE_ADDRESS), (c.DT_STRSZ, len(strings)), *entries, (0, 0)]
        data = b"".join(self.wides(*entry) for entry in entries)
        size = self.layout.bits // 4
        index = self.section(".dynamic", c.SHT_DYNAMIC, data, link=table, entsize=size, flags=2)
        self.segment(c.PT_LOAD, table)
        self.segment(c.PT_DYNAMIC, index)

    def build(self):
        header_size = self.layout.record(schemas.file_header).size
        segment_size = self.layout.record(schemas.program_header).size
        start = header_size + segment_size * len(self.segments)
        body, headers = self._lay_out(start)
        count = len(headers)
        if count >= c.SHN_LORESERVE:
            headers[0] |= {"sh_size": count, "sh_link": count - 1}
        fields = {
            "e_phoff": header_size if self.segments else 0,
            "e_shoff": start + len(body),
            "e_phnum": len(self.segments),
            "e_shnum": count if count < c.SHN_LORESERVE else 0,
            "e_shstrndx": count - 1 if count < c.SHN_LORESERVE else c.SHN_XINDEX,
        }
        parts = [self.file_header(**fields | self.header)]
        parts += [self._program_header(headers[i], given) for i, given in self.segments]
        parts += [body, *(self.pack(schemas.section_header, **header) for header in headers)]
        return b"".join(parts)

    def write(self, path):
        path.write_bytes(self.build())
        return path

    def _lay_out(self, start):
        names = [name.encode("utf-8", "surrogateescape") + b"\0" for name, _, _ in self.sections]
        names.append(b".shstrtab\0")
        sections = [*self.sections, ("", b"".join(names), {"sh_type": c.SHT_STRTAB})]
        body, headers, name_offset = bytearray(), [{}], 1
        for name, (_, data, fields) in zip(names[1:], sections[1:], strict=True):
            body += bytes(-(start + len(body)) % 8)
            place = {"sh_name": name_offset, "sh_offset": start + len(body), "sh_size": len(data)}
            headers.append(place | fields)
            body += data
            name_offset += len(name)
        return bytes(body), headers

    def _program_header(self, section, given):
        covered = {
            "p_offset": section.get("sh_offset", 0),
            "p_vaddr": section.get("sh_addr", 0),
            "p_filesz": section.get("sh_size", 0),
            "p_memsz": section.get("sh_size", 0),
        }
        return self.pack(schemas.program_header, **covered | given)


def _padded(data, alignment):
    return data + bytes(-len(data) % alignment)


def member(name, data):
    """An archive's entry. `name` is the field as it is stored."""
    header = b"%-16s%-12d%-6d%-6d%-8o%-10d`\n" % (name, 0, 0, 0, 0o644, len(data))
    return header + data + b"\n" * (len(data) % 2)


def archive(members):
    """An archive without an index, of (short name, contents) pairs."""
    return b"!<arch>\n" + b"".join(member(f"{name}/".encode(), data) for name, data in members)
