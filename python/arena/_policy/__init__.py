"""A policy that was trained in an environment, as an agent."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from .. import _arena
from .._arena import State
from .episodes import Episode, take_turns
from .libraries import NO_ENVIRONMENT, OpenSpielPolicy, has_own_observations, is_from_openspiel
from .model import Model

if TYPE_CHECKING:
    from .training import TrainingEnvironment


class Policy:
    """An agent that makes the moves that a model makes in its training environment.

    Args:
        model: A model of Stable-Baselines3 or sb3-contrib, which is copied as it is now, or a
            function from an observation and an action mask to an action, or a policy of OpenSpiel's.
        env: The training environment, with its wrappers. By default it is the model's own, which
            a model that was loaded from a file does not have.
        deterministic: Is passed to the model's `predict`.
        batched: The function takes arrays of many observations and masks, and returns an action
            for each. A model of Stable-Baselines3 always does.

    Raises:
        ValueError: The moves cannot be reproduced. The message names the wrapper.
    """

    def __init__(
        self, model: Any, *, env: Any = None, deterministic: bool = True, batched: bool = False
    ) -> None:
        if is_from_openspiel(model):
            model = OpenSpielPolicy(model)
        elif not hasattr(model, "predict") and not callable(model):
            raise TypeError(f"{model!r} has no `predict`, and is not a function")
        self.model = model
        self.deterministic = deterministic
        self.batched = batched or _is_from_sb3(model)
        self._training: TrainingEnvironment | None = None
        self._episodes: dict[tuple[int | None, int | None], Episode] = {}

        # Only these two cases may import Stable-Baselines3 and Gymnasium.
        if _is_from_sb3(model):
            from . import sb3

            if not sb3.may_be_from_gymnasium(model, env):
                self._training = sb3.training_environment(model, env)
            self.model = sb3.network(model)
        elif env is not None:
            from .training import TrainingEnvironment

            self._training = TrainingEnvironment.of(env)

    def choose(self, state: State) -> Any:
        """The move of the model's action. An illegal action loses the game, as in training."""
        if isinstance(self.model, OpenSpielPolicy):
            return self.model.choose(state)
        return self._choose([state])[0]

    def _check_game(self, name: str) -> None:
        """Raises ValueError if it is known to be for another game."""
        library = name.partition(":")[0].lower()
        if isinstance(self.model, OpenSpielPolicy) and library != "openspiel":
            raise ValueError(
                f"a policy of OpenSpiel's cannot play {name}; name an `openspiel:` game"
            )
        if library == "gymnasium":
            return
        if self._training is None and _is_from_sb3(self.model):
            raise ValueError(NO_ENVIRONMENT)
        if self._training is not None and (trained_in := self._training.gymnasium_id):
            raise ValueError(f"the model is for gymnasium:{trained_in}, and cannot play {name}")

    @property
    def choose_many(self) -> Callable[[Sequence[State]], list[Any]] | None:
        """The same for many states, if the model is batched."""
        has_own_choose = type(self).choose is not Policy.choose
        return self._choose if self.batched and not has_own_choose else None

    @property
    def _act_on_arrays(self) -> Callable[[Any, Any], list[int]] | None:
        """The model's actions for observations and masks, if it needs nothing else."""
        has_wrappers = self._training is not None and not self._training.is_bare
        is_subclassed = type(self).choose_many is not Policy.choose_many
        return (
            None if has_wrappers or is_subclassed or self._caller.has_memory else self._caller.act
        )

    @property
    def _caller(self) -> Model:
        return Model(self.model, self.deterministic, self.batched)

    def _choose(self, states: Sequence[State]) -> list[Any]:
        if (act := self._act_on_arrays) is not None and not has_own_observations(states[0].game):
            actions = act(*_arena.observe(states))
        else:
            episodes = [self._episode_of(state) for state in states]
            actions = take_turns(self._caller, episodes, states)
        return list(map(_to_move, states, actions))

    def _episode_of(self, state: State) -> Episode:
        key = (state.game_id, state.seat)
        episode = self._episodes.get(key)
        is_same_turn = episode is not None and state.steps == episode.steps and bool(state.illegal)
        if episode is None or (state.steps <= episode.steps and not is_same_turn):
            episode = self._episodes[key] = Episode(self._training)
        episode.steps = state.steps
        return episode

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


def _to_move(state: State, action: Any) -> Any:
    action = int(action)
    try:
        return state.to_move(action)
    except ValueError:
        return f"action {action}"


def _is_from_sb3(model: Any) -> bool:
    return any(base.__module__.startswith("stable_baselines3.") for base in type(model).__mro__)
