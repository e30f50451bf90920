"""What the three kinds of environment share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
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
Flags = NDArray[np.bool_]
Info = dict[str, Any]
Batch = tuple[Observation, NDArray[np.float32], Flags, Flags, Info]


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
        self.has_opponent = opponent is not None
        entry = self._opponent_entry(opponent) if self.has_opponent else None

        types = self._agents.types
        rules = _arena.Rules(game, setup, types) if types else self.game._rules
        self.first_seed = fresh_seed()
        self._make = partial(
            rules.environments, autoreset=autoreset, seed=self.first_seed, opponent=entry
        )
        self._native: _arena.Environments | None = self._make(count, threads)
        self._separate: _SeparateEnvironments | None = None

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

    @property
    def in_play(self) -> _arena.Environments | _SeparateEnvironments:
        """The environments that the last seed or seeds dealt."""
        return self._separate or self.native

    def reset(self, seed: int | None) -> Batch:
        """Deals the first runs of one seed, or without it each environment's next run."""
        if seed is not None:
            self._separate = None
        return self.in_play.reset(seed)

    def reset_each(self, seeds: Sequence[int]) -> Batch:
        """Deals run 0 of each environment's own seed."""
        separate = self.in_play
        if not isinstance(separate, _SeparateEnvironments):
            parts = [self._make(1, 1) for _ in seeds]
            separate = _SeparateEnvironments(parts, self.game.num_actions)
        batch = separate.reset_each(seeds)
        self._separate = separate
        return batch

    def close(self) -> None:
        """Ends the opponent's processes. Without an opponent there is nothing to release."""
        if self.has_opponent:
            self._native = None
            self._separate = None

    def observation_space(self) -> spaces.Space[Any]:
        shape = self.game.observation_shape
        highest = np.array(list(self.game.layers.values()), np.uint8)
        high = np.repeat(highest, np.prod(shape[1:])).reshape(shape)
        return spaces.Box(0, high, shape, np.uint8)

    def state(self, index: int = 0) -> State:
        return self.in_play.state(self.game, index)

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


class _SeparateEnvironments:
    """Native environments share a seed, so those with a seed each are stepped one by one."""

    def __init__(self, parts: list[_arena.Environments], num_actions: int) -> None:
        self._parts = parts
        self._actions = range(num_actions)

    def reset(self, seed: int | None) -> Batch:
        return self.reset_each([seed] * len(self._parts))

    def reset_each(self, seeds: Sequence[int | None]) -> Batch:
        return _join([part.reset(seed) for part, seed in zip(self._parts, seeds, strict=True)])

    def step(self, actions: bytes) -> Batch:
        numbers = np.frombuffer(actions, np.int64).tolist()
        for action in numbers:
            if action not in self._actions:
                last = self._actions[-1]
                raise ValueError(f"there is no action {action}; the actions are 0 to {last}")

        pairs = zip(self._parts, numbers, strict=True)
        return _join([part.step_one(action) for part, action in pairs])

    def sample(self) -> NDArray[np.int64]:
        return np.concatenate([part.sample() for part in self._parts])

    def state(self, game: Game, index: int) -> State:
        if not 0 <= index < len(self._parts):
            raise IndexError(f"there is no environment {index}")
        return self._parts[index].state(game, 0)


def _join(batches: list[Batch]) -> Batch:
    *columns, infos = zip(*batches, strict=True)
    observations, rewards, terminated, truncated = map(np.concatenate, columns)
    info = {key: np.concatenate([part[key] for part in infos]) for key in infos[0]}
    return observations, rewards, terminated, truncated, info
