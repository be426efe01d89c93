"""Whether a named warning is ignored, shown or an error, by the flags and the pragmas so far."""

from bisect import bisect_right

from compiler.options import CompileOptions
from compiler.tokens import Token

IGNORED, WARNING, ERROR = range(3)

# A warning that is named nowhere here is on by default.
_GROUPS = {
    "unused": """unused-variable unused-function unused-label unused-value unused-local-typedefs
        unused-but-set-variable unused-const-variable""",
    "implicit": "implicit-int implicit-function-declaration",
    "format": "format-extra-args format-zero-length",
    "all": """unused implicit format address array-bounds bool-compare char-subscripts comment
        dangling-else duplicate-decl-specifier enum-compare logical-not-parentheses main
        maybe-uninitialized misleading-indentation missing-braces nonnull parentheses pointer-sign
        return-type sequence-point sizeof-pointer-div sizeof-pointer-memaccess switch
        tautological-compare trigraphs uninitialized unknown-pragmas""",
    "extra": """empty-body enum-conversion ignored-qualifiers implicit-fallthrough
        missing-field-initializers missing-parameter-type old-style-declaration override-init
        shift-negative-value sign-compare type-limits unused-parameter""",
    "pedantic": "pointer-arith pointer-sign overlength-strings",
}
_ON_DESPITE_GROUP = "implicit-int implicit-function-declaration"
_ONLY_ON_REQUEST = """bad-function-cast cast-align cast-qual conversion date-time
    declaration-after-statement double-promotion float-conversion float-equal format-nonliteral
    format-security long-long missing-declarations missing-prototypes nested-externs
    old-style-definition padded redundant-decls shadow sign-conversion strict-prototypes
    switch-default switch-enum system-headers undef unused-macros vla write-strings"""
OFF_BY_DEFAULT = frozenset(" ".join([*_GROUPS, *_GROUPS.values(), _ONLY_ON_REQUEST]).split()) - {
    *_ON_DESPITE_GROUP.split()
}
# These say what the author of a system header wants its users to hear.
_SHOWN_IN_SYSTEM_HEADERS = ("cpp",)


def _members(name: str) -> list[str]:
    """A warning and all that it turns on."""
    return [name, *(each for member in _GROUPS.get(name, "").split() for each in _members(member))]


class WarningLevels:
    def __init__(self, options: CompileOptions) -> None:
        self._is_silent = options.silent
        self._all_are_errors = False
        self._enabled: dict[str, bool] = {}
        self._are_errors: dict[str, bool] = {}
        self._named: set[str] = set()  # A flag for one warning outweighs that for its group.
        if options.pedantic:
            self._apply_flag("error=pedantic" if options.pedantic == "error" else "pedantic")
        for flag in options.warnings:
            self._apply_flag(flag)
        # From each of `_pragma_places` on, the matching one of `_overrides` holds.
        self._pragma_places: list[list[int]] = [[]]
        self._overrides: list[dict[str, int]] = [{}]
        self._pushed: list[dict[str, int]] = []

    def _apply_flag(self, flag: str) -> None:
        is_on = not flag.startswith("no-")
        flag = flag.removeprefix("no-").replace("error-implicit", "error=implicit") or "extra"
        if flag == "error":
            self._all_are_errors = is_on
            return
        name, _, level = flag.removeprefix("error=").partition("=")
        if flag.startswith("error="):
            self._are_errors.update(dict.fromkeys(_members(name), is_on))
            if not is_on:
                return
        self._named.discard(name)
        for member in _members(name):
            if member not in self._named:
                self._enabled[member] = is_on and level != "0"
        self._named.add(name)

    def _flag_level(self, name: str) -> int:
        if not self._enabled.get(name, name not in OFF_BY_DEFAULT):
            return IGNORED
        return ERROR if self._are_errors.get(name, self._all_are_errors) else WARNING

    def is_ever_enabled(self, name: str) -> bool:
        by_pragma = any(overrides.get(name) for overrides in self._overrides)
        return not self._is_silent and (by_pragma or self._flag_level(name) != IGNORED)

    def level_at(self, name: str, token: Token) -> int:
        if self._is_silent:
            return IGNORED
        level = self._flag_level(name)
        site = token.site()
        if len(self._overrides) > 1:
            index = bisect_right(self._pragma_places, site.source.order(site.offset)) - 1
            level = self._overrides[index].get(name, level)
        is_hidden = site.is_in_system_header() and name not in _SHOWN_IN_SYSTEM_HEADERS
        return IGNORED if is_hidden and not self._enabled.get("system-headers") else level

    def set_from(self, token: Token, name: str, level: int) -> None:
        """`#pragma GCC diagnostic ignored`, `warning` or `error`."""
        self._change(token, self._overrides[-1] | dict.fromkeys(_members(name), level))

    def push(self) -> None:
        self._pushed.append(self._overrides[-1])

    def pop(self, token: Token) -> None:
        self._change(token, self._pushed.pop() if self._pushed else {})

    def _change(self, token: Token, overrides: dict[str, int]) -> None:
        site = token.site()
        place = site.source.order(site.offset)
        if place == self._pragma_places[-1]:
            # One macro turns a warning off and on again: it stays off to the end of that line.
            end = site.source.text.find("\n", site.offset)
            if overrides.items() <= self._overrides[-1].items() and end >= 0:
                place = site.source.order(end)
        self._pragma_places.append(max(place, self._pragma_places[-1]))
        self._overrides.append(overrides)
