"""Notes, warnings and the progress bar."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

Progress = bool | Callable[[int, int], object] | None
"""Whether to show a bar, or a function of the games so far and in all."""

_BAR_WIDTH = 25
# A task that is over sooner shows no bar.
_QUIET_SECONDS = 0.3


class Console:
    """Shows a task's notes, warnings and progress on stderr."""

    def __init__(self, progress: Progress = False) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or (bool(sys.stderr) and sys.stderr.isatty())
        self.wanted = progress
        self.start_time = time.monotonic()
        self.shown = ""

    def say(self, kind: str, message: str) -> None:
        """Prints a note or a warning."""
        self.clear()
        print(f"{kind}: {message}", file=sys.stderr, flush=True)

    def progress(self, done: int, total: int, task: str) -> None:
        """Shows the games so far and in all."""
        seconds = time.monotonic() - self.start_time
        if callable(self.wanted):
            self.wanted(done, total)
        elif self.wanted and seconds > _QUIET_SECONDS:
            bar = ("#" * (_BAR_WIDTH * done // max(total, 1))).ljust(_BAR_WIDTH, "-")
            self._show(f"{bar} {done:,}/{total:,} games, {done / seconds:,.0f}/s {task}"[:79])

    def clear(self) -> None:
        """Takes the bar off the screen."""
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
