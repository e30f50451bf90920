"""Measures games in Python in `arena.run`, beside a bare loop and beside OpenSpiel's search.

    pip install '.[all]' pygame
    python scripts/benchmarks/python_games.py [loops threads mcts openspiel]

CPU time includes that of the workers, and their start.
"""

from __future__ import annotations

import random
import runpy
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import pyspiel
from pettingzoo.classic import connect_four_v3  # type: ignore[import-untyped]
from python_agents import anything, run
from timing import compare, main, runs_for

import arena

CONNECT_FOUR = Path(__file__).parents[2] / "examples" / "connect4.py"
Loop = Callable[[int], None]


def class_loop(runs: int) -> None:
    kind = runpy.run_path(str(CONNECT_FOUR))["ConnectFour"]
    rng = random.Random(1)
    for _ in range(runs):
        game = kind(rng)
        while game.seat is not None:
            game.play(rng.choice(game.legal()), rng)
        game.score(0)


def openspiel_loop(name: str, runs: int) -> None:
    game = pyspiel.load_game(name)
    for _ in range(runs):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                outcomes, weights = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(random.choices(outcomes, weights)[0])
            else:
                state.apply_action(random.choice(state.legal_actions()))
        state.returns()


def gymnasium_loop(name: str, runs: int) -> None:
    env: Any = gymnasium.make(name)
    actions = range(env.action_space.n)
    for seed in range(runs):
        env.reset(seed=seed)
        is_over = False
        while not is_over:
            _, _, terminated, truncated, _ = env.step(random.choice(actions))
            is_over = terminated or truncated


def pettingzoo_loop(runs: int) -> None:
    env = connect_four_v3.env()
    for seed in range(runs):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            legal = np.flatnonzero(seen["action_mask"])
            env.step(None if terminated or truncated else random.choice(legal.tolist()))


LOOPS: dict[str, Loop] = {
    f"{CONNECT_FOUR}:ConnectFour": class_loop,
    "openspiel:tic_tac_toe": partial(openspiel_loop, "tic_tac_toe"),
    "openspiel:leduc_poker": partial(openspiel_loop, "leduc_poker"),
    "gymnasium:FrozenLake-v1": partial(gymnasium_loop, "FrozenLake-v1"),
    "pettingzoo:classic.connect_four_v3": pettingzoo_loop,
}


def loops(seconds: float) -> None:
    for name, loop in LOOPS.items():
        runs = runs_for(loop, seconds)
        for label, agent in (("random", "random"), ("a function", anything)):
            title = f"{Path(name).name}, {label}, over the loop"
            compare(title, partial(run, name, runs, agent), partial(loop, runs))


def threads(seconds: float) -> None:
    for name, loop in LOOPS.items():
        play = partial(run, name, runs_for(loop, 2 * seconds), "random")
        title = f"{Path(name).name}, one thread over two"
        compare(title, play, partial(play, threads=2), time.monotonic)


class MCTSBot:
    """OpenSpiel's search in C++, with its solver and one rollout for each simulation."""

    def __init__(self, simulations: int, uct_c: float) -> None:
        self.simulations = simulations
        self.uct_c = uct_c

    def choose(self, state: arena.State) -> int:
        position = state.instance().state
        evaluator = pyspiel.RandomRolloutEvaluator(1, random.getrandbits(31))
        seed = random.getrandbits(31)
        bot = pyspiel.MCTSBot(
            position.get_game(), evaluator, self.uct_c, self.simulations, 1000, True, seed, False
        )
        return int(bot.step(position))


def mcts(_: float) -> None:
    """2 is the constant of OpenSpiel's examples, for results from -1 to 1."""
    for simulations, runs in ((100, 1000), (1000, 200)):
        ours = {"type": "mcts", "simulations": simulations}
        theirs = {"type": MCTSBot, "simulations": simulations, "uct_c": [1, 2]}
        spec = {
            "game": "openspiel:connect_four",
            "runs": runs,
            "agents": [ours],
            "opponents": [theirs],
        }
        for row in arena.run(spec, progress=False).summary:
            share, low, high = ((1 + row[f"avg_score{end}"]) / 2 for end in ("", "_lo", "_hi"))
            title = f"{simulations} simulations, uct_c {row['opponent_params.uct_c']}"
            print(f"{title}: {share:.1%} of the points ({low:.1%} to {high:.1%})", flush=True)


def openspiel(_: float) -> None:
    names = [it.short_name for it in pyspiel.registered_games() if it.default_loadable]
    played = 0
    for name in names:
        try:
            arena.run({"game": f"openspiel:{name}", "runs": 2, "agents": ["random"]}).check()
            played += 1
        except (RuntimeError, ValueError) as error:
            print(f"{name}: {str(error).splitlines()[0]}", flush=True)
    print(f"{played} of {len(names)} games play")


if __name__ == "__main__":
    main(__doc__, loops, threads, mcts, openspiel)
