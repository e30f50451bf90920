"""Turning Python agents into agent types, each served by worker processes.

A worker is a fresh interpreter that gets the agent as a pickle, so nothing depends on `fork`.
"""

from __future__ import annotations

import functools
import os
import pickle
import shutil
import sys
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .contents import Contents
from .measures import FinalFunction
from .pickler import dumps
from .seat import check_agent

# The keys that arena itself reads. Any other key of a Python agent is one of its `params`.
_RESERVED_KEYS = {"type", "name", "params", "files", "show_stderr", "episodes", "training_seed"}
_RESERVED_KEYS |= {"move_timeout", "start_timeout", "game_timeout", "recheck", "dir", "labels"}
_RESERVED_KEYS |= {"concurrency", "illegal_retries", "retry_limit"}


def key_in_spec(key: str) -> str:
    """The full name of a Python agent's key: `params.depth` for `depth`."""
    return key if key.partition(".")[0] in _RESERVED_KEYS else f"params.{key}"


class AgentType(NamedTuple):
    """A Python agent as a type that specs may name, or the function of a measure."""

    name: str
    code: str
    """The path of its pickle."""
    version: str
    """Changes with the code and the values that it reaches, and so do its cells."""
    measure: FinalFunction | None = None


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
        # Labels tell namesakes apart, so those need no numbers.
        shown = _name(agent) if keys.get("labels") else name
        return {"name": shown, **keys, "type": f"python {name}", "params": params or None}

    def measure(self, entry: Any) -> Any:
        """A value of `measures` as a spec has it."""
        keys = entry if isinstance(entry, Mapping) else {"function": entry}
        if not callable(function := keys.get("function")):
            return entry

        measure = FinalFunction(function)
        path, version = self._pickle(function)
        self.types.append(AgentType("", path, version, measure))
        return {**keys, "function": version}

    def _add(self, agent: Any) -> str:
        name = self._free_name(_name(agent))
        self.types.append(AgentType(f"python {name}", *self._pickle(agent)))
        return name

    def _pickle(self, agent: Any) -> tuple[str, str]:
        """The path of its pickle, and its version."""
        try:
            contents = Contents(agent)
            pickled = dumps(agent, contents)
        except Exception as error:
            raise TypeError(
                f"{_name(agent)} cannot be sent to the worker processes: {error}. Open files, "
                "locks and the like inside the agent, and not in a global that it uses"
            ) from error

        path = self._folder / f"{len(self.types)}.pickle"
        search_path = [os.path.abspath(entry) for entry in sys.path]
        path.write_bytes(pickle.dumps(search_path) + pickled)
        return str(path), contents.digest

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
        # Hidden, so that a pickle does not count among the files that its agent reads.
        folder = tempfile.mkdtemp(prefix=".arena-agents-")
        weakref.finalize(self, _remove, folder, os.getpid())
        return Path(folder)


def _remove(folder: str, owner: int) -> None:
    # A forked child that ends must leave its parent's files.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


def _name(agent: Any) -> str:
    if isinstance(agent, functools.partial):
        agent = agent.func
    return str(getattr(agent, "__name__", type(agent).__name__)).strip("<>")
