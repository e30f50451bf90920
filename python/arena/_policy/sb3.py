"""Models of Stable-Baselines3 and sb3-contrib, and the wrappers of their vector environments."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common import vec_env
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm
from stable_baselines3.common.preprocessing import is_image_space, is_image_space_channels_first

from .. import _sb3_env
from ..envs import Env
from .copying import deep_copy
from .libraries import NO_ENVIRONMENT
from .training import PASSIVE_WRAPPERS, TrainingEnvironment, Transform, active_wrappers

_PASSIVE_VECTOR_WRAPPERS = (vec_env.VecCheckNan, vec_env.VecMonitor, vec_env.VecVideoRecorder)

# Puts a wrapper around a vector environment.
Wrap = Callable[[Any], Any]


def network(model: Any) -> Any:
    """A copy of the model's policy, without what only training needs."""
    policy = getattr(model, "policy", model)
    unused = [getattr(policy, "optimizer", None)]
    # The distribution of the last action stays in the policy, under one of two names.
    for name in ("distribution", "distributions"):
        unused.append(getattr(getattr(policy, "action_dist", None), name, None))

    copied = deep_copy(policy, {id(part): None for part in unused})
    copied.set_training_mode(False)
    return copied


def may_be_from_gymnasium(model: Any, env: Any) -> bool:
    """Whether it has no environment, and sees neither a board of arena's nor a screen."""
    if env is not None or getattr(model, "env", None) is not None:
        return False
    space = model.observation_space
    if space.dtype == np.uint8 or isinstance(space, gymnasium.spaces.Dict):
        return False
    _check_normalization(model, [])
    return True


def training_environment(model: Any, env: Any) -> TrainingEnvironment:
    """The wrappers of `env`, or of the model's own environment.

    A single environment takes the place of those inside the model's vector wrappers.
    """
    own = getattr(model, "env", None)
    if env is None and own is None:
        raise ValueError(NO_ENVIRONMENT)

    is_vector = isinstance(env, vec_env.VecEnv)
    wrappers, innermost = _split(env if is_vector else own)
    single = _single_environment(innermost) if is_vector or env is None else env
    _check_normalization(model, wrappers)

    with_memory = [type(it).__name__ for it in wrappers if isinstance(it, vec_env.VecFrameStack)]
    if hasattr(getattr(model, "policy", model), "lstm_actor"):
        with_memory.append("the model's LSTM")
    training = TrainingEnvironment.of(single, with_memory)

    wraps = [_copy_wrapper(wrapper) for wrapper in reversed(wrappers)]
    vector_wrappers = _VectorWrappers(deep_copy(single.observation_space), wraps)
    _check_spaces(model, vector_wrappers.build().observation_space, single.action_space)
    # Even a bare vector environment casts an observation to the type that its wrapper declares.
    if wrappers or active_wrappers(single):
        training.vector_wrappers = vector_wrappers
    return training


def _split(env: Any) -> tuple[list[Any], Any]:
    """The wrappers that are not passive, from the outside in, and what they wrap."""
    wrappers = []
    while isinstance(env, vec_env.VecEnvWrapper):
        if type(env) not in _PASSIVE_VECTOR_WRAPPERS:
            wrappers.append(env)
        env = env.venv
    return wrappers, env


def _single_environment(envs: Any) -> Any:
    """One environment that stands for all in a vector."""
    if type(envs) is vec_env.SubprocVecEnv:
        _check_remote_wrappers(envs)
    if type(envs) in (vec_env.SubprocVecEnv, _sb3_env.VecEnv):
        return _bare_environment(envs)
    if type(envs) is not vec_env.DummyVecEnv:
        return envs

    chains = {tuple(type(it).__name__ for it in active_wrappers(env)) for env in envs.envs}
    if len(chains) > 1:
        raise ValueError(
            f"the model's environments have different wrappers, {sorted(chains)}; give the one "
            "to play through as `env`"
        )
    return envs.envs[0]


def _check_remote_wrappers(envs: Any) -> None:
    """Another process can tell its wrappers' names, but cannot be trusted to pickle them."""
    names: set[str] = set()
    for description in envs.env_method("__str__"):
        names.update(re.findall(r"<(\w+)(?=[< ,])", description))
    if unknown := sorted(names - PASSIVE_WRAPPERS - {Env.__name__}):
        raise ValueError(
            f"Policy cannot copy {' and '.join(unknown)} out of a SubprocVecEnv; as `env`, give "
            "one environment in the same wrappers"
        )


def _bare_environment(envs: Any) -> Env:
    game = envs.get_attr("game", 0)[0]
    # It is never played, so any opponent will do.
    has_one_seat = not any(envs.get_attr("plays_several_seats"))
    setup = {**game._given, "seat": "first"} if game.seats > 1 else game._given
    return Env(
        game._code or game.name,
        opponent="random" if has_one_seat and game.seats > 1 else None,
        **setup,
    )


def _copy_wrapper(wrapper: Any) -> Wrap:
    """How to make the same wrapper for one environment."""
    kind = type(wrapper)
    if kind is vec_env.VecNormalize:
        settings = ("norm_obs", "norm_obs_keys", "clip_obs", "epsilon")
        keywords = {name: getattr(wrapper, name) for name in settings}
        return partial(_normalize, statistics=deep_copy(vars(wrapper).get("obs_rms")), **keywords)
    if kind is vec_env.VecFrameStack:
        stack = wrapper.stacked_obs
        return partial(kind, n_stack=stack.n_stack, channels_order=_channels_order(stack))
    if kind is vec_env.VecTransposeImage:
        return partial(kind, skip=wrapper.skip)
    if kind is vec_env.VecExtractDictObs:
        return partial(kind, key=wrapper.key)
    raise ValueError(
        f"Policy cannot play through the vector wrapper {kind.__name__}; as `env`, give a vector "
        "environment without it, in which a `gymnasium.Wrapper` makes any change that it makes"
    )


def _normalize(envs: Any, statistics: Any, **keywords: Any) -> Any:
    normalized = vec_env.VecNormalize(envs, training=False, norm_reward=False, **keywords)
    normalized.obs_rms = statistics
    return normalized


def _channels_order(stack: Any) -> Any:
    if isinstance(stack.observation_space, gymnasium.spaces.Dict):
        return {key: _channels_order(it) for key, it in stack.sub_stacked_observations.items()}
    return "first" if stack.channels_first else "last"


def _check_normalization(model: Any, wrappers: list[Any]) -> None:
    """`VecNormalize` leaves the spaces as they are, so it takes a check of its own."""
    normalizers = [it for it in wrappers if isinstance(it, vec_env.VecNormalize)]
    is_missing = _was_normalized(model) and not normalizers
    is_blank = any(it.norm_obs and not _has_statistics(it) for it in normalizers)
    if is_missing or (is_blank and getattr(model, "num_timesteps", 1) > 0):
        raise ValueError(
            "the model needs the statistics of the VecNormalize that it was trained in; give "
            "`env=VecNormalize.load(path, envs)`, with the file that `VecNormalize.save` wrote"
        )


def _was_normalized(model: Any) -> bool:
    """Whether the last observations of its training, which a model's file keeps, show so."""
    original = getattr(model, "_last_original_obs", None)
    if original is None:
        return False
    # These keep the original only under `VecNormalize`. The others always do.
    if isinstance(model, OnPolicyAlgorithm):
        return True

    seen = model._last_obs
    if seen is None:
        return False
    space = model.observation_space
    return _first_row(original) in space and _first_row(seen) not in space


def _has_statistics(normalizer: Any) -> bool:
    statistics = normalizer.obs_rms
    parts = statistics.values() if isinstance(statistics, dict) else [statistics]
    return all(part.count >= 1 for part in parts)


def _check_spaces(model: Any, observations: Any, actions: Any) -> None:
    """Set-ups of one size may differ in their bounds, so those are not compared."""
    trained = _layout(model.observation_space), _layout(model.action_space)
    given = _layout(observations), _layout(actions)
    if trained != given:
        raise ValueError(
            f"the model's observations and actions are {trained}, but the environment's are "
            f"{given}; as `env`, give it with the wrappers of training, such as "
            "FlattenObservation or VecFrameStack"
        )


def _layout(space: Any) -> Any:
    if isinstance(space, gymnasium.spaces.Dict):
        return {key: _layout(part) for key, part in space.items()}
    if not isinstance(space, gymnasium.spaces.Box):
        return space

    # A model transposes such images by itself.
    if is_image_space(space) and not is_image_space_channels_first(space):
        space = vec_env.VecTransposeImage.transpose_space(space)
    return f"{space.dtype}{list(space.shape)}"


def _first_row(batch: Any) -> Any:
    return {key: rows[0] for key, rows in batch.items()} if isinstance(batch, dict) else batch[0]


@dataclass
class _VectorWrappers:
    """Vector wrappers that change only observations, from the inside out."""

    observation_space: gymnasium.Space[Any]
    wraps: list[Wrap]

    def build(self) -> Any:
        envs = vec_env.DummyVecEnv([partial(_Feed, deep_copy(self.observation_space))])
        for wrap in self.wraps:
            envs = wrap(envs)
        return envs

    def __call__(self) -> Transform:
        envs = self.build()
        feed = envs.unwrapped.envs[0]

        def transform(observation: Any) -> Any:
            is_first = feed.observation is None
            feed.observation = observation
            batch = envs.reset() if is_first else envs.step(np.zeros(1, int))[0]
            return _first_row(batch)

        return transform


class _Feed(gymnasium.Env[Any, Any]):
    """Shows the observation that it was last given."""

    def __init__(self, observation_space: gymnasium.Space[Any]) -> None:
        self.observation_space = observation_space
        self.action_space = gymnasium.spaces.Discrete(1)
        self.observation: Any = None

    def reset(self, **_: Any) -> tuple[Any, dict[str, Any]]:
        return self.observation, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return self.observation, 0.0, False, False, {}
