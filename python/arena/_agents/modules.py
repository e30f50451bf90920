"""The user's own modules in a worker, as the process that pickled the agent had them.

A module's file is not run, which would undo what the caller has set. The module starts empty, and
the pickle fills in what the agent reaches. Only if more is needed does the file supply the rest.
"""

from __future__ import annotations

import functools
import importlib.util
import pickle
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple

PLAIN_TYPES = frozenset({type(None), bool, int, float, complex, str, bytes})


class Rebuilt(NamedTuple):
    """A global that cannot be pickled, such as a client with a lock. Its file makes it anew."""

    module: ModuleType
    name: str
    settings: str
    """What `settings_of` gave in the caller."""


def settings_of(value: Any) -> str:
    """The type of a value, and its plain public members."""
    members = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    plain = [
        f"{key}={member!r}"
        for key, member in members.items()
        if type(member) in PLAIN_TYPES and not str(key).startswith("_")
    ]
    return f"{type(value).__name__}({', '.join(sorted(plain))})"


def load(file: BinaryIO) -> Any:
    """The agent that `pickler.dumps` wrote."""
    _modules, agent = _Unpickler(file).load()
    return agent


def empty_module(
    package: ModuleType | None, name: str, file: str, folders: list[str] | None
) -> ModuleType:
    """The module of that name, without running its file. A package has `folders`."""
    if name in sys.modules:
        return sys.modules[name]

    spec = importlib.util.spec_from_file_location(name, file, submodule_search_locations=folders)
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    vars(module)["__getattr__"] = functools.partial(_missing_attribute, module)
    sys.modules[name] = module
    if package is not None:
        setattr(package, name.rpartition(".")[2], module)
    return module


def namespace_of(module: ModuleType) -> dict[str, Any]:
    """The globals of the module's functions."""
    return vars(module)


def cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    """A function with an empty cache."""
    return functools.lru_cache(**parameters)(function)


def _missing_attribute(module: ModuleType, name: str) -> Any:
    if name.startswith("__") and name != "__all__":
        raise AttributeError(name)
    _complete(module)
    return getattr(module, name)


def _complete(module: ModuleType) -> None:
    """Runs the module's file, unless it has run, and keeps what the pickle has set."""
    namespace = vars(module)
    if getattr(namespace.get("__getattr__"), "func", None) is not _missing_attribute:
        return

    del namespace["__getattr__"]
    sent = dict(namespace)
    namespace["__loader__"].exec_module(module)
    namespace.update(sent)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, rebuilt: Rebuilt) -> Any:
        value = getattr(rebuilt.module, rebuilt.name)
        if settings_of(value) != rebuilt.settings:
            raise TypeError(
                f"`{rebuilt.module.__name__}.{rebuilt.name}` cannot be sent to the worker "
                "processes, and is not as importing its module makes it; set it up in that "
                "module, or inside the agent"
            )
        return value
