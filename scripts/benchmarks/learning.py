#!/usr/bin/env python3
"""Training moves a CPU second, beside the engine of CS188's reinforcement project.

Usage: scripts/benchmarks/learning.py FOLDER [ARENA]

FOLDER holds that project, with a solution in qlearningAgents.py. Its mazes serve both sides.
"""

import contextlib
import importlib
import io
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

REPEATS = 3
# The engine trains once for each measurement. arena does the same this many times over in one
# command, as a single training would be over before the process had started.
SEEDS = 500
# It also trains once, for this many times the episodes, which leaves out the cost of setting up.
LONGER = 1000


class Task(NamedTuple):
    features: str
    layout: str
    episodes: int


TASKS = [
    Task("table", "smallGrid", 500),
    Task("simple", "mediumGrid", 200),
    Task("simple", "mediumClassic", 25),
]


def engine(task: Task) -> float:
    names = ["pacman", "layout", "ghostAgents", "textDisplay", "qlearningAgents"]
    pacman, layout, ghosts, display, solution = map(importlib.import_module, names)
    if task.features == "table":
        agent = solution.PacmanQAgent(numTraining=task.episodes)
    else:
        agent = solution.ApproximateQAgent(extractor="SimpleExtractor", numTraining=task.episodes)

    maze = layout.getLayout(task.layout)
    opponents = [ghosts.RandomGhost(index + 1) for index in range(maze.getNumGhosts())]
    rules, moves, start = pacman.ClassicGameRules(), 0, time.process_time()
    rules.quiet = True
    with contextlib.redirect_stdout(io.StringIO()):
        for _ in range(task.episodes):
            game = rules.newGame(maze, agent, opponents, display.NullGraphics(), True)
            game.run()
            moves += sum(mover == 0 for mover, _ in game.moveHistory)
    return moves / (time.process_time() - start)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def call(binary: Path, *arguments: str | Path) -> float:
    """The CPU seconds of a whole command."""
    before = children_cpu()
    subprocess.run([binary, *arguments, "--quiet"], check=True, stdout=subprocess.DEVNULL)
    return children_cpu() - before


def arena(binary: Path, task: Task) -> tuple[float, float]:
    """The rates of many short trainings, each with one measured game, and of a long one."""
    layout = Path(f"layouts/{task.layout}.lay").resolve()
    with tempfile.TemporaryDirectory() as folder:
        spec, policy = Path(folder, "s.toml"), Path(folder, "policy.json")
        spec.write_text(
            f"game = 'pacman'\nruns = 1\nsetup.layout = '{layout}'\n"
            f"[[agents]]\ntype = 'qlearning'\nfeatures = '{task.features}'\n"
            f"episodes = {task.episodes}\ntraining_seed = {{ from = 1, to = {SEEDS} }}\n"
        )

        def train(seed: int, episodes: int) -> tuple[int, float]:
            flags = [f"--seed={seed}", f"--episodes={episodes}"]
            seconds = call(binary, "train", "pacman", spec, *flags, "-o", policy)
            return int(json.loads(policy.read_text())["training"]["moves"]), seconds

        each = statistics.mean(train(seed, task.episodes)[0] for seed in range(1, 21))
        short = SEEDS * each / call(binary, "run", spec, "--no-save", "-j1")
        moves, seconds = train(1, LONGER * task.episodes)
        return short, moves / seconds


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    binary = Path(sys.argv[2] if len(sys.argv) > 2 else "target/release/arena").resolve()
    os.chdir(sys.argv[1])
    sys.path.insert(0, os.getcwd())
    sys.dont_write_bytecode = True
    random.seed(1)

    for task in TASKS:
        rounds = [(engine(task), *arena(binary, task)) for _ in range(REPEATS)]
        theirs, short, long = (statistics.median(side) for side in zip(*rounds, strict=True))
        print(f"{task.features} on {task.layout}: the engine {theirs:,.0f}")
        print(
            f"  {SEEDS} trainings of {task.episodes} episodes {short:,.0f}, {short / theirs:,.0f}x"
        )
        print(f"  one long training {long:,.0f}, {long / theirs:,.0f}x", flush=True)


if __name__ == "__main__":
    main()
