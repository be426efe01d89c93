"""A file an extension, a line an instruction form. See docs/internals/instructions.md."""

# The tables of each family of encodings. Where two forms fit, the earlier one is chosen.
TABLES = {
    "legacy": ("general", "system", "x87", "mmx", "3dnow", "sse", "crypto"),
    "vex": ("avx", "fma", "bmi", "opmask", "amx", "xop"),
    "evex": ("avx512", "avx512fp16"),
}
# Tried last in every family: how GNU shows some bytes that are no instruction.
INVALID = "invalid"
