"""The no-ops that the processors' manuals recommend, one for each length from 1 on."""

LONG_NOPS = (
    "90 6690 0f1f00 0f1f4000 0f1f440000 660f1f440000 0f1f8000000000 0f1f840000000000"
    " 660f1f840000000000 662e0f1f840000000000 66662e0f1f840000000000"
)
