"""A policy that was trained in an environment, as an agent."""

from __future__ import annotations

from typing import Any

from ._arena import State


class Policy:
    """An agent that plays a model's actions.

    `model` is a function from an observation and an action mask to an action, or a model of
    Stable-Baselines3 or sb3-contrib. `deterministic` is passed to the latter's `predict`.
    """

    def __init__(self, model: Any, *, deterministic: bool = True) -> None:
        import inspect

        # A model also holds its environments and its logger, which do not pickle.
        policy: Any = getattr(model, "policy", None)
        self.model: Any = policy if hasattr(policy, "predict") else model
        self.deterministic = deterministic

        if hasattr(self.model, "predict"):
            self._takes_masks = "action_masks" in inspect.signature(self.model.predict).parameters
        elif not callable(self.model):
            raise TypeError(f"{model!r} has no `predict`, and is not a function")

    def choose(self, state: State) -> Any:
        """The move of the model's action. An illegal action loses the game, as in training."""
        observation = state.observation()
        mask = state.action_mask()
        if hasattr(self.model, "predict"):
            masks = {"action_masks": mask.astype(bool)} if self._takes_masks else {}
            action, _ = self.model.predict(observation, deterministic=self.deterministic, **masks)
        else:
            action = self.model(observation, mask)

        action = int(action)
        if 0 <= action < len(mask) and mask[action]:
            return state.to_move(action)
        return f"action {action}"

    def __deepcopy__(self, memo: object) -> Policy:
        # Playing does not change the weights, so every game can share them.
        return self
