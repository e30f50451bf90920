"""What the three kinds of environment share."""

from __future__ import annotations

from typing import Any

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


class Stepper:
    """A game's native environments, with their spaces and their pictures."""

    def __init__(
        self,
        game: str,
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

        self._agents = PickledAgents()
        self._has_opponent = opponent is not None
        entry = self._opponent_entry(opponent) if self._has_opponent else None

        types = self._agents.types
        rules = _arena.Rules(game, setup, types) if types else self.game._rules
        self._native: _arena.Environments | None
        self._native = rules.environments(count, threads, autoreset, fresh_seed(), entry)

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
        if self._has_opponent:
            self._native = None

    def observation_space(self) -> spaces.Space[Any]:
        shape = self.game.observation_shape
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
