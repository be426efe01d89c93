import pytest

from binutils import open_elf
from tests.link.support import pyld
from tests.support import ours


class Workshop:
    """Makes inputs in the current folder with our own tools, so no system package is needed."""

    def object(self, name, text, *flags):
        with open(f"{name}.s", "w") as file:
            file.write(text + "\n")
        result = ours("as", *flags, f"{name}.s", "-o", f"{name}.o")
        assert result.status == 0, result.stderr
        return f"{name}.o"

    def unit(self, name, defines="", uses=""):
        """An object that defines some functions and refers to some symbols."""
        lines = [f".globl {s}; .type {s},@function; {s}: ret; .size {s},1" for s in defines.split()]
        return self.object(
            name, "\n".join([*lines, ".data", *map(".quad {}".format, uses.split())])
        )

    def archive(self, name, *members):
        assert ours("ar", "rcs", name, *members).status == 0
        return name

    def library(self, name, defines="", uses="", *words):
        self.link("-shared", self.unit(name, defines, uses), *words, output=name)
        return name

    def link(self, *words, output="out"):
        result = pyld(*words, "-o", output)
        assert result.status == 0, result.stderr
        return open_elf(output)

    def symbols(self, *words):
        return {symbol.name: symbol for symbol in self.link(*words).symbols}

    def failure(self, *words):
        result = pyld(*words, "-o", "failed")
        assert result.status == 1
        return result.stderr


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Workshop()
