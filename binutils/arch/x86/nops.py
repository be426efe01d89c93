"""The no-ops that the processors' manuals recommend, as a list by length from 0 on."""

_LONG_NOPS = (
    "90 6690 0f1f00 0f1f4000 0f1f440000 660f1f440000 0f1f8000000000 0f1f840000000000"
    " 660f1f840000000000 662e0f1f840000000000 66662e0f1f840000000000"
)


def by_length(text: str) -> list[bytes]:
    return [b"", *map(bytes.fromhex, text.split())]


LONG_NOPS = by_length(_LONG_NOPS)
