"""Noticing a game that draws from a generator other than its `rng`."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any

from .._agents.modules import is_own_file
from .chance import is_generator
from .errors import place, quoted_line

ADVICE = (
    "it draws from a global generator, so its games cannot be repeated; take all chance from `rng`"
)


class Generators:
    """The global ones of Python and numpy, and those that some classes' code holds."""

    def __init__(self, classes: list[type]) -> None:
        members = [member for kind in classes for member in vars(kind).values()]
        functions = [member for member in members if isinstance(member, FunctionType)]
        values = members + [it for function in functions for it in function.__globals__.values()]
        # `from random import choice` gives a method of a generator.
        owners = {id(owner): owner for it in values for owner in [getattr(it, "__self__", it)]}
        self.held = [owner for owner in owners.values() if is_generator(owner)]

    def state(self) -> list[Any]:
        """Changes whenever one of them is drawn from."""
        states = [random.getstate(), *map(_state_of, self.held)]
        if (numpy := sys.modules.get("numpy.random")) is not None:
            states.append(_state_of(numpy.mtrand._rand))
        return states

    def have_moved(self, before: list[Any]) -> bool:
        """Since that state. A library's first use of numpy adds a generator, which does not count."""
        return self.state()[: len(before)] != before

    def first_draw(self, play: Callable[[], object]) -> str:
        """A message on the user's line that draws from one as `play` runs."""
        before = self.state()
        last: tuple[str, int, str] | None = None

        def trace(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal last
            if self.have_moved(before) or not is_own_file(frame.f_code.co_filename):
                return None
            last = (frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
            return trace

        outer = sys.gettrace()
        sys.settrace(trace)
        try:
            play()
        finally:
            sys.settrace(outer)
        return ADVICE if last is None else f"{place(*last)}{ADVICE}{quoted_line(*last[:2])}"


def _state_of(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return generator.getstate()
    if hasattr(generator, "get_state"):
        _, words, *rest = generator.get_state()
        return words.tobytes(), rest
    return repr(generator.bit_generator.state)
