"""A vector environment in the form of Stable-Baselines3. `VectorEnv.to_sb3` makes one."""

from __future__ import annotations

from typing import Any

import numpy as np
from stable_baselines3.common import vec_env

from ._stepper import Flags, Info, Observation
from .envs import VectorEnv


class VecEnv(vec_env.VecEnv):  # type: ignore[misc]
    """Plays the games of a `DummyVecEnv` of single environments, in one native step.

    `envs` resets a game in the step that ends it.
    """

    def __init__(self, envs: VectorEnv) -> None:
        self._envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata["render_fps"] = envs.metadata["render_fps"]

    def reset(self) -> Observation:
        observations, info = self._envs.reset(seed=self._seeds)
        self.reset_infos = _split(info, slice(None))
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Any, Flags, list[Info]]:
        observations, rewards, terminated, truncated, info = self._envs.step(self._actions)
        final_observations = info.pop("final_obs", ())
        final_info = info.pop("final_info", {})
        infos = _split({**info, "TimeLimit.truncated": truncated}, slice(None))

        has_ended = terminated | truncated
        ended = np.flatnonzero(has_ended)
        for index, final in zip(ended, _split(final_info, ended), strict=True):
            infos[index].update(final, terminal_observation=final_observations[index])
        return observations, rewards, has_ended, infos

    def close(self) -> None:
        self._envs.close()

    def get_images(self) -> Any:
        return self._envs.render()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """An attribute of the whole vector, once for each environment."""
        return [getattr(self._envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise ValueError(f"`{attr_name}` cannot be set; {_USE_SINGLE_ENVIRONMENTS}")

    def env_method(
        self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any
    ) -> list[Any]:
        """What `action_masks`, `copy_state` or `render` gives in each environment."""
        indices = list(self._get_indices(indices))
        if method_name == "action_masks":
            return list(self._envs.action_masks()[indices])
        if method_name == "copy_state":
            return list(map(self._envs.copy_state, indices))
        if method_name == "render":
            return list(map(self._envs._stepper.render, indices))
        raise AttributeError(f"`{method_name}` cannot be called; {_USE_SINGLE_ENVIRONMENTS}")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


_USE_SINGLE_ENVIRONMENTS = "for single environments, use Stable-Baselines3's `make_vec_env`"


def _split(info: Info, indices: Any) -> list[Info]:
    """The infos of some environments, each of which has every key."""
    chosen = {key: rows[indices] for key, rows in info.items() if not key.startswith("_")}
    columns = [rows if rows.ndim > 1 else rows.tolist() for rows in chosen.values()]
    return [dict(zip(chosen, row, strict=True)) for row in zip(*columns, strict=True)]
