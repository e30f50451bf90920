"""What came of a run. Every row and picture is written by the command line's own code."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TextIO

from . import _arena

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
        return list(self._stream(flags))

    def games(self, **flags: Any) -> list[Row]:
        """One row a game, as `--per-game` gives."""
        return self.rows(per_game=True, **flags)

    def moves(self, **flags: Any) -> Iterator[Row]:
        """One row a decision, as `--per-move` gives. Only one is in memory at a time."""
        return self._stream({"per_move": True, **flags})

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

    def write(self, path: str | os.PathLike[str], **flags: Any) -> None:
        """Writes a table, chart or page in the format of the path's ending, as `-o` does."""
        self._run.export("report", _words({**flags, "output": os.fspath(path)}))

    def replay(self, cell: int = 0, run: int | None = None, **flags: Any) -> Replay:
        """One game, which plays inline in a notebook. `pick="first-loss"` chooses by result."""
        return Replay(self._run, {"cell": cell, "run": run, **flags})

    def check(self) -> None:
        """Raises RuntimeError if a cell could not be played, or an agent lost through a fault."""
        self._run.check()

    def _stream(self, flags: Row) -> Iterator[Row]:
        with _exported(self._run, "report", {**flags, "format": "jsonl"}) as lines:
            yield from map(json.loads, lines)

    def __repr__(self) -> str:
        return _text(self._run, "report", {"format": "table"}).rstrip()

    def _repr_html_(self) -> str:
        return _html_of_markdown(_text(self._run, "report", {"format": "markdown"}))


class Replay:
    """One game of a run. `print` shows its frames, and a notebook plays it."""

    moves: list[Any]
    """The moves of all seats, in order."""

    def __init__(self, run: _arena.Run, flags: Row) -> None:
        self._run, self._flags = run, flags
        self.moves = json.loads(self._text("json"))["moves"]

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the game in the format of the path's ending, such as `.gif` or `.html`."""
        self._run.export("replay", _words({**self._flags, "output": os.fspath(path)}))

    def _text(self, format: str) -> str:
        return _text(self._run, "replay", {**self._flags, "format": format})

    def __str__(self) -> str:
        return self._text("text")

    def _repr_html_(self) -> str:
        import html

        page = html.escape(self._text("html"))
        style = "width: 100%; height: 800px; border: 0"
        return f'<iframe title="Replay" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def _words(flags: Row) -> list[str]:
    """Keywords as the flags of a command."""
    words = []
    for key, value in flags.items():
        flag = f"--{key.replace('_', '-')}"
        if isinstance(value, dict):
            words += [f"{flag}={column}={_word(wanted)}" for column, wanted in value.items()]
        elif isinstance(value, list | tuple):
            words += [f"{flag}={_word(item)}" for item in value]
        elif value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


@contextlib.contextmanager
def _exported(run: _arena.Run, command: str, flags: Row) -> Iterator[TextIO]:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="arena-") as folder:
        path = os.path.join(folder, "export")
        run.export(command, _words({**flags, "output": path}))
        with open(path, encoding="utf-8") as file:
            yield file


def _text(run: _arena.Run, command: str, flags: Row) -> str:
    with _exported(run, command, flags) as file:
        return file.read()


def _html_of_markdown(markdown: str) -> str:
    """The tables and paragraphs of a report, which has no other markup that matters."""
    import html

    def plain(text: str) -> str:
        return html.escape(re.sub(r"\\(.)|[*`]|^#+", r"\1", text).strip())

    def row(line: str, tag: str) -> str:
        fields = re.split(r"(?<!\\)\|", line)[1:-1]
        return "<tr>" + "".join(f"<{tag}>{plain(field)}</{tag}>" for field in fields) + "</tr>"

    blocks = []
    for block in markdown.strip().split("\n\n"):
        if block.startswith("|"):
            head, _, *body = block.splitlines()
            rows = "".join(row(line, "td") for line in body)
            blocks.append(f"<table><thead>{row(head, 'th')}</thead><tbody>{rows}</tbody></table>")
        else:
            blocks.append(f"<p>{'<br>'.join(map(plain, block.splitlines()))}</p>")
    return "\n".join(blocks)
