"""Playing a spec."""

from __future__ import annotations

from . import _arena
from ._console import Console, Progress
from ._results import Results
from ._spec import Spec, StrPath, pickled_agents, play_options, source


def run(
    spec: Spec,
    *,
    runs: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    cost: bool = False,
    sandbox: bool = True,
    progress: Progress = None,
) -> Results:
    """Plays a spec, as `arena run` does. Ctrl-C stops it, and a fault in the spec is a ValueError.

    Args:
        spec: The path of a spec or a saved run, or a dict of a spec's keys. In a dict, a Python
            class, object or function may stand wherever the type of an agent does, and a
            function of the final state wherever the formula of a measure does.
        runs: Replaces the spec's `runs`.
        seed: Replaces the spec's `seed`.
        threads: How many games are played at once. By default, one for each core.
        out: The folder to save the run in. Without it nothing is saved.
        resume: Keeps the games in `out`, and plays only what is missing.
        cost: Measures the time and the nodes of each move, as `--cost` does.
        sandbox: With False, the agents that `each` finds run with your rights: `--no-sandbox`.
        progress: Whether to show a bar, which by default a terminal and a notebook get. A function
            is called with the games so far and in all.
    """
    options = play_options(runs, seed, threads, out, resume, sandbox)
    agents = pickled_agents()
    keys = source(spec, agents)
    with Console(progress) as console:
        return Results(_arena.Run.play(keys, agents.types, options, bool(cost), console))
