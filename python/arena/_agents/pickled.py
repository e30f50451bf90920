"""Turning Python agents into agent types, each served by worker processes.

A worker is a fresh interpreter that gets the agent as a pickle, so nothing depends on `fork`.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import inspect
import io
import os
import pickle
import shlex
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from .._policy import Policy
from .serve import check_agent

# The keys that arena itself reads. Any other key of a Python agent is one of its `params`.
_RESERVED_KEYS = {"type", "name", "params", "files", "show_stderr", "episodes", "training_seed"}
_RESERVED_KEYS |= {"move_timeout", "start_timeout", "game_timeout", "recheck", "dir"}

_CACHED_FUNCTION = type(functools.cache(print))


class AgentType(NamedTuple):
    """A Python agent as a type that specs may name."""

    name: str
    command: str
    """Starts a worker that serves it."""
    version: str
    """Changes with its pickle and its source, which makes its cells different ones."""


class PickledAgents:
    """The Python agents of one run or environment. Their files last as long as this does."""

    def __init__(self) -> None:
        self.types: list[AgentType] = []

    def entry(self, entry: Any) -> Any:
        """An entry of `agents` or `opponents` as a spec has it."""
        keys = dict(entry) if isinstance(entry, Mapping) else {"type": entry}
        agent = keys.get("type")
        if agent is None or isinstance(agent, str):
            return keys if isinstance(entry, Mapping) else entry

        check_agent(agent)
        extra = {key: keys.pop(key) for key in list(keys) if key not in _RESERVED_KEYS}
        params = {**keys.get("params", {}), **extra}
        name = self._add(agent)
        return {"name": name, **keys, "type": f"python {name}", "params": params or None}

    def _add(self, agent: Any) -> str:
        name = self._free_name(_name(agent))
        pickled = _pickle(agent)
        path = self._folder / f"{len(self.types)}.pickle"
        search_path = [os.path.abspath(entry) for entry in sys.path]
        path.write_bytes(pickle.dumps(search_path) + pickled)

        words = [Path(sys.executable), Path(__file__).with_name("worker.py"), path]
        command = shlex.join(word.as_posix() for word in words)
        version = hashlib.sha256(pickled + _source(agent)).hexdigest()[:16]
        self.types.append(AgentType(f"python {name}", command, version))
        return name

    def _free_name(self, stem: str) -> str:
        taken = {known.name.casefold() for known in self.types}
        name = stem
        number = 1
        while f"python {name}".casefold() in taken:
            number += 1
            name = f"{stem} {number}"
        return name

    @functools.cached_property
    def _folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="arena-agents-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)


def _unwrapped(agent: Any) -> Any:
    return agent.func if isinstance(agent, functools.partial) else agent


def _name(agent: Any) -> str:
    agent = _unwrapped(agent)
    return str(getattr(agent, "__name__", type(agent).__name__)).strip("<>")


def _user_module(agent: Any) -> ModuleType | None:
    """The module that defines an agent, unless it is an installed one."""
    module = inspect.getmodule(agent.model if isinstance(agent, Policy) else _unwrapped(agent))
    if module is None or (module.__package__ or "").partition(".")[0] == "arena":
        return None

    parts = Path(getattr(module, "__file__", None) or "").parts
    is_installed = "site-packages" in parts or "dist-packages" in parts
    return None if is_installed else module


def _source(agent: Any) -> bytes:
    try:
        return Path(getattr(_user_module(agent), "__file__", None) or "").read_bytes()
    except OSError:
        return b""


def _pickle(agent: Any) -> bytes:
    """The agent with its code and globals as they are now or, failing that, by its name."""
    with contextlib.suppress(Exception), _by_value(_user_module(agent)):
        return _dumps(agent)

    try:
        return _dumps(agent)
    except Exception as error:
        raise TypeError(
            f"{_name(agent)} cannot be sent to the worker processes: {error}. Open files, locks "
            "and the like inside the agent, and not in a global that it uses"
        ) from error


@contextlib.contextmanager
def _by_value(module: ModuleType | None) -> Iterator[None]:
    if module is None or module.__name__ in cloudpickle.list_registry_pickle_by_value():
        yield
        return

    cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        cloudpickle.unregister_pickle_by_value(module)


class _Pickler(cloudpickle.CloudPickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # A cached function pickles as a name, which a worker cannot find in a notebook or script.
        if isinstance(value, _CACHED_FUNCTION) and value.__module__ == "__main__":
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _dumps(agent: Any) -> bytes:
    pickled = io.BytesIO()
    _Pickler(pickled).dump(agent)
    return pickled.getvalue()
