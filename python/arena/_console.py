"""Notes, warnings and the progress bar."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self

Progress = bool | Callable[[int, int], object] | None
"""Whether to show a bar, or a function of the games so far and in all."""

_BAR_WIDTH = 25
# A task that is over sooner shows no bar.
_QUIET_SECONDS = 0.3


class Console:
    """Shows a task's notes, warnings and progress. The end of a `with` takes the bar away."""

    def __init__(self, progress: Progress = False) -> None:
        in_notebook = _in_notebook()
        if progress is None:
            progress = in_notebook or (bool(sys.stderr) and sys.stderr.isatty())
        self.wanted = progress
        self.start_time = time.monotonic()
        self.first_count: int | None = None
        """Games from before a resume do not count towards the rate."""
        self.line = _NotebookLine() if in_notebook else _TerminalLine()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.line.show("")

    def say(self, kind: str, message: str) -> None:
        """Prints a note or a warning on stderr."""
        self.line.show("")
        print(f"{kind}: {message}", file=sys.stderr, flush=True)

    def progress(self, done: int, total: int, task: str) -> None:
        """Shows the games so far and in all."""
        seconds = time.monotonic() - self.start_time
        if self.first_count is None or done < self.first_count:
            self.first_count = done
        if callable(self.wanted):
            self.wanted(done, total)
        elif self.wanted and seconds > _QUIET_SECONDS:
            bar = ("#" * (_BAR_WIDTH * done // max(total, 1))).ljust(_BAR_WIDTH, "-")
            rate = (done - self.first_count) / seconds
            self.line.show(f"{bar} {done:,}/{total:,} games, {rate:,.0f}/s {task}"[:79])


class _TerminalLine:
    """A line of stderr that is written over."""

    def __init__(self) -> None:
        self.shown = ""

    def show(self, text: str) -> None:
        if text or self.shown:
            line = text.ljust(len(self.shown))
            print(f"\r{line}", end="" if text else "\r", file=sys.stderr, flush=True)
        self.shown = text


class _NotebookLine:
    """One output that is replaced. A notebook would save every line that stderr writes over."""

    def __init__(self) -> None:
        self.output: Any = None

    def show(self, text: str) -> None:
        contents = {"text/plain": text} if text else {}
        if self.output is not None:
            self.output.update(contents, raw=True)
        elif text:
            display = sys.modules["IPython.display"].display
            self.output = display(contents, raw=True, display_id=True)


def _in_notebook() -> bool:
    """Whether a Jupyter kernel runs this process. It has imported IPython if so."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
