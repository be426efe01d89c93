"""Put off the imports that a dependency makes for features that are rarely used."""

import sys
from importlib import import_module
from types import ModuleType


class _Deferred(ModuleType):
    """Stands in for a module, and imports it when one of its names is first used."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        self.withdraw()
        return getattr(import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


def import_without(package: str, deferred: tuple[str, ...], **known: object) -> None:
    """Import `package`. Later imports of the `deferred` modules get the real ones.

    `known` are cheap substitutes for the names that it takes from them as it is imported.
    """
    stand_ins = [_Deferred(name) for name in deferred if name not in sys.modules]
    for stand_in in stand_ins:
        vars(stand_in).update(known)
    sys.modules.update({stand_in.__name__: stand_in for stand_in in stand_ins})
    try:
        import_module(package)
    finally:
        for stand_in in stand_ins:
            stand_in.withdraw()
