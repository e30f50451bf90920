"""Training moves a CPU second, beside the engine of CS188's reinforcement project.

FOLDER holds that project, with a solution in qlearningAgents.py. Its mazes serve both sides.
"""

import contextlib
import importlib
import io
import json
import os
import random
import statistics
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

import timing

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
    rules = pacman.ClassicGameRules()
    rules.quiet = True
    moves = 0
    start = timing.cpu_time()
    with contextlib.redirect_stdout(io.StringIO()):
        for _ in range(task.episodes):
            game = rules.newGame(maze, agent, opponents, display.NullGraphics(), True)
            game.run()
            moves += sum(mover == 0 for mover, _ in game.moveHistory)
    return moves / (timing.cpu_time() - start)


def spec(task: Task) -> str:
    layout = Path(f"layouts/{task.layout}.lay").resolve()
    return (
        f"game = 'pacman'\nruns = 1\nsetup.layout = '{layout}'\n"
        f"[[agents]]\ntype = 'qlearning'\nfeatures = '{task.features}'\n"
        f"episodes = {task.episodes}\ntraining_seed = {{ from = 1, to = {SEEDS} }}\n"
    )


def train(arena: timing.Arena, task: Task, seed: int, episodes: int) -> tuple[int, float]:
    """The moves of one training, and its CPU seconds."""
    policy = arena.folder / "policy.json"
    flags = [f"--seed={seed}", f"--episodes={episodes}", "--quiet"]
    call = arena.call("train", "pacman", arena.write_spec(spec(task)), *flags, "-o", policy)
    return int(json.loads(policy.read_text())["training"]["moves"]), call.cpu


def short_trainings(arena: timing.Arena, task: Task) -> float:
    """Each of them ends with one measured game."""
    moves = statistics.mean(train(arena, task, seed, task.episodes)[0] for seed in range(1, 21))
    return SEEDS * moves / arena.run(spec(task)).cpu


def long_training(arena: timing.Arena, task: Task) -> float:
    moves, seconds = train(arena, task, 1, LONGER * task.episodes)
    return moves / seconds


def measure(arena: timing.Arena, task: Task) -> None:
    theirs, short, long = timing.medians(
        REPEATS,
        partial(engine, task),
        partial(short_trainings, arena, task),
        partial(long_training, arena, task),
    )
    print(f"{task.features} on {task.layout}: the engine {theirs:,.0f}")
    print(f"  {SEEDS} trainings of {task.episodes} episodes {short:,.0f}, {short / theirs:,.0f}x")
    print(f"  one long training {long:,.0f}, {long / theirs:,.0f}x", flush=True)


def main() -> None:
    parser = timing.parser_with_arena(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    options = parser.parse_args()

    with timing.in_scratch_folder(options.arena) as arena:
        os.chdir(options.folder)
        sys.path.insert(0, os.getcwd())
        sys.dont_write_bytecode = True
        random.seed(1)
        for task in TASKS:
            measure(arena, task)


if __name__ == "__main__":
    main()
