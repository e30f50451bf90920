"""The policies and observations of games from other libraries."""

from __future__ import annotations

import random
from typing import Any

from .._arena import State
from .._game import Game

NO_ENVIRONMENT = (
    "the model has no environment, and its file does not say which wrappers it was trained in; "
    "give them as `env`, as in `Policy(model, env=arena.make('snake'))`"
)


def has_own_observations(game: Game) -> bool:
    """Whether a model was trained on its views, which need not be arrays of floats."""
    return game.name.startswith("gymnasium:")


def observation_of(state: State) -> Any:
    """What a model is shown."""
    return state.view() if has_own_observations(state.game) else state.observation()


def is_from_openspiel(model: Any) -> bool:
    return hasattr(model, "action_probabilities")


class OpenSpielPolicy:
    """Draws each move by the probabilities of a policy of OpenSpiel's."""

    def __init__(self, policy: Any) -> None:
        # Its policies in C++ cannot be pickled, but their tables can.
        self.table = policy.policy_table() if hasattr(policy, "policy_table") else None
        self.policy = policy if self.table is None else None

    def choose(self, state: State) -> int:
        if self.policy is None:
            probabilities = dict(self.table[state.view()])  # type: ignore[index]
        else:
            probabilities = self.policy.action_probabilities(state._library_view(), state.seat)
        return int(random.choices(list(probabilities), list(probabilities.values()))[0])
