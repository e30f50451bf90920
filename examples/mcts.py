"""Monte Carlo tree search in plain Python, for tic-tac-toe and Gomoku.

Run it with `python examples/mcts.py`, once the package is installed.
"""

from __future__ import annotations

import argparse
import math
from typing import Any

import arena


class Node:
    """A position, with the points that its play-outs gave the seat that moved into it."""

    def __init__(self, state: arena.State, move: Any = None) -> None:
        self.state = state
        self.move = move
        self.untried = state.legal()
        self.children: list[Node] = []
        self.visits = 0
        self.points = 0.0

    def simulate(self) -> arena.State:
        """Goes down the tree to a new node, and returns the finished game of its play-out."""
        self.visits += 1
        seat = self.state.seat
        if seat is None or self.visits == 1:
            return self.state.playout()

        if self.untried:
            move = self.untried.pop()
            state = self.state.copy()
            state.play(move)
            child = Node(state, move)
            self.children.append(child)
        else:
            child = max(self.children, key=self.upper_confidence_bound)

        end = child.simulate()
        child.points += end.score(seat)
        return end

    def upper_confidence_bound(self, child: Node) -> float:
        return child.points / child.visits + math.sqrt(math.log(self.visits) / child.visits)


class MCTS:
    """Plays the move that the search has visited most."""

    def __init__(self, simulations: int = 1000) -> None:
        self.simulations = simulations

    def choose(self, state: arena.State) -> Any:
        root = Node(state)
        for _ in range(self.simulations):
            root.simulate()
        return max(root.children, key=lambda child: child.visits).move


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    spec = {"game": "tictactoe", "agents": [MCTS], "opponents": ["random", "perfect"]}
    print(arena.run(spec, runs=parser.parse_args().runs))
