"""A game under one set-up: what its objects can do, and the calls that need not be fast."""

from __future__ import annotations

import functools
import math
import random
from typing import TYPE_CHECKING, Any

from .._agents.modules import is_own_file
from . import classes, files, messages, parts, pictures, watchdog
from .errors import GameError, place
from .family import METHODS, Setup

if TYPE_CHECKING:
    from .loaded import Loaded
    from .survey import Survey

_MAX_SEATS = 64
_MAX_STEPS = 100_000


class Rules:
    """`python/src/games` reads its attributes, and calls its methods."""

    def __init__(self, loaded: Loaded, setup: Setup) -> None:
        self.loaded = loaded
        self.setup = setup
        self.name = loaded.name
        self.new = loaded.family.dealer(setup)
        watchdog.watch(self.new.func)
        with files.noted_in(loaded.files):
            self.example = game = self.new(random.Random(0))

        self.seats = seats_of(game)
        self.max_steps = min(max(int(getattr(game, "max_steps", 0)), _MAX_STEPS), 2**32 - 2)
        self.has_outcome = has(game, "outcome")
        self.has_view = has(game, "view")
        self.can_copy = parts.can_copy(game)
        self.is_plain = parts.is_plain(game)
        self.terms = _term_names(game)

        hidden = getattr(game, "hidden", None)
        self.has_secrets = hidden if isinstance(hidden, bool) else self.has_view
        self.has_generator = bool(parts.generators(game))
        self.is_hidden = self.has_secrets or self.has_generator
        """Whether an agent must not be given the real game."""
        self.can_redraw = has(game, "redraw") or not self.has_secrets
        self.has_running_score = self.seats == 1 and _has_score(game)
        self.has_open_score = not self.has_secrets or hasattr(game, "open_score")
        """Whether the score so far tells nothing of what is hidden."""
        for method in METHODS:
            if not has(game, method):
                raise GameError(f"`self.{method}` hides the method `{method}`; call it otherwise")
        if self.has_secrets and not self.has_view:
            raise GameError(f"{self.name} is `hidden`, and so needs `view(seat)`")

    def __str__(self) -> str:
        values = ", ".join(f"{key} = {value!r}" for key, value in sorted(self.setup.items()))
        return values or "the default set-up"

    def place_of(self, method: str) -> str:
        """What stands before a message about a method."""
        code = getattr(getattr(type(self.example), method, None), "__code__", None)
        if code is None or not is_own_file(code.co_filename):
            return ""
        return place(code.co_filename, code.co_firstlineno, method)

    @functools.cached_property
    def survey(self) -> Survey:
        from .survey import Survey

        return Survey(self)

    def view(self, game: Any, seat: int) -> Any:
        """What a seat sees. Without a method for that, it sees every attribute."""
        return game.view(seat) if has(game, "view") else messages.attributes(game)

    def redraw(self, game: Any, seat: int, rng: random.Random) -> None:
        """Replaces all that a seat cannot know."""
        if self.has_generator:
            parts.reseed(game, rng)
        if self.has_secrets:
            game.redraw(seat, rng)

    def copy_for_agent(self, value: Any, memo: dict[int, Any]) -> Any:
        return classes.copy_for_agent(value, memo, self.loaded.classes)

    def library_view(self, game: Any, seat: int) -> Any:
        """What a seat sees, as the object that a library's own agents take."""
        return game.library_view(seat)

    def picture(self, game: Any, seat: int) -> pictures.Picture:
        """What a spectator sees."""
        return pictures.of_game(game) or self.picture_of_view(game, seat)

    def picture_of_view(self, game: Any, seat: int) -> pictures.Picture:
        return pictures.of_view(self.view(game, seat))

    def spaces(self) -> tuple[tuple[int, ...], list[Any]]:
        """The shape of an observation, and every move."""
        for name, example in (("observation", "observation(seat)"), ("actions", "actions")):
            if not hasattr(self.example, name):
                raise GameError(
                    f"{self.name} has no `{example}`; environments and `Policy` need "
                    "`observation(seat)`, an array, and `actions`, the list of all moves"
                )
        actions = self.example.actions
        moves = list(actions() if callable(actions) else actions)
        return _observation(self.example, 0).shape, moves

    def observe(self, game: Any, seat: int) -> bytes:
        return bytes(_observation(game, seat).tobytes())

    def pickle(self, game: Any) -> str | None:
        """The whole game as text, if it can be had so."""
        return messages.dumps(game, self.classes) if self.can_copy else None

    def pickle_view(self, game: Any, seat: int) -> str:
        """What a seat sees, as text."""
        score = game.score(seat) if self.has_running_score and self.has_open_score else 0
        seen = messages.Seen.of(game, seat, self.view(game, seat), score)
        return messages.dumps(seen, self.classes)

    def read_message(self, message: dict[str, Any]) -> Any:
        """The game of one of those texts, or of a plain view."""
        if "python" in message:
            return messages.loads(message["python"], self.classes)
        return messages.Seen(message["seat"], message["view"], message["legal"])

    @property
    def classes(self) -> list[type]:
        """The game's own, and those that it uses."""
        return [type(self.example), *self.loaded.classes]


def seats_of(game: Any) -> int:
    """How many seats a game or its class has."""
    seats = getattr(game, "seats", 1)
    if type(seats) is not int or not 1 <= seats <= _MAX_SEATS:
        raise GameError(f"`seats` must be a whole number from 1 to {_MAX_SEATS}, not {seats!r}")
    return seats


def has(game: Any, method: str) -> bool:
    """An attribute of that name is the game's own business."""
    return callable(getattr(game, method, None))


def _has_score(game: Any) -> bool:
    """Until its end, a game need not have one."""
    try:
        return math.isfinite(game.score(0))
    except Exception:  # noqa: BLE001
        return False


def _term_names(game: Any) -> list[str]:
    terms = game.terms(0) if has(game, "terms") else {}
    if not isinstance(terms, dict) or not all(str(name).isidentifier() for name in terms):
        raise GameError(f"`terms` must give a dict such as {{'discs': 3}}, not {terms!r}")
    return list(terms)


def _observation(game: Any, seat: int) -> Any:
    import numpy as np

    return np.atleast_1d(np.asarray(game.observation(seat), np.float32))
