"""Playing a spec."""

from __future__ import annotations

import operator
import os
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

from . import _arena
from ._results import Results

_BAR_WIDTH = 25
_QUIET_SECONDS = 0.3


def run(
    spec: str | os.PathLike[str] | Mapping[str, Any],
    *,
    runs: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    cost: bool = False,
    progress: bool | Callable[[int, int], object] | None = None,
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

    changes, console = {"runs": runs, "seed": seed}, _Console(progress)
    options = {
        "threads": operator.index(threads or 0),
        "out": None if out is None else os.fspath(out),
        "resume": bool(resume),
        "cost": bool(cost),
    }
    try:
        played = _arena.Run.play(source, changes, agents.types, options, console)
    finally:
        console.clear()
    return Results(played)


class _Console:
    """Shows a run's notes, warnings and progress on stderr."""

    def __init__(self, progress: bool | Callable[[int, int], object] | None) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or (bool(sys.stderr) and sys.stderr.isatty())
        self.wanted = progress
        self.began = time.monotonic()
        self.shown = ""

    def say(self, kind: str, message: str) -> None:
        self.clear()
        print(f"{kind}: {message}", file=sys.stderr, flush=True)

    def progress(self, done: int, total: int, task: str) -> None:
        seconds = time.monotonic() - self.began
        if callable(self.wanted):
            self.wanted(done, total)
        elif self.wanted and seconds > _QUIET_SECONDS:
            bar = ("#" * (_BAR_WIDTH * done // max(total, 1))).ljust(_BAR_WIDTH, "-")
            self._show(f"{bar} {done:,}/{total:,} games, {done / seconds:,.0f}/s {task}"[:79])

    def clear(self) -> None:
        if self.shown:
            self._show("")

    def _show(self, line: str) -> None:
        print(
            f"\r{line.ljust(len(self.shown))}",
            end="" if line else "\r",
            file=sys.stderr,
            flush=True,
        )
        self.shown = line
