"""The `rng` that a game is handed."""

from __future__ import annotations

import random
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
