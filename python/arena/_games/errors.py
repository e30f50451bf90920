"""Telling the author of a game where it went wrong."""

from __future__ import annotations

import linecache
import os
import traceback

from .._agents.modules import is_own_file


class GameError(ValueError):
    """A game cannot be used as it is asked to be. The message is all that there is to say."""


def explain(error: BaseException) -> str:
    """An exception, with the last line of the user's own code that led to it."""
    if isinstance(error, GameError):
        return str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return f"{place(error.filename, error.lineno)}SyntaxError: {error.msg}"

    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        frame for frame in frames if is_own_file(frame.filename) and "<frozen" not in frame.filename
    ]
    if not own or (line := own[-1].lineno) is None:
        return text
    file = own[-1].filename
    return f"{place(file, line, own[-1].name)}{text}{quoted_line(file, line)}"


def place(file: str, line: int, function: str | None = None) -> str:
    """What stands before a message about a line."""
    within = f", in `{function}`" if function else ""
    return f"{os.path.basename(file)}, line {line}{within}: "


def quoted_line(file: str, line: int) -> str:
    """What follows such a message, if the line can be had."""
    linecache.checkcache(file)
    text = linecache.getline(file, line).strip()
    return text and f"\n    {text}"
