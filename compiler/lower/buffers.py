"""What the stack protector needs to know of a variable's type."""

from compiler.ir import ops
from compiler.sema.types import ARRAY, INTEGER, CType, Tag


def buffer_flags(type: CType, smallest_buffer: int) -> int:
    """The flags for its slot."""
    flags, waiting = 0, [type]
    seen: set[Tag] = set()
    for each in waiting:
        element = each.innermost()
        if each.kind == ARRAY:
            flags |= ops.HAS_ARRAY
            if element.kind == INTEGER and element.size == 1:
                flags |= ops.HAS_TEXT | ops.HAS_BUFFER * (not 0 <= each.size < smallest_buffer)
        if element.tag is not None and element.tag not in seen:
            seen.add(element.tag)
            waiting += [member.type for member in element.tag.members]
    return flags
