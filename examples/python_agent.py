"""An agent for any of arena's games. Save it as bot.py, and this beside it as bot.toml:

    game = "snake"

    [[agents]]
    type = "command"
    command = "python3 bot.py"

Then `arena run bot.toml` prints its table. Put your idea in `choose`.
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
            continue  # "end" brings the outcome and the score, and takes no answer
        answers.write(json.dumps(answer) + "\n")
        answers.flush()


if __name__ == "__main__":
    main()
