"""Gymnasium environments. `arena.make` and `arena.make_vec` describe their arguments."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._arena import State
from ._base_env import BaseEnv
from ._stepper import METADATA, Batch, Flags, Info, Observation, Rendering, Stepper

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecMonitor


class Env(BaseEnv, gymnasium.Env[Observation, Any]):
    """One game at a time. An illegal action loses the game, as it does in `arena run`.

    The info has `action_mask`, the `seat` to move, the game's `run` and `illegal`. At the end it
    also has the `outcome`, `ending`, `score` and `steps` of the tables.
    """

    metadata = METADATA

    def __init__(
        self,
        game: str | type,
        *,
        opponent: Any = None,
        render_mode: str | None = None,
        **setup: Any,
    ) -> None:
        arguments = {"game": game, "opponent": opponent, "render_mode": render_mode, **setup}
        self._stepper = Stepper(game, setup, render_mode, opponent)
        self.game = self._stepper.game
        self.render_mode = render_mode

        self.observation_space = self._stepper.observation_space()
        self.action_space = spaces.Discrete(self.game.num_actions)
        self.spec = EnvSpec(
            f"arena/{_identifier(self.game.name)}-v0", f"{__name__}:Env", kwargs=arguments
        )
        super().reset(seed=self._stepper.first_seed)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Deals run 0 of `seed`, or without a seed the next run."""
        observation, _, _, _, info = self._stepper.native.reset_one(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._stepper.show()
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Makes a move, and lets chance and any opponent answer."""
        step = self._stepper.native.step_one(action)
        self._stepper.show()
        return step

    def action_masks(self) -> Flags:
        """Which actions are legal, as sb3-contrib asks for them."""
        mask: Flags = self._stepper.native.masks()[0]
        return mask

    def copy_state(self) -> State:
        """A copy of the game in play, with all that is hidden and the chance to come."""
        return self._stepper.state()

    def render(self) -> Any:
        """Text under "ansi", pixels under "rgb_array". "human" prints."""
        return self._stepper.render()

    def close(self) -> None:
        """Ends the opponent's processes."""
        self._stepper.close()


class VectorEnv(BaseEnv, gymnasium.vector.VectorEnv[Observation, Any, Any]):
    """Many games in one native step, which releases the GIL. Each step gives new arrays.

    The info has an array for each key of `Env`'s. As in Gymnasium's own vectors, `_key` says which
    environments have a `key`. In self-play the reward is that of the seat that has just moved.
    """

    closed = True  # Gymnasium 1.1 would close one that failed to open

    def __init__(
        self,
        game: str | type,
        num_envs: int = 1,
        *,
        opponent: Any = None,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **setup: Any,
    ) -> None:
        modes = [AutoresetMode.NEXT_STEP.value, AutoresetMode.SAME_STEP.value]
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        if mode not in modes:
            raise ValueError(f"`autoreset_mode` must be one of {modes}, not {mode!r}")

        self._stepper = Stepper(game, setup, render_mode, opponent, num_envs, threads, str(mode))
        self.closed = False
        self.game = self._stepper.game
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.metadata = {**METADATA, "autoreset_mode": AutoresetMode(mode)}

        self.single_observation_space = self._stepper.observation_space()
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        super().reset(seed=self._stepper.first_seed)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Deals runs 0 to `num_envs` - 1 of `seed`, or without a seed each one's next run.

        With a seed or None for each, they play as single environments do.
        """
        if options and "reset_mask" in options:
            raise ValueError("`reset_mask` is not needed: a game that ends is reset by `step`")
        if isinstance(seed, Sequence | np.ndarray):
            observations, _, _, _, info = self._reset_each(seed)
        else:
            observations, _, _, _, info = self._stepper.native.reset(seed)
            super().reset(seed=None if seed is None else int(seed))
        self._stepper.show()
        return observations, info

    def step(self, actions: Any) -> Batch:
        """Makes a move in each game, and lets chance and any opponent answer."""
        actions = np.asarray(actions)
        if actions.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {actions.dtype}")
        if actions.shape != (self.num_envs,):
            raise ValueError(f"actions must have the shape ({self.num_envs},), not {actions.shape}")

        batch = self._stepper.native.step(actions.astype(np.int64, copy=False).tobytes())
        self._stepper.show()
        return batch

    def sample(self) -> NDArray[np.int64]:
        """A uniform legal action for each environment, drawn from the last seed."""
        return self._stepper.native.sample()

    def action_masks(self) -> Flags:
        """Which actions are legal in each environment."""
        return self._stepper.native.masks()

    def copy_state(self, index: int) -> State:
        """A copy of one game in play, with all that is hidden and the chance to come."""
        return self._stepper.state(index)

    def render(self) -> Any:
        """What `Env.render` gives, for each environment."""
        pictures: tuple[Rendering, ...] = tuple(map(self._stepper.render, range(self.num_envs)))
        return pictures if self.render_mode in ("ansi", "rgb_array") else None

    def to_sb3(self) -> VecMonitor:
        """New environments like these, as a `VecEnv` of Stable-Baselines3 in a `VecMonitor`."""
        from stable_baselines3.common.vec_env import VecMonitor

        from ._sb3_env import VecEnv

        stepper = self._stepper
        envs = VectorEnv(
            stepper.arguments["game"],
            self.num_envs,
            opponent=stepper.opponent,
            threads=stepper.arguments["threads"],
            autoreset_mode=AutoresetMode.SAME_STEP,
            render_mode=self.render_mode,
            **stepper.arguments["setup"],
        )
        return VecMonitor(VecEnv(envs))

    def close_extras(self, **kwargs: Any) -> None:
        """Ends the opponents' processes."""
        self._stepper.close()

    def _reset_each(self, given: Any) -> Batch:
        seeds = list(given)
        before: Any = self.np_random_seed
        if not isinstance(before, tuple):
            # They have shared a seed so far, and `np_random_seed` is to name one for each.
            before = tuple(self.np_random.integers(2**56, size=len(seeds)).tolist())
            seeds = _given_or(seeds, before)
        batch = self._stepper.native.reset_each(seeds)

        seeds = _given_or(seeds, before)
        super().reset(seed=seeds[0])
        self._np_random_seed = tuple(seeds)  # type: ignore[assignment]  # as in SyncVectorEnv
        return batch


def _given_or(seeds: Sequence[int | None], others: Sequence[int]) -> list[Any]:
    pairs = zip(seeds, others, strict=True)
    return [other if seed is None else operator.index(seed) for seed, other in pairs]


def _identifier(name: str) -> str:
    """A game's name in the letters that Gymnasium allows."""
    return re.sub(r"\W", "_", name)
