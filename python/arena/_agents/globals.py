"""Giving each seat in a worker the globals that it would have in a process of its own.

So partners cannot see each other's cards in a module, and neither draws the other's random numbers.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import random
import sys
from types import ModuleType
from typing import Any

from .._arena import switch_generator
from . import modules as loaded
from .modules import is_users, is_users_namespace

Modules = dict[str, ModuleType]
"""The user's modules of one copy of an agent. Installed modules are shared."""

_GLOBAL_GENERATOR: random.Random = random.random.__self__  # type: ignore[attr-defined]

# Timed searches use it. The functions of the public module `signal` take several times as long.
_ALARM = getattr(_signal, "SIGALRM", None)


class Globals:
    """One seat's modules, its handler of alarms, and its states of the global generators."""

    __slots__ = ("alarm", "classes", "modules", "numpy", "random", "torch")

    def __init__(self, modules: Modules, alarm: Any = _signal.SIG_DFL) -> None:
        self.modules = modules
        self.classes: loaded.Classes = {}
        self.alarm = alarm
        self.random = random.Random(0)
        self.numpy: Any = None
        self.torch: Any = None

    def enter(self) -> None:
        """Puts them in place of the current ones. With two seats, this runs at every move."""
        old = _process.current
        if old is self:
            return
        _process.current = self
        old.classes = loaded.by_value
        loaded.by_value = self.classes

        if len(sys.modules) != _process.module_count:
            _process.sort_new_modules(old.modules)
        if old.modules or self.modules:
            for name in old.modules:
                sys.modules.pop(name, None)
            sys.modules.update(self.modules)
            _process.module_count = len(sys.modules)

        if _ALARM is not None:
            old.alarm = _signal.getsignal(_ALARM)
            if old.alarm is not self.alarm:
                _signal.signal(_ALARM, self.alarm)

        switch_generator(_GLOBAL_GENERATOR, old.random, self.random)
        if _process.has_libraries:
            self._switch_libraries(old)

    def for_a_seat(self) -> Globals:
        """Globals that start from these, in which an agent was loaded."""
        is_current = _process.current is self
        has_alarm = is_current and _ALARM is not None
        twin = Globals(self.modules, _signal.getsignal(_ALARM) if has_alarm else self.alarm)
        twin.classes = loaded.by_value if is_current else self.classes
        return twin

    def _switch_libraries(self, old: Globals) -> None:
        if (numpy := sys.modules.get("numpy")) is not None:
            name, words, *rest = numpy.random.get_state()
            # From a list, it is set twenty times as fast.
            old.numpy = (name, words.tolist(), *rest)
            if self.numpy is not None:
                numpy.random.set_state(self.numpy)
        if (torch := sys.modules.get("torch")) is not None:
            old.torch = torch.get_rng_state()
            if self.torch is not None:
                torch.set_rng_state(self.torch)


class _Process:
    """Whose globals are in place, and which modules are everyone's."""

    def __init__(self) -> None:
        self.current = Globals({})
        self.shared = set(sys.modules)
        self.module_count = -1
        self.has_libraries = False

    def sort_new_modules(self, own: Modules) -> None:
        """Adds the user's to `own`, and takes the others as shared."""
        for name in sys.modules.keys() - self.shared:
            module = sys.modules[name]
            if is_users(module) or is_users_namespace(module):
                own[name] = module
            else:
                self.shared.add(name)
        self.module_count = len(sys.modules)
        self.has_libraries = "numpy" in sys.modules or "torch" in sys.modules


_process = _Process()
