"""A game under one set-up, and its built-in agents."""

from __future__ import annotations

import os
import warnings
from functools import cached_property, partial
from typing import Any

from . import _arena
from ._arena import State


def fresh_seed() -> int:
    """A seed from the system, small enough for a spec."""
    return int.from_bytes(os.urandom(7), "little")


def game_name(game: str | type) -> str:
    """The name of a game, which may be given as its class."""
    if not isinstance(game, type):
        return game
    from . import _games

    return _games.name_of(game)


class Game:
    """The rules of a game, given by its name or its class.

    The keywords are those of a spec's `[setup]`, as `arena list` shows.
    """

    name: str
    setup: dict[str, Any]
    """The set-up, with its defaults."""
    seats: int

    def __init__(self, name: str | type, /, **setup: Any) -> None:
        self._given = setup
        self._rules = _arena.Rules(game_name(name), setup, [])

        facts = self._rules.facts()
        self.name = facts["name"]
        self.setup = facts["setup"]
        self.seats = facts["seats"]
        self._code: str | None = facts["code"]
        """What a game in Python is loaded from again, as it is now."""
        for note in facts["notes"]:
            warnings.warn(note, stacklevel=2)

    @cached_property
    def num_actions(self) -> int:
        """How many actions the environments have."""
        return int(self._rules.spaces()["num_actions"])

    @cached_property
    def observation_shape(self) -> tuple[int, ...]:
        """The shape of the array that `State.observation` and the environments give."""
        return tuple(self._rules.spaces()["observation_shape"])

    @cached_property
    def layers(self) -> dict[str, int]:
        """The name and the highest value of each slice of a built-in game's observation."""
        return dict(self._rules.spaces()["layers"])

    def new(self, seed: int | None = None, run: int = 0) -> State:
        """Starts a game: the one that `arena run` plays as `run` under `seed`, or a random one."""
        return self._rules.deal(self, fresh_seed() if seed is None else seed, run)

    def from_view(self, view: dict[str, Any], seed: int = 0, before: State | None = None) -> State:
        """The state that a seat can make of its view: the `state` of a `move` message or a row.

        Hidden cards and chance are drawn from `seed`. A snake's view does not count its steps, so
        pass its previous state, after the move that it chose, as `before`.
        """
        return self._rules.imagine(self, view, seed, before)

    def agent(self, type: str, /, **params: Any) -> Agent:
        """A built-in agent, with the keys that it has in a spec."""
        return Agent(self, type, **params)

    def _load(self, saved: str) -> State:
        """Unpickles a state. Stored pickles name this method."""
        return self._rules.load(self, saved)

    def __reduce__(self) -> tuple[Any, ...]:
        return quiet_game, (self._code or self.name, self._given)

    def __repr__(self) -> str:
        return f"arena.Game({_arguments(self.name, self._given)})"


def quiet_game(name: str, setup: dict[str, Any]) -> Game:
    """A game whose notes the user has seen before. Stored pickles name this function."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return Game(name, **setup)


class Agent:
    """A built-in agent, which sees only the view of the seat to move. `Game.agent` makes one."""

    def __init__(self, game: Game, type: str, /, **params: Any) -> None:
        self.game = game
        self.type = type
        self.params = params
        self._player = game._rules.player(type, params)

    def choose(self, state: State) -> Any:
        """Its move in a state of its game. Its randomness comes from the state's seed."""
        return self._player.choose(state)

    def __deepcopy__(self, memo: object) -> Agent:
        # It starts afresh in each game, and preparing another could mean training it again.
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Agent, **self.params), (self.game, self.type)

    def __repr__(self) -> str:
        return f"{self.game!r}.agent({_arguments(self.type, self.params)})"


def _arguments(first: str, keywords: dict[str, Any]) -> str:
    return ", ".join([repr(first), *(f"{key}={value!r}" for key, value in keywords.items())])
