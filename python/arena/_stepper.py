"""What the three kinds of environment share."""

from __future__ import annotations

import contextlib
import copy
import pickle
import warnings
from typing import Any

import cloudpickle
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _arena
from ._agents.pickled import PickledAgents
from ._arena import State
from ._game import Game, fresh_seed

RENDER_MODES = ["ansi", "human", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 8}

Observation = NDArray[np.uint8]
Rendering = str | Observation | None
Flags = NDArray[np.bool_]
Info = dict[str, Any]
Batch = tuple[Observation, NDArray[np.float32], Flags, Flags, Info]


class Stepper:
    """A game's native environments, with their spaces and their pictures."""

    def __init__(
        self,
        game: str | type,
        setup: dict[str, Any],
        render_mode: str | None,
        opponent: Any = None,
        count: int = 1,
        threads: int = 1,
        autoreset: str = "Disabled",
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(f"`render_mode` must be one of {RENDER_MODES}, not {render_mode!r}")
        self.render_mode = render_mode
        self.game = Game(game, **setup)
        name = self.game._code or self.game.name
        self.arguments: dict[str, Any] = {
            "game": name,
            "setup": setup,
            "render_mode": render_mode,
            "count": count,
            "threads": threads,
            "autoreset": autoreset,
        }

        self._agents = PickledAgents()
        self.has_opponent = opponent is not None
        entry = self._opponent_entry(opponent) if self.has_opponent else None

        # A Python opponent plays as it is now, though its owner may go on to change it.
        self.opponent = opponent
        self._pickled_opponent: bytes | None = None
        with contextlib.suppress(Exception):  # `save` tries again, and raises
            self._pickled_opponent = cloudpickle.dumps(opponent)

        types = self._agents.types
        rules = _arena.Rules(name, setup, types) if types else self.game._rules
        self.first_seed = fresh_seed()
        self._native: _arena.Environments | None = rules.environments(
            count, threads, autoreset, self.first_seed, entry
        )

    def __deepcopy__(self, memo: object) -> Stepper:
        # The rules and the prepared opponent never change, so they are shared.
        twin = copy.copy(self)
        twin._native = self._native and self._native.copy()
        return twin

    def save(self) -> dict[str, Any]:
        """All that `load` needs, in plain values."""
        return {
            "arguments": self.arguments,
            "opponent": self._pickled_opponent or cloudpickle.dumps(self.opponent),
            "games": self._native and self._native.save(),
        }

    @staticmethod
    def load(saved: dict[str, Any]) -> Stepper:
        """A stepper that goes on from `save`."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the user has seen the set-up's notes
            stepper = Stepper(opponent=pickle.loads(saved["opponent"]), **saved["arguments"])
        if saved["games"] is None:
            stepper.close()
        else:
            stepper.native.load(saved["games"])
        return stepper

    def _opponent_entry(self, opponent: Any) -> tuple[str, dict[str, Any]]:
        """The opponent's type and its other keys."""
        entry = self._agents.entry(opponent)
        keys = {"type": entry} if isinstance(entry, str) else entry
        if "type" not in keys:
            raise ValueError("`opponent` needs a `type`, such as {'type': 'random'}")
        keys.pop("name", None)
        return keys.pop("type"), keys

    @property
    def native(self) -> _arena.Environments:
        if self._native is None:
            raise ValueError("the environment and its opponent are closed; make a new one")
        return self._native

    def close(self) -> None:
        """Ends the opponent's processes. Without an opponent there is nothing to release."""
        if self.has_opponent:
            self._native = None

    def observation_space(self) -> spaces.Space[Any]:
        shape = self.game.observation_shape
        if self.game._code is not None:
            return spaces.Box(-np.inf, np.inf, shape, np.float32)
        highest = np.array(list(self.game.layers.values()), np.uint8)
        high = np.repeat(highest, np.prod(shape[1:])).reshape(shape)
        return spaces.Box(0, high, shape, np.uint8)

    def state(self, index: int = 0) -> State:
        return self.native.state(self.game, index)

    def render(self, index: int = 0) -> Rendering:
        if self.render_mode == "rgb_array":
            return self.state(index).image()
        if self.render_mode == "human":
            print(self.state(index), end="\n\n")
        return str(self.state(index)) if self.render_mode == "ansi" else None

    def show(self) -> None:
        """Gymnasium has an environment render itself for a human."""
        if self.render_mode == "human":
            self.render()
