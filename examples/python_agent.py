"""An agent for any of arena's games. Save it as bot.py, and this beside it as bot.toml:

    game = "snake"

    [[agents]]
    type = "command"
    command = "python3 bot.py"  # arena finds Python as `python` or `py` too

Then `arena run bot.toml` prints its table. Put your idea in `choose`.

This file needs only the standard library. To look ahead, install arena's Python package, whose
states know the rules. The whole agent is then:

    import arena

    class Agent:
        def choose(self, state):
            return max(state.legal(), key=lambda move: self.value(state, move))

        def value(self, state, move):
            after = state.copy()
            after.play(move)
            return after.playout().score(state.seat)

Its last line is one of these:

    arena.serve(Agent)                                        # as bot.py, for the spec above
    print(arena.run({"game": "snake", "agents": [Agent]}))    # with no spec, also in a notebook
"""

from __future__ import annotations

import json
import random
import sys
from typing import Any


class Agent:
    """Plays one game. Keep what you remember in here, so that no game affects the next."""

    def __init__(self, start: dict[str, Any]) -> None:
        self.game = start["game"]
        self.setup = start["setup"]
        self.seat = start["seat"]
        self.params = start["params"]  # from `params = { ... }` in the spec

    def choose(self, state: dict[str, Any], legal: list[Any]) -> Any:
        """Returns one element of `legal`. To see a `state`, print it and set `show_stderr`."""
        return random.choice(legal)

    def end(self, result: dict[str, Any]) -> None:
        """Hears the game's `outcome`, `score`, `ending` and `steps`."""


def main() -> None:
    # Stdout carries the answers, so `print` goes to stderr.
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "start":
            random.seed(message["seed"])  # makes every game repeatable
            agent = Agent(message)
            answer = {"ready": True}
        elif message["type"] == "move":
            answer = {"move": agent.choose(message["state"], message["legal"])}
        else:
            agent.end(message)
            continue  # "end" takes no answer
        answers.write(json.dumps(answer) + "\n")
        answers.flush()


if __name__ == "__main__":
    main()
