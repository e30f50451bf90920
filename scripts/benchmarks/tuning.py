"""Measures `arena tune` beside Optuna's TPE and random search, at equal games.

It needs `pip install optuna`. Every tuner gets the same ranges and the same start. What each one
recommends is then scored on games that none of them saw.
"""

import json
import statistics
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import optuna
import timing
import tomllib

BUDGETS = (5_000, 20_000)
# The games of one trial. The table shows each, so that the peer can be taken at its best.
BATCHES = {"Optuna": (100, 500), "random search": (250,)}
SCORING_SEED = 1_000_000_007
TASKS = Path(__file__).with_name("tuning_tasks")

Values = dict[str, Any]


@dataclass
class Task:
    """A spec with a [tune], whose `runs` score a recommendation."""

    arena: timing.Arena
    spec: Path

    def __post_init__(self) -> None:
        tune = tomllib.loads(self.spec.read_text())["tune"]
        self.figure: str = tune["figure"]
        self.ranges: dict[str, Any] = tune["ranges"]
        self.scores: dict[str, float] = {}

    def rows(self, command: str, *flags: str) -> list[dict[str, str]]:
        return self.arena.call(command, self.spec, "--no-save", "-q", "-j1", *flags).rows()

    def play(self, values: Values, seed: int, *flags: str) -> float:
        changes = [f"--set=agent.{key}={value}" for key, value in values.items()]
        return float(self.rows("run", f"--seed={seed}", *changes, *flags)[0][self.figure])

    def score(self, values: Values) -> float:
        key = json.dumps(values)
        if key not in self.scores:
            self.scores[key] = self.play(values, SCORING_SEED)
        return self.scores[key]

    def start(self) -> Values:
        shown = self.rows("tune", "--games=40", "--runs=2")[0]
        return {key: parsed(shown[key]) for key in self.ranges}

    def tune(self, games: int, seed: int) -> Values:
        winner = self.rows("tune", f"--games={games}", f"--seed={seed}", "--runs=2")[1]
        return {key: winner[key] for key in self.ranges}

    def suggest(self, trial: optuna.Trial) -> Values:
        values: Values = {}
        for key, span in self.ranges.items():
            if isinstance(span, list):
                values[key] = trial.suggest_categorical(key, span)
            else:
                draw = trial.suggest_int if isinstance(span["from"], int) else trial.suggest_float
                values[key] = draw(key, span["from"], span["to"], log=span.get("log", False))
        return values

    def study(self, peer: str, batch: int, start: Values, seed: int) -> list[Values]:
        """The peer's best trial at each budget. Each trial has a seed of its own."""
        samplers = optuna.samplers
        sampler = samplers.TPESampler if peer == "Optuna" else samplers.RandomSampler
        study = optuna.create_study(direction="maximize", sampler=sampler(seed=seed))
        study.enqueue_trial(start)

        def objective(trial: optuna.Trial) -> float:
            return self.play(self.suggest(trial), seed * 10_000 + trial.number, f"--runs={batch}")

        best = []
        for spent, budget in pairwise((0, *BUDGETS)):
            study.optimize(objective, n_trials=(budget - spent) // batch)
            best.append(study.best_params)
        return best


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def measure(task: Task, repeats: int, only: str | None) -> None:
    start = task.start()
    scores: dict[tuple[str, int], list[float]] = defaultdict(list)
    for seed in range(1, repeats + 1):
        for budget in BUDGETS if only != "peers" else ():
            scores["arena", budget].append(task.score(task.tune(budget, seed)))

        for peer, batches in BATCHES.items() if only != "arena" else ():
            for batch in batches:
                for budget, best in zip(BUDGETS, task.study(peer, batch, start, seed), strict=True):
                    scores[f"{peer}, {batch} games a trial", budget].append(task.score(best))

    print(f"{task.spec.stem}: {task.figure} is {task.score({}):.4g} at the start")
    for (tuner, budget), found in scores.items():
        error = statistics.stdev(found) / len(found) ** 0.5
        print(f"  {tuner:34} {budget:6} games: {statistics.mean(found):8.4g} ± {error:.2g} (s.e.)")


def main() -> None:
    parser = timing.parser_with_arena(__doc__)
    parser.add_argument("tasks", type=Path, nargs="*", default=sorted(TASKS.glob("*.toml")))
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--only", choices=["arena", "peers"])
    options = parser.parse_intermixed_args()

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    print(f"Optuna {optuna.__version__}, {options.repeats} repeats")
    with timing.in_scratch_folder(options.arena) as arena:
        for spec in options.tasks:
            measure(Task(arena, spec.resolve()), options.repeats, options.only)


if __name__ == "__main__":
    main()
