"""Q-learning with a table, for any of arena's games. Save it as learner.py, and this beside it:

    game = "tictactoe"
    opponents = ["random"]

    [[agents]]
    type = "command"
    command = "python3 learner.py"  # arena finds Python as `python` or `py` too
    episodes = [100, 1000, 10000]

One process plays `episodes` games that do not count, and then the counted ones.
"""

from __future__ import annotations

import json
import random
import sys
from collections import defaultdict
from typing import Any

LEARNING_RATE = 0.3
EXPLORATION = 0.1
DISCOUNT = 0.9


class Learner:
    """Lives through all the games of a cell."""

    def __init__(self) -> None:
        self.values: dict[tuple[str, str], float] = defaultdict(float)
        self.training = False
        self.last: tuple[str, str] | None = None

    def situation(self, state: dict[str, Any]) -> str:
        """The key of a state in the table. The less it holds, the sooner the agent learns."""
        return str({key: value for key, value in state.items() if key not in ("score", "steps")})

    def choose(self, state: dict[str, Any], legal: list[Any], reward: float) -> Any:
        situation = self.situation(state)
        worth = [self.values[situation, str(move)] for move in legal]
        best = max(worth)
        self.learn(reward + DISCOUNT * best)

        explores = self.training and random.random() < EXPLORATION
        move = random.choice([m for m, value in zip(legal, worth) if explores or value == best])
        self.last = (situation, str(move))
        return move

    def learn(self, target: float) -> None:
        """Moves the value of its last move towards `target`."""
        if self.training and self.last:
            self.values[self.last] += LEARNING_RATE * (target - self.values[self.last])


def main() -> None:
    # Stdout carries the answers, so `print` goes to stderr.
    answers, sys.stdout = sys.stdout, sys.stderr
    learner = Learner()
    for line in sys.stdin.buffer:
        message = json.loads(line)
        reward = message.get("reward", 0)
        if message["type"] == "start":
            random.seed(message["seed"])  # makes every game repeatable
            learner.training = message.get("training", False)
            learner.last = None
            answer = {"ready": True}
        elif message["type"] == "move":
            answer = {"move": learner.choose(message["state"], message["legal"], reward)}
        else:
            learner.learn(reward)
            continue
        answers.write(json.dumps(answer) + "\n")
        answers.flush()


if __name__ == "__main__":
    main()
