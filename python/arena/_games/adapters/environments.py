"""What the environments of Gymnasium and PettingZoo have in common."""

from __future__ import annotations

import re
from collections.abc import Callable
from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces

from ..errors import GameError
from ..family import Key, keys_of

_HIGHLIGHTED = re.compile(r"\x1b\[4\d[0-9;]*m[^\x1b]\x1b\[0m")
"""Text environments mark the agent's square by its background."""


class EnvironmentGame:
    """One episode. An environment is slow to make, so each serves one episode after another."""

    make: ClassVar[Callable[[], Any]]
    idle: ClassVar[list[Any]]
    open_score = True

    def __init__(self, rng: Random) -> None:
        self.env = self.idle.pop() if self.idle else type(self).make()
        self.seed = rng.getrandbits(31)

    def __del__(self) -> None:
        if hasattr(self, "env"):
            self.idle.append(self.env)

    def __deepcopy__(self, memo: object) -> EnvironmentGame:
        raise TypeError("a copy of an environment would know the chance to come")

    def _rendered(self) -> str | None:
        if self.env.render_mode != "ansi":
            return None
        return _HIGHLIGHTED.sub("@", self.env.render() or "")


def keys_of_environment(constructor: Callable[..., Any]) -> list[Key]:
    """Those of its constructor. A key may have a default elsewhere, so none is required."""
    keys = [key for key in keys_of(constructor) if key.name != "render_mode"]
    return [key._replace(is_required=False) for key in keys]


def text_mode(constructor: Any) -> dict[str, str]:
    """The keyword that makes an environment render text, if it can."""
    modes = getattr(constructor, "metadata", {}).get("render_modes", ())
    return {"render_mode": "ansi"} if "ansi" in modes else {}


def actions_of(space: Any, name: str) -> list[int]:
    """The numbers of a discrete space."""
    if isinstance(space, spaces.Discrete):
        return list(range(int(space.start), int(space.start + space.n)))
    kind = "continuous actions" if isinstance(space, spaces.Box) else "actions of several parts"
    raise GameError(f"{name} has {kind}, {space}; arena plays only a `Discrete` space")


def legal_among(actions: list[int], mask: Any) -> list[int]:
    """All of them, unless the environment gives a mask."""
    return actions if mask is None else [actions[index] for index in np.flatnonzero(mask)]


def as_array(space: Any, observation: Any) -> Any:
    """An array keeps its shape, and anything else is flattened."""
    return observation if isinstance(space, spaces.Box) else spaces.flatten(space, observation)
