"""What a cross-check found."""

from collections import Counter
from typing import NamedTuple

from binutils.text import escape


class Finding(NamedTuple):
    """An instruction that a judge, "capstone" or "keystone", disagrees with or could not check."""

    judge: str
    file: str
    line: int
    text: str
    code: bytes
    cause: str


class CrossCheck:
    """`agreed` counts by judge. `str()` gives the report that `pyas --cross-check` prints."""

    def __init__(self) -> None:
        self.instructions = 0
        self.agreed: dict[str, int] = {"capstone": 0, "keystone": 0}
        self.disagreements: list[Finding] = []
        self.unchecked: list[Finding] = []
        self.with_open_fields = 0  # Instructions of which the linker fills in a part.

    def __str__(self) -> str:
        return "\n".join([*self.errors(), *self.summary()])

    def errors(self) -> list[str]:
        lines = [
            f"{found.file}:{found.line}: Error: `{found.text.replace(chr(9), ' ')}`"
            f" gave {found.code.hex(' ')}, but {found.cause}"
            for found in self.disagreements
        ]
        return list(map(escape, lines))

    def summary(self) -> list[str]:
        lines = [f"cross-check of {self.instructions} instructions"]
        for judge in self.agreed:
            lines += self._counts(judge)
        if self.with_open_fields:
            lines.append(
                f"not compared: the fields that {self.with_open_fields} leave to the linker"
            )
        return list(map(escape, lines))

    def _counts(self, judge: str) -> list[str]:
        unchecked = [found for found in self.unchecked if found.judge == judge]
        wrong = sum(found.judge == judge for found in self.disagreements)
        firsts = {found.cause: found for found in reversed(unchecked)}
        return [
            f"{judge}: {self.agreed[judge]} agree, {wrong} disagree, {len(unchecked)} not checked",
            *(
                f"  {count} because {cause}; first at {firsts[cause].file}:{firsts[cause].line}"
                for cause, count in Counter(found.cause for found in unchecked).most_common()
            ),
        ]
