#!/usr/bin/env python3
"""What a formula or a table costs beside the built-in one that it equals, and what depth 5 costs.

Usage: scripts/benchmarks/formulas.py [ARENA]
"""

import csv
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ARENA = Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/arena").resolve()
PAGE = (Path(__file__).parents[2] / "docs/formulas.md").read_text(encoding="utf-8")
BETTER = PAGE.partition("### The built-in evaluations")[2].split('"""')[1]
GOMOKU, TICTACTOE = PAGE.partition("### The built-in searches")[2].split('"""')[1:4:2]
TABLE = """patterns = { XXXXX = 50000, '.XXXX.' = 4320, '.XXX.' = 800, 'XXXX.' = 800, \
'.XX.X.' = 720, 'XX.XX' = 720, '.XXX.X' = 720, 'XXX.X' = 700, '..XX..' = 120, '.X.X.' = 100, \
'..X..' = 20 }"""
# A pattern that needs the largest look-up, and whose score changes no move.
WIDEST = TABLE.replace(" }", ", 'X.....X' = 0 }")
REPEATS = 5


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def milliseconds(keys: str, runs: int) -> float:
    """For a game of expectimax on smallClassic, with two ghosts."""
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "s.toml")
        head = f"game = 'pacman'\nruns = {runs}\nsetup.layout = 'smallClassic'\n"
        spec.write_text(f"{head}[[agents]]\ntype = 'expectimax'\n{keys}\n")
        before = children_cpu()
        command: list[str | Path] = [ARENA, "run", spec, "--no-save", "--quiet", "-j1"]
        subprocess.run([*command, "--strict-layouts"], check=True, stdout=subprocess.DEVNULL)
        return 1000 * (children_cpu() - before) / runs


def nanoseconds(game: str, keys: str, runs: int) -> float:
    """For a node of alphabeta against random, with all else that a game takes."""
    with tempfile.TemporaryDirectory() as folder:
        spec = Path(folder, "s.toml")
        head = f"game = '{game}'\nruns = {runs}\nopponents = ['random']\n"
        spec.write_text(f"{head}[[agents]]\ntype = 'alphabeta'\n{keys}\n")
        before = children_cpu()
        command: list[str | Path] = [ARENA, "run", spec, "--no-save", "--quiet", "-j1"]
        table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        nodes = float(next(csv.DictReader(table.splitlines()))["avg_nodes"])
        return 1e9 * (children_cpu() - before) / (runs * nodes)


def compare_searches(game: str, runs: int, rivals: dict[str, str]) -> None:
    sides = {"built in": "", **rivals}
    rounds = [[nanoseconds(game, keys, runs) for keys in sides.values()] for _ in range(REPEATS)]
    times = [statistics.median(side) for side in zip(*rounds, strict=True)]
    for name, took in zip(sides, times, strict=True):
        print(f"{game:10}{name:14}{took:.1f} ns a node; {took / times[0]:.2f}x", flush=True)


def main() -> None:
    tables = {"table": TABLE, "widest table": WIDEST}
    compare_searches("gomoku", 300, {**tables, "formula": f"formula = '''{GOMOKU}'''"})
    compare_searches("tictactoe", 3000, {"formula": f"formula = '''{TICTACTOE}'''"})

    for distance in ["manhattan", "maze"]:
        shared = f"depth = 3\ndistance = '{distance}'\n"
        sides = [f"{shared}eval = 'better'", f"{shared}formula = '''{BETTER}'''"]
        rounds = [[milliseconds(keys, 100) for keys in sides] for _ in range(REPEATS)]
        built_in, formula = (statistics.median(side) for side in zip(*rounds, strict=True))
        times = f"better {built_in:.2f} ms a game, as a formula {formula:.2f}"
        print(f"depth 3, {distance:10}{times}; {formula / built_in:.2f}x", flush=True)

    for evaluation in ["score", "better"]:
        took = milliseconds(f"depth = 5\neval = '{evaluation}'", 20)
        print(f"depth 5, {evaluation:10}{took:.1f} ms a game", flush=True)


if __name__ == "__main__":
    main()
