"""Giving each seat in a worker the globals that it would have in a process of its own.

So partners cannot see each other's cards in a module, and neither draws the other's random numbers.
"""

from __future__ import annotations

import random
import sys
from types import ModuleType
from typing import Any, ClassVar

from .._arena import copy_generator
from .modules import is_users

_GLOBAL_GENERATOR: Any = random.random.__self__  # type: ignore[attr-defined]


class Modules:
    """The user's modules of one copy of an agent. Installed modules are shared."""

    _shared: ClassVar[set[str]] = set(sys.modules)

    def __init__(self) -> None:
        self.own: dict[str, ModuleType] = {}
        self.count = -1

    def show(self) -> None:
        """Makes them the ones that `import` finds."""
        sys.modules.update(self.own)
        self.count = len(sys.modules)

    def hide(self) -> None:
        """Takes them away, with any that have been imported since."""
        if len(sys.modules) != self.count:
            new = sys.modules.keys() - self._shared
            self.own = {name: sys.modules[name] for name in new if is_users(sys.modules[name])}
            self._shared.update(new - self.own.keys())
        for name in self.own:
            sys.modules.pop(name, None)


class Globals:
    """One seat's modules, and its states of the global generators."""

    current: ClassVar[Globals | None] = None

    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self.random = random.Random(0)
        self.numpy: Any = None
        self.torch: Any = None

    def enter(self) -> None:
        """Puts them in place of the current ones."""
        if Globals.current is self:
            return
        Globals.leave()
        Globals.current = self

        self.modules.show()
        copy_generator(self.random, _GLOBAL_GENERATOR)
        _GLOBAL_GENERATOR.gauss_next = self.random.gauss_next  # type: ignore[attr-defined]
        if self.numpy is not None:
            sys.modules["numpy"].random.set_state(self.numpy)
        if self.torch is not None:
            sys.modules["torch"].set_rng_state(self.torch)

    @staticmethod
    def leave() -> None:
        """Puts the current ones away."""
        self = Globals.current
        if self is None:
            return
        Globals.current = None

        self.modules.hide()
        copy_generator(_GLOBAL_GENERATOR, self.random)
        self.random.gauss_next = _GLOBAL_GENERATOR.gauss_next  # type: ignore[attr-defined]
        if "numpy" in sys.modules:
            name, words, *rest = sys.modules["numpy"].random.get_state()
            # From a list, it is set twenty times as fast.
            self.numpy = (name, words.tolist(), *rest)
        if "torch" in sys.modules:
            self.torch = sys.modules["torch"].get_rng_state()
