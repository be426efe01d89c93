"""Random function signatures, as C that passes known values and checks what arrives.

The one source is compiled twice. Each copy defines `OWN(n)` and calls `OTHER(n)`.
"""

import random
from typing import NamedTuple

INTEGERS = {"char": 8, "short": 16, "int": 32, "long": 32, "long long": 64}
FLOATS = {
    "float": (24, "f"),
    "double": (53, ""),
    "long double": (64, "L"),
    "_Float128": (113, "f128"),
}
PROMOTED = ("char", "short", "float", "_Bool")
PROLOGUE = "void report(const char *receiver, int signature, int argument);\n"


class Type(NamedTuple):
    name: str
    leaves: list  # The path to each scalar that holds a value, and the scalar's name and width.


class Generator:
    def __init__(self, seed, has_int128):
        self.random = random.Random(seed)
        self.integers = INTEGERS | ({"__int128": 128} if has_int128 else {})
        self.lines = []
        self.float_share = 0.5

    def chance(self, share):
        return self.random.random() < share

    def integer(self):
        name = self.random.choice(list(self.integers))
        return f"{self.random.choice(['signed', 'unsigned'])} {name}", self.integers[name]

    def scalar(self):
        if self.chance(self.float_share):
            name, width = self.random.choices(list(FLOATS), [10, 8, 2, 1])[0], 0
        elif self.chance(0.15):
            name, width = self.random.choice([("void *", 31), ("_Bool", 1)])
        else:
            name, width = self.integer()
        return Type(name, [("", name, width)])

    def member(self, name, depth):
        """Gives its declaration and its leaves."""
        if self.chance(0.12):
            base, most = self.integer()
            if self.chance(0.2):
                return f"{base} : {self.random.choice([0, 0, 3])};", []
            width = self.random.randint(1, min(most, 64))
            return f"{base} {name} : {width};", [(f".{name}", base, width)]
        type = self.record(depth + 1) if depth < 2 and self.chance(0.15) else self.scalar()
        paths, suffix = [f".{name}"], ""
        if self.chance(0.15):
            count = self.random.choice([0, 1, 1, 1, 2, 2, 3, 5, 9])
            paths, suffix = [f".{name}[{index}]" for index in range(count)], f"[{count}]"
        if self.chance(0.03):
            suffix += f" __attribute__((aligned({self.random.choice([8, 16])})))"
        leaves = [(path + rest, *scalar) for path in paths for rest, *scalar in type.leaves]
        return f"{type.name} {name}{suffix};", leaves

    def record(self, depth=0):
        count = self.random.choices([0, 1, 2, 3, 4, 6], [1, 10, 20, 8, 4, 1])[0]
        members = [self.member(f"m{number}", depth) for number in range(count)]
        is_union = self.chance(0.15)
        held = [leaves for _, leaves in members if leaves]
        if is_union and held:
            held = [self.random.choice(held)]
        name = f"{'union' if is_union else 'struct'} t{len(self.lines)}"
        packed = " __attribute__((packed))" if self.chance(0.12) else ""
        self.lines.append(f"{name} {{ {' '.join(text for text, _ in members)} }}{packed};")
        return Type(name, [leaf for leaves in held for leaf in leaves])

    def type(self, is_promoted=False):
        while True:
            type = self.record() if self.chance(0.5) else self.scalar()
            if not (is_promoted and type.name.endswith(PROMOTED)):
                return type

    def literal(self, name, width):
        if name in FLOATS:
            precision, suffix = FLOATS[name]
            sign, power = self.random.choice("+-"), self.random.randint(-60, 20)
            return f"{sign}{self.random.getrandbits(precision):#x}p{power}{suffix}"
        number = self.random.getrandbits(width)
        if width > 64:
            return f"({name})((unsigned __int128){number >> 64}u << 64 | {number % 2**64}u)"
        if name.startswith("signed"):
            return f"({number - 2 ** (width - 1) + 1}LL - 1)" if number else "0"
        return f"({name}){number}u"

    def value(self, type, name, variable):
        """Defines `name`, and gives the test that `variable` differs from it."""
        values = [(path, self.literal(*scalar)) for path, *scalar in type.leaves]
        start = ", ".join(f"{path} = {text}" if path else text for path, text in values)
        self.lines.append(f"static {type.name} {name} = {{ {start} }};")
        return " || ".join(f"{variable}{path} != {text}" for path, text in values) or "0"

    def signature(self, number):
        self.float_share = self.random.choice([0.1, 0.5, 0.5, 0.9])
        count = self.random.choice([0, 1, 2, 3, 5, 7, 9, 12, 18])
        fixed = self.random.randint(1, count) if count and self.chance(0.3) else count + 1
        types = [self.type(index + 1 >= fixed) for index in range(count)]
        result = self.type()
        named = [f"{type.name} a{index}" for index, type in enumerate(types[:fixed])]
        parameters = ", ".join([*named, "..."] if fixed <= count else named) or "void"
        body = []
        for index, type in enumerate(types):
            if index >= fixed:
                body.append(f"{type.name} a{index} = __builtin_va_arg(rest, {type.name});")
            differs = self.value(type, f"v{number}_{index}", f"a{index}")
            body.append(f"if ({differs}) report(NAME, {number}, {index});")
            if index + 1 == fixed:
                body.append(f"__builtin_va_list rest; __builtin_va_start(rest, a{index});")
        differs = self.value(result, f"r{number}", "r")
        arguments = ", ".join(f"v{number}_{index}" for index in range(count))
        self.lines += [
            f"{result.name} OTHER({number})({parameters});",
            f"{result.name} OWN({number})({parameters}) {{",
            *body,
            f"return r{number}; }}",
            f"static void call{number}(void) {{ {result.name} r = OTHER({number})({arguments});",
            f"if ({differs}) report(NAME, {number}, -1); }}",
        ]


def generate(seed, count, has_int128):
    generator = Generator(seed, has_int128)
    for number in range(count):
        generator.signature(number)
    calls = " ".join(f"call{number}();" for number in range(count))
    return PROLOGUE + "\n".join(generator.lines) + f"\nvoid OWN(all)(void) {{ {calls} }}\n"
