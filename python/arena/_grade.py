"""Marking a class, by the `marks` of specs or by a course's autograder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import _arena
from ._console import Console, Progress
from ._spec import Spec, StrPath, entries, pickled_agents, play_options, python_agent, source
from ._table import Table


class ClassOptions(NamedTuple):
    """The keywords that only `grade` has."""

    submissions: StrPath | None
    timeout: float | None
    due: str | None
    pages: StrPath | None


def grade(
    specs: Spec | Sequence[Spec],
    *,
    submissions: StrPath | None = None,
    timeout: float | None = None,
    due: str | None = None,
    pages: StrPath | None = None,
    runs: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: StrPath | None = None,
    resume: bool = False,
    sandbox: bool = True,
    progress: Progress = None,
) -> Table:
    """The gradebook of `arena grade`: a row for each student, and a column for each question.

    `specs` may be the folder of a CS188 project instead. `submissions`, `timeout`, `due` and
    `pages` are the command's flags, and the other keywords are those of `run`.
    """
    options = play_options(runs, seed, threads, out, resume, sandbox)
    agents = pickled_agents()
    names: dict[int, str] = {}
    sources = []
    for spec in entries(specs):
        keys = source(spec, agents)
        if isinstance(keys, dict) and keys.get("agents"):
            _keep_names(entries(spec["agents"]), keys["agents"], names)
        sources.append(keys)
    if not sources:
        raise ValueError("`specs` is empty; give at least one spec")

    of_class = ClassOptions(submissions, timeout, due, pages)
    with Console(progress) as console:
        return Table(_arena.grade(sources, agents.types, options, of_class, console))


def _keep_names(written: list[Any], sent: list[Any], names: dict[int, str]) -> None:
    """Gives each Python agent the name that it had in an earlier spec, and so the same row."""
    earlier = dict(names)
    for entry, keys in zip(written, sent, strict=True):
        agent = python_agent(entry)
        if agent is not None and not (isinstance(entry, Mapping) and "name" in entry):
            keys["name"] = earlier.pop(id(agent), keys["name"])
            names.setdefault(id(agent), keys["name"])
