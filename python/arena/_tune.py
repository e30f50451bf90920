"""Searching for an agent's best values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import _arena
from ._console import Console, Progress
from ._results import Results
from ._spec import Spec, StrPath, entries, pickled_agents, play_options, python_agent, source
from ._table import Table


class Tuned(Table):
    """A row for the start and one for the winner, on games that the search never saw."""

    verdict: str
    """`"gain"`, `"no gain"` or `"completes fewer"`. Only a gain speaks for the tuned values."""
    best: dict[str, Any]
    """The winner's value for each key of the ranges."""
    agent: dict[str, Any]
    """The agent with those values, as an entry for the `agents` of another spec."""
    results: Results
    """The games of the test. Their agents are called `start` and `tuned`."""

    _WHAT_TO_SAVE = "pickle its `best` and its `results`, or save it with `tuned.write(path)`"


def tune(
    spec: Spec,
    *,
    games: int | None = None,
    runs: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    sandbox: bool = True,
    progress: Progress = None,
) -> Tuned:
    """Searches the ranges in a spec's `tune`, and tests the winner, as `arena tune` does.

    `games` replaces the budget of the search. The other keywords are those of `run`.
    """
    options = play_options(runs, seed, threads, out, resume, sandbox)
    own_agent = None
    written_keys: dict[str, str] = {}
    if isinstance(spec, Mapping) and spec.get("agents"):
        own_agent = python_agent(entries(spec["agents"])[0])
        if own_agent is not None:
            spec, written_keys = _with_ranges_of_params(spec)

    agents = pickled_agents()
    keys = source(spec, agents)
    with Console(progress) as console:
        found = _arena.tune(keys, agents.types, options, games, console)

    tuned = Tuned(found["table"])
    tuned.verdict = found["verdict"]
    tuned.best = {written_keys.get(key, key): value for key, value in found["best"].items()}
    tuned.agent = found["agent"] if own_agent is None else {**found["agent"], "type": own_agent}
    tuned.results = Results(found["test"])
    return tuned


def _with_ranges_of_params(spec: Mapping[str, Any]) -> tuple[Mapping[str, Any], dict[str, str]]:
    """The spec with a Python agent's `x` in the ranges as `params.x`, and each key as written."""
    from ._agents.pickled import key_in_spec

    settings = spec.get("tune")
    if not isinstance(settings, Mapping) or not isinstance(settings.get("ranges"), Mapping):
        return spec, {}

    written_keys = {key_in_spec(str(key)): key for key in settings["ranges"]}
    ranges = {key: settings["ranges"][written] for key, written in written_keys.items()}
    return {**spec, "tune": {**settings, "ranges": ranges}}, written_keys
