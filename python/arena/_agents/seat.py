"""What a Python agent is, and how it is called."""

from __future__ import annotations

import copy
import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .._arena import State

Message = dict[str, Any]

_MAX_REASON_CHARS = 300


class Retry(Exception):
    """Raise it for trouble that is not the agent's, such as a rate limit.

    The agent is asked for the same move again `after` so many seconds, and after twice as many if
    it goes on. In the end the game is left unplayed, and is no loss.
    """

    def __init__(self, after: float = 1.0) -> None:
        self.after = float(after)
        if not self.after >= 0:
            raise ValueError(f"`after` must be 0 or more seconds, not {after}")
        super().__init__(self.after)

    @property
    def reason(self) -> str | None:
        """The exception that it was raised from, on one short line."""
        cause = self.__cause__ or self.__context__
        if cause is None:
            return None
        words = without_surrogates(f"{type(cause).__name__}: {cause}").split()
        return " ".join(words).removesuffix(":")[:_MAX_REASON_CHARS]


def without_surrogates(text: str) -> str:
    """A text that UTF-8 can hold, as the native module needs."""
    return text.encode(errors="replace").decode()


def check_agent(agent: Any) -> None:
    """Raises TypeError unless `agent` can play."""
    is_function = callable(agent) and not isinstance(agent, type)
    if not (hasattr(agent, "choose") or is_batched(agent) or is_function):
        raise TypeError(
            f"{agent!r} is not an agent; give a type's name, a class with `choose(self, state)`, "
            "a function of the state, or `arena.Policy(model)`"
        )
    if is_batched(agent) and _is_coroutine_function(agent.choose_many):
        raise TypeError(f"`choose_many` of {agent!r} cannot be async; write `async def choose`")


def is_batched(agent: Any) -> bool:
    """Whether it takes many states at once."""
    return callable(getattr(agent, "choose_many", None))


def is_async(agent: Any) -> bool:
    """Whether its moves or its hooks are awaited."""
    choose = getattr(agent, "choose", agent)
    hooks = [getattr(agent, name, None) for name in ("start", "end")]
    return any(map(_is_coroutine_function, [choose, type(choose).__call__, *hooks]))


def _is_coroutine_function(function: Any) -> bool:
    # It is slow to import, and only workers and `run` need it.
    import inspect

    return inspect.iscoroutinefunction(function)


class StateSeeds:
    """The seed of each state that a seat gets in one game, by index."""

    def __init__(self, seed: int) -> None:
        self.generator = random.Random(f"states {seed}")
        self.drawn: list[int] = []

    def __getitem__(self, index: int) -> int:
        while len(self.drawn) <= index:
            self.drawn.append(self.generator.getrandbits(64))
        return self.drawn[index]


class Seat:
    """An agent in one seat, of one game after another."""

    player: Any = None
    choose: Callable[[State], Any]
    _choose_many: Callable[[list[State]], Any]

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.is_batched = is_batched(agent)

    def renew(self, params: Message) -> None:
        """Makes the player that has seen no game."""
        # A function is its own copy.
        if self.player is self.agent:
            return
        if isinstance(self.agent, type):
            self.player = self.agent(**params)
            params = {}
        else:
            self.player = copy.deepcopy(self.agent)

        if self.is_batched:
            self._choose_many = partial(self.player.choose_many, **params)
            self.choose = self._choose_alone
        else:
            choose = getattr(self.player, "choose", self.player)
            self.choose = partial(choose, **params) if params else choose

    def choose_many(self, states: list[State]) -> Sequence[Any]:
        """A move for each state."""
        count = len(states)
        moves = list(self._choose_many(states))
        if len(moves) != count:
            raise ValueError(f"`choose_many` gave {len(moves)} moves for {count} states")
        return moves

    def _choose_alone(self, state: State) -> Any:
        return self.choose_many([state])[0]

    def hook(self, name: str) -> Callable[..., Any] | None:
        """One of the player's optional methods."""
        method = getattr(self.player, name, None)
        return method if callable(method) else None


def seed_libraries(seed: int) -> None:
    """Seeds the global generators."""
    random.seed(seed)
    if (numpy := sys.modules.get("numpy")) is not None:
        numpy.random.seed(seed)
    if (torch := sys.modules.get("torch")) is not None:
        torch.manual_seed(seed)
