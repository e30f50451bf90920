"""Turning Python agents into agent types, each served by worker processes.

A worker is a fresh interpreter that gets the agent as a pickle, so nothing depends on `fork`.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .._arena import python_agent_keys
from .._temporary import temporary_folder
from .contents import Contents
from .measures import FinalFunction
from .pickler import dumps, why_unsendable
from .seat import check_agent

# The keys that arena itself reads. Any other key of a Python agent is one of its `params`.
_RESERVED_KEYS = {"type", "name", "labels", *python_agent_keys()}


def key_in_spec(key: str) -> str:
    """The full name of a Python agent's key: `params.depth` for `depth`."""
    return key if key.partition(".")[0] in _RESERVED_KEYS else f"params.{key}"


class AgentType(NamedTuple):
    """A Python agent as a type that specs may name."""

    name: str
    path: str
    """That of its pickle."""
    version: str
    """Changes with the code and the values that it reaches, and so do its cells."""


class Measure(NamedTuple):
    """The function of a measure, which a spec names by its version."""

    function: FinalFunction
    path: str
    version: str


UserCode = AgentType | Measure


class PickledAgents:
    """The Python agents of one run or environment. Their files last as long as this does."""

    def __init__(self) -> None:
        self.types: list[UserCode] = []

    def entry(self, entry: Any) -> Any:
        """An entry of `agents` or `opponents` as a spec has it."""
        keys = dict(entry) if isinstance(entry, Mapping) else {"type": entry}
        agent = keys.get("type")
        if agent is None or isinstance(agent, str):
            return keys if isinstance(entry, Mapping) else entry

        check_agent(agent)
        extra = {key: keys.pop(key) for key in list(keys) if key not in _RESERVED_KEYS}
        params = {**(keys.get("params") or {}), **extra}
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
        self.types.append(Measure(measure, path, version))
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
            raise TypeError(why_unsendable(_name(agent), "agent", error)) from error

        path = self._folder / f"{len(self.types)}.pickle"
        path.write_bytes(pickled)
        return str(path), contents.digest

    def _free_name(self, stem: str) -> str:
        taken = {known.name.casefold() for known in self.types if isinstance(known, AgentType)}
        name = stem
        number = 1
        while f"python {name}".casefold() in taken:
            number += 1
            name = f"{stem} {number}"
        return name

    @functools.cached_property
    def _folder(self) -> Path:
        return temporary_folder(self)


def _name(agent: Any) -> str:
    if isinstance(agent, functools.partial):
        agent = agent.func
    return str(getattr(agent, "__name__", type(agent).__name__)).strip("<>")
