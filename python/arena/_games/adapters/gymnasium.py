"""The environments of Gymnasium."""

from __future__ import annotations

import dataclasses
import functools
import importlib
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from ..errors import GameError
from ..family import Key, Setup, key_with
from .environments import EnvironmentGame, actions_of, as_array, keys_of_environment, text_mode

_TIME_LIMIT = "max_episode_steps"


def find(name: str, folder: Path) -> GymnasiumFamily:
    """As in Gymnasium, `name` may start with a module to import, as in `my_envs:Maze-v0`."""
    module, _, identifier = name.rpartition(":")
    if module:
        sys.path.insert(0, str(folder.absolute()))
        importlib.import_module(module)
    try:
        spec = gymnasium.spec(identifier)
        creator: Any = spec.entry_point
        # As a class, a user's own environment travels with its code.
        creator = load_env_creator(creator) if isinstance(creator, str) else creator
    except gymnasium.error.Error as error:
        raise GameError(f"Gymnasium cannot make {identifier}: {error}") from None

    spec = dataclasses.replace(spec, entry_point=creator, vector_entry_point=None)
    return GymnasiumFamily(f"gymnasium:{name}", spec, gymnasium.__version__)


@dataclass
class GymnasiumFamily:
    name: str
    spec: EnvSpec
    version: str

    def summary(self) -> str:
        return f"Gymnasium's {self.spec.id}"

    def keys(self) -> list[Key]:
        assert callable(self.spec.entry_point)
        keys = {key.name: key for key in keys_of_environment(self.spec.entry_point)}
        for name, default in {**self.spec.kwargs, _TIME_LIMIT: self.spec.max_episode_steps}.items():
            keys[name] = key_with(name, default)
        return list(keys.values())

    def dealer(self, setup: Setup) -> functools.partial[Any]:
        keywords = {**text_mode(self.spec.entry_point), **setup}
        make = functools.partial(gymnasium.make, self.spec, disable_env_checker=True, **keywords)
        env = make()
        facts = {"make": make, "idle": [env], "actions": actions_of(env.action_space, self.spec.id)}
        if limit := setup.get(_TIME_LIMIT, self.spec.max_episode_steps):
            facts["max_steps"] = limit
        return functools.partial(type("GymnasiumGame", (_Game,), facts))


class _Game(EnvironmentGame):
    """Its view is the observation, and its score the return."""

    actions: list[int]
    seat: int | None = 0
    total = 0.0

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.seen, _ = self.env.reset(seed=self.seed)

    def legal(self) -> list[int]:
        return self.actions

    def play(self, move: int, rng: Random) -> None:
        self.seen, reward, terminated, truncated, _ = self.env.step(move)
        self.total += float(reward)
        if terminated or truncated:
            self.seat = None

    def score(self, seat: int) -> float:
        return self.total

    def view(self, seat: int) -> Any:
        return self.seen

    def observation(self, seat: int) -> Any:
        return as_array(self.env.observation_space, self.seen)

    def __str__(self) -> str:
        return self._rendered() or f"observation: {self.seen}"
