"""Games in which a model or its wrappers remember what came before."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .._arena import State
from .libraries import observation_of
from .model import Memory, Model

if TYPE_CHECKING:
    from .training import TrainingEnvironment


class Query(NamedTuple):
    """What the model is shown."""

    observation: Any
    mask: Any


Turn = Generator[Query, Any, Any]
"""Yields a query and gets the model's action, any number of times, and returns the game's action."""


def direct_turn(state: State) -> Turn:
    """A turn without Gymnasium's wrappers."""
    return (yield Query(observation_of(state), state.action_mask()))


class Episode:
    """One seat's part in one game."""

    def __init__(self, training: TrainingEnvironment | None) -> None:
        self.steps = 0
        self.memory: Memory = None
        self.turn: Callable[[State], Turn] = training.new_turns() if training else direct_turn
        self.transform = training.new_transform() if training else lambda observation: observation


def take_turns(model: Model, episodes: Sequence[Episode], states: Sequence[State]) -> list[Any]:
    """The game's action in each state. The model is asked about all their queries at once."""
    turns = [episode.turn(state) for episode, state in zip(episodes, states, strict=True)]
    actions: list[Any] = [None] * len(turns)
    unfinished = list(range(len(turns)))
    while True:
        queries = {}
        for index in unfinished:
            try:
                queries[index] = turns[index].send(actions[index])
            except StopIteration as stop:
                actions[index] = stop.value
        unfinished = list(queries)
        if not unfinished:
            return actions

        answers = model.act_from(
            [episodes[index].transform(query.observation) for index, query in queries.items()],
            [query.mask for query in queries.values()],
            [episodes[index].memory for index in unfinished],
        )
        for index, answer in zip(unfinished, answers, strict=True):
            actions[index], episodes[index].memory = answer
