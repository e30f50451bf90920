"""What a replay shows of a game."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from .errors import GameError

_MAX_LINES = 200
_MAX_COLUMNS = 200
_MAX_SIDE = 240
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


class Picture(NamedTuple):
    lines: list[str]
    width: int = 0
    """The image's, if there is one."""
    pixels: bytes = b""


def of_game(game: Any) -> Picture | None:
    """By a game's `__str__` and its `image`, if it has either."""
    has_text = any("__str__" in vars(kind) for kind in type(game).__mro__[:-1])
    lines = _lines(str(game)) if has_text else ["The game has no `__str__`."]
    if hasattr(game, "image"):
        return Picture(lines, *_pixels(game.image()))
    return Picture(lines) if has_text else None


def of_view(view: Any) -> Picture:
    """A line for each key of a dict, and otherwise the view's text."""
    if isinstance(view, dict):
        view = "\n".join(f"{key}: {value}" for key, value in view.items())
    return Picture(_lines(str(view)))


def _lines(text: str) -> list[str]:
    lines = _COLOUR_CODE.sub("", text).expandtabs().strip("\n").splitlines()
    return [line[:_MAX_COLUMNS] for line in lines[:_MAX_LINES]]


def _pixels(image: Any) -> tuple[int, bytes]:
    import numpy as np

    array = np.asarray(image)
    if array.ndim != 3 or array.shape[2] not in (3, 4) or array.size == 0:
        raise GameError(
            f"`image` must give rows of red, green and blue from 0 to 255, not the shape {array.shape}"
        )
    step = -(-max(array.shape[:2]) // _MAX_SIDE)
    small = array[::step, ::step, :3].astype(np.uint8)
    return small.shape[1], small.tobytes()
