"""A game under one set-up, and its built-in agents."""

from __future__ import annotations

import os
import warnings
from functools import partial
from typing import Any

from . import _arena
from ._arena import State


def fresh_seed() -> int:
    """A seed from the system, small enough for a spec."""
    return int.from_bytes(os.urandom(7), "little")


class Game:
    """The rules of a game. The keywords are those of a spec's `[setup]`, as `arena list` shows."""

    name: str
    setup: dict[str, Any]
    """The set-up, with its defaults."""
    seats: int
    num_actions: int
    """How many actions the environments have."""
    observation_shape: tuple[int, ...]
    layers: dict[str, int]
    """The name and the highest value of each slice of an observation."""

    def __init__(self, name: str, /, **setup: Any) -> None:
        self._given = setup
        self._rules = _arena.Rules(name, setup, [])

        facts = self._rules.facts()
        self.name = facts["name"]
        self.setup = facts["setup"]
        self.seats = facts["seats"]
        self.num_actions = facts["num_actions"]
        self.layers = dict(facts["layers"])
        self.observation_shape = tuple(facts["observation_shape"])
        for note in facts["notes"]:
            warnings.warn(note, stacklevel=2)

    def new(self, seed: int | None = None, run: int = 0) -> State:
        """Deals the game that `arena run` numbers `run` under `seed`, or without a seed any."""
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
        return quiet_game, (self.name, self._given)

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
