from pathlib import Path

import pytest

from binutils import open_elf
from tests.link.support import I386, X86_64, gnu_ld, pyld
from tests.support import ours


class Linker:
    """Links assembly for one machine. Run with GNU ld, a test vouches for its expectations."""

    def __init__(self, shop, target, is_gnu):
        self.shop = shop
        self.target = target
        self.is_gnu = is_gnu
        self.messages = ""

    def object(self, name, text):
        text = text.replace(".address", ".long" if self.target == I386 else ".quad")
        stack = '.section .note.GNU-stack,"",@progbits'
        return self.shop.object(name, f"{text}\n{stack}", "--32" if self.target == I386 else "--64")

    def attempt(self, text, *words, output="out"):
        words = [self.object(output, text), *words, "-o", output]
        if self.is_gnu:
            done = gnu_ld(self.target, *words, check=False)
            self.messages = done.stderr
            return done.returncode == 0
        result = pyld(*words)
        self.messages = result.stderr
        return result.status == 0

    def link(self, text, *words, output="out"):
        assert self.attempt(text, *words, output=output), self.messages
        return open_elf(Path(output).read_bytes())

    def program(self, text, *words):
        return self.link(f".globl _start; _start: {text}", *words)

    def library(self, text, *words):
        self.link(text, "-shared", *words, output="libx.so")
        return "libx.so"

    def refuses(self, text, *words, saying):
        assert not self.attempt(f".globl _start; _start: {text}", *words)
        assert self.is_gnu or saying in self.messages

    def relocations(self):
        """Each as its type, less the machine's prefix, and its symbol."""
        lines = ours("objdump", "-R", "out").stdout.decode().splitlines()
        rows = [line.split()[1:] for line in lines if " R_" in line]
        return sorted(
            f"{type.removeprefix('R_X86_64_').removeprefix('R_386_')} {name}".split(" *ABS*")[0]
            for type, name in rows
        )


@pytest.fixture(params=["pyld", "gnu"])
def is_gnu(request):
    return request.param == "gnu"


@pytest.fixture
def amd64(shop, is_gnu):
    return Linker(shop, X86_64, is_gnu)


@pytest.fixture
def i386(shop, is_gnu):
    return Linker(shop, I386, is_gnu)


@pytest.fixture(params=[X86_64, I386], ids=str)
def x86(shop, is_gnu, request):
    return Linker(shop, request.param, is_gnu)


@pytest.fixture
def own_amd64(shop):
    """For what GNU ld does in another way."""
    return Linker(shop, X86_64, False)


@pytest.fixture
def own_i386(shop):
    return Linker(shop, I386, False)
