"""A spec and its keywords, as the native tasks take them."""

from __future__ import annotations

import operator
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ._game import game_name
from ._policy import Policy

if TYPE_CHECKING:
    from ._agents.pickled import PickledAgents

StrPath = str | os.PathLike[str]
Spec = StrPath | Mapping[str, Any]
"""The path of a spec or a saved run, or a dict of a spec's keys."""


class PlayOptions(NamedTuple):
    """The keywords of every task that plays specs."""

    changes: dict[str, Any]
    threads: int
    out: str | None
    resume: bool
    sandbox: bool


def play_options(
    runs: int | None,
    seed: int | None,
    threads: int | None,
    out: StrPath | None,
    resume: bool,
    sandbox: bool,
) -> PlayOptions:
    """Checks those keywords."""
    if resume and out is None:
        raise ValueError("`resume` needs `out`, the folder of the run to go on with")
    return PlayOptions(
        changes={"runs": runs, "seed": seed},
        threads=operator.index(threads or 0),
        out=None if out is None else os.fspath(out),
        resume=bool(resume),
        sandbox=bool(sandbox),
    )


def pickled_agents() -> PickledAgents:
    """A place for the Python agents of one task."""
    # Only this process needs a pickler, and every worker imports the package.
    from ._agents.pickled import PickledAgents

    return PickledAgents()


def source(spec: Spec, agents: PickledAgents) -> str | dict[str, Any]:
    """The spec with names in place of its classes and functions. `agents` holds the agents."""
    if not isinstance(spec, Mapping):
        return os.fspath(spec)

    keys = dict(spec)
    game = ""
    for key, value in spec.items():
        if str(key).lower() == "game":
            game = keys[key] = game_name(value)
    for key, value in spec.items():
        if str(key).lower() in ("agents", "opponents") and value is not None:
            for agent in map(python_agent, entries(value)):
                if isinstance(agent, Policy):
                    agent._check_game(str(game))
            keys[key] = [agents.entry(entry) for entry in entries(value)]
        elif str(key).lower() == "measures" and isinstance(value, Mapping):
            keys[key] = {name: agents.measure(entry) for name, entry in value.items()}
    return keys


def entries(value: Any) -> list[Any]:
    """The items of a list, or a single one."""
    return list(value) if isinstance(value, list | tuple) else [value]


def python_agent(entry: Any) -> Any:
    """The class, object or function in an entry of `agents`, if it has one."""
    agent = entry.get("type") if isinstance(entry, Mapping) else entry
    return None if isinstance(agent, str) else agent
