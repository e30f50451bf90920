"""The `rng` that a game is handed."""

from __future__ import annotations

import random
import sys
from typing import Any, NoReturn

from .. import _arena


class Chance(random.Random):
    """Draws from the stream of whichever game is being played, and so has no state of its own.

    So a game may keep it, and yet no copy of that game can tell the chance to come.
    """

    def __init__(self) -> None:
        """There is nothing to seed."""

    def seed(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("arena seeds `rng` and holds its state, so a game only draws from it")

    getstate = setstate = seed

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # The inherited one keeps half of each draw, which would pass to another game.
        return self.normalvariate(mu, sigma)

    def __reduce__(self) -> Any:
        return "CHANCE"

    random = staticmethod(_arena.draw_unit)
    getrandbits = staticmethod(_arena.draw_bits)


CHANCE = Chance()


def is_generator(value: Any) -> bool:
    """Whether it is one of Python's or numpy's, with a state of its own."""
    if isinstance(value, random.Random):
        return not isinstance(value, Chance | random.SystemRandom)
    numpy = sys.modules.get("numpy.random")
    return numpy is not None and isinstance(value, numpy.RandomState | numpy.Generator)
