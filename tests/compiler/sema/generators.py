"""Random sources whose data show what a compiler makes of layouts, constants and initialisers.

python -m tests.compiler.sema.generators [COUNT [FIRST_SEED]]
"""

import sys
import tempfile
from random import Random

from tests.compiler.sema.support import contents, gcc_contents
from tests.compiler.support import MACHINES

WIDTHS = {"_Bool": 1, "char": 8, "signed char": 8, "unsigned char": 8, "short": 16, "int": 32}
WIDTHS |= {"unsigned short": 16, "unsigned": 32, "long": 32, "unsigned long": 32}
WIDTHS |= {"long long": 64, "unsigned long long": 64}
INTEGERS = list(WIDTHS)
FLOATS = ["float", "double", "long double"]
LAYOUT_TYPES = """enum e { E }; enum __attribute__((packed)) p { P };
typedef int low __attribute__((aligned(2))); typedef short high __attribute__((aligned(8)));
typedef long long wide __attribute__((aligned(8)));
"""
LAYOUT_WIDTHS = WIDTHS | {"enum e": 32, "enum p": 8, "low": 32, "high": 16, "wide": 64}


def _attributes(random, chance):
    words = [
        word
        for word in ("packed", f"aligned({1 << random.randrange(6)})")
        if random.random() < chance
    ]
    return f" __attribute__(({', '.join(words)}))" * bool(words)


def _member(random, name, records):
    """Its declaration, and what sets all its bits, if it is a named integer."""
    type = random.choice(list(LAYOUT_WIDTHS))
    kind, tail = random.random(), _attributes(random, 0.1) + ";"
    if kind < 0.1:
        return f"{type} : {random.choice([0, random.randint(0, LAYOUT_WIDTHS[type])])}{tail}", ""
    if kind < 0.55:
        width = random.choice([random.randint(1, LAYOUT_WIDTHS[type]), 1, 8, 16, 32, 64])
        return f"{type} {name} : {min(width, LAYOUT_WIDTHS[type])}{tail}", f".{name} = -1"
    if kind < 0.75:
        return f"{'_Alignas(8) ' * (kind < 0.58)}{type} {name}{tail}", f".{name} = -1"
    if kind < 0.78 and records:
        return f"_Atomic {random.choice(records)} {name}{tail}", ""
    type = random.choice([*FLOATS, "void *", "char", "_Atomic long long", *records])
    return f"{type} {name}{random.choice(['', '', '[3]', '[0]'])}{tail}", ""


def layouts(random):
    lines, records = [LAYOUT_TYPES], []
    for number in range(25):
        record = f"{random.choice(['struct'] * 4 + ['union'])} r{number}"
        members = [_member(random, f"m{n}", records[-3:]) for n in range(random.randint(0, 6))]
        lines.append(f"#pragma pack({random.choice([''] * 12 + [1, 2, 4, 8, 16])})")
        lines.append(f"{record} {{ {' '.join(m for m, _ in members)} }}{_attributes(random, 0.2)};")
        measures = ", ".join(f"{each}({record})" for each in ("sizeof", "_Alignof", "__alignof__"))
        lines.append(f"int r{number}_size[] = {{{measures}}};")
        lines += [f"{record} r{number}_{n} = {{{s}}};" for n, (_, s) in enumerate(members) if s]
        records.append(record)
    return "\n".join(lines) + "\n"


def _integer(random):
    number = random.choice(
        [random.randrange(40), (1 << random.randrange(64)) - random.randrange(2)]
    )
    digits = random.choice(["{}", "{:#x}", "0{:o}"]).format(number)
    if digits.isdigit() and number >> 63:
        return digits + "u"
    return digits + random.choice(["", "", "u", "l", "UL", "ll", "llu"])


def _floating(random, exponents=(3, 30)):
    digits = "".join(random.choices("0123456789", k=random.choice([1, 3, 9, 18, 40])))
    limit = random.choice(exponents)
    exponent, point = random.randint(-limit, limit), random.randint(0, len(digits))
    digits = f"{digits[:point]}.{digits[point:]}"
    text = random.choice([f"{digits}e{exponent}", f"0x{digits}p{exponent * 3}"])
    return text + random.choice(["", "f", "L"])


def _integer_expression(random, depth):
    if depth == 0:
        return random.choice([_integer(random), _integer(random), "'a'", r"'\xf0'", "sizeof(long)"])
    a, b, c = (_integer_expression(random, random.randrange(depth)) for _ in range(3))
    operator = random.choice(["+", "-", "*", "&", "|", "^", "<", ">=", "==", "&&", "||"])
    return random.choice(
        [
            *[f"({a} {operator} {b})"] * 4,
            f"({a} {random.choice('/%')} ({b} | 1))",
            f"({a} {random.choice(['<<', '>>'])} ({b} & 31))",
            f"({random.choice('+-~!')}{a})",
            f"({a} ? {b} : {c})",
            f"(({random.choice(INTEGERS)}){a})",
            f"({_floating_expression(random, depth - 1)} < {a})",
        ]
    )


def _floating_expression(random, depth):
    if depth == 0:
        return _floating(random, [3])
    a, b = (_floating_expression(random, random.randrange(depth)) for _ in range(2))
    whole, operator = _integer_expression(random, 0), random.choice("+-*")
    cast = f"({random.choice(FLOATS)})"
    return random.choice(
        [f"({a} {operator} {b})", f"({a} / 3)", f"({whole} {operator} {a})", f"(-{cast}{a})"]
    )


def constants(random):
    lines = []
    for number in range(40):
        text = random.choice([_integer_expression, _floating_expression])(random, 3)
        lines.append(f"__typeof__({text}) v{number} = {text};")
        lines.append(f"int signed{number} = (__typeof__(v{number}))-1 < 0;")
    return "\n".join(lines) + "\n"


def literals(random):
    lines = []
    pieces = [
        "a",
        "é",
        "€",
        "😀",
        r"\n",
        r"\0",
        r"\177",
        r'\x7f""',
        r"\u00e9",
        r"\U0001F600",
        '" "',
    ]
    for number in range(40):
        text = _floating(random, [3, 46, 330, 4960])
        lines.append(f"__typeof__({text}) f{number} = {text};")
        lines.append(
            f"{random.choice(FLOATS)} c{number} = {random.choice([text, _integer(random)])};"
        )
        name = random.choice(["sqrt", "floor", "ceil", "trunc", "round", "pow"])
        argument = random.choice(["", "-"]) * (name != "sqrt") + f"{random.uniform(0.01, 9):.3}"
        argument += f", {random.randint(-9, 9)}" * (name == "pow")
        name += random.choice(["", "f", "l"])
        lines.append(f"long double m{number} = __builtin_{name}({argument});")
        prefix = random.choice(["", "u8", "u", "U", "L"])
        text = f'{prefix}"{"".join(random.choices(pieces, k=random.randrange(6)))}"'
        lines.append(f"__typeof__({text}) s{number} = {text};")
    return "\n".join(lines) + "\n"


def _shape(random, depth):
    """("int", width), ("array", length, element), or a keyword and a list of shapes."""
    kind = random.choice(["int", "array", "struct", "struct", "union"]) if depth else "int"
    if kind == "int":
        return ("int", random.choice([0, 0, 5, 11]))
    if kind == "array":
        return ("array", random.randint(1, 4), _shape(random, depth - 1))
    return (kind, [_shape(random, random.randrange(depth)) for _ in range(random.randint(1, 3))])


def _declared(shape, name, is_member=False):
    if shape[0] == "int":
        return f"short {name}" + f" : {shape[1]}" * (is_member and shape[1] > 0)
    if shape[0] == "array":
        return _declared(shape[2], f"{name}[{shape[1]}]")
    members = "".join(f"{_declared(each, f'm{n}', True)}; " for n, each in enumerate(shape[1]))
    return f"{shape[0]} {{ {members}}} {name}"


def _designated(random, shape):
    path = ""
    while shape[0] != "int" and (not path or random.random() < 0.6):
        if shape[0] == "array":
            first = random.randrange(shape[1])
            is_range = shape[2][0] == "int" and random.random() < 0.3
            path += f"[{first} ... {shape[1] - 1}]" if is_range else f"[{first}]"
            shape = shape[2]
        else:
            index = random.randrange(len(shape[1]))
            path, shape = f"{path}.m{index}", shape[1][index]
    return f"{path} = {_braced(random, shape) if random.random() < 0.5 else random.randint(1, 99)}"


def _braced(random, shape):
    if shape[0] == "int":
        return str(random.randint(1, 99))
    items = [
        _designated(random, shape) if random.random() < 0.4 else str(random.randint(1, 99))
        for _ in range(random.randint(0, 5))
    ]
    return f"{{{', '.join(items)}}}"


def initialisers(random):
    shapes = [_shape(random, 3) for _ in range(30)]
    return "".join(
        f"{_declared(s, f'v{n}')} = {_braced(random, s)};\n" for n, s in enumerate(shapes)
    )


def main(count="20", first="0"):
    checked = wrong = 0
    for seed in range(int(first), int(first) + int(count)):
        for generate in (layouts, constants, literals, initialisers):
            text = generate(Random(seed))
            for machine in MACHINES:
                with tempfile.TemporaryDirectory() as folder:
                    ours, theirs = contents(text, machine), gcc_contents(text, machine, folder)
                names = [name for name in ours if ours[name] != theirs[name]]
                checked, wrong = checked + len(ours), wrong + len(names)
                if names:
                    name = names[0]
                    print(
                        generate.__name__, seed, machine, name, ours[name].hex(), theirs[name].hex()
                    )
    print(f"{checked} objects, {wrong} differ")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
