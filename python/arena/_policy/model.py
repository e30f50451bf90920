"""Asking a model for its actions, however it is called."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

Memory = Any
"""A recurrent model's state in one game, which is None at first."""


class Model:
    """A function, or an object with the `predict` of Stable-Baselines3."""

    def __init__(self, model: Any, deterministic: bool, is_batched: bool) -> None:
        self.model = model
        self.deterministic = deterministic
        self.is_batched = is_batched
        predict = getattr(model, "predict", None)
        self.parameters = _parameters(getattr(predict, "__func__", predict)) if predict else None

        # Every policy of Stable-Baselines3 takes a state, and few use it.
        is_plain_network = hasattr(model, "features_extractor_class") and not hasattr(
            model, "lstm_actor"
        )
        self.has_memory = "state" in (self.parameters or ()) and not is_plain_network

    def act(self, observations: Any, masks: Any) -> list[int]:
        """An action for each row of the arrays, from a model without memory."""
        if self.is_batched:
            actions = _listed(self._call(observations, masks, None)[0], len(masks))
        else:
            actions = [self._call(*pair, None)[0] for pair in zip(observations, masks, strict=True)]
        return list(map(int, actions))

    def act_from(
        self, observations: Sequence[Any], masks: Sequence[Any], memories: Sequence[Memory]
    ) -> list[tuple[Any, Memory]]:
        """An action and the next memory for each observation."""
        if not self.is_batched:
            answers = map(self._call, observations, masks, memories)
            return [(_unwrapped(action), memory) for action, memory in answers]

        actions, memory = self._call(_stacked(observations), _stacked(masks), _joined(memories))
        count = len(masks)
        split = [memory and tuple(part[:, [row]] for part in memory) for row in range(count)]
        return list(zip(_listed(actions, count), split, strict=True))

    def _call(self, observation: Any, mask: Any, memory: Memory) -> tuple[Any, Memory]:
        if self.parameters is None:
            return self.model(observation, mask), None

        keywords: dict[str, Any] = {"deterministic": self.deterministic}
        if "action_masks" in self.parameters:
            keywords["action_masks"] = mask.astype(bool)
        if self.has_memory and memory is not None:
            keywords["state"] = memory
        action, memory = self.model.predict(observation, **keywords)
        return action, memory if self.has_memory else None


@functools.lru_cache(maxsize=16)
def _parameters(function: Any) -> frozenset[str]:
    import inspect

    return frozenset(inspect.signature(function).parameters)


def _unwrapped(action: Any) -> Any:
    return action[()] if hasattr(action, "shape") else action


def _listed(actions: Any, count: int) -> list[Any]:
    if getattr(actions, "ndim", 1) == 0 or len(actions) != count:
        raise ValueError(
            f"a batched model must give an action for each of its {count} observations"
        )
    return actions.tolist() if getattr(actions, "ndim", 0) == 1 else list(actions)


def _stacked(observations: Sequence[Any]) -> Any:
    import numpy as np

    if isinstance(observations[0], dict):
        return {key: np.stack([it[key] for it in observations]) for key in observations[0]}
    return np.stack(observations)


def _joined(memories: Sequence[Memory]) -> Memory:
    """The games lie along the second axis, and one that has just begun has zeros."""
    import numpy as np

    known = next((memory for memory in memories if memory is not None), None)
    if known is None:
        return None
    blank = tuple(map(np.zeros_like, known))
    parts = zip(*(blank if memory is None else memory for memory in memories), strict=True)
    return tuple(np.concatenate(part, axis=1) for part in parts)
