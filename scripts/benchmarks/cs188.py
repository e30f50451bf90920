"""Times CS188 homework on native states and on the course's engine, and compares its moves.

Each student's alpha-beta at depth 3 answers the same positions of `expert`'s games on smallClassic,
by the score and by their own evaluation. It needs arena's Python package, and a course folder.
"""

import argparse
import json
import multiprocessing
import statistics
import sys
from pathlib import Path
from typing import Any

import timing

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import cs188_agent as adapter

EVALUATIONS = ["scoreEvaluationFunction", "better"]


def positions(options: argparse.Namespace) -> list[bytes]:
    """Move messages: the first of a game, and then some from all through it."""
    layout = json.dumps(str(options.course.resolve() / "layouts" / "smallClassic.lay"))
    spec = f"game = 'pacman'\nruns = 1\nagents = ['expert']\nsetup.layout = {layout}"
    with timing.in_scratch_folder(options.arena) as arena:
        call = arena.run(spec, "--per-move", "--format=jsonl", f"--seed={options.seed}")
    lines = call.output.encode().splitlines()
    return lines[:: max(1, len(lines) // options.positions)]


def answer(course: Path, student: Path, engine: str, evaluation: str, lines: list[bytes]) -> Any:
    """The moves, their CPU time and any notice, or None if the homework fails."""
    sys.stdout = sys.stderr
    given = {"pacman": "AlphaBetaAgent", "agentArgs": f"depth=3,evalFn={evaluation}"}
    options = argparse.Namespace(
        course=course, submission=[student], engine=engine, numTraining=None, **given
    )
    try:
        player = adapter.Player(options)
        player.start({"game": "pacman", "seed": 1, "params": {}})
        began = timing.cpu_time()
        moves = [player.move(line, json.loads(line)["state"]) for line in lines]
    except (Exception, SystemExit):  # noqa: BLE001 (unfinished homework)
        return None
    return moves, timing.cpu_time() - began, player.notice


def main() -> None:
    parser = timing.parser_with_arena(__doc__)
    parser.add_argument("course", type=Path)
    parser.add_argument("students", type=Path, nargs="+")
    parser.add_argument("--positions", type=int, default=30)
    parser.add_argument("--seed", default="1")
    options = parser.parse_args()

    lines = positions(options)
    differing = 0
    # The adapter takes over a process's imports, so each trial gets a new one.
    with multiprocessing.Pool(2, maxtasksperchild=1) as pool:
        for evaluation in EVALUATIONS:
            ratios = []
            for student in options.students:
                engines = ["course", "native"]
                trials = [(options.course, student, e, evaluation, lines) for e in engines]
                theirs, ours = pool.starmap(answer, trials, chunksize=1)
                differing += (theirs and theirs[0]) != (ours and ours[0])
                if theirs and ours:
                    ratios.append(theirs[1] / ours[1])
                    times = f"{theirs[1]:.3f} s, {ours[1]:.3f} s, {ratios[-1]:.1f} times"
                    print(f"{student.name}: {times} {ours[2]}", flush=True)

            figures = f"median {statistics.median(ratios):.1f}, worst {min(ratios):.1f}"
            print(f"{evaluation}: {len(ratios)} students, {len(lines)} positions, {figures}\n")
    sys.exit(f"{differing} chose other moves" if differing else 0)


if __name__ == "__main__":
    main()
