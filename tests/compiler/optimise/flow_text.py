"""The optimised IR of a small source, to look into."""

import re

from compiler import pipeline
from compiler.ir.text import function_text
from tests.compiler.support import X86_64, build


class Optimised:
    """`after[pass, function]` is the text when that pass last ran; `[function]` is at the end."""

    def __init__(self, folder, monkeypatch, source, *flags, machine=X86_64):
        self.after, self.functions = {}, {}
        inner = pipeline.transform

        def watch(name, function):
            self.after[name, function.symbol.name] = function_text(function)

        def transform(module, options, _):
            inner(module, options, watch)
            self.module = module
            self.functions = {each.symbol.name: each for each in module.functions}

        (folder / "a.c").write_text(source)
        with monkeypatch.context() as patch:
            patch.setattr(pipeline, "transform", transform)
            build(machine, "-O2", "-w", *flags, "-S", folder / "a.c", "-o", folder / "a.s")

    def __getitem__(self, name):
        return function_text(self.functions[name])

    def count(self, word, name="f"):
        return len(re.findall(rf"(?<![\w.]){word}\b", self[name]))

    def callees(self, name="f"):
        """In the order of the blocks."""
        return re.findall(r"call(?: tail)? @([\w.]+)", self[name])
