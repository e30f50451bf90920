"""A user's own measures: functions of the final state, and what an agent's `end` returns."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

from .._arena import State
from .seat import without_surrogates

Number = float | str
"""Anything but a finite number is text, which arena refuses by the name of its measure."""


def reported(returned: Any) -> dict[str, Number]:
    """The measures in what an agent's `end` has returned. Only a dict holds any."""
    if not isinstance(returned, Mapping):
        return {}
    return {without_surrogates(str(name)): _number(value) for name, value in returned.items()}


class FinalFunction:
    """A function of the final state, which gets the seat too if it needs a second argument."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.takes_seat = not _accepts(function, 1)
        if self.takes_seat and not _accepts(function, 2):
            raise TypeError(f"the measure {function!r} must take (state) or (state, seat)")

    def __call__(self, state: State, seat: int) -> Number:
        return _number(self.function(state, seat) if self.takes_seat else self.function(state))


def _accepts(function: Callable[..., Any], arguments: int) -> bool:
    # It is slow to import, and few runs need it.
    import inspect

    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:
        pass  # a built-in function need not have a signature
    return True


def _number(value: Any) -> Number:
    if isinstance(value, str):
        return without_surrogates(value)
    try:
        number = float(value) if hasattr(value, "__float__") else math.nan
    except (TypeError, ValueError, OverflowError, RuntimeError):
        number = math.nan
    return number if math.isfinite(number) else without_surrogates(repr(value))
