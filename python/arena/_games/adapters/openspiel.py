"""The games of OpenSpiel."""

from __future__ import annotations

import contextlib
import functools
import importlib
import importlib.metadata
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import pyspiel

from ..._arena import advice
from ..errors import GameError
from ..family import Key, Setup, key_with

_Type = pyspiel.GameType
_SEED = "rng_seed"
"""The parameter of a game that has a generator of its own."""
_MAX_SCORE_IN_MILLIONTHS = 1e6


def find(name: str, _folder: Path) -> OpenSpielFamily:
    """`name` may have parameters, as in `misere(game=tic_tac_toe())`."""
    family = OpenSpielFamily(f"openspiel:{name}")
    if family.game_type().dynamics == _Type.Dynamics.MEAN_FIELD:
        raise GameError(f"{name} is a mean-field game, and arena plays only games with seats")
    return family


@dataclass
class OpenSpielFamily:
    name: str
    version: str = field(default_factory=lambda: importlib.metadata.version("open_spiel"))

    @property
    def _written(self) -> Setup:
        """The game's `name`, and the parameters that follow it."""
        return dict(pyspiel.game_parameters_from_string(self.name.partition(":")[2]))

    def game_type(self) -> Any:
        name = self._written.get("name", "")
        if name.startswith("python_"):
            importlib.import_module("open_spiel.python.games")
        types = {it.short_name: it for it in pyspiel.registered_games()}
        if name not in types:
            raise GameError(f"OpenSpiel has no game `{name}`; {advice(name, sorted(types))}")
        return types[name]

    def summary(self) -> str:
        return f"OpenSpiel's {self.game_type().long_name}"

    def keys(self) -> list[Key]:
        defaults = {**self.game_type().parameter_specification, **self._written}
        return [key_with(*item) for item in defaults.items() if item[0] not in ("name", _SEED)]

    def dealer(self, setup: Setup) -> functools.partial[Any]:
        game_type = self.game_type()
        parameters = self._written
        name = parameters.pop("name")
        for key, value in setup.items():
            is_real = isinstance(game_type.parameter_specification[key], float)
            parameters[key] = float(value) if is_real and type(value) is int else value
        try:
            with _silenced():
                game = pyspiel.load_game(name, parameters)
        except pyspiel.SpielError as error:
            raise GameError(f"OpenSpiel cannot load {name}: {error}") from None
        return functools.partial(_class_of(game))


def _class_of(game: Any) -> type:
    """A class with the game's facts, so that dealing has little to do."""
    game_type = game.get_type()
    is_simultaneous = game_type.dynamics == _Type.Dynamics.SIMULTANEOUS
    has_own_generator = game_type.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC
    has_secrets = game_type.information == _Type.Information.IMPERFECT_INFORMATION
    highest = max(abs(game.min_utility()), abs(game.max_utility()))

    facts = {
        "game": game,
        "game_type": game_type,
        "seats": game.num_players(),
        "actions": range(game.num_distinct_actions()),
        "hidden": has_secrets or is_simultaneous or has_own_generator,
        "has_secrets": has_secrets,
        "has_own_generator": has_own_generator,
        "general_sum": game_type.utility
        not in (_Type.Utility.ZERO_SUM, _Type.Utility.CONSTANT_SUM),
        "max_steps": max(100_000, game.max_game_length() * game.num_players()),
        "score_unit": 1e-6 if highest < _MAX_SCORE_IN_MILLIONTHS else 1e-3,
    }
    if game.num_players() > 1 and highest < _MAX_SCORE_IN_MILLIONTHS:
        facts["lowest_score"] = game.min_utility()
    kind = type("OpenSpielGame", (_SimultaneousGame if is_simultaneous else _Game,), facts)

    with _silenced():
        _check_has_actions(kind)
    if has_own_generator or (has_secrets and not _can_redraw(kind)):
        kind.redraw = None  # type: ignore[attr-defined]
    if not (game_type.provides_information_state_tensor or game_type.provides_observation_tensor):
        kind.observation = property()  # type: ignore[attr-defined]
    return kind


def _check_has_actions(kind: type) -> None:
    try:
        kind(Random(0)).legal()
    except pyspiel.SpielError as error:
        raise GameError(
            f"arena needs a game's actions as numbers, and OpenSpiel says: {error}"
        ) from None


def _can_redraw(kind: type) -> bool:
    """Only some games can, and only some of those draw as they are told to."""
    try:
        with _silenced():
            games = [kind(Random(0)) for _ in range(2)]
            for game in games:
                game.redraw(game.seat, Random(0))
    except (pyspiel.SpielError, RuntimeError):
        return False
    return bool(games[0].state.history() == games[1].state.history())


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """OpenSpiel prints each error before it raises it."""
    stderr = os.dup(2)
    with open(os.devnull, "wb") as nothing:
        os.dup2(nothing.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


class _Game:
    """A game in which the seats take turns. `state` is OpenSpiel's."""

    game: Any
    game_type: Any
    seats: int
    hidden: bool
    has_secrets: bool
    has_own_generator: bool
    seat: int | None
    open_score = True

    def __init__(self, rng: Random) -> None:
        game = self.game
        if self.has_own_generator:
            parameters = {**game.get_parameters(), _SEED: rng.getrandbits(31)}
            game = pyspiel.load_game(self.game_type.short_name, parameters)
        self.state = game.new_initial_state()
        self._go_on(rng)

    def legal(self) -> list[int]:
        return self.state.legal_actions()  # type: ignore[no-any-return]

    def play(self, move: int, rng: Random) -> None:
        state = self.state
        state.apply_action(move)
        self.seat = seat = state.current_player()
        if seat < 0:
            self._go_on(rng)

    def _go_on(self, rng: Random) -> None:
        """Lets chance act until a seat is to move."""
        state = self.state
        while (seat := state.current_player()) == _CHANCE:
            left = rng.random()
            for outcome, probability in state.chance_outcomes():
                left -= probability
                if left < 0:
                    break
            state.apply_action(outcome)
        self.seat = None if seat == _TERMINAL else seat

    def score(self, seat: int) -> float:
        return self.state.player_return(seat)  # type: ignore[no-any-return]

    def view(self, seat: int) -> Any:
        if self.game_type.provides_information_state_string:
            return self.state.information_state_string(seat)
        return self.state.observation_string(seat)

    def observation(self, seat: int) -> Any:
        if self.game_type.provides_information_state_tensor:
            return self.state.information_state_tensor(seat)
        return self.state.observation_tensor(seat)

    def library_view(self, seat: int) -> Any:
        return InformationState(self.state.clone(), seat) if self.hidden else self.state.clone()

    def redraw(self, seat: int, rng: Random) -> None:
        if self.has_secrets:
            self.state = self.state.resample_from_infostate(seat, rng.random)

    def __deepcopy__(self, memo: object) -> _Game:
        if self.has_own_generator:
            raise TypeError("a copy would share the game's generator")
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), state=self.state.clone())
        return twin

    def __str__(self) -> str:
        return str(self.state)


class _SimultaneousGame(_Game):
    """The seats of a simultaneous move are asked in turn, and none sees another's choice."""

    chosen: tuple[int, ...] = ()

    def legal(self) -> list[int]:
        return self.state.legal_actions(self.seat)  # type: ignore[no-any-return]

    def play(self, move: int, rng: Random) -> None:
        if self.state.is_simultaneous_node():
            self.chosen += (move,)
        else:
            self.state.apply_action(move)
        self._go_on(rng)

    def _go_on(self, rng: Random) -> None:
        while True:
            super()._go_on(rng)
            if not self.state.is_simultaneous_node():
                return
            for seat in range(len(self.chosen), self.seats):
                if self.state.legal_actions(seat):
                    self.seat = seat
                    return
                self.chosen += (0,)
            self.state.apply_actions(self.chosen)
            self.chosen = ()

    def redraw(self, seat: int, rng: Random) -> None:
        super().redraw(seat, rng)
        self.chosen = tuple(
            move if other == seat else rng.choice(self.state.legal_actions(other) or [0])
            for other, move in enumerate(self.chosen)
        )


class InformationState:
    """Takes the place of OpenSpiel's state for a policy, and tells only what one seat may know."""

    def __init__(self, state: Any, seat: int) -> None:
        self._state = state
        self._seat = seat

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("information_state_", "observation_", "legal_actions")):
            return functools.partial(self._ask, name)
        if name.startswith("is_") or name in ("get_game", "num_distinct_actions", "num_players"):
            return getattr(self._state, name)
        raise AttributeError(f"`{name}` would show a policy more than its seat may see")

    def current_player(self) -> int:
        return self._seat

    def _ask(self, method: str, seat: int | None = None) -> Any:
        if seat not in (None, self._seat):
            raise ValueError(f"seat {self._seat} may not see what seat {seat} sees")
        return getattr(self._state, method)(self._seat)


_CHANCE = int(pyspiel.PlayerId.CHANCE)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)
