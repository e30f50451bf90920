"""Playing a spec."""

from __future__ import annotations

import operator
import os
from collections.abc import Mapping
from typing import Any

from . import _arena
from ._console import Console, Progress
from ._results import Results


def run(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    *,
    runs: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    cost: bool = False,
    progress: Progress = None,
) -> Results:
    """Plays a spec, as `arena run` does. Ctrl-C stops it, and a fault in the spec is a ValueError.

    Args:
        spec: The path of a spec or a saved run, or a dict of a spec's keys. In a dict, a Python
            class, object or function may stand wherever the type of an agent does.
        runs: Replaces the spec's `runs`.
        seed: Replaces the spec's `seed`.
        threads: How many games are played at once. By default, one for each core.
        out: The folder to save the run in. Without it nothing is saved.
        resume: Keeps the games in `out`, and plays only what is missing.
        cost: Measures the time and the nodes of each move, as `--cost` does.
        progress: Whether to show a bar, which by default a terminal and a notebook get. A function
            is called with the games so far and in all.
    """
    # Only this process needs a pickler, and every worker imports the package.
    from ._agents.pickled import PickledAgents

    if resume and out is None:
        raise ValueError("`resume` needs `out`, the folder of the run to go on with")

    agents = PickledAgents()
    source: str | dict[str, Any]
    if isinstance(spec, Mapping):
        source = dict(spec)
        for key, value in spec.items():
            if str(key).lower() in ("agents", "opponents") and value is not None:
                entries = value if isinstance(value, list | tuple) else [value]
                source[key] = [agents.entry(entry) for entry in entries]
    else:
        source = os.fspath(spec)

    changes = {"runs": runs, "seed": seed}
    options = {
        "threads": operator.index(threads or 0),
        "out": None if out is None else os.fspath(out),
        "resume": bool(resume),
        "cost": bool(cost),
    }
    console = Console(progress)
    try:
        played = _arena.Run.play(source, changes, agents.types, options, console)
    finally:
        console.clear()
    return Results(played)
