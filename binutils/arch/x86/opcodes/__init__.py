"""The instruction tables: a file an extension, a line a form. See docs/x86-tables.md."""

# The tables of each family of encodings. Where two forms fit, the earlier one is chosen.
TABLES = {
    "legacy": ("general", "system", "x87", "mmx", "3dnow", "sse", "crypto", "invalid"),
    "vex": ("avx", "fma", "bmi", "opmask", "amx", "xop"),
    "evex": ("avx512", "avx512fp16"),
}
