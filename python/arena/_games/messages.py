"""Sending a game, or what one seat sees of it, to another process."""

from __future__ import annotations

import base64
import enum
import io
import pickle
from typing import Any

from .chance import CHANCE, is_generator


class Seen:
    """Stands for a game of which only one seat's view is known."""

    is_only_a_view = True

    def __init__(self, seat: int | None, view: Any, legal: list[Any]) -> None:
        self.seat = seat
        self._view = view
        self._legal = legal
        self._score = 0.0
        self._observation: Any = None

    @staticmethod
    def of(game: Any, seat: int, view: Any, score: float) -> Seen:
        """What `seat` knows of a game, if it is to move."""
        seen = Seen(game.seat, view, list(game.legal()) if game.seat == seat else [])
        seen._score = score
        if callable(getattr(game, "observation", None)):
            seen._observation = game.observation(seat)
        return seen

    def legal(self) -> list[Any]:
        return self._legal

    def view(self, seat: int) -> Any:
        return self._view

    def score(self, seat: int) -> float:
        return self._score

    def observation(self, seat: int) -> Any:
        return self._observation


def attributes(value: Any) -> dict[str, Any]:
    """All that an object holds, but for generators."""
    slots = [name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ())]
    names = [*getattr(value, "__dict__", ()), *(it for it in slots if not it.startswith("__"))]
    found = {name: getattr(value, name) for name in names if hasattr(value, name)}
    return {name: it for name, it in found.items() if it is not CHANCE and not is_generator(it)}


def plain(value: Any) -> Any:
    """The nearest thing to a value that JSON has a type for."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, int):
        return int(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if hasattr(value, "__iter__"):
        return list(value)
    return attributes(value) or str(value)


def dumps(value: Any, classes: list[type]) -> str:
    """A pickle as text. The other process has the same `classes`, which no module holds."""
    pickled = io.BytesIO()
    _Pickler(pickled, classes).dump(value)
    return base64.b64encode(pickled.getvalue()).decode()


def loads(text: str, classes: list[type]) -> Any:
    """What `dumps` wrote."""
    return _Unpickler(io.BytesIO(base64.b64decode(text)), classes).load()


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, classes: list[type]) -> None:
        super().__init__(file)
        self.numbers = {id(kind): number for number, kind in enumerate(classes)}

    def persistent_id(self, value: Any) -> int | None:
        return self.numbers.get(id(value))


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, classes: list[type]) -> None:
        super().__init__(file)
        self.classes = classes

    def persistent_load(self, number: int) -> type:
        return self.classes[number]
