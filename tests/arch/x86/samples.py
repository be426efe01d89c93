"""Seeded byte strings that between them reach all of the opcode space."""

from itertools import product

from binutils.arch.x86.tables import all_forms

LEGACY_PREFIXES = bytes.fromhex("66 66 67 f2 f3 f0 2e 3e 26 36 64 65 9b")
ESCAPES = {"": b"", "0F": b"\x0f", "0F38": b"\x0f\x38", "0F3A": b"\x0f\x3a"}
MAP_FIELDS = {"0F": 1, "0F38": 2, "0F3A": 3, "5": 5, "6": 6, "8": 8, "9": 9, "A": 10}
SELECTORS = {"NP": b"", "66": b"\x66", "F3": b"\xf3", "F2": b"\xf2"}


def tail(rng, reg=None):
    """A ModRM byte and what may follow it, with the special cases made likely."""
    mod = rng.choice((0, 0, 1, 2, 3, 3, 3))
    reg = rng.randrange(8) if reg is None else reg
    rm = rng.choice((4, 5, rng.randrange(8), rng.randrange(8)))
    usual = (0, 0, 1, 2, 3, 7, 0x11, 0x24, 0x25, 0x65, 0x80, 0xFF)
    rest = [rng.choice(usual) if rng.random() < 0.5 else rng.randrange(256) for _ in range(8)]
    return bytes([mod << 6 | reg << 3 | rm, *rest])


def stray_prefixes(rng, bits, most=3):
    prefixes = bytes(rng.choices(LEGACY_PREFIXES, k=rng.randint(0, most)))
    return prefixes + (
        bytes([0x40 + rng.randrange(16)]) if bits == 64 and rng.random() < 0.5 else b""
    )


def legacy_space(rng, bits):
    """Every opcode with every selecting prefix, REX.W and ModRM.reg."""
    wide = (b"", b"\x48") if bits == 64 else (b"",)
    for escape, selector, rex in product(ESCAPES.values(), SELECTORS.values(), wide):
        for opcode, reg in product(range(256), range(8)):
            yield selector + rex + escape + bytes([opcode]) + tail(rng, reg)


def modrm_space(rng, bits):
    """Every ModRM byte of the opcodes where single values name instructions."""
    opcodes = sorted({form.encoding for form in all_forms() if "=" in "".join(form.conditions)})
    for opcode, selector, modrm in product(opcodes, SELECTORS.values(), range(256)):
        if not opcode.startswith("VEX"):
            yield selector + bytes.fromhex(opcode.replace(".", "")) + bytes([modrm]) + tail(rng)


def prefix_space(rng, bits):
    """Legacy opcodes behind runs of prefixes, now and then too long for an instruction."""
    for _ in range(60_000):
        prefixes = stray_prefixes(rng, bits, rng.choice((1, 2, 3, 3, 3, 15)))
        escape = rng.choice((b"", b"", b"", b"\x0f", b"\x0f", b"\x0f\x38", b"\x0f\x3a"))
        yield prefixes + escape + rng.randbytes(1) + tail(rng)


def vector_prefix(rng, family, field, pp, wide, length, noise):
    """A VEX, XOP or EVEX prefix; each of its other fields is random with the chance `noise`."""

    def maybe(count):
        return rng.randrange(count) if rng.random() < noise else 0

    first = ~maybe(8) << 5 & 0xE0 | field
    second = wide << 7 | ~maybe(16) << 3 & 0x78 | pp
    if family == "EVEX":
        third = maybe(2) << 7 | length << 5 | maybe(2) << 4 | (~maybe(2) & 1) << 3 | maybe(8)
        return bytes([0x62, first | (~maybe(2) & 1) << 4, second | 4, third])
    second |= length << 2
    if field == 1 and not wide and rng.random() < 0.5:
        return bytes([0xC5, first & 0x80 | second])
    return bytes([0xC4 if family == "VEX" else 0x8F, first, second])


def _vector_space(rng, family, fields, lengths):
    for field, pp, wide, length, opcode in product(fields, range(4), (0, 1), lengths, range(256)):
        for _ in range(2):
            prefix = vector_prefix(rng, family, field, pp, wide, length, 0.2)
            yield prefix + bytes([opcode]) + tail(rng)


def vex_space(rng, bits):
    yield from _vector_space(rng, "VEX", (1, 2, 3), (0, 1))
    yield from _vector_space(rng, "XOP", (8, 9, 10), (0, 1))


def evex_space(rng, bits):
    yield from _vector_space(rng, "EVEX", (1, 2, 3, 5, 6), (0, 1, 2, 3))


def encode(form, rng, noise):
    """Bytes that meet the form's conditions on prefixes, opcode and ModRM.reg."""

    def pick(words, default):
        places = [place for place, word in enumerate(words) if word in conditions]
        return rng.choice(places) if places else default

    conditions = [word.strip("()") for word in form.conditions]
    *path, opcode = form.encoding.removesuffix("+r").split(".")
    opcode = bytes([int(opcode, 16) + (rng.randrange(8) if form.encoding.endswith("+r") else 0)])
    pp = pick(SELECTORS, 0)
    wide = pick(("W0", "W1"), rng.randrange(2))
    rest = tail(rng, pick([f"/{reg}" for reg in range(8)], None))
    for word in conditions:
        if word.startswith("="):
            rest = bytes.fromhex(word[1:]) + rest
    if len(path) == 2:
        length = pick(("128", "256", "512"), rng.randrange(3 if path[0] == "EVEX" else 2))
        prefix = vector_prefix(rng, path[0], MAP_FIELDS[path[1]], pp, wide, length, noise)
        return prefix + opcode + rest
    if path == ["0F0F"]:
        return b"\x0f\x0f" + bytes([rng.choice((0x08, 0xCA))]) + opcode
    prefix = b"\x9b" * ("9B" in conditions) + list(SELECTORS.values())[pp]
    return prefix + b"\x48" * ("W1" in conditions) + ESCAPES["".join(path)] + opcode + rest


def table_forms(rng, bits, copies=30):
    """Each form of the tables, from plain to noisy."""
    for form, copy in product(all_forms(), range(copies)):
        stray = stray_prefixes(rng, bits, 1) if copy % 5 == 4 else b""
        yield stray + encode(form, rng, (0.1, 0.3, 0.7)[copy % 3])


SPACES = (table_forms, legacy_space, modrm_space, prefix_space, vex_space, evex_space)


def cut_short(rng, samples, count):
    """Beginnings of some of the samples."""
    return [sample[: rng.randint(1, 8)] for sample in rng.sample(list(samples), count)]
