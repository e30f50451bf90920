"""Ending a call of a game that does not return."""

from __future__ import annotations

import functools
import sys
import threading
import time
from types import CodeType, FrameType

from .errors import GameError

_METHODS = (
    "__init__",
    "__str__",
    "legal",
    "observation",
    "outcome",
    "play",
    "redraw",
    "score",
    "terms",
    "view",
)
_TIMEOUT = 20

_limits: dict[CodeType, float] = {}
"""The seconds that each method may take."""


class Hang(Exception):
    def __str__(self) -> str:
        return (
            "a call does not return; if it really takes so long, raise the class's `call_timeout`"
        )


def watch(game_class: object) -> None:
    """Limits each call of a class's methods to its `call_timeout` in seconds."""
    seconds = getattr(game_class, "call_timeout", _TIMEOUT)
    # The watchdog looks once a second, so under a shorter limit any call that it saw would be late.
    if not isinstance(seconds, int | float) or not seconds >= 1:
        raise GameError(f"`call_timeout` must be 1 or more seconds, or math.inf, not {seconds!r}")

    for name in _METHODS:
        code = getattr(getattr(game_class, name, None), "__code__", None)
        if code is not None:
            _limits[code] = seconds
    _start()


@functools.cache
def _start() -> None:
    threading.Thread(target=_look_each_second, name="arena watchdog", daemon=True).start()


def _look_each_second() -> None:
    """It counts looks and reads no clock, so a suspension costs nothing. Nor does a call."""
    looks: dict[FrameType, int] = {}
    while True:
        time.sleep(1)
        calls = _calls()
        looks = {call: looks.get(call, 0) + 1 for call in calls}
        for call, thread in calls.items():
            if looks[call] > _limits[call.f_code]:
                _raise_in(thread)
                del looks[call]


def _calls() -> dict[FrameType, int]:
    """The outermost call of a game in each thread that has one."""
    calls = {}
    for thread, innermost in sys._current_frames().items():
        frame: FrameType | None = innermost
        outermost = None
        while frame is not None:
            outermost = frame if frame.f_code in _limits else outermost
            frame = frame.f_back
        if outermost is not None:
            calls[outermost] = thread
    return calls


def _raise_in(thread: int) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Hang))
