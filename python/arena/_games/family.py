"""A game before its set-up: the keys that it takes, and the class that plays it."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from .._agents.loading import import_name
from .errors import GameError

Setup = dict[str, Any]

METHODS = ("legal", "play", "score")
_LIST_OF_TEXTS = re.compile(r"(list|sequence|tuple)\[str\b", re.IGNORECASE)


class Key(NamedTuple):
    """A key of `[setup]`."""

    name: str
    default: Any = None
    """None, if it has none that a spec could write."""
    is_required: bool = False
    is_list: bool = False
    """Whether a list of texts is one value, and not a sweep."""


class Family(Protocol):
    """It is pickled, and so holds all that decides the game's rules."""

    name: str

    def summary(self) -> str:
        """One line for `arena list`."""

    def keys(self) -> list[Key]:
        """What a set-up may hold."""

    def dealer(self, setup: Setup) -> partial[Any]:
        """The game's class, with all its arguments but the `rng`. `setup` lacks the defaults."""


@dataclass
class ClassFamily:
    """A class of the user's."""

    name: str
    kind: type

    def __post_init__(self) -> None:
        title = getattr(self.kind, "__name__", self.name)
        for method in METHODS:
            if not isinstance(self.kind, type) or not callable(getattr(self.kind, method, None)):
                raise GameError(
                    f"`{title}` has no method `{method}`; a game is a class with `__init__(rng)`, "
                    "`legal()`, `play(move, rng)` and `score(seat)`"
                )
        first = next(iter(inspect.signature(self.kind).parameters.values()), None)
        if first is None or first.default not in (None, first.empty):
            raise GameError(f"`{title}` needs `__init__(self, rng)`, which sets up one game")

    @staticmethod
    def in_file(name: str, path: Path, class_name: str) -> ClassFamily:
        """Runs the file, whose folder comes first on `sys.path` from here on."""
        sys.path.insert(0, str(path.absolute().parent))
        return ClassFamily(name, import_name(str(path), class_name, GameError))

    def summary(self) -> str:
        return (self.kind.__doc__ or "A game of your own").strip().partition("\n")[0]

    def keys(self) -> list[Key]:
        return keys_of(self.kind, skipped=1)

    def dealer(self, setup: Setup) -> partial[Any]:
        return partial(self.kind, **setup)


def keys_of(function: Callable[..., Any], skipped: int = 0) -> list[Key]:
    """A key for each named parameter, after the first few."""
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    named = [it for it in parameters if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY)]
    return [
        key_with(it.name, it.default, str(it.annotation))._replace(
            is_required=it.default is it.empty
        )
        for it in named
    ]


def key_with(name: str, default: Any, annotation: str = "") -> Key:
    """A key whose values are like `default`."""
    if name == "seat":
        raise GameError(
            "a set-up's `seat` says where the agent sits, so the constructor cannot take one; in a "
            "dataclass, write `seat: int = field(default=0, init=False)`"
        )

    is_texts = isinstance(default, list | tuple) and all(isinstance(it, str) for it in default)
    is_list = is_texts or bool(_LIST_OF_TEXTS.search(annotation))
    is_plain = (
        type(default) in (bool, str) or type(default) in (int, float) and abs(default) < 2**63
    )
    return Key(name, default if is_plain else None, is_list=is_list)
