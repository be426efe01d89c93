"""A file an extension, a line an instruction form. See docs/internals/instructions.md."""

# Each table, with the extensions of which one must be present for it to be worth reading.
# Where two forms fit, the earlier one is chosen.
TABLES = {
    "c": "c",
    "hints": "zicbom zicbop zicboz zihintpause",
    "i": "i",
    "m": "zmmul",
    "a": "a zawrs",
    "f": "f zfinx",
    "d": "d zdinx",
    "q": "q zqinx",
    "zfh": "zfhmin zhinxmin",
    "zicsr": "i",
    "privileged": "i",
    "b": "zba zbb zbc zbs zbkb zbkc zbkx",
    "k": "zknd zkne zknh zksed zksh",
    "v_integer": "zve32x",
    "v_float": "zve32f",
    "v_memory": "zve32x",
    "xthead": "xtheadba xtheadbb xtheadbs xtheadcmo xtheadcondmov xtheadfmemidx xtheadfmv"
    " xtheadint xtheadmac xtheadmemidx xtheadmempair xtheadsync",
}
