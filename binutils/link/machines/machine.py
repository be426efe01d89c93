"""What the linker must know of a machine. Each has a subclass, and each link a new instance.

The scan visits every relocation of the live, loaded sections. It finds the type's `Kind` in
`kinds`, takes the formula from that or from `review`, asks for the table entries that the formula
needs, and leaves it in `relocation.action`. `relax` may then change a relocation's `type` and
`action` at will, short of needing new entries. At last each action's value is worked out and
given to the `write` of the type's `Kind`. Relocations of dropped bytes are passed over.

Sections that are not loaded are not scanned: there, the action is the formula of the `Kind`.
"""

from typing import TYPE_CHECKING

from binutils.elf.writer import NewSegment
from binutils.link.dynamic.slots import Stub
from binutils.link.model import InputSection, Relocation, Symbol
from binutils.link.relocations.formulas import NOTHING, Kind

if TYPE_CHECKING:
    from binutils.link.dynamic.tables import DynamicTables
    from binutils.link.relocations.values import Values
    from binutils.link.state import Link


class DynamicTypes:
    """The numbers of the relocations that the loader applies; 0 for one that it has not."""

    def __init__(self) -> None:
        self.word = 0
        self.got_entry = 0
        self.jump_slot = 0
        self.relative = 0
        self.indirect = 0
        self.copy = 0
        self.module = 0
        self.dtp_offset = 0
        self.tp_offset = 0
        self.negated_tp_offset = 0
        self.descriptor = 0


class Machine:
    def __init__(self, emulation: str, elf_machine: int, bits: int, format_name: str) -> None:
        self.emulation = emulation
        self.elf_machine = elf_machine
        self.bits = bits
        self.format_name = format_name  # Such as "elf64-x86-64".
        self.architectures: tuple[str, ...] = ()  # What a script's OUTPUT_ARCH may say.
        self.has_addends = True
        self.page_size = 0x1000
        self.base_address = 0  # Of an executable that is not position-independent.
        self.separate_code = False
        self.shrinks_code = False  # Relaxation deletes bytes, so objects keep their labels.
        self.interpreter = ""
        self.triples: list[str] = []  # They name the default folders of libraries.
        self.nops: list[bytes] = []  # For gaps in code: one of each length from 1 on, or none.

        self.kinds: dict[int, Kind] = {}  # By type. Type 0 does nothing on every machine.
        self.dynamic_types = DynamicTypes()
        self.global_pointer = 0  # The origin of `FROM_POINTER`; the machine keeps it current.
        self.pointer_name = ""  # Its symbol, which the loader looks for in a fixed executable.
        self.dtp_bias = 0

        self.got_header_slots = 0  # Of .got.
        self.plt_got_header_slots = 0  # Of .got.plt.
        # Which of the two `_GLOBAL_OFFSET_TABLE_` names. Its first word is `_DYNAMIC`.
        self.is_got_base_in_plt_got = False
        self.plt_got_filler = 0  # The first word of .got.plt, if that is not the base.
        self.plt_header_size = 0  # A static executable's PLT has no header.
        self.plt_entry_size = 16
        self.has_second_plt = False  # Calls go to .plt.sec; .plt serves lazy binding alone.
        self.has_lazy_descriptors = False  # The loader needs no help to bind them late.
        self.is_pic_plt_private = False  # Such entries work only for callers that prepare.
        self.relative_long = 0  # The type of a 32-bit distance, if the PLT has unwind records.

    def plt_common_entry(self) -> bytes:
        """The body of the CIE for the PLT's unwind records, or nothing if it has none."""
        return b""

    def lazy_plt_frame(self) -> bytes:
        """The call frame instructions for a PLT with a header."""
        return b""

    def relocation_name(self, type: int) -> str:
        from binutils.arch.relocation_names import relocation_names

        return relocation_names(self.elf_machine, self.bits).get(type, f"type {type}")

    def merge_properties(self, link: "Link") -> None:
        """Settle `link.flags`, and merge the objects' attributes or properties into one section."""

    def review(
        self, link: "Link", section: InputSection, relocations: list[Relocation], index: int
    ) -> int:
        """The formula of `relocations[index]`, whose `Kind` is reviewed and within bounds.

        This may change the relocation, and cancel a later one by setting its type to 0.
        A `BinutilsError` is reported with the place.
        """
        return self.kinds[relocations[index].type].formula

    def is_branch(self, section: InputSection, relocation: Relocation) -> bool:
        """Whether an `ADDRESS` relative to the place is only jumped to, and so may be a `CALL`."""
        return False

    def function_address(self, section: InputSection, relocation: Relocation) -> int:
        """Where a private PLT cannot stand for a function: a formula that uses the GOT instead."""
        return NOTHING

    def may_grow_got(self, link: "Link") -> bool:
        """Whether `relax` may well ask for more entries, so that an empty GOT must be placed."""
        return False

    def relax(self, link: "Link", tables: "DynamicTables") -> bool:
        """Called after each layout; true asks for another. `tables.values()` gives addresses."""
        return False

    def rewrite_code(self, link: "Link") -> None:
        """Called once the outputs hold their inputs' bytes, before relocations are applied."""

    def apply_custom(
        self,
        values: "Values",
        section: InputSection,
        relocations: list[Relocation],
        index: int,
        data: bytearray,
        position: int,
    ) -> None:
        """Apply a `CUSTOM` relocation at `data[position]`, or raise `BinutilsError`."""
        raise NotImplementedError

    def thread_pointer(self, tls: NewSegment) -> int:
        """Where it would point if the executable's TLS segment were a thread's own block."""
        return tls.address

    def dynamic_entries(self, stubs: list[Symbol]) -> list[tuple[int, int]]:
        """Its own tags and their values, given the symbols of the PLT."""
        return []

    def plt_header(self, plt: int, plt_got: int) -> bytes:
        raise NotImplementedError

    def plt_entry(self, stub: Stub) -> bytes:
        raise NotImplementedError

    def second_plt_entry(self, stub: Stub) -> bytes:
        raise NotImplementedError

    def lazy_target(self, stub: Stub) -> int:
        """What the stub's slot holds until the loader binds it."""
        return stub.plt
