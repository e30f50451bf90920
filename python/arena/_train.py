"""Training a built-in learner."""

from __future__ import annotations

import copy
from functools import cached_property
from typing import Any

from . import _arena
from ._console import Console, Progress
from ._spec import Spec, StrPath, pickled_agents, source
from ._table import Table
from ._temporary import temporary_folder


class Trained:
    """What an agent has learned. In a spec it stands for its file: `{"policy": trained}`."""

    text: str
    """The contents of the file that the agent plays from."""
    table: Table | None
    """Its weights or its chances, if its type shows any."""

    def __init__(self, text: str, table: Table | None) -> None:
        self.text = text
        self.table = table

    def write(self, path: StrPath) -> None:
        """Saves the file that the agent plays from."""
        _arena.write_policy(path, self.text)

    def __fspath__(self) -> str:
        return self._temporary_file

    def __copy__(self) -> Trained:
        return Trained(self.text, self.table)

    def __deepcopy__(self, memo: dict[int, Any]) -> Trained:
        return Trained(self.text, copy.deepcopy(self.table, memo))

    def __getstate__(self) -> dict[str, Any]:
        if self.table is not None:
            raise TypeError(
                "a Trained with a table cannot be pickled; save it with `trained.write(path)`, "
                "and use that path in its place"
            )
        # The temporary file goes when this object does, so a copy must make its own.
        return {"text": self.text, "table": None}

    def __repr__(self) -> str:
        return repr(self.table) if self.table else "Trained weights; write(path) saves them"

    def _repr_html_(self) -> str | None:
        return self.table._repr_html_() if self.table else None

    @cached_property
    def _temporary_file(self) -> str:
        path = str(temporary_folder(self) / "trained")
        self.write(path)
        return path


def train(
    spec: Spec,
    *,
    cell: int | str | None = None,
    out: StrPath | None = None,
    progress: Progress = None,
    **keys: Any,
) -> Trained:
    """Trains a spec's built-in learner, such as `qlearning`, as `arena train` does.

    Args:
        spec: Gives the game, the set-up and the agent.
        cell: The number of the cell or the name of its agent, if there are several to train.
        out: The file to save it in. Without it nothing is saved.
        progress: As in `run`.
        keys: Parameters of the agent or settings of its training, such as `episodes=500`.
    """
    agents = pickled_agents()
    trainee = source(spec, agents)
    with Console(progress) as console:
        text, table = _arena.train(trainee, agents.types, cell, keys, out, console)
    return Trained(text, Table(table) if table else None)
