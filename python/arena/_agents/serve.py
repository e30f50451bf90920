"""Playing a Python agent over the protocol of outside agents."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import sys
from collections.abc import Awaitable, Callable
from typing import Any, BinaryIO

from .._arena import State
from .._game import Game, quiet_game
from .measures import Number, reported
from .seat import Message, Retry, Seat, StateSeeds, check_agent, is_async, seed_libraries


def serve(agent: Any) -> None:
    """Plays `agent` on stdin and stdout, in a script that a spec runs as a `command`.

    `agent` is what `run` takes: a class or an object with `choose(self, state)`, or a function of
    the state. From here on, whatever the script prints goes to stderr.
    """
    check_agent(agent)
    serve_on(take_stdout(), agent)


def take_stdout() -> BinaryIO:
    """Keeps stdout for the answers, and sends all else to stderr, also from C libraries."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return answers


def serve_on(answers: BinaryIO, agent: Any) -> None:
    """Answers messages until stdin ends. An exception ends the process, and counts as a crash."""
    server = _Server(agent)
    handlers: dict[str, Callable[[Message], Message | None]] = {
        "start": server.start,
        "move": server.move,
        "end": server.end,
        "measures": server.report,
    }
    for line in sys.stdin.buffer:
        message = json.loads(line)
        try:
            answer = handlers[message["type"]](message)
        except Retry as retry:
            if message["type"] == "end":
                raise
            answer = {"retry": min(retry.after, sys.float_info.max), "error": retry.reason}
        if answer is not None:
            answers.write(json.dumps(answer, default=_to_json).encode() + b"\n")
            answers.flush()


class _Server:
    """Turns messages into calls of one seat's agent."""

    game: Game
    seeds: StateSeeds

    def __init__(self, agent: Any) -> None:
        self.seat = Seat(agent)
        self.is_remote = is_async(agent)
        self.setup: Message | None = None
        self.game_id = 0
        self.is_training = False
        self.turn = -1
        self.is_put_off = False
        # Its own state after its last move, and after the one before.
        self.after: State | None = None
        self.before: State | None = None
        self.measures: dict[str, Number] = {}

    def start(self, message: Message) -> Message:
        if message["setup"] != self.setup:
            self.setup = message["setup"]
            self.game = quiet_game(message.get("game_code") or message["game"], message["setup"])
        self.game_id += 1
        self.is_training = message.get("training", False)
        self.turn = -1
        self.is_put_off = False
        self.after = None
        self.seeds = StateSeeds(message["seed"])
        seed_libraries(message["seed"])

        # Only a learner may carry anything from one game to the next.
        if self.seat.player is None or "training" not in message:
            self.seat.renew(message["params"])
        self._call_hook("start", {**message, "game_id": self.game_id})
        has_end = self.seat.hook("end") is not None
        return {"ready": True, "remote": self.is_remote, "ask_measures": has_end}

    def move(self, message: Message) -> Message:
        is_new_turn = not self.is_put_off and "illegal" not in message
        if is_new_turn:
            self.turn += 1
            self.before = self.after
        state = self._state_of(message)
        state._ask(self.game_id, message.get("illegal"))
        if is_new_turn and self.turn > 0:
            self._give_reward(message, state)

        self.after = state.copy()
        self.is_put_off = True
        move = _result_of(self.seat.choose, state)
        self.is_put_off = False
        if self.game._code is None:
            # If it is not legal, arena refuses the move and says why.
            with contextlib.suppress(TypeError, ValueError):
                self.after.play(move)

        nodes = getattr(self.seat.player, "nodes", None)
        return {"move": move, "nodes": nodes} if isinstance(nodes, int) else {"move": move}

    def end(self, message: Message) -> None:
        if self.turn >= 0:
            self._give_reward(message, None)
        self.measures = reported(self._call_hook("end", {**message, "game_id": self.game_id}))

    def report(self, _: Message) -> Message:
        return {"measures": self.measures}

    def _state_of(self, message: Message) -> State:
        seed = self.seeds[self.turn]
        if self.game._code is None:
            return self.game.from_view(message["state"], seed, self.before)
        return self.game.from_view({**message["state"], "legal": message["legal"]}, seed)

    def _give_reward(self, message: Message, state: State | None) -> None:
        if self.is_training:
            self._call_hook("learn", message["reward"], None if state is None else state.imagine())

    def _call_hook(self, name: str, *arguments: Any) -> Any:
        hook = self.seat.hook(name)
        return None if hook is None else _result_of(hook, *arguments)


def _result_of(function: Callable[..., Any], *arguments: Any) -> Any:
    result = function(*arguments)
    return _event_loop().run_until_complete(result) if isinstance(result, Awaitable) else result


@functools.cache
def _event_loop() -> Any:
    """One for all games, as a client's connections belong to it."""
    import asyncio

    return asyncio.new_event_loop()


def _to_json(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)
