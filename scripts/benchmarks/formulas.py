"""What a formula or a table costs beside the built-in one that it equals, and what depth 5 costs."""

from functools import partial
from pathlib import Path

import timing

PAGE = (Path(__file__).parents[2] / "docs/formulas.md").read_text(encoding="utf-8")
BETTER = PAGE.partition("### The built-in evaluations")[2].split('"""')[1]
GOMOKU, TICTACTOE = PAGE.partition("### The built-in searches")[2].split('"""')[1:4:2]
TABLE = """patterns = { XXXXX = 50000, '.XXXX.' = 4320, '.XXX.' = 800, 'XXXX.' = 800, \
'.XX.X.' = 720, 'XX.XX' = 720, '.XXX.X' = 720, 'XXX.X' = 700, '..XX..' = 120, '.X.X.' = 100, \
'..X..' = 20 }"""
# A pattern that needs the largest look-up, and whose score changes no move.
WIDEST = TABLE.replace(" }", ", 'X.....X' = 0 }")
REPEATS = 5


def milliseconds(arena: timing.Arena, keys: str, runs: int) -> float:
    """For a game of expectimax on smallClassic, with two ghosts."""
    head = f"game = 'pacman'\nruns = {runs}\nsetup.layout = 'smallClassic'\n"
    call = arena.run(f"{head}[[agents]]\ntype = 'expectimax'\n{keys}\n", "--strict-layouts")
    return 1000 * call.cpu / runs


def nanoseconds(arena: timing.Arena, game: str, keys: str, runs: int) -> float:
    """For a node of alphabeta against random, with all else that a game takes."""
    head = f"game = '{game}'\nruns = {runs}\nopponents = ['random']\n"
    call = arena.run(f"{head}[[agents]]\ntype = 'alphabeta'\n{keys}\n")
    return 1e9 * call.cpu / call.total("avg_nodes")


def compare_searches(arena: timing.Arena, game: str, runs: int, rivals: dict[str, str]) -> None:
    sides = {"built in": "", **rivals}
    measures = [partial(nanoseconds, arena, game, keys, runs) for keys in sides.values()]
    times = timing.medians(REPEATS, *measures)
    for name, took in zip(sides, times, strict=True):
        print(f"{game:10}{name:14}{took:.1f} ns a node; {took / times[0]:.2f}x", flush=True)


def measure(arena: timing.Arena) -> None:
    tables = {"table": TABLE, "widest table": WIDEST}
    compare_searches(arena, "gomoku", 300, {**tables, "formula": f"formula = '''{GOMOKU}'''"})
    compare_searches(arena, "tictactoe", 3000, {"formula": f"formula = '''{TICTACTOE}'''"})

    for distance in ["manhattan", "maze"]:
        shared = f"depth = 3\ndistance = '{distance}'\n"
        sides = [f"{shared}eval = 'better'", f"{shared}formula = '''{BETTER}'''"]
        measures = [partial(milliseconds, arena, keys, 100) for keys in sides]
        built_in, formula = timing.medians(REPEATS, *measures)
        times = f"better {built_in:.2f} ms a game, as a formula {formula:.2f}"
        print(f"depth 3, {distance:10}{times}; {formula / built_in:.2f}x", flush=True)

    for evaluation in ["score", "better"]:
        took = milliseconds(arena, f"depth = 5\neval = '{evaluation}'", 20)
        print(f"depth 5, {evaluation:10}{took:.1f} ms a game", flush=True)


if __name__ == "__main__":
    with timing.in_scratch_folder(timing.parser_with_arena(__doc__).parse_args().arena) as scratch:
        measure(scratch)
