"""Playing a game of a run through the wrappers of a training environment.

A wrapper calls `step` and waits for the next observation, whereas an agent is called with the
observation and returns its move. So the wrappers run in a thread, which takes turns with the
agent's. The two never run at once, and a wrapper may do anything, such as repeat an action.
"""

from __future__ import annotations

import contextlib
import random
import threading
import weakref
from queue import SimpleQueue
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .._arena import State
from .._game import Game
from .episodes import Query, Turn
from .libraries import observation_of

Mask = NDArray[np.int8]
Info = dict[str, Any]


class Position(NamedTuple):
    """A position in which the agent is to move."""

    state: State
    mask: Mask


class _GameOver(BaseException):
    """Unwinds the wrappers' thread."""


class RelayEnv(gymnasium.Env[Any, Any]):
    """Takes the place of `arena.Env` under the wrappers, and shows them the agent's turns."""

    incoming: SimpleQueue[Any]
    """Positions, and the model's actions."""
    outgoing: SimpleQueue[Any]
    """Queries for the model, the game's actions, and any error."""

    def __init__(self, observation_space: gymnasium.Space[Any], num_actions: int) -> None:
        self.observation_space = observation_space
        self.action_space = gymnasium.spaces.Discrete(num_actions)
        self._turn: Position | None = None

    @property
    def game(self) -> Game:
        return self.copy_state().game

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        if self._turn is not None:
            raise RuntimeError("a wrapper called `reset` in mid-game, which an agent cannot do")
        super().reset(seed=seed)
        self.action_space.seed(seed)
        return self._next_turn()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        before = self.copy_state()
        self.outgoing.put(action)
        observation, info = self._next_turn()

        # A match pays only at its end, after the last move.
        reward = self.copy_state().score() - before.score() if self.game.seats == 1 else 0.0
        return observation, reward, False, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        assert self._turn is not None
        return self._turn.mask.astype(bool)

    def copy_state(self) -> State:
        assert self._turn is not None
        return self._turn.state.copy()

    def render(self) -> Any:
        return self.copy_state().image() if self.render_mode == "rgb_array" else None

    def receive(self) -> Any:
        """Waits for the agent's thread."""
        received = self.incoming.get()
        if received is _GameOver:
            raise _GameOver
        return received

    def _next_turn(self) -> tuple[Any, Info]:
        self._turn = state, mask = self.receive()
        info = {"action_mask": mask.copy(), "seat": state.seat, "illegal": False}
        if state.game.seats > 1:
            info["rewards"] = np.zeros(state.game.seats, np.float32)
        return observation_of(state), info


class Relay:
    """Takes the turns of one episode. `env` is a `RelayEnv` in wrappers, and is used up."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        base = env.unwrapped
        assert isinstance(base, RelayEnv)
        self._base = base
        base.incoming = SimpleQueue()
        base.outgoing = SimpleQueue()

        # A run seeds `random` for each game.
        arguments = (env, base, random.getrandbits(32))
        threading.Thread(target=_play, args=arguments, daemon=True).start()
        self._error: BaseException | None = None
        weakref.finalize(self, base.incoming.put, _GameOver).atexit = False

    def __call__(self, state: State) -> Turn:
        if self._error is None:
            self._base.incoming.put(Position(state.copy(), state.action_mask()))
            while isinstance(answer := self._base.outgoing.get(), Query):
                self._base.incoming.put((yield answer))
            if not isinstance(answer, BaseException):
                return answer
            self._error = answer
        raise self._error


def _play(env: gymnasium.Env[Any, Any], base: RelayEnv, seed: int) -> None:
    """The usual loop. Only the game ends it, and no wrapper's own limit."""
    try:
        with contextlib.suppress(_GameOver):
            observation, _ = env.reset(seed=seed)
            while True:
                mask = np.asarray(env.get_wrapper_attr("action_masks")(), np.int8)
                base.outgoing.put(Query(observation, mask))
                observation, *_ = env.step(base.receive())
    except BaseException as error:  # noqa: BLE001, as the agent's thread raises it
        base.outgoing.put(error)
