"""Choosing and describing sections."""

from functools import partial

from binutils.asm.actions import Action, Directive
from binutils.asm.assembler import Assembler
from binutils.asm.characters import is_digit
from binutils.asm.directives import section_defaults
from binutils.asm.errors import SourceError
from binutils.asm.model import Section
from binutils.asm.parser import Parser, read_integer
from binutils.elf import constants as c

_FLAGS = {
    "a": c.SHF_ALLOC,
    "w": c.SHF_WRITE,
    "x": c.SHF_EXECINSTR,
    "M": c.SHF_MERGE,
    "S": c.SHF_STRINGS,
    "G": c.SHF_GROUP,
    "T": c.SHF_TLS,
    "o": c.SHF_LINK_ORDER,
    "e": c.SHF_EXCLUDE,
    "R": c.SHF_GNU_RETAIN,
    "d": c.SHF_GNU_MBIND,
    "?": 0,
}
_TYPES = {
    "progbits": c.SHT_PROGBITS,
    "nobits": c.SHT_NOBITS,
    "note": c.SHT_NOTE,
    "init_array": c.SHT_INIT_ARRAY,
    "fini_array": c.SHT_FINI_ARRAY,
    "preinit_array": c.SHT_PREINIT_ARRAY,
}


class Request:
    """What a `.section` says. A type of 0 is none."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.subsection = 0
        self.type = self.flags = self.entry_size = self.info = 0
        self.group = self.linked_to = self.unique = ""
        self.is_comdat = False

    def key(self) -> str:
        """Sections of one name are different ones if they differ in any of these."""
        retain = "R" if self.flags & c.SHF_GNU_RETAIN else ""
        marks = self.group, self.linked_to, self.unique, retain, str(self.info or "")
        return "\0".join((self.name, *marks)) if any(marks) else self.name


class Enter(Action):
    def __init__(self, section: Section, subsection: int, pushes: bool = False) -> None:
        super().__init__()
        self.section = section
        self.subsection = subsection
        self.pushes = pushes

    def run(self, asm: Assembler) -> None:
        if self.pushes:
            asm.section_stack.append((asm.section, asm.subsection, asm.previous))
        previous = asm.previous = asm.section, asm.subsection
        asm.switch(self.section, self.subsection)
        asm.target.on_section(previous[0])


def section_name(parser: Parser) -> str:
    """In quotes, or anything up to a comma or a blank."""
    if parser.peek() == ord('"'):
        name = parser.string()
    else:
        words = parser.text[parser.position :].partition(",")[0].split()
        name = words[0] if words else ""
        parser.position += len(name)
    if not name or "\0" in name:
        raise parser.expected("a name")
    return name


def _read_flags(asm: Assembler, letters: str) -> int:
    known = _FLAGS | asm.target.section_flags
    parser = asm.parser(letters)
    flags = 0
    while not parser.at_end():
        letter = letters[parser.position]
        if is_digit(ord(letter)):
            digits = letters[parser.position :]
            allowed = "0123456789" + "xabcdefABCDEF" * digits.startswith("0x")
            digits = digits[: len(digits) - len(digits.lstrip(allowed))]
            flags |= read_integer(digits) & (1 << asm.target.bits) - 1
            parser.position += len(digits)
        elif letter in known:
            flags |= known[letter]
            parser.position += 1
        else:
            raise SourceError(f"unknown section flag '{letter}'; known are {' '.join(known)}")
    return flags


def _read_type(asm: Assembler, parser: Parser) -> int:
    start = parser.position
    if not parser.accept(","):
        return 0
    if parser.accept("@") or parser.accept("%"):
        word = parser.word()
    elif parser.peek() == ord('"'):
        word = parser.string()
    else:
        parser.position = start
        return 0
    if word[:1].isdigit():
        return read_integer(word) & 0xFFFFFFFF
    type = _TYPES.get(word) or (asm.target.unwind_section_type if word == "unwind" else 0)
    if not type:
        asm.warn(f"unknown section type '{word}' is ignored")
    return type


def _has_operand(asm: Assembler, parser: Parser, request: Request, flag: int, what: str) -> bool:
    """Whether `flag` is set and its operand follows. Without that, the flag is dropped."""
    if request.flags & flag and not parser.accept(","):
        asm.warn(f"the {what} is missing, so its flag is ignored")
        request.flags &= ~flag
    return bool(request.flags & flag)


def _keyword(parser: Parser, word: str) -> bool:
    start = parser.position
    if parser.accept(",") and parser.word() == word:
        return True
    parser.position = start
    return False


def _read_attributes(asm: Assembler, parser: Parser, request: Request) -> None:
    letters = parser.string()
    request.flags = _read_flags(asm, letters)
    request.type = _read_type(asm, parser)
    if _has_operand(asm, parser, request, c.SHF_MERGE, "entry size"):
        request.entry_size = parser.constant()
        if not 0 <= request.entry_size < 1 << 31:
            raise SourceError(f"{request.entry_size} cannot be an entry size")
    if request.flags & c.SHF_LINK_ORDER and parser.accept(","):
        request.linked_to = section_name(parser)
    if _has_operand(asm, parser, request, c.SHF_GROUP, "group's name"):
        request.group = section_name(parser)
        request.is_comdat = _keyword(parser, "comdat") or request.name.startswith(".gnu.linkonce")
    elif "?" in letters:
        asm.volatile = True
        request.group, request.is_comdat = asm.section.group, asm.section.is_comdat
        request.flags |= c.SHF_GROUP if request.group else 0
    is_unique = _keyword(parser, "unique")
    if request.flags & c.SHF_GNU_MBIND and not is_unique and parser.accept(","):
        request.info = parser.constant() & 0xFFFFFFFF
    if is_unique or _keyword(parser, "unique"):
        parser.expect(",")
        request.unique = str(parser.constant())


def _create(asm: Assembler, request: Request) -> Section:
    type, flags = section_defaults.complete(asm, request.name, request.type, request.flags)
    section = asm.get_section(request.name, type, flags, request.key())
    section.entry_size, section.info = request.entry_size, request.info
    section.group, section.is_comdat = request.group, request.is_comdat
    if request.linked_to and not request.linked_to.isdigit():
        section.linked_to = asm.symbol(request.linked_to)
    if request.name == ".debug_info":
        asm.reader.directives.debug()  # It will need a line table, if only an empty one.
    elif request.name in (".eh_frame", ".debug_frame") and not asm.options.traditional_format:
        from binutils.asm.debug.raw_frames import RawFrames

        section.raw_frames = RawFrames(section)
    return section


def _check_unchanged(asm: Assembler, section: Section, request: Request) -> None:
    """Compilers are known to misdescribe the well-known sections, so those only warn."""
    type, flags = section.type, section.flags
    is_well_known = section_defaults.lookup(asm, section.name) is not None
    if request.flags:
        flags = section_defaults.complete(asm, section.name, 0, request.flags, warns=False)[1]
    changes = {
        "type": request.type not in (0, type),
        "flags": (flags ^ section.flags) & ~c.SHF_GROUP,
        "entry size": request.flags & c.SHF_MERGE and request.entry_size != section.entry_size,
    }
    for what, is_changed in changes.items():
        if is_changed:
            asm.volatile = True
            report = asm.warn if is_well_known and what != "entry size" else asm.error
            report(f"the {what} of {section.name} cannot change from what was given first")


def _section(pushes: bool, asm: Assembler, operands: str) -> Action:
    parser = asm.parser(operands)
    request = Request(section_name(parser))
    if asm.options.substitutes_section_names:
        asm.volatile = True
        request.name = request.name.replace("%S", asm.section.name)
    has_more = parser.accept(",")
    if has_more and pushes and is_digit(parser.peek()):
        request.subsection = parser.constant()
        has_more = parser.accept(",")
    if has_more:
        _read_attributes(asm, parser, request)
    parser.finish()
    if section := asm.sections_by_key.get(request.key()):
        _check_unchanged(asm, section, request)
    return Enter(section or _create(asm, request), request.subsection, pushes)


def _number(asm: Assembler, operands: str) -> int:
    return asm.constant(asm.parse(operands)) if operands else 0


def _standard(name: str, asm: Assembler, operands: str) -> Action:
    return Enter(asm.sections_by_key[name], _number(asm, operands))


def _subsection(asm: Assembler, operands: str) -> None:
    Enter(asm.section, _number(asm, operands)).run(asm)


def _previous(asm: Assembler, operands: str) -> None:
    asm.parser(operands).finish()
    if asm.previous:
        Enter(*asm.previous).run(asm)
    else:
        asm.warn("there is no previous section")


def _pop(asm: Assembler, operands: str) -> None:
    asm.parser(operands).finish()
    if asm.section_stack:
        section, subsection, previous = asm.section_stack.pop()
        Enter(section, subsection).run(asm)
        asm.previous = previous
    else:
        asm.warn("no '.pushsection' is open")


def _struct(asm: Assembler, operands: str) -> None:
    offset = _number(asm, operands)
    Enter(asm.absolute, 0).run(asm)
    asm.split()
    asm.fragment.lead = offset


def _attach_to_group(asm: Assembler, operands: str) -> None:
    parser = asm.parser(operands)
    group = section_name(parser)
    parser.finish()
    if asm.section.group:
        asm.warn(f"{asm.section.name} is already in the group '{asm.section.group}'")
    else:
        asm.section.group = group
        asm.section.flags |= c.SHF_GROUP


DIRECTIVES: dict[str, Directive] = {
    **dict.fromkeys((".section", ".sect", ".section.s", ".sect.s"), partial(_section, False)),
    ".pushsection": partial(_section, True),
    ".popsection": _pop,
    ".previous": _previous,
    ".subsection": _subsection,
    **{name: partial(_standard, name) for name in (".text", ".data", ".bss")},
    ".struct": _struct,
    ".offset": _struct,
    ".attach_to_group": _attach_to_group,
}
