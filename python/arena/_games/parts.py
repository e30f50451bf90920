"""What a game's object is made of, which decides how it can be copied."""

from __future__ import annotations

import copy
import gc
import random
from types import BuiltinMethodType, FunctionType, ModuleType
from typing import Any

from .chance import is_generator

_COPY_HOOKS = (
    "__deepcopy__",
    "__getstate__",
    "__reduce__",
    "__reduce_ex__",
    "__setstate__",
    "__setattr__",
    "__slots__",
    "__new__",
)


def is_plain(game: Any) -> bool:
    """Whether all of it is in its `__dict__`."""
    own_classes = type(game).__mro__[:-1]
    return not any(hook in vars(kind) for kind in own_classes for hook in _COPY_HOOKS)


def can_copy(game: Any) -> bool:
    """Whether a copy can be had that shares nothing with it."""
    try:
        copy.deepcopy(game)
    except Exception:  # noqa: BLE001, as such a game is replayed instead
        return False
    return not any(map(_is_shared_by_copies, _parts(game)))


def generators(game: Any) -> list[Any]:
    """Those that it keeps of its own. A copy of one would know the chance to come."""
    return [part for part in _parts(game) if is_generator(part)]


def reseed(game: Any, rng: random.Random) -> None:
    """Gives each of those another future."""
    for generator in generators(game):
        seed = rng.getrandbits(32)
        if hasattr(generator, "seed"):
            generator.seed(seed)
        else:
            generator.bit_generator.state = type(generator.bit_generator)(seed).state


def _parts(game: Any) -> list[Any]:
    """All that it reaches, but not through code. A class that copies itself knows best."""
    parts = {id(game): game}
    waiting = [] if hasattr(game, "__deepcopy__") else [game]
    while waiting:
        for part in gc.get_referents(waiting.pop()):
            if id(part) not in parts and not isinstance(part, type | ModuleType):
                parts[id(part)] = part
                if not isinstance(part, FunctionType):
                    waiting.append(part)
    return list(parts.values())


def _is_shared_by_copies(part: Any) -> bool:
    """As `lambda: self.cells` and `self.cells.append` are."""
    if isinstance(part, BuiltinMethodType):
        return not isinstance(part.__self__, type | ModuleType | None)
    return isinstance(part, FunctionType) and part.__closure__ is not None
