"""Where the members of a struct or union lie: the System V rules, with GCC's ways of packing."""

from compiler.ir.types import align_up
from compiler.sema.types import CONST, CType, Member, Tag


def lay_out(record: CType, tag: Tag, alignment: int, pack: int, wide_alignment: int) -> None:
    """`alignment` is the least that the record may have; `pack`, if set, the most a member may."""
    is_union = tag.keyword == "union"
    tag.is_aligned_on_request = alignment > 1
    end = 0  # In bits.
    for index, member in enumerate(tag.members):
        member.index = index
        if member.alignment or _is_aligned_on_request(member.type):
            tag.is_aligned_on_request = True
        position = 0 if is_union else end
        if member.bit_width < 0:
            member.alignment = _member_alignment(member, pack)
            position = align_up(position, member.alignment * 8)
            width = max(member.type.size, 0) * 8
        else:
            position = _bit_field_position(member, position, pack)
            width = member.bit_width
        if member.name or member.bit_width < 0:
            alignment = max(alignment, member.alignment)
        member.offset, member.bit_offset = position >> 3, position & 7
        end = max(end, position + width)
        inner = member.type.innermost().tag
        if member.type.qualifiers & CONST or (inner is not None and inner.has_const_member):
            tag.has_const_member = True
    record.alignment = tag.preferred_alignment = alignment
    record.size = align_up(end, alignment * 8) >> 3
    if record.size == alignment == 8 and not tag.is_aligned_on_request:
        record.alignment = wide_alignment  # GCC aligns it as it does a long long.
    complete_variants(record, tag)


def _is_aligned_on_request(type: CType) -> bool:
    element = type.innermost()
    is_within = element.tag is not None and element.tag.is_aligned_on_request
    return type.is_realigned or element.is_realigned or is_within


def complete_variants(type: CType, tag: Tag) -> None:
    for variant in tag.incomplete_variants:
        variant.take_layout(type)
        variant.alignment = max(variant.alignment, type.alignment)  # Even if it asked for less.
        variant.may_alias = variant.may_alias or type.may_alias
        variant.align_if_atomic()
    tag.incomplete_variants.clear()


def _member_alignment(member: Member, pack: int) -> int:
    alignment = max(member.alignment, 1 if member.is_packed else member.type.alignment)
    return min(alignment, pack) if pack else alignment


def _bit_field_position(member: Member, position: int, pack: int) -> int:
    type, width, requested = member.type, member.bit_width, member.alignment
    unit = type.alignment * 8
    if width == 0:
        return align_up(position, max(unit, requested * 8))
    # One that fills an integer and is aligned as that integer counts as such, whatever its type.
    is_whole = type.is_realigned and width >= 8 and width & width - 1 == 0
    is_whole = is_whole and position % width == 0 and not member.is_packed
    if requested:
        position = align_up(position, (min(requested, pack) if pack else requested) * 8)
    alignment = max(requested, width // 8 if is_whole else 1)
    if pack:
        member.alignment = min(max(alignment, type.alignment), pack)
    elif member.is_packed:
        member.alignment = alignment
    else:
        member.alignment = max(alignment, type.alignment)
        if not is_whole and position % unit + width > type.size * 8 // unit * unit:
            return align_up(position, unit)
    return position
