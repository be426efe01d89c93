"""Holds the layouts of generated scripts against GNU ld's.

python -m tests.link.layout.generated [FIRST_SEED [COUNT [TARGET [HOW_MANY_TO_SHRINK]]]]
"""

import re
import sys
import tempfile
from random import Random

from tests.link.layout.bench import Bench
from tests.link.support import I386, RV32, RV64, X86_64

# The kinds of input section, in the order in which scripts tend to have them.
_KINDS = {
    ".vectors": "a",
    ".text": "ax",
    ".rodata": "a",
    ".note.board": "an",
    ".ramfunc": "ax",
    ".data": "aw",
    ".sdata": "aw",
    ".tdata": "awT",
    ".tbss": "awT0",
    ".bss": "aw0",
    ".noinit": "aw0",
    ".comment": "-",
}
_ALWAYS = (".text", ".data")
_WHOLE = (".tdata", ".tbss", ".comment")  # GNU ld lets the parts of these overlap.
_SORTS = ["{}", "{}", "{}", "SORT({})", "SORT_BY_ALIGNMENT({})", "SORT_BY_INIT_PRIORITY({})"]
_SORTS += ["SORT_BY_ALIGNMENT(SORT_BY_NAME({}))", "EXCLUDE_FILE(*b.o) {}"]
_OPERATORS = ["+", "+", "-", "-", "*", "&", "|", "<", ">=", "==", "&&", "||"]
_REMOVABLE = [
    r"^(?!\.text|\.data|\.tbss)[.s].*\n",
    r"(s\d+|\.) \+?= [^;]*;|(BYTE|LONG|QUAD|FILL)\([^)]*\);?|=0xAB|AT> ROM|\(NOLOAD\)",
    r"(?<=:) (SUB)?ALIGN\S+|^MEMORY.*\n.*\n",
]


class Generator:
    def __init__(self, seed):
        self.random = Random(seed)
        self.symbols = ["_start"]
        self.outputs = []
        self.has_memory = self.chance(0.6)
        self.has_headers = self.chance(0.2)

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def alignment(self):
        return self.pick(1, 2, 4, 4, 8, 16, 64)

    def sections(self):
        """Each is a file's name and a line for `write_object`."""
        found = []
        present = [name for name in _KINDS if name in _ALWAYS or self.chance(0.5)]
        for file in "abc":
            lines = [".text ax 6 2 _start"] * (file == "a")
            for name in present:
                for _ in range(self.pick(0, 1, 1, 2)):
                    suffix = self.pick("", "", "", ".1", ".20", ".3") * (name not in _WHOLE)
                    size, alignment = self.pick(0, 1, 3, 8, 20, 100), self.alignment()
                    if "n" in _KINDS[name]:
                        suffix, size, alignment = "", 12, 4
                    symbol = f"{file}{len(lines)}" if size and "a" in _KINDS[name] else ""
                    lines.append(f"{name}{suffix} {_KINDS[name]} {size} {alignment} {symbol}")
            found += [(f"{file}.o", line) for line in lines]
        return found

    def expression(self, depth=2):
        if depth == 0 or self.chance(0.3):
            terms = [".", ".", str(self.alignment()), self.pick(*self.symbols), "ALIGN(8)"]
            if self.outputs:
                function = self.pick("ADDR", "LOADADDR", "SIZEOF")
                terms.append(f"{function}({self.pick(*self.outputs)})")
            if self.has_memory:
                terms.append(f"{self.pick('ORIGIN', 'LENGTH')}(RAM)")
            return self.pick(*terms)
        first, second = self.expression(depth - 1), self.expression(depth - 1)
        return self.pick(
            *[f"({first} {operator} {second})" for operator in _OPERATORS],
            f"{self.pick('MAX', 'MIN')}({first}, {second})",
            f"ALIGN({first}, {self.alignment()})",
            f"ABSOLUTE({first})",
            f"({first} {self.pick('/', '%', '<<', '>>')} 3)",
            f"{self.pick('-', '~', '!')}({first})",
            f"(DEFINED({self.pick('nothing', *self.symbols)}) ? {first} : {second})",
        )

    def assignment(self):
        name = f"s{len(self.symbols)}"
        text = f"{name} = {'.' if self.chance(0.6) else self.expression()};"
        self.symbols.append(name)
        return text

    def extras(self, is_inside, may_store=False):
        """What may stand between input descriptions, or between output sections."""
        items = []
        while self.chance(0.4):
            if self.chance(0.55):
                items.append(self.assignment())
            elif self.chance(0.7) or not may_store:
                items.append(self.pick(f". = ALIGN({self.alignment()});", ". += 24;"))
            elif is_inside:
                items.append(self.pick("BYTE(1)", "LONG(.)", "QUAD(_start)", "FILL(0x1234);"))
        return " ".join(items)

    def output(self, name):
        kind = _KINDS[name]
        is_stored, is_writable = "0" not in kind, "w" in kind or name == ".ramfunc"
        if "a" not in kind:
            return f"{name} 0 : {{ *({name}) }}"
        sort = self.pick(*_SORTS) if is_stored else self.pick(*_SORTS[:-1])
        rules = self.pick(
            f"*({sort.format(name + '*')})",
            f"*({name}) *({sort.format(name + '.*')})",
            f"*({sort.format(name)} {sort.format(name + '.*')})",
            f"*c.o({name}*) *({name}*)",
            f"*({name})",
        )
        may_store = is_stored and kind not in ("an", "awT")
        body = f"{self.extras(True, may_store)} {rules} {self.extras(True, may_store)}"
        body = f"*({name})" if "T" in kind else body
        before = "(NOLOAD)" if not is_stored and self.chance(0.4) else ""
        after = self.pick("", "", "", "", f"ALIGN({self.alignment()})", "SUBALIGN(4)")
        trailer = ""
        if self.has_memory:
            trailer = "> RAM" if is_writable else "> ROM"
            if is_writable and (name in (".data", ".ramfunc") or self.chance(0.3)):
                trailer += " AT> ROM"
                after = after or self.pick("", "ALIGN_WITH_INPUT")
        elif self.chance(0.2):
            before = f"{self.pick('ALIGN(32)', 'ALIGN(4K)', '. + 0x3000')} {before}"
        if not self.has_memory and name == ".data" and self.chance(0.4):
            after = f"AT(0x40000) {after}"
        if self.has_headers and (name in (".vectors", *_ALWAYS) or self.chance(0.6)):
            trailer += " :data" if is_writable else " :text"
        if may_store and self.chance(0.1):
            trailer += " =0xAB"
        self.outputs.append(name)
        return f"{name} {before} : {after} {{ {body} }} {trailer}"

    def script(self):
        lines = ["ENTRY(_start)"]
        if self.has_memory:
            lines.append("MEMORY { ROM (rx) : ORIGIN = 0x8000, LENGTH = 32K")
            lines.append("  RAM (rwx) : ORIGIN = 0x200000, LENGTH = 16K }")
        if self.has_headers:
            lines.append("PHDRS { text PT_LOAD; data PT_LOAD; }")
        lines.append("SECTIONS {")
        if not self.has_memory:
            lines.append(f". = {self.pick('0x10000', '0x100000', '0x10000 + SIZEOF_HEADERS')};")
        for name in _KINDS:
            if name in (*_ALWAYS, ".tbss") or self.chance(0.6):
                lines += [self.output(name), self.extras(False) * (name != ".comment")]
        return "\n".join([*filter(None, lines), "}", ""])


def compare(target, sections, script):
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(folder, target)
        for name in dict(sections):
            bench.add(name, *[line for file, line in sections if file == name])
        # With the headers in a segment of their own, GNU gives that a stray load address.
        return bench.differences(script, *["-znoseparate-code"] * ("SIZEOF_HEADERS" in script))


def generate(seed):
    generator = Generator(seed)
    return generator.sections(), generator.script()


def shrink(target, sections, script):
    """Leave out whatever the difference does not need."""

    def still_differs(sections, script):
        found = compare(target, sections, script)
        return found and not found[0].startswith("status")

    for pattern in _REMOVABLE:
        for match in reversed(list(re.finditer(pattern, script, re.MULTILINE))):
            shorter = script[: match.start()] + script[match.end() :]
            script = shorter if still_differs(sections, shorter) else script
    for index in reversed(range(1, len(sections))):
        fewer = sections[:index] + sections[index + 1 :]
        sections = fewer if still_differs(fewer, script) else sections
    return sections, script


def main(first="0", count="200", name="rv32", shown="5"):
    target = next(target for target in (RV32, RV64, I386, X86_64) if target.name == name)
    seeds = range(int(first), int(first) + int(count))
    failures = [seed for seed in seeds if compare(target, *generate(seed))]
    for seed in failures[: int(shown)]:
        sections, script = shrink(target, *generate(seed))
        print(f"=== seed {seed}:", "; ".join(map(" ".join, sections)))
        print(re.sub(" +", " ", script) + "\n".join(compare(target, sections, script)))
    print(f"{len(failures)} of {count} differ:", *failures)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
