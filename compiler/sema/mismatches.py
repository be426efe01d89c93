"""What to say of a value that is assigned, passed or returned as a type that it does not suit."""

from typing import NamedTuple

from compiler.sema.context import Context
from compiler.sema.conversions import ASSIGNING, RETURNING, lost_qualifiers, targets_agree
from compiler.sema.spelling import quoted, spell_qualifiers
from compiler.sema.types import ARRAY, FLOAT, INTEGER, POINTER, CType
from compiler.tokens import Token


class Mismatch(NamedTuple):
    context: Context
    token: Token
    source: CType
    target: CType
    purpose: int
    callee: str

    def report(self) -> bool:
        """Whether the value can be converted all the same."""
        kinds = {self.source.kind, self.target.kind}
        if max(kinds) > POINTER or FLOAT in kinds:
            self.context.error(self.token, self._incompatible())
            return False
        name, cause = self._of_pointers() if kinds == {POINTER} else self._of_integer()
        self.context.tolerate(self.token, name, cause)
        if self.purpose > 0:
            cause = f"expected {quoted(self.target)} but argument is of type {quoted(self.source)}"
            self.context.reporter.note(self.token, cause)
        return True

    def _action(self) -> str:
        if self.purpose > 0:
            return f"passing argument {self.purpose} of '{self.callee}'"
        return ["assignment", "initialization", "return"][-self.purpose]

    def _action_on_target(self) -> str:
        action = "assignment to" if self.purpose == ASSIGNING else "initialization of"
        return f"{action} {quoted(self.target)}"

    def _incompatible(self) -> str:
        given, wanted = f"type {quoted(self.source)}", quoted(self.target)
        if self.purpose > 0:
            start = f"incompatible type for argument {self.purpose} of '{self.callee}'"
            return f"{start}: expected {wanted} but argument is of {given}"
        if self.purpose == RETURNING:
            return f"incompatible types when returning {given} but {wanted} was expected"
        if self.purpose == ASSIGNING:
            return f"incompatible types when assigning to type {wanted} from {given}"
        return f"incompatible types when initializing type {wanted} using {given}"

    def _of_integer(self) -> tuple[str, str]:
        """The warning's name and its cause."""
        given, wanted = quoted(self.source), quoted(self.target)
        if self.purpose > 0:
            action = self._action()
        elif self.purpose == RETURNING:
            action = f"returning {given} from a function with return type {wanted}"
        else:
            action = f"{self._action_on_target()} from {given}"
        made = "pointer from integer" if self.target.kind == POINTER else "integer from pointer"
        return "int-conversion", f"{action} makes {made} without a cast"

    def _of_pointers(self) -> tuple[str, str]:
        old, new, action = self.source.base, self.target.base, self._action()
        if targets_agree(old, new) or (old.kind == new.kind == INTEGER and old.rank == new.rank):
            lost = spell_qualifiers(lost_qualifiers(old, new))
            if not lost:
                return "pointer-sign", f"pointer targets in {action} differ in signedness"
            name = "discarded-array-qualifiers" if old.kind == ARRAY else "discarded-qualifiers"
            return name, f"{action} discards '{lost}' qualifier from pointer target type"
        given, wanted = quoted(self.source), quoted(self.target)
        if self.purpose > 0:
            cause = f"{action} from incompatible pointer type"
        elif self.purpose == RETURNING:
            cause = f"returning {given} from a function with incompatible return type {wanted}"
        else:
            cause = f"{self._action_on_target()} from incompatible pointer type {given}"
        return "incompatible-pointer-types", cause
