"""pycc, with the IR verified after each pass: `python -m tests.compiler.verifying -O2 -c a.c`."""

from compiler import pipeline
from compiler.ir.types import integer_of_size
from compiler.ir.verify import InvalidIr, verify_function, verify_module
from compiler.pipeline import transform


def transform_and_verify(module, options, watch):
    word_type = integer_of_size(options.target.word)

    def verify(name, function):
        try:
            verify_function(function, word_type)
        except InvalidIr as error:
            raise InvalidIr(f"after {name}: {error}") from None
        watch(name, function)

    verify_module(module, word_type)
    transform(module, options, verify)
    verify_module(module, word_type)


if __name__ == "__main__":
    from binutils.cli import cc

    pipeline.transform = transform_and_verify
    cc.main()
