"""What stands between the game and a model in its training environment."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium
from gymnasium.spaces import Discrete
from gymnasium.wrappers import NormalizeObservation

from .._arena import State
from ..envs import Env
from .copying import deep_copy
from .episodes import Turn, direct_turn
from .relay import Relay, RelayEnv

# These watch, record or cut short an episode, and change no observation or action. They are left
# out, since they hold clocks and open files.
PASSIVE_WRAPPERS = {
    "Autoreset",
    "HumanRendering",
    "Monitor",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "TimeLimit",
}
_LIBRARIES = ("gymnasium.", "stable_baselines3.")

AnyEnv = gymnasium.Env[Any, Any]
Wrapper = gymnasium.Wrapper[Any, Any, Any, Any]
Transform = Callable[[Any], Any]
"""Turns each observation of an episode into the one that the model sees."""


@dataclass
class TrainingEnvironment:
    """Copies of the wrappers that may change what a model sees or does."""

    wrapped: AnyEnv
    """Gymnasium's wrappers, around a `RelayEnv`."""
    vector_wrappers: Callable[[], Transform] | None = None
    """Makes Stable-Baselines3's wrappers, for one episode."""
    gymnasium_id: str | None = None
    """That of the environment, if it is not one of arena's."""

    @staticmethod
    def of(env: Any, with_memory: Sequence[str] = ()) -> TrainingEnvironment:
        """Copies the wrappers of `env`. `with_memory` names what else remembers earlier steps."""
        base = env.unwrapped if isinstance(env, gymnasium.Env) else env
        if (library_id := gymnasium_id(base)) is not None:
            return TrainingEnvironment(_copy_wrappers(env, base), gymnasium_id=library_id)
        # A subclass may change the observations.
        if type(base) is not Env:
            raise ValueError(
                f"Policy cannot play through {type(base).__name__}; as `env`, give one environment "
                "of `arena.make`, in a `gymnasium.Wrapper` for each change that training made"
            )

        stepping = [type(it).__name__ for it in active_wrappers(env) if _follows_steps(it)]
        _check_one_seat(base, [*with_memory, *stepping])
        return TrainingEnvironment(_copy_wrappers(env, base))

    @property
    def is_bare(self) -> bool:
        """Whether nothing stands between them."""
        return isinstance(self.wrapped, RelayEnv) and self.vector_wrappers is None

    def new_turns(self) -> Callable[[State], Turn]:
        """What takes each of one seat's turns through Gymnasium's wrappers."""
        return direct_turn if isinstance(self.wrapped, RelayEnv) else Relay(deep_copy(self.wrapped))

    def new_transform(self) -> Transform:
        """What the vector wrappers then do to each observation."""
        return self.vector_wrappers() if self.vector_wrappers else lambda observation: observation


def gymnasium_id(base: Any) -> str | None:
    """That of an environment with discrete actions that is Gymnasium's, and not arena's."""
    is_other = isinstance(base, gymnasium.Env) and not isinstance(base, Env)
    if is_other and base.spec is not None and isinstance(base.action_space, Discrete):
        return str(base.spec.id)
    return None


def active_wrappers(env: AnyEnv) -> list[Wrapper]:
    """The wrappers that are not passive, from the outside in."""
    return [wrapper for wrapper in _wrappers(env) if not _is_passive(wrapper)]


def _wrappers(env: AnyEnv) -> list[Wrapper]:
    found = []
    while isinstance(env, gymnasium.Wrapper):
        found.append(env)
        env = env.env
    return found


def _is_passive(wrapper: Wrapper) -> bool:
    kind = type(wrapper)
    return kind.__name__ in PASSIVE_WRAPPERS and kind.__module__.startswith(_LIBRARIES)


def _follows_steps(wrapper: Wrapper) -> bool:
    """Whether it has a `step` or `reset` of its own, as one must to remember steps or add some."""
    kind = type(wrapper)
    return {kind.step.__module__, kind.reset.__module__} != {"gymnasium.core"}


def _check_one_seat(base: Env, names: list[str]) -> None:
    """An agent is shown only the turns of its own seat."""
    if names and base.plays_several_seats:
        raise ValueError(
            f"in training, {' and '.join(names)} followed the turns of several seats, but an agent "
            "sees only its own; as `env`, give an environment in which the model holds one seat: "
            "with an `opponent`, and with `seat='first'` if there are more than two"
        )


def _copy_wrappers(env: AnyEnv, base: AnyEnv) -> AnyEnv:
    assert isinstance(base.action_space, Discrete)
    relay = RelayEnv(deep_copy(base.observation_space), int(base.action_space.n))
    relay.render_mode = base.render_mode

    # The copies exist before they are filled, since a wrapper may refer to any layer.
    outermost: AnyEnv = relay
    replacements: dict[int, Any] = {id(base): relay}
    for wrapper in reversed(_wrappers(env)):
        if not _is_passive(wrapper):
            outermost = object.__new__(type(wrapper))
        replacements[id(wrapper)] = outermost

    wrappers = active_wrappers(env)
    for wrapper in wrappers:
        _check_copyable(wrapper, replacements)

    # In one piece, so that what two wrappers share stays shared.
    attributes = deep_copy([vars(wrapper) for wrapper in wrappers], replacements)
    for wrapper, values in zip(wrappers, attributes, strict=True):
        copied = replacements[id(wrapper)]
        vars(copied).update(values)
        if isinstance(copied, NormalizeObservation):
            copied.update_running_mean = False
    return outermost


def _check_copyable(wrapper: Wrapper, replacements: dict[int, Any]) -> None:
    try:
        deep_copy(vars(wrapper), replacements)
    except Exception as error:
        raise ValueError(
            f"Policy cannot copy the wrapper {type(wrapper).__name__}: {error}. If it changes no "
            "observation or action, give the environment without it as `env`"
        ) from error
