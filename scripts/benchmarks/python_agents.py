"""Measures Python agents in `arena.run`, each beside the loop that its user could write.

    pip install '.[gymnasium]' stable-baselines3
    python scripts/benchmarks/python_agents.py [plain threads network sb3 waiting checkpoints]

CPU time includes that of the workers, and their start. `waiting` needs Linux.
"""

from __future__ import annotations

import asyncio
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

# Each side gets one core.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from timing import compare, cpu_time, main, runs_for, timed

import arena

GAMES = ("snake", "pacman", "gomoku", "tictactoe", "doudizhu")


def anything(state: arena.State) -> Any:
    return random.choice(state.legal())


def by_hand(name: str, runs: int) -> None:
    game = arena.Game(name)
    for run in range(runs):
        state = game.new(seed=1, run=run)
        while state.seat is not None:
            state.play(anything(state))


def run(name: str, runs: int, agent: Any, opponent: Any = "random", threads: int = 1) -> Any:
    opponents = [opponent] if arena.Game(name).seats > 1 else None
    spec = {"game": name, "runs": runs, "agents": [agent], "opponents": opponents}
    results = arena.run(spec, threads=threads, progress=False)
    results.check()
    return results


def plain(seconds: float) -> None:
    """In a match, the loop moves for every seat, and so does the function against itself."""
    for name in GAMES:
        runs = runs_for(partial(by_hand, name), seconds)
        loop = partial(by_hand, name, runs)
        compare(f"{name}, over the loop", partial(run, name, runs, anything), loop)
        if arena.Game(name).seats > 1:
            ours = partial(run, name, runs, anything, anything)
            compare(f"{name} against itself, over the loop", ours, loop)


def threads(seconds: float) -> None:
    for name in GAMES:
        play = partial(run, name, runs_for(partial(by_hand, name), 2 * seconds), anything)
        compare(f"{name}, one thread over two", play, partial(play, threads=2), time.monotonic)


class Network:
    """Two hidden layers of 128, with random weights."""

    def __init__(self, game: arena.Game) -> None:
        sizes = [int(np.prod(game.observation_shape)), 128, 128, game.num_actions]
        normal = np.random.default_rng(1).standard_normal
        self.layers = [normal(sizes[i : i + 2], np.float32) for i in range(3)]

    def __call__(self, observations: Any, masks: Any) -> Any:
        values = observations.reshape(len(masks), -1).astype(np.float32)
        for layer in self.layers[:-1]:
            values = np.maximum(values @ layer, 0)
        return np.where(masks, values @ self.layers[-1], -np.inf).argmax(axis=1)


class Many:
    """The same network through `choose_many`."""

    def __init__(self, network: Network) -> None:
        self.network = network

    def choose_many(self, states: list[arena.State]) -> list[Any]:
        actions = self.network(*arena.observe(states)).tolist()
        return [state.to_move(action) for state, action in zip(states, actions, strict=True)]


def vector_loop(act: Network, runs: int) -> None:
    envs = arena.make_vec("pacman", 250)
    observations, info = envs.reset(seed=1)
    ended = 0
    while ended < runs:
        actions = act(observations, info["action_mask"])
        observations, _, terminated, truncated, info = envs.step(actions)
        ended += int(np.count_nonzero(terminated | truncated))


def network(seconds: float) -> None:
    act = Network(arena.Game("pacman"))
    runs = round(2000 * seconds / timed(partial(vector_loop, act, 2000)))
    for name, agent in [("Policy", arena.Policy(act, batched=True)), ("choose_many", Many(act))]:
        ours = partial(run, "pacman", runs, agent)
        compare(f"{name}, over make_vec", ours, partial(vector_loop, act, runs))


def new_model(seed: int) -> Any:
    from sb3_contrib import MaskablePPO

    return MaskablePPO("MlpPolicy", arena.make("pacman"), seed=seed)


def sb3(seconds: float) -> None:
    """Its own loop plays fewer games, and is scaled up by the moves."""
    from sb3_contrib.common.maskable.evaluation import evaluate_policy

    model = new_model(1)
    start = cpu_time()
    _, lengths = evaluate_policy(model, model.env, 100, return_episode_rewards=True, warn=False)
    theirs = sum(lengths) / (cpu_time() - start)

    runs = round(100 * theirs * seconds / statistics.mean(lengths))
    start = cpu_time()
    row = run("pacman", runs, arena.Policy(model)).summary[0]
    spent = cpu_time() - start
    ours = runs * row["avg_steps_all"] / spent
    print(f"SB3: {ours:,.0f} moves a second over {spent:.0f} s, against {theirs:,.0f}")
    print(f"  ratio {ours / theirs:.1f}")


def waiting(_: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "processes.log")

        class Waiter:
            async def choose(self, state: arena.State) -> Any:
                await asyncio.sleep(0.5)
                return anything(state)

            def end(self, _: object) -> None:
                peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
                with log.open("a") as file:
                    print(os.getpid(), peak, file=file)

        start = time.monotonic()
        results = run("tictactoe", 256, {"type": Waiter, "concurrency": 256}, threads=0)
        spent = time.monotonic() - start
        processes, peaks = zip(*map(str.split, log.read_text().splitlines()), strict=True)

    own = Counter(row["run"] for row in results.moves() if row["seat"] == row["run"] % 2)
    least = 0.5 * max(own.values())
    print(f"256 waiting games: {spent:.2f} s against {least} s, ratio {spent / least:.2f}")
    print(f"  {len(set(processes))} process of {max(map(int, peaks)) / 1024:.0f} MB")


def checkpoints(_: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "processes.log")

        class Logged(arena.Policy):
            def end(self, _: object) -> None:
                with log.open("a") as file:
                    print(os.getpid(), file=file)

        spec = {"game": "pacman", "runs": 20, "agents": [Logged(new_model(i)) for i in range(6)]}
        spent = timed(partial(arena.run, spec, threads=2, progress=False), time.monotonic)
        processes = set(log.read_text().split())
    print(f"6 checkpoints on 2 threads: {len(processes)} processes import torch, {spent:.1f} s")


if __name__ == "__main__":
    main(__doc__, plain, threads, network, sb3, waiting, checkpoints)
