"""The spellings that x86 manuals and assemblers have for one operation, reduced to one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from binutils.asm.cross_check.sample import Value
from binutils.asm.cross_check.x86_text import Operand, Text


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_SYNONYMS = _pairs(
    "cbtw=cbw cwtl=cwde cltq=cdqe cwtd=cwd cltd=cdq cqto=cqo sal=shl movabs=mov movsxd=movsx"
    " lret=retf ljmp=jmp lcall=call fwait=wait xlatb=xlat icebp=int1 ud2a=ud2 ud2b=ud1 clr=xor"
    " loopz=loope loopnz=loopne fcompi=fcomip fucompi=fucomip fcmovna=fcmovbe fcmovnae=fcmovb"
    " fcmovae=fcmovnb fcmova=fcmovnbe smov=movs slod=lods ssto=stos ssca=scas scmp=cmps"
    " feni8087_nop=fneni fdisi8087_nop=fndisi fnsetpm=fsetpm fstpnce=fstp xstorerng=xstore"
    " pushal=pusha popal=popa"
    " fxsaveq=fxsave64 fxrstorq=fxrstor64 xsaveq=xsave64 xrstorq=xrstor64 xsaveoptq=xsaveopt64"
)
_CONDITIONS = _pairs(
    "c=b nae=b nb=ae nc=ae z=e nz=ne na=be nbe=a pe=p po=np nge=l nl=ge ng=le nle=g"
)
PREFIX_SYNONYMS = _pairs("repe=rep repz=rep repnz=repne xrelease=rep xacquire=repne bnd=repne")
# These are `wait` followed by the form with an `n`.
WAITING = re.compile(r"f(stsw|stcw|stenv|save|init|clex|eni|disi|setpm)[wsld]?")

_FLOAT_TESTS = (
    "eq lt le unord neq nlt nle ord eq_uq nge ngt false neq_oq ge gt true eq_os lt_oq le_oq"
    " unord_s neq_us nlt_uq nle_uq ord_s eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us"
)
_LONG_FLOAT_TESTS = (
    "eq_oq lt_os le_os unord_q neq_uq nlt_us nle_us ord_q - nge_us ngt_us false_oq - ge_os gt_os"
    " true_uq"
)
# Names that spell out the last operand: what is around the spelling, and the spellings in order.
_SPELLED = (
    (r"(v?cmp)(\w+)([ps][sdh])", _FLOAT_TESTS),
    (r"(v?cmp)(\w+)([ps][sdh])", _LONG_FLOAT_TESTS),
    (r"(vpcmp)(\w+?)(u?[bwdq])", "eq lt le false neq nlt nle true"),
    (r"(vpcom)(\w+?)(u?[bwdq])", "lt le gt ge eq neq false true"),
    (r"(v?pclmul)([lh]q[lh])(qdq)", "lql hql" + " -" * 14 + " lqh hqh"),
)
_INTEGER = {"b": 1, "w": 2, "l": 4, "q": 8}
_VECTOR = {"x": 16, "y": 32, "z": 64}
_X87 = {"s": 4, "l": 8, "t": 10}
_X87_INTEGER = {"s": 2, "l": 4, "ll": 8, "q": 8}
_INTEL_SIZED = re.compile(
    r"(movs|cmps|lods|stos|scas|ins|outs|pushf|popf|pusha|popa|iret|retf?|sysret|sysexit|push|pop"
    r"|[ls][gi]dt|call|jmp|enter|leave|fn?(?:save|stenv)|frstor|fldenv|v?pcmpestr[im])([bwdq])"
)
_REVERSED = re.compile(r"f(sub|div)(r?)(p?)")


class Reading(NamedTuple):
    """A mnemonic without its suffix, and the sizes of operands that the suffix gives."""

    name: str
    size: int = 0
    source_size: int = 0


def plain_name(mnemonic: str) -> str:
    if found := re.fullmatch(r"(j|set|cmov)(\w+)", mnemonic):
        return found[1] + _CONDITIONS.get(found[2], found[2])
    return _SYNONYMS.get(mnemonic, mnemonic)


def readings(text: Text, syntax: str) -> Iterator[Reading]:
    """A last letter may be a suffix or part of the name, so there can be several."""
    mnemonic = text.mnemonic
    is_scalar = mnemonic in ("movsd", "cmpsd") and any("mm" in o.name for o in text.operands)
    if not is_scalar and (found := _INTEL_SIZED.fullmatch(mnemonic)):
        yield Reading(plain_name(found[1]), _INTEGER[found[2].replace("d", "l")])
    yield Reading(plain_name(mnemonic))
    if found := re.fullmatch(r"mov([sz])x?([bwl])([wlq]?)", mnemonic):
        yield Reading(f"mov{found[1]}x", _INTEGER.get(found[3], 0), _INTEGER[found[2]])
    if syntax != "att":
        return
    suffixes = _INTEGER | _VECTOR
    if re.match(r"f(?!n?st[sc]w|ldcw|n?save|rstor|n?stenv|ldenv)", mnemonic):
        suffixes = _X87_INTEGER if mnemonic.startswith("fi") else _X87
    elif mnemonic.startswith("f"):
        suffixes = {"s": 2, "w": 2, "l": 4}
    for suffix, size in suffixes.items():
        if mnemonic.endswith(suffix):
            yield Reading(plain_name(mnemonic.removesuffix(suffix)), size)


def with_prefix_absorbed(text: Text) -> Text:
    """Compilers write `rep bsf` for `tzcnt`, which older processors then run as `bsf`."""
    found = re.fullmatch(r"(bsf|bsr|nop)([wlq]?)", text.mnemonic)
    others = tuple(word for word in text.prefixes if PREFIX_SYNONYMS.get(word, word) != "rep")
    if found is None or others == text.prefixes or (found[1] == "nop" and text.operands):
        return text
    name = {"bsf": "tzcnt", "bsr": "lzcnt", "nop": "pause"}[found[1]]
    return text._replace(prefixes=others, mnemonic=name + found[2])


def with_spelled_operand(text: Text) -> Text:
    """`cmpltps a, b` becomes `cmpps a, b, 1`."""
    for pattern, spellings in _SPELLED:
        found = re.fullmatch(pattern, text.mnemonic)
        if found and found[2] in spellings.split():
            operand = Operand("immediate", value=Value(spellings.split().index(found[2])))
            return text._replace(mnemonic=found[1] + found[3], operands=(*text.operands, operand))
    return text


def intel_x87_name(text: Text) -> str:
    """AT&T syntax swaps `fsub` with `fsubr`, and so on, when the result is not for st(0)."""
    found = _REVERSED.fullmatch(text.mnemonic)
    if found is None or any(operand.kind != "register" for operand in text.operands):
        return text.mnemonic
    if found[3] or not text.operands or (text.operands[1:] and text.operands[0].name != "st(0)"):
        return f"f{found[1]}{'' if found[2] else 'r'}{found[3]}"
    return text.mnemonic
