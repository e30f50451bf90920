"""Giving an agent a game's values in the agent's own classes.

The game is played from a snapshot, and an agent is loaded apart from it. So each has its own `Suit`,
and the game's `Suit.HEARTS` would not be equal to the agent's.
"""

from __future__ import annotations

import copy
import enum
import random
import sys
from typing import Any

from .._agents import modules
from .chance import CHANCE


def copy_for_agent(value: Any, memo: dict[int, Any], classes: list[type]) -> Any:
    """As `copy.deepcopy`, with the agent's namesake in place of each of the game's `classes`."""
    if type(value).__module__ != "numpy" and id(classes) not in memo:
        memo[id(classes)] = classes
        # A game that keeps its `rng` can then be played by the agent's own code.
        memo[id(CHANCE)] = random.random.__self__  # type: ignore[attr-defined]
        for kind in classes:
            memo.update(_replacements(kind, _namesake(kind)))
    return copy.deepcopy(value, memo)


def _namesake(kind: type) -> Any:
    if (loaded := modules.by_value.get((kind.__module__, kind.__qualname__))) is not None:
        return loaded

    found: Any = sys.modules.get(kind.__module__)
    for name in kind.__qualname__.split("."):
        found = vars(found).get(name) if found is not None else None
    return found if isinstance(found, type) else kind


def _replacements(kind: type, namesake: Any) -> dict[int, Any]:
    replacements = {id(kind): namesake}
    if issubclass(kind, enum.Enum):
        members = getattr(namesake, "__members__", {})
        replacements.update({id(it): members.get(it.name, it) for it in kind})
    return replacements
