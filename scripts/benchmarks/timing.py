"""How every benchmark here measures: in CPU time, with the sides in turn, and by the median."""

import argparse
import csv
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TextIO

RELEASE_BUILD = Path(__file__).resolve().parents[2] / "target/release/arena"

Clock = Callable[[], float]
Work = Callable[[], object]


def cpu_time() -> float:
    """The seconds of this process, and of the children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Work, clock: Clock = cpu_time) -> float:
    start = clock()
    work()
    return clock() - start


def rate(work: Callable[[], int], seconds: float) -> float:
    """Repeats `work`, which returns how much it did, and gives the amount a CPU second."""
    work()  # warms up, and compiles
    # Asking for the children's time would slow the shortest work down.
    start = time.process_time()
    done = 0
    while (spent := time.process_time() - start) < seconds:
        done += work()
    return done / spent


def medians(repeats: int, *measures: Callable[[], float]) -> list[float]:
    """Takes the measures in turn, so that a change of load hits them alike."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [statistics.median(values) for values in zip(*rounds, strict=True)]


def compare(name: str, ours: Work, theirs: Work, clock: Clock = cpu_time) -> None:
    """Prints the seconds of both sides, and their ratio."""
    first, second = medians(3, partial(timed, ours, clock), partial(timed, theirs, clock))
    print(f"{name}: {first:.2f} s against {second:.2f} s, ratio {first / second:.2f}", flush=True)


def runs_for(play: Callable[[int], None], seconds: float) -> int:
    """An even number of games that takes about that long."""
    runs = 10
    while (spent := timed(partial(play, runs))) < 0.2:
        runs *= 2
    return 2 * round(runs * seconds / spent / 2)


@dataclass
class Call:
    """What one command printed, and the seconds that it took."""

    output: str
    cpu: float
    wall: float

    def rows(self) -> list[dict[str, str]]:
        return list(csv.DictReader(self.output.splitlines()))

    def total(self, average: str) -> float:
        """The sum over all games of a column of averages."""
        return sum(float(row[average]) * int(row["runs"]) for row in self.rows())


@dataclass
class Arena:
    """The `arena` command, in a scratch folder."""

    binary: Path
    folder: Path

    def call(self, *arguments: str | Path, stdin: str = "", stderr: TextIO | None = None) -> Call:
        # Through a pipe, reading the output would count too.
        with tempfile.TemporaryFile("w+", encoding="utf-8") as out:
            command = [self.binary, *arguments]
            cpu_start = cpu_time()
            wall_start = time.monotonic()
            subprocess.run(
                command,
                cwd=self.folder,
                input=stdin.encode(),
                stdout=out,
                stderr=stderr,
                check=True,
            )
            cpu = cpu_time() - cpu_start
            wall = time.monotonic() - wall_start
            out.seek(0)
            return Call(out.read(), cpu, wall)

    def write_spec(self, text: str) -> Path:
        spec = self.folder / "s.toml"
        spec.write_text(text, encoding="utf-8")
        return spec

    def run(self, spec: str, *flags: str, threads: int = 1, save: bool = False) -> Call:
        """Plays the text of a spec."""
        place = f"--out={tempfile.mkdtemp(dir=self.folder)}" if save else "--no-save"
        return self.call("run", self.write_spec(spec), f"-j{threads}", "--quiet", place, *flags)


@contextmanager
def in_scratch_folder(binary: Path) -> Iterator[Arena]:
    if not binary.is_file():
        raise SystemExit(f"there is no {binary}; run `cargo build --release`, or give --arena")
    with tempfile.TemporaryDirectory() as folder:
        yield Arena(binary.resolve(), Path(folder))


def parser(description: str | None) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    return argparse.ArgumentParser(description=description, formatter_class=layout)


def parser_with_arena(description: str | None) -> argparse.ArgumentParser:
    """For a benchmark of the command."""
    flags = parser(description)
    flags.add_argument("--arena", type=Path, default=RELEASE_BUILD, help="the program to measure")
    return flags


def chosen(names: Iterable[str], words: list[str]) -> list[str]:
    """The names that hold one of the words. Without words, all of them."""
    names = list(names)
    found = [name for name in names if any(word.lower() in name.lower() for word in words or [""])]
    if not found:
        raise SystemExit(f"no benchmark matches; they are: {'; '.join(names)}")
    return found


def main(description: str | None, *every: Callable[[float], None]) -> None:
    """Runs the benchmarks of the package that the command line names, or else all."""
    benchmarks = {benchmark.__name__: benchmark for benchmark in every}
    flags = parser(description)
    flags.add_argument("words", nargs="*", help="run the benchmarks whose names hold one of these")
    flags.add_argument("--seconds", type=float, default=4, help="for each sample")
    options = flags.parse_args()
    for name in chosen(benchmarks, options.words):
        benchmarks[name](options.seconds)
