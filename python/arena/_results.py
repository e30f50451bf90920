"""What came of a run. Its rows, tables and pictures are the library's, as the command's are."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import _arena
from ._console import Console

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray

Row = dict[str, Any]


def load(folder: str | os.PathLike[str]) -> Results:
    """Reads a run that `arena run` or `run(..., out=folder)` saved."""
    return Results(_arena.Run.load(folder))


class Results:
    """The games of one spec. Rows are dicts with the columns of `--format json`.

    Keywords stand for the flags of `arena report`: `by="agent"`, `sort="avg_score"`, `top=3`,
    `where={"agent": "greedy"}`, `columns=["agent", "avg_score"]`, `ranking=True` and so on.
    """

    def __init__(self, run: _arena.Run) -> None:
        self._run = run

    @cached_property
    def summary(self) -> list[Row]:
        """One row a cell."""
        return self.rows()

    def rows(self, **flags: Any) -> list[Row]:
        """The rows that `arena report` gives with these flags."""
        return list(self._run.rows(_arena.RowOptions(**flags)))

    def games(self, **flags: Any) -> list[Row]:
        """One row a game, as `--per-game` gives."""
        return self.rows(per_game=True, **flags)

    def moves(self, **flags: Any) -> Iterator[Row]:
        """One row a decision, as `--per-move` gives. Only a few are in memory at a time."""
        return self._run.rows(_arena.RowOptions(per_move=True, **flags))

    def arrays(self, cell: int | None = None, *, masks: bool = True) -> dict[str, NDArray[Any]]:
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
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        delimiter: str | None = None,
        decimal_comma: bool = False,
        bom: bool = False,
        **flags: Any,
    ) -> None:
        """Writes a table, chart or page in the format of the path's ending, as `-o` does."""
        output = _arena.OutputOptions(path, format, delimiter, bool(decimal_comma), bool(bom))
        self._run.write(output, _arena.RowOptions(**flags), Console())

    def replay(self, cell: int = 0, run: int | None = None, **flags: Any) -> Replay:
        """One game, which plays inline in a notebook. `pick="first-loss"` chooses by result."""
        return Replay(self._run.replay(_arena.ReplayOptions(cell, run, **flags), Console()))

    def check(self) -> None:
        """Raises RuntimeError if a cell could not be played, or an agent lost through a fault."""
        self._run.check()

    def __repr__(self) -> str:
        return self._run.text().rstrip()

    def _repr_html_(self) -> str:
        return self._run.html()


class Replay:
    """One game of a run. `print` shows its frames, and a notebook plays it."""

    moves: list[Any]
    """The moves of all seats, in order."""

    def __init__(self, game: _arena.Replay) -> None:
        self._game = game
        self.moves = game.moves()

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the game in the format of the path's ending, such as `.gif` or `.html`."""
        self._game.write(path)

    def __str__(self) -> str:
        return self._game.text()

    def _repr_html_(self) -> str:
        import html

        page = html.escape(self._game.page())
        style = "width: 100%; height: 800px; border: 0"
        return f'<iframe title="Replay" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'
