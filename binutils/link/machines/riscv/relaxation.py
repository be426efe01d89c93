"""Relaxation: deciding, in rounds between layouts, how many bytes each site loses.

Inputs stay as they are; a section's cuts are its `OffsetMap`. Each round judges the sites
against the present layout, so the last, which changes nothing, proves that all are in reach. It
passes over a site whose distances cannot have changed by enough to alter the answer.
Alignment can lengthen a distance as code shrinks, and then a cut is taken back.
"""

# Compiled by mypyc.

from typing import TYPE_CHECKING, Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from binutils.elf import constants as c
from binutils.link.machines.riscv.applying import Pairs
from binutils.link.machines.riscv.reach import MOST_SLACK, Reach
from binutils.link.machines.riscv.sites import CALL, PADDING, Code, Site, SiteFinder, boundary
from binutils.link.model import InputFile, InputSection, OffsetMap
from binutils.link.report import place

if TYPE_CHECKING:
    from binutils.link.state import Link

# Real programs settle in a few rounds. These bounds keep the time linear for any other.
_LAST_ROUND_TO_CUT: Final = 16
_LAST_ROUND_TO_KEEP_CUTS: Final = 32
_LAST_ROUND: Final = 256


@final
class _Drift:
    """Between two rounds, no distance changes by more than `total` grows.

    That holds among the bytes of sections, gp, the thread pointer and address 0.
    """

    def __init__(self, sections: list[InputSection]) -> None:
        self.total = 0
        self._within = 0
        self._is_odd = False  # A jump needs an even distance, so an odd move upsets any answer.
        self._sections = sections
        self._landmarks: list[int] = []
        self._margin = 0

    def note(self, move: int) -> None:
        """A byte has moved within its section."""
        self._within = max(self._within, move if move >= 0 else -move)
        self._is_odd = self._is_odd or move & 1 != 0

    def measure(self, reach: Reach) -> None:
        landmarks = [section.address for section in self._sections]
        landmarks += [reach.gp, reach.values.thread_pointer]
        lowest = highest = 0
        for index, before in enumerate(self._landmarks):
            move = landmarks[index] - before
            lowest, highest = min(lowest, move), max(highest, move)
            self._is_odd = self._is_odd or move & 1 != 0
        self.total += highest - lowest + 2 * self._within
        if self._is_odd or reach.margin != self._margin:
            self.total += MOST_SLACK
        self._landmarks, self._margin = landmarks, reach.margin
        self._within, self._is_odd = 0, False


@final
class Relaxation:
    def __init__(self, link: "Link", pairs: Pairs) -> None:
        self._link = link
        self._round = 0
        self._drift = _Drift(link.live_sections())
        self.codes: list[Code] = []
        for file in link.objects:
            self._find_sites(file, pairs)

    def run_round(self, reach: Reach) -> bool:
        """True if something has moved."""
        self._round += 1
        self._drift.measure(reach)
        changed = [code for code in self.codes if self._judge(code, reach)]
        if changed and self._round > _LAST_ROUND_TO_KEEP_CUTS:
            self._give_up(changed[0])
            changed = self.codes
        has_moved = False
        for code in changed:
            has_moved = _map_offsets(code, self._drift) or has_moved
        return has_moved

    def _find_sites(self, file: InputFile, pairs: Pairs) -> None:
        link = self._link
        is_compressed = file.flags & c.EF_RISCV_RVC != 0
        finder = SiteFinder(pairs, link.machine.bits, is_compressed, link.options.relax)
        for section in file.sections:
            if is_placed_code(section) and section.offsets is None:
                sites = finder.find(section)
                if sites and self._are_apart(section, sites):
                    self.codes.append(Code(section, sites))
        finder.finish()

    def _are_apart(self, section: InputSection, sites: list[Site]) -> bool:
        end = 0
        for site in sites:
            if site.offset < end or not 0 < site.size <= section.data_size - site.offset:
                name = self._link.machine.relocation_name(site.relocation.type)
                what = "overlaps another" if site.offset < end else "does not fit in its section"
                self._link.report.error(f"{place(section, site.offset)}: relocation {name} {what}")
                return False
            end = site.offset + site.size
        return True

    def _judge(self, code: Code, reach: Reach) -> bool:
        drift, alignment = self._drift.total, code.alignment
        has_changed = alignment > 1 and code.residue != code.section.address & alignment - 1
        if code.due <= drift:
            code.due = drift + MOST_SLACK
            for site in code.sites:
                if site.kind == PADDING:
                    continue
                if site.due <= drift:
                    reach.slack = MOST_SLACK
                    has_changed = self._recut(site, code.section.address, reach) or has_changed
                    site.due = drift + reach.slack
                code.due = min(code.due, site.due)
        return has_changed

    def _recut(self, site: Site, address: int, reach: Reach) -> bool:
        if self._round > _LAST_ROUND_TO_CUT:
            site.limit = site.cut
        if site.kind == CALL:
            cut = reach.call_cut(site, address + site.position)
        else:
            cut = reach.upper_cut(site)
        if cut == site.cut:
            return False
        if cut < site.cut:
            # Once may be an effect of the early layouts; twice is a see-saw.
            site.limit = cut if site.has_failed else site.limit
            site.has_failed = True
        site.cut = cut
        return True

    def _give_up(self, restless: Code) -> None:
        if self._round > _LAST_ROUND:
            raise self._link.report.fatal(
                f"{place(restless.section, 0)}: the padding of its code does not settle, "
                f"because the script does not align it to {restless.alignment} bytes"
            )
        for code in self.codes:
            for site in code.sites:
                site.cut = site.limit = 0


def is_placed_code(section: InputSection) -> bool:
    return section.flags & c.SHF_EXECINSTR != 0 and section.is_live and section.output is not None


def _map_offsets(code: Code, drift: _Drift) -> bool:
    """Work out the padding, and where each site now lies. True if that differs from before."""
    section = code.section
    code.residue = residue = section.address & code.alignment - 1
    starts, targets, total = vec[i64]([0]), vec[i64]([0]), 0
    for site in code.sites:
        drift.note(site.offset - total - site.position)
        site.position = site.offset - total
        if site.kind == PADDING:
            # It grows where an assembler did not foresee compressed instructions before it.
            site.cut = site.size - (-(residue + site.position) & boundary(site) - 1)
        if site.cut:
            total += site.cut
            starts = append(starts, site.offset + site.size)
            targets = append(targets, site.offset + site.size - total)
    old = section.offsets
    if len(starts) == 1 if old is None else old.starts == starts and old.targets == targets:
        return False
    section.offsets = OffsetMap(starts, targets)
    drift.note(len(code.original) - total - section.size)
    section.size = len(code.original) - total
    section.data = b""  # `rewriting` puts what is left straight into the output.
    return True
