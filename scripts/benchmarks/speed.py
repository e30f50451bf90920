"""Measures the command's speed, beside its peers where they install as packages.

    pip install -r scripts/requirements.txt
    python scripts/benchmarks/speed.py --repeats 7 gomoku

Use an idle machine.
"""

from collections.abc import Callable
from dataclasses import dataclass

import peers
import timing

SNAKE = "game = 'snake'\nagents = ['greedy']"
TICTACTOE = "game = 'tictactoe'\nagents = ['random']"
GOMOKU = "game = 'gomoku'\nsetup.opening_stones = 0\nagents = ['random']"
DOUDIZHU = "game = 'doudizhu'\nagents = ['random']"
PACMAN = "game = 'pacman'\nsetup = { layout = 'smallClassic', ghosts = %s }\n"
PACMAN += "agents = [{ type = 'alphabeta', depth = %s }]"
UNEVEN = "game = 'snake'\nsetup.size = [3, 6, 10, 14]\nagents = ['greedy', 'cycle']"
FIRST_LEGAL_MOVE = """\
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{"ready":true}', flush=True)
    elif message["type"] == "move":
        print(json.dumps({"move": message["legal"][0]}), flush=True)
"""


@dataclass
class Bench:
    """Plays specs, and words the medians."""

    arena: timing.Arena
    repeats: int

    def run(self, spec: str, runs: int, threads: int = 1, save: bool = False) -> timing.Call:
        return self.arena.run(spec, f"--runs={runs}", threads=threads, save=save)

    def medians(self, *measures: Callable[[], float]) -> list[float]:
        return timing.medians(self.repeats, *measures)

    def alone(self, measure: Callable[[], float], unit: str) -> str:
        return f"{number(self.medians(measure)[0])} {unit}"

    def beside(self, ours: Callable[[], float], peer: str, theirs: Callable[[], float]) -> str:
        own, other = self.medians(ours, theirs)
        return f"{number(own)} a second; {peer} {number(other)}; {number(own / other)}x"

    def games(self, spec: str, runs: int) -> Callable[[], float]:
        return lambda: runs / self.run(spec, runs).cpu


def number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


def snake_cycle(bench: Bench) -> str:
    def nanoseconds() -> float:
        call = bench.run("game = 'snake'\nsetup.size = 30\nagents = ['cycle']", 2000)
        return 1e9 * call.cpu / call.total("avg_steps_all")

    return bench.alone(nanoseconds, "ns a step")


def pacman_depth_three(bench: Bench) -> str:
    spec = PACMAN % (2, 3)
    maze = bench.run(spec, 1).rows()[0]["layout"]
    return bench.alone(lambda: bench.run(spec, 1000).cpu, f"ms a game on {maze}")


def pacman_sweep(bench: Bench) -> str:
    call = bench.run(PACMAN % ([1, 2], [1, 2, 3, 4, 5, 6]), 100, threads=2)
    return f"{number(call.wall)} s on two threads, on {call.rows()[0]['layout']}"


def gomoku_mcts(bench: Bench) -> str:
    def simulations() -> float:
        arguments = ["analyze", "gomoku", "--agent=mcts", "--set=agent.simulations=10000"]
        return 50 * 10_000 / bench.arena.call(*arguments, stdin='{"moves":[]}\n' * 50).cpu

    return bench.beside(
        simulations, "OpenSpiel", lambda: peers.openspiel_search("gomoku", 10_000, 1)
    )


def gomoku_expert(bench: Bench) -> str:
    def nodes() -> float:
        call = bench.run("game = 'gomoku'\nagents = ['expert']\nopponents = ['pattern']", 6)
        return call.total("avg_nodes") / call.cpu

    return bench.alone(nodes, "nodes a second")


def training(bench: Bench) -> str:
    spec = "game = 'tictactoe'\nagents = [{ type = 'td', episodes = 5e6 }]\nopponents = ['random']"
    return bench.alone(lambda: 5e6 / bench.run(spec, 2).cpu, "games a second")


def python_agent(bench: Bench) -> str:
    (bench.arena.folder / "bot.py").write_text(FIRST_LEGAL_MOVE)
    spec = "game = 'snake'\nagents = [{ type = 'command', command = 'python3 bot.py' }]"

    def moves() -> float:
        call = bench.run(spec, 20)
        return call.total("avg_steps_all") / call.wall

    return bench.alone(moves, "moves a second, by the clock")


def positions(bench: Bench, form: str) -> str:
    spec = "game = 'snake'\nagents = ['cycle']"
    count = bench.run(spec, 200).total("avg_steps_all")
    flags = ["--runs=200", "--per-move", f"--format={form}"]
    return bench.alone(lambda: count / bench.arena.run(spec, *flags).cpu, "a second")


def two_threads(bench: Bench, spec: str, runs: int) -> str:
    one, two = bench.medians(
        lambda: bench.run(spec, runs).wall, lambda: bench.run(spec, runs, 2).wall
    )
    return f"{one / two:.2f}x one thread"


def saving(bench: Bench) -> str:
    saved, unsaved = bench.medians(
        lambda: bench.run(SNAKE, 10_000, save=True).wall, lambda: bench.run(SNAKE, 10_000).wall
    )
    return f"{saved / unsaved - 1:+.1%} against --no-save"


BENCHMARKS: dict[str, Callable[[Bench], str]] = {
    "random tic-tac-toe games": lambda bench: bench.beside(
        bench.games(TICTACTOE, 10_000_000),
        "OpenSpiel",
        lambda: peers.openspiel_search("tic_tac_toe", 10, 1000),
    ),
    "random Gomoku games": lambda bench: bench.beside(
        bench.games(GOMOKU, 1_000_000),
        "OpenSpiel",
        lambda: peers.openspiel_search("gomoku", 10, 50),
    ),
    "Gomoku MCTS simulations": gomoku_mcts,
    "random Dou Dizhu games": lambda bench: bench.beside(
        bench.games(DOUDIZHU, 500_000), "OpenSpiel", lambda: peers.openspiel_games("dou_dizhu")
    ),
    "random Dou Dizhu games, RLCard": lambda bench: bench.beside(
        bench.games(DOUDIZHU, 500_000), "RLCard", peers.rlcard_games
    ),
    "Snake greedy, 10x10": lambda bench: bench.alone(
        lambda: bench.run(SNAKE, 5000).cpu / 5, "ms a game"
    ),
    "Snake cycle, 30x30": snake_cycle,
    "Pac-Man alpha-beta, depth 3": pacman_depth_three,
    "Pac-Man depths 1 to 6": pacman_sweep,
    "tic-tac-toe training": training,
    "Gomoku expert": gomoku_expert,
    "Python agent in Snake": python_agent,
    "Snake positions as jsonl": lambda bench: positions(bench, "jsonl"),
    "Snake positions as csv": lambda bench: positions(bench, "csv"),
    "two threads, one cell": lambda bench: two_threads(bench, SNAKE, 10_000),
    "two threads, uneven sweep": lambda bench: two_threads(bench, UNEVEN, 1500),
    "saving Snake's records": saving,
}


def main() -> None:
    parser = timing.parser_with_arena(__doc__)
    parser.add_argument("words", nargs="*", help="run the benchmarks whose names hold one of these")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_intermixed_args()
    with timing.in_scratch_folder(options.arena) as arena:
        bench = Bench(arena, max(1, options.repeats))
        for name in timing.chosen(BENCHMARKS, options.words):
            print(f"{name:32}{BENCHMARKS[name](bench)}", flush=True)


if __name__ == "__main__":
    main()
