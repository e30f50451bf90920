"""Gymnasium environments. `arena.make` and `arena.make_vec` describe their arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._arena import State
from ._game import fresh_seed
from ._stepper import METADATA, Batch, Flags, Info, Observation, Rendering, Stepper


class Env(gymnasium.Env[Observation, Any], EzPickle):
    """One game at a time. An illegal action loses the game, as it does in `arena run`.

    The info has `action_mask`, the `seat` to move, the game's `run` and `illegal`. At the end it
    also has the `outcome`, `ending`, `score` and `steps` of the tables.
    """

    metadata = METADATA

    def __init__(
        self, game: str, *, opponent: Any = None, render_mode: str | None = None, **setup: Any
    ) -> None:
        arguments = {"game": game, "opponent": opponent, "render_mode": render_mode, **setup}
        EzPickle.__init__(self, **arguments)
        self._stepper = Stepper(game, setup, render_mode, opponent)
        self.game = self._stepper.game
        self.render_mode = render_mode

        self.observation_space = self._stepper.observation_space()
        self.action_space = spaces.Discrete(self.game.num_actions)
        self.spec = EnvSpec(f"arena/{self.game.name}-v0", f"{__name__}:Env", kwargs=arguments)
        self._mask: NDArray[np.int8] = np.zeros(self.game.num_actions, np.int8)
        super().reset(seed=self._stepper.first_seed)

    @property
    def plays_several_seats(self) -> bool:
        """Whether one game may show the turns of more than one seat."""
        if not self._stepper.has_opponent:
            return self.game.seats > 1
        return self.game.seats > 2 and self.game.setup["seat"] != "first"

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Deals run 0 of `seed`, or without a seed the next run."""
        observations, _, _, _, infos = self._stepper.native.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._stepper.show()
        return observations[0], self._info(infos)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Makes a move, and lets chance and any opponent answer."""
        observations, rewards, terminated, truncated, infos = self._stepper.native.step_one(action)
        info = self._info(infos)
        if terminated[0] or truncated[0]:
            keys = ("outcome", "ending", "score", "steps")
            info.update(zip(keys, self._stepper.native.result(), strict=True))

        self._stepper.show()
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def action_masks(self) -> Flags:
        """Which actions are legal, as sb3-contrib asks for them."""
        return self._mask.astype(bool)

    def copy_state(self) -> State:
        """A copy of the game in play, with all that is hidden and the chance to come."""
        return self._stepper.state()

    def render(self) -> Any:
        """Text under "ansi", pixels under "rgb_array". "human" prints."""
        return self._stepper.render()

    def close(self) -> None:
        """Ends the opponent's processes."""
        self._stepper.close()

    def _info(self, infos: Info) -> Info:
        self._mask = infos["action_mask"][0]
        return {key: rows[0] if rows.ndim > 1 else rows.item() for key, rows in infos.items()}


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, Any]):
    """Many games in one native step, which releases the GIL. Each step gives new arrays.

    The info has arrays of `action_mask`, the `seat` to move, `run` and `illegal`, and in a match
    every seat's `rewards`. In self-play the reward is that of the seat that has just moved.
    As in Gymnasium's own vectors, `_key` says which environments have a `key`.
    """

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        opponent: Any = None,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **setup: Any,
    ) -> None:
        self.closed = True  # Gymnasium 1.1 would close one that failed to open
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
        self._info: Info = {"action_mask": np.zeros((num_envs, self.game.num_actions), np.int8)}
        self._everywhere = np.ones(num_envs, bool)
        super().reset(seed=self._stepper.first_seed)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Deals runs 0 to `num_envs` - 1 of `seed`, or without a seed each one's next run.

        With a seed for each, they play as single environments do, and step no faster than those.
        """
        if options and "reset_mask" in options:
            raise ValueError("`reset_mask` is not needed: a game that ends is reset by `step`")
        if isinstance(seed, Sequence | np.ndarray):
            observations, _, _, _, info = self._reset_each(seed)
        else:
            observations, _, _, _, info = self._stepper.reset(seed)
            super().reset(seed=None if seed is None else int(seed))
        self._complete(info)
        self._stepper.show()
        return observations, info

    def step(self, actions: Any) -> Batch:
        """Makes a move in each game, and lets chance and any opponent answer."""
        actions = np.asarray(actions)
        if actions.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {actions.dtype}")
        if actions.shape != (self.num_envs,):
            raise ValueError(f"actions must have the shape ({self.num_envs},), not {actions.shape}")

        batch = self._stepper.in_play.step(actions.astype(np.int64, copy=False).tobytes())
        self._complete(batch[-1])
        self._stepper.show()
        return batch

    def sample(self) -> NDArray[np.int64]:
        """A uniform legal action for each environment, drawn from the last seed."""
        return self._stepper.in_play.sample()

    def action_masks(self) -> Flags:
        """Which actions are legal in each environment."""
        masks: Flags = self._info["action_mask"].astype(bool)
        return masks

    def copy_state(self, index: int) -> State:
        """A copy of one game in play, with all that is hidden and the chance to come."""
        return self._stepper.state(index)

    def render(self) -> Any:
        """What `Env.render` gives, for each environment."""
        pictures: tuple[Rendering, ...] = tuple(map(self._stepper.render, range(self.num_envs)))
        return pictures if self.render_mode in ("ansi", "rgb_array") else None

    def close_extras(self, **kwargs: Any) -> None:
        """Ends the opponents' processes."""
        self._stepper.close()

    def _reset_each(self, given: Any) -> Batch:
        if len(given) != self.num_envs:
            raise ValueError(f"there are {self.num_envs} environments, but {len(given)} seeds")
        seeds = tuple(fresh_seed() if seed is None else seed for seed in given)
        batch = self._stepper.reset_each(seeds)

        super().reset(seed=int(seeds[0]))
        self._np_random_seed = seeds  # type: ignore[assignment]  # as in SyncVectorEnv
        return batch

    def _complete(self, info: Info) -> None:
        """Gives a native info the form of Gymnasium's, and remembers it."""
        everywhere = self._everywhere.copy()
        info["_action_mask"] = info["_illegal"] = info["_run"] = info["_seat"] = everywhere
        if "rewards" in info:
            info["_rewards"] = everywhere

        if "final_obs" in info:
            observations = info.pop("final_obs")
            has_ended = info.pop("_final_obs")
            if has_ended.any():
                info.update(_finals(observations, has_ended, self._info, info))
        self._info = info.copy()


def _finals(observations: Observation, has_ended: Flags, before: Info, after: Info) -> Info:
    """What the step reports of the games that it ended, and replaced at once."""
    rows = observations[has_ended]
    final_observations = np.empty(len(has_ended), object)
    final_observations[has_ended] = np.fromiter(rows, object, len(rows))

    final_info = {
        "action_mask": np.zeros(after["action_mask"].shape, np.int8),
        "illegal": after["illegal"],
        "run": before["run"] * has_ended,
        "seat": before["seat"] * has_ended,
    }
    if "rewards" in after:
        final_info["rewards"] = after["rewards"]
    final_info |= {f"_{key}": has_ended for key in final_info}
    return {
        "final_obs": final_observations,
        "_final_obs": has_ended,
        "final_info": final_info,
        "_final_info": has_ended,
    }
