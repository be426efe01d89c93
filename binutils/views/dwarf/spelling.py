"""GNU's names for tags, attributes and forms, and its words for the values of attributes."""

from binutils.dwarf import names
from binutils.views.dwarf.dump import number

_MIPS_FDE = 0x2001
# By attribute: its values' words from zero, the words for other values, and the range that is
# left to users with the words for that. `{}` stands for the value.
_MEANINGS = {
    "DW_AT_ordering": ("row major|column major|255:undefined", "", range(0), ""),
    "DW_AT_language": (
        "1:ANSI C|non-ANSI C|Ada|C++|Cobol 74|Cobol 85|FORTRAN 77|Fortran 90|ANSI Pascal|Modula 2|"
        "Java|ANSI C99|ADA 95|Fortran 95|PLI|Objective C|Objective C++|Unified Parallel C|D|Python|"
        "OpenCL|Go|Modula 3|Haskell|C++03|C++11|OCaml|Rust|C11|Swift|Julia|Dylan|C++14|Fortran 03|"
        "Fortran 08|RenderScript|32769:MIPS assembler|34661:Unified Parallel C",
        "(unknown: {})",
        range(0x8000, 0x10000),
        "(implementation defined: {})",
    ),
    "DW_AT_visibility": ("1:local|exported|qualified", "(unknown visibility)", range(0), ""),
    "DW_AT_inline": (
        "not inlined|inlined|declared as inline but ignored|declared as inline and inlined",
        "  (Unknown inline attribute value: {})",
        range(0),
        "",
    ),
    "DW_AT_accessibility": ("1:public|protected|private", "(unknown accessibility)", range(0), ""),
    "DW_AT_calling_convention": (
        "1:normal|program|nocall|pass by ref|pass by value|64:Rensas SH|Borland fastcall i386",
        "(unknown convention)",
        range(0x40, 0x100),
        "(user defined)",
    ),
    "DW_AT_encoding": (
        "void|machine address|boolean|complex float|float|signed|signed char|unsigned|"
        "unsigned char|imaginary float|packed_decimal|numeric_string|edited|signed_fixed|"
        "unsigned_fixed|decimal float|unicode string|UCS|ASCII|128:HP_float80|HP_complex_float80|"
        "HP_float128|HP_complex_float128|HP_floathpintel|HP_imaginary_float80|"
        "HP_imaginary_float128",
        "(unknown type)",
        range(0x80, 0x100),
        "(user defined type)",
    ),
    "DW_AT_identifier_case": (
        "case_sensitive|up_case|down_case|case_insensitive",
        "(unknown case)",
        range(0),
        "",
    ),
    "DW_AT_virtuality": ("none|virtual|pure_virtual", "(unknown virtuality)", range(0), ""),
    "DW_AT_decimal_sign": (
        "1:unsigned|leading overpunch|trailing overpunch|leading separate|trailing separate",
        "(unrecognised)",
        range(0),
        "",
    ),
    "DW_AT_endianity": (
        "default|big|little",
        "(unknown endianity)",
        range(0x40, 0x100),
        "(user specified)",
    ),
    "DW_AT_defaulted": ("no|in class|out of class", "(unrecognised)", range(0), ""),
}


def attributes_named(words: str) -> frozenset[int]:
    wanted = {"DW_AT_" + word for word in words.split()}
    return frozenset(code for code, name in names.ATTRIBUTES.items() if name in wanted)


ENUMERATED = frozenset(code for code, name in names.ATTRIBUTES.items() if name in _MEANINGS)
# The attributes that may point at a location list.
LOCATIONS = attributes_named(
    """location string_length return_addr data_member_location frame_base segment static_link
    use_location vtable_elem_location call_value call_target call_target_clobbered call_data_value
    loclists_base GNU_call_site_value GNU_call_site_data_value GNU_call_site_target
    GNU_call_site_target_clobbered"""
)
# Those whose blocks are expressions, and those whose are only if the form says so.
EXPRESSIONS = LOCATIONS | attributes_named(
    """lower_bound upper_bound allocated associated data_location byte_stride rank rnglists_base
    str_offsets_base"""
)
SIZES = attributes_named(
    "byte_size bit_size bit_stride data_bit_offset string_length_bit_size string_length_byte_size"
)


def meaning(attribute: int, value: int) -> str:
    """For one of `ENUMERATED`."""
    words, unknown, user_range, user = _MEANINGS[names.ATTRIBUTES[attribute]]
    code = -1
    for word in words.split("|"):
        stated, _, name = word.rpartition(":")
        code = int(stated) if stated else code + 1
        if code == value:
            return f"({name})"
    return (user if value in user_range else unknown).format(number(value))


def tag_name(tag: int) -> str:
    origin = "User" if 0x4080 <= tag <= 0xFFFF else "Unknown"
    return names.TAGS.get(tag) or f"{origin} TAG value: {tag:#x}"


def attribute_name(attribute: int) -> str:
    if attribute == _MIPS_FDE:
        return "DW_AT_MIPS_fde or DW_AT_HP_unmodifiable"
    unknown = f"Unknown AT value: {attribute:x}" if attribute else "DW_AT value: 0"
    return names.ATTRIBUTES.get(attribute, unknown)


def form_name(form: int) -> str:
    return names.FORMS.get(form, f"Unknown FORM value: {form:x}" if form else "DW_FORM value: 0")
