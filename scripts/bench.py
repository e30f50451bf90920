"""Measures arena, beside its peers where they install as packages. Start it with bench.sh."""

import argparse
import csv
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import bench_peers as peers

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
class Usage:
    """What one command printed and took."""

    output: str
    cpu: float
    wall: float
    megabytes: float

    def column(self, name: str) -> list[str]:
        return [row[name] for row in csv.DictReader(self.output.splitlines())]

    def total(self, average: str) -> float:
        """The sum over all games of a column of averages."""
        pairs = zip(self.column(average), self.column("runs"), strict=True)
        return sum(float(mean) * int(runs) for mean, runs in pairs)


@dataclass
class Bench:
    """Runs the binary in a scratch folder, and takes medians."""

    binary: Path
    folder: Path
    repeats: int
    # Watching takes time from a run that uses every core.
    watches_memory: bool = False

    def call(self, *arguments: str, given: str = "") -> Usage:
        (self.folder / "in").write_text(given)
        with (self.folder / "in").open() as source, (self.folder / "out").open("w") as sink:
            start, before = time.perf_counter(), children_cpu()
            command = [str(self.binary), *arguments]
            child = subprocess.Popen(command, cwd=self.folder, stdin=source, stdout=sink)
            peak = watch_memory(child) if self.watches_memory else 0.0
            child.wait()
            wall, cpu = time.perf_counter() - start, children_cpu() - before
        if child.returncode != 0:
            raise SystemExit(f"arena {' '.join(arguments)} ended with {child.returncode}")
        return Usage((self.folder / "out").read_text(), cpu, wall, peak)

    def run(self, spec: str, runs: int, threads: int = 1, save: bool = False) -> Usage:
        (self.folder / "s.toml").write_text(spec)
        place = f"--out={tempfile.mkdtemp(dir=self.folder)}" if save else "--no-save"
        return self.call("run", "s.toml", f"--runs={runs}", f"-j{threads}", "--quiet", place)

    def medians(self, *measures: Callable[[], float]) -> list[float]:
        """Takes the measures in turn, so that a change of load hits them alike."""
        rounds = [[measure() for measure in measures] for _ in range(self.repeats)]
        return [statistics.median(values) for values in zip(*rounds, strict=True)]

    def alone(self, measure: Callable[[], float], unit: str) -> str:
        return f"{number(self.medians(measure)[0])} {unit}"

    def beside(self, ours: Callable[[], float], peer: str, theirs: Callable[[], float]) -> str:
        own, other = self.medians(ours, theirs)
        return f"{number(own)} a second; {peer} {number(other)}; {number(own / other)}x"

    def games(self, spec: str, runs: int) -> Callable[[], float]:
        return lambda: runs / self.run(spec, runs).cpu


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def watch_memory(child: subprocess.Popen[bytes]) -> float:
    peak = 0.0
    while child.poll() is None:
        peak = max(peak, peak_megabytes(child.pid))
        time.sleep(0.004)
    return peak


def peak_megabytes(process: int) -> float:
    """Linux's own figure for a child would include this script's memory from before the exec."""
    try:
        found = re.search(r"Name:\s+arena.*VmHWM:\s+(\d+)", read_status(process), re.DOTALL)
    except OSError:
        return 0.0
    return int(found[1]) / 1024 if found else 0.0


def read_status(process: int) -> str:
    return Path(f"/proc/{process}/status").read_text()


def number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


def snake_cycle(bench: Bench) -> str:
    def nanoseconds() -> float:
        usage = bench.run("game = 'snake'\nsetup.size = 30\nagents = ['cycle']", 2000)
        return 1e9 * usage.cpu / usage.total("avg_steps_all")

    return bench.alone(nanoseconds, "ns a step")


def pacman_depth_three(bench: Bench) -> str:
    spec = PACMAN % (2, 3)
    maze = bench.run(spec, 1).column("layout")[0]
    return bench.alone(lambda: bench.run(spec, 1000).cpu, f"ms a game on {maze}")


def pacman_sweep(bench: Bench) -> str:
    usage = bench.run(PACMAN % ([1, 2], [1, 2, 3, 4, 5, 6]), 100, threads=2)
    return f"{number(usage.wall)} s on two threads, on {usage.column('layout')[0]}"


def gomoku_mcts(bench: Bench) -> str:
    def simulations() -> float:
        arguments = ["analyze", "gomoku", "--agent=mcts", "--set=agent.simulations=10000"]
        return 50 * 10_000 / bench.call(*arguments, given='{"moves":[]}\n' * 50).cpu

    return bench.beside(
        simulations, "OpenSpiel", lambda: peers.openspiel_search("gomoku", 10_000, 1)
    )


def gomoku_expert(bench: Bench) -> str:
    def nodes() -> float:
        usage = bench.run("game = 'gomoku'\nagents = ['expert']\nopponents = ['pattern']", 6)
        return usage.total("avg_nodes") / usage.cpu

    return bench.alone(nodes, "nodes a second")


def training(bench: Bench) -> str:
    spec = "game = 'tictactoe'\nagents = [{ type = 'td', episodes = 5e6 }]\nopponents = ['random']"
    return bench.alone(lambda: 5e6 / bench.run(spec, 2).cpu, "games a second")


def python_agent(bench: Bench) -> str:
    (bench.folder / "bot.py").write_text(FIRST_LEGAL_MOVE)
    spec = "game = 'snake'\nagents = [{ type = 'command', command = 'python3 bot.py' }]"

    def moves() -> float:
        usage = bench.run(spec, 20)
        return usage.total("avg_steps_all") / usage.wall

    return bench.alone(moves, "moves a second, by the clock")


def positions(bench: Bench, form: str) -> str:
    spec = "game = 'snake'\nagents = ['cycle']"
    count = bench.run(spec, 200).total("avg_steps_all")
    flags = ["--runs=200", "-j1", "--no-save", "--per-move", f"--format={form}"]
    return bench.alone(lambda: count / bench.call("run", "s.toml", *flags).cpu, "a second")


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


def scaling(bench: Bench) -> str:
    bench = replace(bench, watches_memory=True)
    few, many = (bench.run(TICTACTOE, runs, save=True) for runs in (2_000_000, 20_000_000))
    memory = f"{number(few.megabytes)} and {number(many.megabytes)} MB"
    return f"{many.wall / few.wall:.1f}x the time for 10x the games; {memory}"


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
    "20 million saved games": scaling,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("words", nargs="*", help="run the benchmarks whose names hold one of these")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_intermixed_args()
    words = [word.lower() for word in options.words] or [""]
    chosen = [name for name in BENCHMARKS if any(word in name.lower() for word in words)]
    if not chosen:
        parser.error(f"no benchmark matches; they are: {'; '.join(BENCHMARKS)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.binary.resolve(), Path(folder), max(1, options.repeats))
        for name in chosen:
            print(f"{name:32}{BENCHMARKS[name](bench)}", flush=True)


if __name__ == "__main__":
    main()
