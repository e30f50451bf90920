"""The environments of PettingZoo, through their interface of turns."""

from __future__ import annotations

import functools
import importlib
import warnings
from dataclasses import dataclass
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

import numpy as np
import pettingzoo

from ..errors import GameError
from ..family import Key, Setup
from .environments import (
    EnvironmentGame,
    actions_of,
    as_array,
    keys_of_environment,
    legal_among,
    text_mode,
)


def find(name: str, _folder: Path) -> PettingZooFamily:
    """`name` is a module of PettingZoo's, as in `classic.connect_four_v3`."""
    family = PettingZooFamily(f"pettingzoo:{name}", pettingzoo.__version__)
    if not hasattr(family.module(), "env"):
        raise GameError(f"pettingzoo.{name} is no environment; name one as in `classic.rps_v2`")
    return family


@dataclass
class PettingZooFamily:
    name: str
    version: str

    def module(self) -> ModuleType:
        name = self.name.replace(":", ".").replace("/", ".")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)
                return importlib.import_module(name)
        except ImportError as error:
            if error.name is None or name.startswith(error.name):
                raise GameError(f"PettingZoo has no {name}: {error}") from None
            raise GameError(f"{name} needs the package {error.name}; install it") from None

    def summary(self) -> str:
        return f"PettingZoo's {self.name.rpartition('.')[2]}"

    def keys(self) -> list[Key]:
        return keys_of_environment(self.module().raw_env)

    def dealer(self, setup: Setup) -> functools.partial[Any]:
        module = self.module()
        make = functools.partial(module.env, **text_mode(module.raw_env), **setup)
        env = make()
        agents = list(env.possible_agents)
        actions = [actions_of(env.action_space(agent), self.name) for agent in agents]
        facts = {
            "make": make,
            "idle": [env],
            "agents": agents,
            "seats": len(agents),
            "own_actions": actions,
            "actions": max(actions, key=len),
        }
        return functools.partial(type("PettingZooGame", (_Game,), facts))


class _Game(EnvironmentGame):
    """A seat's view is its observation, and its score the sum of its rewards."""

    agents: list[Any]
    own_actions: list[list[int]]
    seat: int | None

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self.env.reset(seed=self.seed)
        self.totals = [0.0] * len(self.agents)
        self.last_views: dict[int, Any] = {}
        """Those of the seats that have left the game."""
        self._go_on()

    def legal(self) -> list[int]:
        assert self.seat is not None
        return legal_among(self.own_actions[self.seat], self.mask)

    def play(self, move: int, rng: Random) -> None:
        self.env.step(move)
        self._go_on()

    def _go_on(self) -> None:
        """Takes the steps of the agents that are done, until one is to move."""
        env = self.env
        while env.agents:
            self.seat = seat = self.agents.index(env.agent_selection)
            seen, reward, terminated, truncated, info = env.last()
            self.totals[seat] += float(reward)
            if not (terminated or truncated):
                has_mask = isinstance(seen, dict) and "action_mask" in seen
                self.mask = seen["action_mask"] if has_mask else info.get("action_mask")
                return
            self.last_views[seat] = seen
            env.step(None)
        self.seat = None

    def score(self, seat: int) -> float:
        return self.totals[seat]

    def view(self, seat: int) -> Any:
        if seat in self.last_views:
            return self.last_views[seat]
        return self.env.observe(self.agents[seat])

    def observation(self, seat: int) -> Any:
        space = self.env.observation_space(self.agents[seat])
        seen = self.view(seat)
        if isinstance(seen, dict) and "action_mask" in seen:
            return as_array(space["observation"], seen["observation"])
        return as_array(space, seen)

    def __str__(self) -> str:
        rendered = self._rendered()
        if rendered:
            return rendered

        planes = np.asarray(self.observation(0))
        if planes.ndim != 3 or planes.shape[2] > 9:
            return f"seat 0 sees: {planes}"
        # Each square shows the first plane that marks it.
        marks = np.where(planes.any(axis=2), planes.argmax(axis=2).astype(str), ".")
        return "\n".join(" ".join(row) for row in marks)
