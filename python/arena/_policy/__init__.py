"""A policy that was trained in an environment, as an agent."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._arena import State

if TYPE_CHECKING:
    from .training import TrainingEnvironment


class Policy:
    """An agent that makes the moves that a model makes in its training environment.

    Args:
        model: A model of Stable-Baselines3 or sb3-contrib, which is copied as it is now, or a
            function from an observation and an action mask to an action.
        env: The training environment, with its wrappers. By default it is the model's own, which
            a model that was loaded from a file does not have.
        deterministic: Is passed to the model's `predict`.

    Raises:
        ValueError: The moves cannot be reproduced. The message names the wrapper.
    """

    def __init__(self, model: Any, *, env: Any = None, deterministic: bool = True) -> None:
        if not hasattr(model, "predict") and not callable(model):
            raise TypeError(f"{model!r} has no `predict`, and is not a function")
        self.model = model
        self.deterministic = deterministic
        self._training: TrainingEnvironment | None = None
        self._episodes: dict[int | None, _Episode] = {}

        # Only these two cases may import Stable-Baselines3 and Gymnasium.
        if _is_from_sb3(model):
            from . import sb3

            self._training = sb3.training_environment(model, env)
            self.model = sb3.network(model)
        elif env is not None:
            from .training import TrainingEnvironment

            self._training = TrainingEnvironment.of(env)

    def start(self, message: object = None) -> None:
        """Forgets the last game: the recurrent state, and what the wrappers hold."""
        self._episodes = {}

    def choose(self, state: State) -> Any:
        """The move of the model's action. An illegal action loses the game, as in training."""
        episode = self._episodes.get(state.seat)
        if episode is None or state.steps <= episode.steps:
            episode = _Episode(_Actor(self.model, self.deterministic), self._training)
            self._episodes[state.seat] = episode
        episode.steps = state.steps

        mask = state.action_mask()
        action = int(episode.choose(state, mask))
        if 0 <= action < len(mask) and mask[action]:
            return state.to_move(action)
        return f"action {action}"

    def __getstate__(self) -> dict[str, Any]:
        """Only what decides play, so that a resumed run knows it again."""
        state = {**vars(self), "_episodes": {}}
        if _is_from_sb3(self.model):
            from . import sb3

            state["model"] = sb3.network(self.model)
        return state

    def __deepcopy__(self, memo: object) -> Policy:
        # Playing changes only the episodes, so every game can share the rest.
        copied = object.__new__(type(self))
        vars(copied).update(vars(self), _episodes={})
        return copied


class _Episode:
    """One seat's part in one game."""

    def __init__(self, actor: _Actor, training: TrainingEnvironment | None) -> None:
        self.steps = 0
        self.choose: Callable[[State, Any], Any]
        if training is None:
            self.choose = lambda state, mask: actor(state.observation(), mask)
        else:
            self.choose = training.new_episode(actor)


class _Actor:
    """A model as a function of an observation and a mask, which keeps its recurrent state."""

    def __init__(self, model: Any, deterministic: bool) -> None:
        self.model = model
        self.keywords: dict[str, Any] = {"deterministic": deterministic}
        self.predict = getattr(model, "predict", None)
        self.parameters = inspect.signature(self.predict).parameters if self.predict else ()

    def __call__(self, observation: Any, mask: Any) -> Any:
        if self.predict is None:
            return self.model(observation, mask)

        if "action_masks" in self.parameters:
            self.keywords["action_masks"] = mask.astype(bool)
        action, recurrent_state = self.predict(observation, **self.keywords)
        if "state" in self.parameters:
            self.keywords["state"] = recurrent_state
        return action[()] if hasattr(action, "shape") else action


def _is_from_sb3(model: Any) -> bool:
    return any(base.__module__.startswith("stable_baselines3.") for base in type(model).__mro__)
