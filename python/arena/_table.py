"""Tables and charts that show well in `print` and in a notebook."""

from __future__ import annotations

import copy
import html
from collections.abc import Callable
from typing import Any, NoReturn

from . import _arena
from ._spec import StrPath

Row = dict[str, Any]


class Table(list[Row]):
    """A list of rows, with the columns of `--format json`, that shows as the command's table."""

    _WHAT_TO_SAVE = "pickle its rows, `list(table)`, or save it with `table.write(path)`"

    def __init__(self, table: _arena.Table) -> None:
        super().__init__(table.rows())
        self._table = table

    def write(
        self,
        path: StrPath,
        *,
        format: str | None = None,
        delimiter: str | None = None,
        decimal_comma: bool = False,
        bom: bool = False,
        title: str | None = None,
        headings: dict[str, str] | None = None,
        notes: bool = True,
    ) -> None:
        """Writes the table in the format of the path's ending, as `-o` does."""
        output = _arena.OutputOptions(path, format, delimiter, bool(decimal_comma), bool(bom))
        self._table.write(output, _arena.RowOptions(title=title, headings=headings, notes=notes))

    def __copy__(self) -> Table:
        return self._with(list(self), vars(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> Table:
        # The library's table never changes, so copies share it.
        memo[id(self._table)] = self._table
        return self._with(copy.deepcopy(list(self), memo), copy.deepcopy(vars(self), memo))

    def _with(self, rows: list[Row], attributes: dict[str, Any]) -> Table:
        table = list.__new__(type(self))
        table.extend(rows)
        vars(table).update(attributes)
        return table

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be pickled; {self._WHAT_TO_SAVE}")

    def __repr__(self) -> str:
        return self._table.text().rstrip()

    def _repr_html_(self) -> str:
        return self._table.html()


class Review(Table):
    """A row for each game that was not won. A notebook also plays each from its turning point."""

    def _repr_html_(self) -> str:
        page = self._table.page()
        player = inline_page("Review", page) if self and page else ""
        return self._table.html() + player


class Chart:
    """A notebook shows its picture, and `print` its points."""

    svg: str
    """The picture."""

    def __init__(self, chart: _arena.Chart, write: Callable[[StrPath], None]) -> None:
        self.svg = chart.svg
        self._text = chart.text
        self._write = write

    def write(self, path: StrPath) -> None:
        """Writes the chart as `.svg`, `.png` or `.pdf`."""
        self._write(path)

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_svg_(self) -> str:
        return self.svg


def inline_page(title: str, page: str) -> str:
    """A whole page as a part of a notebook, which neither its styles nor its scripts can reach."""
    style = "width: 100%; height: 800px; border: 0"
    source = html.escape(page)
    return f'<iframe title="{title}" sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'
