"""Playing a Python agent over the protocol of outside agents."""

from __future__ import annotations

import copy
import json
import os
import random
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from .._arena import State
from .._game import Game, quiet_game

Message = dict[str, Any]


def serve(agent: Any) -> None:
    """Plays `agent` on stdin and stdout, in a script that a spec runs as a `command`.

    `agent` is what `run` takes: a class or an object with `choose(self, state)`, or a function of
    the state. From here on, whatever the script prints goes to stderr.
    """
    check_agent(agent)
    serve_on(take_stdout(), agent)


def check_agent(agent: Any) -> None:
    """Raises TypeError unless `agent` can play."""
    if not (hasattr(agent, "choose") or (callable(agent) and not isinstance(agent, type))):
        raise TypeError(
            f"{agent!r} is not an agent; give a type's name, a class with `choose(self, state)`, "
            "a function of the state, or `arena.Policy(model)`"
        )


def take_stdout() -> BinaryIO:
    """Keeps stdout for the answers, and sends all else to stderr, also from C libraries."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return answers


def serve_on(answers: BinaryIO, agent: Any) -> None:
    """Answers messages until stdin ends. An exception ends the process, and counts as a crash."""
    seat = _Seat(agent)
    handlers = {"start": seat.start, "move": seat.move, "end": seat.end}
    for line in sys.stdin.buffer:
        message = json.loads(line)
        answer = handlers[message["type"]](message)
        if answer is not None:
            answers.write(json.dumps(answer, default=_to_json).encode() + b"\n")
            answers.flush()


class _Seat:
    """One seat of many games, one after another."""

    game: Game
    choose: Callable[[State], Any]

    def __init__(self, agent: Any) -> None:
        self.agent = agent
        self.player: Any = None
        self.setup: Message | None = None
        self.before: State | None = None
        self.has_moved = False
        self.is_training = False
        self.seeds = random.Random()

    def start(self, message: Message) -> Message:
        if message["setup"] != self.setup:
            self.setup = message["setup"]
            self.game = quiet_game(message["game"], message["setup"])
        self.before = None
        self.has_moved = False
        self.is_training = message.get("training", False)
        self.seeds.seed(f"states {message['seed']}")
        _seed_libraries(message["seed"])

        # Only a learner may carry anything from one game to the next.
        if self.player is None or "training" not in message:
            self._build(message["params"])
        self._call_hook("start", message)
        return {"ready": True}

    def move(self, message: Message) -> Message:
        state = self._state_of(message["state"])
        self._give_reward(message, state)
        before = state.copy()
        move = self.choose(state)

        try:
            before.play(move)
        except (TypeError, ValueError):
            pass  # arena refuses the move, and says why
        self.before = before
        self.has_moved = True

        nodes = getattr(self.player, "nodes", None)
        return {"move": move, "nodes": nodes} if isinstance(nodes, int) else {"move": move}

    def end(self, message: Message) -> None:
        self._give_reward(message, None)
        self._call_hook("end", message)

    def _build(self, params: Message) -> None:
        if isinstance(self.agent, type):
            self.player = self.agent(**params)
            self.choose = self.player.choose
        elif hasattr(self.agent, "choose"):
            self.player = copy.deepcopy(self.agent)
            self.choose = partial(self.player.choose, **params)
        else:
            self.player = copy.deepcopy(self.agent)
            self.choose = partial(self.player, **params)

    def _state_of(self, view: Message) -> State:
        return self.game.from_view(view, self.seeds.getrandbits(64), self.before)

    def _give_reward(self, message: Message, state: State | None) -> None:
        if self.is_training and self.has_moved:
            self._call_hook("learn", message["reward"], None if state is None else state.imagine())

    def _call_hook(self, method: str, *arguments: Any) -> None:
        if callable(hook := getattr(self.player, method, None)):
            hook(*arguments)


def _seed_libraries(seed: int) -> None:
    random.seed(seed)
    if (numpy := sys.modules.get("numpy")) is not None:
        numpy.random.seed(seed)
    if (torch := sys.modules.get("torch")) is not None:
        torch.manual_seed(seed)


def _to_json(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)
