"""What came of a run. Its rows, tables and pictures are the library's, as the command's are."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

from . import _arena
from ._console import Console, Progress
from ._spec import StrPath, pickled_agents
from ._table import Chart, Review, Row, Table, inline_page

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray


def load(folder: StrPath) -> Results:
    """Reads a run that `arena run` or `run(..., out=folder)` saved."""
    return Results(_arena.Run.load(folder))


def compare(old: Results | StrPath, new: Results | StrPath, **flags: Any) -> Table:
    """Compares the matching cells of two runs. A difference is `old` minus `new`.

    Either run may be the folder of a saved one. The keywords are those of `Results.compare`.
    """
    first, second = (run if isinstance(run, Results) else load(run) for run in (old, new))
    return _compare(first._run, second._run, **flags)


def _compare(
    first: _arena.Run,
    second: _arena.Run | None,
    *,
    baseline: int | str | None = None,
    cells: int | str | Iterable[int | str] = (),
    value: str | Sequence[str] | None = None,
    require: str | None = None,
    **flags: Any,
) -> Table:
    known = {"by", "over", "where", "columns", "top", "title", "headings", "notes"}
    if unknown := flags.keys() - known:
        raise TypeError(f"compare() got an unexpected keyword argument {min(unknown)!r}")
    chosen = [cells] if isinstance(cells, int | str) else list(cells)
    options = {"baseline": baseline, "cells": chosen, "value": value, "require": require}
    return Table(first.compare(second, options, _arena.RowOptions(**flags), Console()))


class Results:
    """The games of one spec. Rows are dicts with the columns of `--format json`.

    Keywords stand for the flags of `arena report`: `by="agent"`, `sort="avg_score"`, `top=3`,
    `where={"agent": "greedy"}`, `columns=["agent", "avg_score"]`, `ranking=True` and so on.
    Tables, charts and files also take `title="…"`, `headings={"avg_score": "…"}` and `notes=False`.
    """

    def __init__(self, run: _arena.Run) -> None:
        self._run = run

    @cached_property
    def summary(self) -> list[Row]:
        """One row for each cell: an agent, with any opponent, under one set-up."""
        return self.rows()

    def rows(self, **flags: Any) -> list[Row]:
        """The rows that `arena report` gives with these flags."""
        return list(self._run.rows(_arena.RowOptions(**flags)))

    def table(self, **flags: Any) -> Table:
        """The same rows, in a list that shows as a table."""
        return Table(self._run.table(_arena.RowOptions(**flags)))

    def games(self, **flags: Any) -> list[Row]:
        """One row for each game, as `--per-game` gives."""
        return self.rows(per_game=True, **flags)

    def moves(self, **flags: Any) -> Iterator[Row]:
        """One row for each decision, as `--per-move` gives. Only a few are in memory at once."""
        return self._run.rows(_arena.RowOptions(per_move=True, **flags))

    def arrays(
        self, cell: int | str | None = None, *, masks: bool = True
    ) -> dict[str, NDArray[Any]]:
        """The rows of `moves` in the environments' encoding, for one cell or for all.

        The keys are `observation`, `action_mask`, `action`, `cell`, `run`, `step`, `seat`, `score`
        and `outcome`, which is 1, 0 or -1. `masks=False` leaves out the masks, which in Dou Dizhu
        take 27 kB a move.
        """
        return self._run.arrays(cell, masks)

    def to_pandas(
        self, rows: Literal["summary", "games", "moves"] = "summary", **flags: Any
    ) -> pandas.DataFrame:
        """The rows as a DataFrame. It needs pandas."""
        sources = {"summary": self.rows, "games": self.games, "moves": self.moves}
        if rows not in sources:
            raise ValueError(f"`rows` must be one of {', '.join(sources)}, not {rows!r}")

        import pandas

        return pandas.DataFrame(sources[rows](**flags))

    def write(
        self,
        path: StrPath,
        *,
        format: str | None = None,
        delimiter: str | None = None,
        decimal_comma: bool = False,
        bom: bool = False,
        font: StrPath | None = None,
        **flags: Any,
    ) -> None:
        """Writes a table, chart or page in the format of the path's ending, as `-o` does."""
        output = _arena.OutputOptions(path, format, delimiter, bool(decimal_comma), bool(bom), font)
        self._run.write(output, _arena.RowOptions(**flags), Console())

    def plot(self, *, font: StrPath | None = None, **flags: Any) -> Chart:
        """The chart that `write` gives. `value` chooses its figure, and `x` its horizontal axis."""
        chart = self._run.plot(_arena.RowOptions(**flags), font)
        return Chart(chart, partial(self.write, font=font, **flags))

    def compare(self, baseline: int | str | None = None, **flags: Any) -> Table:
        """Tests whether agents or cells really differ, game by game, as `arena compare` does.

        Args:
            baseline: The number of a cell, or the name of an agent, to set against all others.
            flags: `cells`, `value`, `by`, `over`, `where`, `columns`, `top`, `title`, `headings`
                and `notes`. With `require="better"` or `"not-worse"`, it raises RuntimeError where
                the command would exit with 1.
        """
        return _compare(self._run, None, baseline=baseline, **flags)

    def review(
        self,
        cell: int | str = 0,
        *,
        run: int | Iterable[int] = (),
        games: int | None = None,
        judge: Any = None,
        opponent: Any = None,
        budget: int | None = None,
        survive: int | None = None,
        threads: int | None = None,
        progress: Progress = None,
    ) -> Review:
        """Finds the move at which each game that was not won turned, as `arena review` does.

        Args:
            cell: The number of a cell, or the name of its agent.
            run: Only this game, or these games.
            games: Only so many of the games that were not won.
            judge: The agent that takes over, as in a spec's `agents`. By default `"expert"`.
            opponent: The type or the Python agent that it plays against. By default the cell's.
            budget: The most times that the judge plays one game out.
            survive: The judge counts as winning once it lasts so many moves longer than the agent.
            threads: As in `arena.run`.
            progress: As in `arena.run`.
        """
        agents = pickled_agents()
        judge_type, judge_keys = _type_and_keys(agents.entry(judge))
        opponent_type, opponent_keys = _type_and_keys(agents.entry(opponent))
        if opponent_keys:
            raise ValueError("`opponent` takes a type or a Python agent, and no keys")

        options = {
            "cell": cell,
            "runs": list(run) if isinstance(run, Iterable) else [run],
            "games": games,
            "judge": judge_type,
            "judge_keys": judge_keys,
            "opponent": opponent_type,
            "budget": budget,
            "survive": survive,
        }
        with Console(progress) as console:
            thread_count = operator.index(threads or 0)
            return Review(self._run.review(agents.types, options, thread_count, console))

    def replay(self, cell: int | str = 0, run: int | None = None, **flags: Any) -> Replay:
        """One game, which plays inline in a notebook.

        The keywords are the flags of `arena replay`: `pick`, `step`, `review`, `speed`, `title` and
        `format`. So `pick="first-loss"` chooses the game by its result.
        """
        return Replay(self._run.replay(_arena.ReplayOptions(cell, run, **flags), Console()))

    def check(self) -> None:
        """Raises RuntimeError if a cell could not be played, or an agent lost through a fault."""
        self._run.check()

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def __getstate__(self) -> tuple[bytes, str | None]:
        return self._run.snapshot()

    def __setstate__(self, state: tuple[bytes, str | None]) -> None:
        self._run = _arena.Run.from_snapshot(*state)


def _type_and_keys(entry: Any) -> tuple[str | None, dict[str, Any]]:
    """An entry of `agents` as its type, and the keys that bear on its play."""
    keys = dict(entry) if isinstance(entry, Mapping) else {"type": entry}
    kind = keys.pop("type", None)
    keys.pop("name", None)
    keys.pop("labels", None)
    return kind, {key: value for key, value in keys.items() if value is not None}


class Replay:
    """One game of a run. `print` shows its frames, and a notebook plays it."""

    moves: list[Any]
    """The moves of all seats, in order."""

    def __init__(self, game: _arena.Replay) -> None:
        self._game = game
        self.moves = game.moves()

    def write(self, path: StrPath, *, font: StrPath | None = None) -> None:
        """Writes the game in the format of the path's ending, such as `.gif` or `.html`."""
        self._game.write(path, font)

    def __str__(self) -> str:
        return self._game.text()

    def _repr_html_(self) -> str:
        return inline_page("Replay", self._game.page())
