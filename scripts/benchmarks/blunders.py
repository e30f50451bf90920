"""Plants one blunder in each of an expert's games, and counts how often `arena review` names it.

The script is also the agent. It asks `arena analyze` for the expert's moves, and from a random
step on waits for a chance to blunder. Only games with a blunder that were then lost count.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import timing

Json = Any
STEPS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}
QUIET_JSONL = ("--quiet", "--format=jsonl")


def at_ghost(state: Json, legal: list[Json]) -> Json:
    """A step to a square beside a ghost that is not scared, or onto it."""
    x, y = state["pacman"]["position"]
    ghosts = [ghost["position"] for ghost in state["ghosts"] if ghost["scared_timer"] == 0]
    for move, (right, up) in STEPS.items():
        if move in legal and any(abs(x + right - a) + abs(y + up - b) <= 1 for a, b in ghosts):
            return move
    return None


def ignore_threat(state: Json, legal: list[Json]) -> Json:
    """A stone in the corner, when the other side has a four or an open three."""
    board, size = state["board"], state["size"]
    other = "o" if state["to_move"] == "black" else "x"
    shapes = [".###..", "..###.", ".#.##.", ".##.#.", "####.", ".####", "#.###", "###.#", "##.##"]
    for x in range(size):
        for y in range(size):
            for right, down in [(1, 0), (0, 1), (1, 1), (1, -1)]:
                points = [(x + k * right, y + k * down) for k in range(6)]
                line = "".join(board[b][a] for a, b in points if a < size and 0 <= b < size)
                if line.replace(other, "#").startswith(tuple(shapes)):
                    return legal[0]
    return None


@dataclass
class Case:
    game: str
    blunder: Callable[[Json, list[Json]], Json]
    # The expert's, which the judge has too.
    budget: int
    # The blunder waits for up to so many of the agent's moves.
    delay: int
    spec: str


CASES = {
    "Pac-Man, steps at a ghost": Case("pacman", at_ghost, 6000, 80, "setup.layout = 'courtyard'"),
    "Gomoku, ignores a threat of alphabeta": Case(
        "gomoku", ignore_threat, 20_000, 2, "opponents = ['alphabeta']"
    ),
    "Gomoku, ignores a threat of a weaker expert": Case(
        "gomoku", ignore_threat, 20_000, 8, "opponents = [{ type = 'expert', budget = 500 }]"
    ),
    "Gomoku, ignores a threat of its equal": Case(
        "gomoku", ignore_threat, 20_000, 8, "opponents = [{ type = 'expert', budget = 20000 }]"
    ),
}


def play(binary: Path, name: str) -> None:
    case = CASES[name]
    budget = f"--set=agent.budget={case.budget}"
    command = [str(binary), "analyze", case.game, "--agent=expert", budget]
    expert = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert expert.stdin and expert.stdout

    for message in map(json.loads, sys.stdin):
        if message["type"] == "start":
            setup = message["setup"]
            planted = False
            delay = random.Random(message["seed"]).randint(0, case.delay)
            print('{"ready":true}', flush=True)
        elif message["type"] == "move":
            state = message["state"]
            delay -= 1
            print(json.dumps(setup | state), file=expert.stdin, flush=True)
            move = json.loads(expert.stdout.readline())["move"]
            wrong = None if planted or delay > 0 else case.blunder(state, message["legal"])
            if wrong not in (None, move):
                move = wrong
                planted = True
                with Path("planted.jsonl").open("a") as log:
                    print(json.dumps([state, move]), file=log)
            print(json.dumps({"move": move}), flush=True)


def json_rows(call: timing.Call) -> list[Json]:
    return [json.loads(line) for line in call.output.splitlines()]


def measure(arena: timing.Arena, name: str, runs: int, seed: int) -> str:
    case = CASES[name]
    script = str(Path(__file__).resolve())
    command = json.dumps(
        shlex.join([sys.executable, script, f"--arena={arena.binary}", "--play", name])
    )
    head = f"game = '{case.game}'\nruns = {runs}\nseed = {seed}\n{case.spec}\n"
    spec = arena.write_spec(
        f"{head}agents = [{{ type = 'command', command = {command}, recheck = false }}]"
    )
    log = arena.folder / "planted.jsonl"
    log.touch()
    moves = json_rows(arena.call("run", spec, "--out=run", "--per-move", *QUIET_JSONL))

    planted = [json.loads(line) for line in log.read_text().splitlines()]
    lost = (row for row in moves if row["outcome"] in ("died", "loss"))
    steps = {row["run"]: row["step"] for row in lost if [row["state"], row["move"]] in planted}
    if not steps:
        return "no game was lost after a blunder"

    chosen = "--run=" + ",".join(map(str, steps))
    review = arena.call("review", "run", chosen, f"--set=judge.budget={case.budget}", *QUIET_JSONL)
    rows = json_rows(review)
    seconds = review.cpu / len(rows)
    missed = Counter(row["verdict"] for row in rows if row["step"] != steps[row["run"]])
    found = {row["run"] for row in rows if row["step"] == steps[row["run"]]}

    # A game that the expert loses anyway has no turning point at the blunder.
    expert = f"agents = [{{ type = 'expert', budget = {case.budget} }}]"
    games = json_rows(arena.run(head + expert, "--per-game", "--format=jsonl", threads=0))
    spoilt = {row["run"] for row in games if row["outcome"] in ("completed", "win")} & set(steps)
    return (
        f"{len(found)} of {len(rows)}; {len(found & spoilt)} of {len(spoilt)} won without it; "
        f"{seconds:.2f} CPU-s a game; missed: {dict(missed)}"
    )


def main() -> None:
    parser = timing.parser_with_arena(__doc__)
    parser.add_argument("words", nargs="*", help="run the cases whose names hold one of these")
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--play", choices=CASES, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if options.play:
        return play(options.arena, options.play)

    for name in timing.chosen(CASES, options.words):
        with timing.in_scratch_folder(options.arena) as arena:
            print(f"{name:46}{measure(arena, name, options.runs, options.seed)}", flush=True)


if __name__ == "__main__":
    main()
