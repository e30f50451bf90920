"""The base of the three kinds of environment, which copies and pickles them."""

from __future__ import annotations

import copy
import pickle
from typing import Any

import cloudpickle

from ._game import Game
from ._stepper import Stepper

FORMAT = 1
"""The version of a pickle."""


class BaseEnv:
    """An environment whose copies and pickles go on as it would."""

    game: Game
    _stepper: Stepper

    @property
    def plays_several_seats(self) -> bool:
        """Whether one game may show the turns of more than one seat."""
        if not self._stepper.has_opponent:
            return self.game.seats > 1
        return (
            self.game.seats > 2 and self.game._code is None and self.game.setup["seat"] != "first"
        )

    def __copy__(self) -> BaseEnv:
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> BaseEnv:
        twin = object.__new__(type(self))
        memo[id(self)] = twin
        # These never change, and to copy them would read files or copy a network.
        for shared in (self.game, self._stepper.opponent):
            memo.setdefault(id(shared), shared)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        attributes = dict(vars(self))
        stepper = attributes.pop("_stepper").save()
        # A spec holds the opponent, which may be a lambda.
        spec = cloudpickle.dumps(attributes.pop("spec", None))
        return {"format": FORMAT, "stepper": stepper, "spec": spec, "attributes": attributes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "format" not in state:
            # Release 0.1 kept only the arguments.
            type(self).__init__(self, *state["_ezpickle_args"], **state["_ezpickle_kwargs"])
            return
        if state["format"] > FORMAT:
            raise ValueError("the environment was pickled by a later version of arena; upgrade it")

        self._stepper = Stepper.load(state["stepper"])
        vars(self).update(state["attributes"], spec=pickle.loads(state["spec"]))
