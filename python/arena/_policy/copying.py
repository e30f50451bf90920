"""Deep copies of wrappers and networks, with some of their parts replaced."""

from __future__ import annotations

import io
import pickle
from types import ModuleType
from typing import Any, BinaryIO, TypeVar

import cloudpickle
from gymnasium import Space
from gymnasium.envs.registration import EnvSpec

T = TypeVar("T")


def deep_copy(value: T, replacements: dict[int, Any] | None = None) -> T:
    """A deep copy, in which `replacements` stand for the objects with those ids.

    Unlike `copy.deepcopy` it copies closures too, since a wrapper's function often holds the
    environment. It leaves out what differs between processes and decides no move: specs, and the
    generators of spaces.
    """
    file = io.BytesIO()
    pickler = _Pickler(file, replacements or {})
    pickler.dump(value)
    file.seek(0)
    copied: T = _Unpickler(file, pickler.replacements).load()
    return copied


class _Pickler(cloudpickle.CloudPickler):  # type: ignore[misc]
    def __init__(self, file: BinaryIO, replacements: dict[int, Any]) -> None:
        super().__init__(file)
        self.replacements = {**replacements, id(None): None}

    def persistent_id(self, value: Any) -> int | None:
        if isinstance(value, EnvSpec):
            return id(None)
        if isinstance(value, type | ModuleType):
            self.replacements[id(value)] = value
        elif isinstance(value, Space):
            self.replacements[id(value._np_random)] = None
        return id(value) if id(value) in self.replacements else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: BinaryIO, replacements: dict[int, Any]) -> None:
        super().__init__(file)
        self.replacements = replacements

    def persistent_load(self, key: int) -> Any:
        return self.replacements[key]
