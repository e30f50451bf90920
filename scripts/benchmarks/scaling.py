"""How time and memory grow with a run, and how soon Ctrl-C ends one. For Linux."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import timing

TALL = "game = 'tictactoe'\nruns = 1e9\nagents = ['random']"
LONG = "game = 'snake'\nruns = 1\nsetup.size = 128\n[[agents]]\ntype = 'cycle'\n"


def wide(cells: int) -> str:
    """A spec with this many quick cells, in hundreds."""
    return (
        "game = 'snake'\nruns = 10\n"
        f"setup = {{ size = 4, max_hungry_steps = {{ from = 101, to = {100 + cells // 100} }} }}\n"
        "agents = [{ type = 'cycle', shortcut_limit = { from = 0.01, to = 1, step = 0.01 } }]"
    )


Process = subprocess.Popen[bytes]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s and {self.megabytes:.0f} MB"


def start(arena: timing.Arena, arguments: str, stdout: int = subprocess.DEVNULL) -> Process:
    command = [str(arena.binary), *arguments.split()]
    return subprocess.Popen(command, cwd=arena.folder, stdout=stdout, stderr=subprocess.DEVNULL)


def finish(process: Process) -> Cost:
    """Waits for a process. The peak that `wait4` gives would include this script's memory."""
    status = Path(f"/proc/{process.pid}/status")
    megabytes = 0.0
    while peak := re.search(r"VmHWM:\s+(\d+)", status.read_text()):
        megabytes = int(peak[1]) / 1024
        time.sleep(0.004)
    return Cost(timing.timed(process.wait), megabytes)


def cpu_so_far(process: Process) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def growth(
    arena: timing.Arena, title: str, sizes: list[tuple[str, str]], commands: list[str]
) -> None:
    """Runs the commands on a small spec and on one of ten times its size."""
    costs = []
    for index, (spec, flags) in enumerate(sizes):
        arena.write_spec(spec)
        places = {"run": f"run s.toml {flags} --out {title}{index}", "out": f"{title}{index}"}
        costs.append([finish(start(arena, command.format(**places))) for command in commands])

    for command, small, large in zip(commands, *costs, strict=True):
        print(f"{title}, {command}: {small}, then {large}")


def interrupt(arena: timing.Arena, spec: str, arguments: str, after: float) -> None:
    """Sends Ctrl-C once the command has had `after` CPU seconds."""
    arena.write_spec(spec)
    process = start(arena, arguments)
    while (before := cpu_so_far(process)) < after:
        time.sleep(0.01)

    sent = time.monotonic()
    process.send_signal(signal.SIGINT)
    cpu = finish(process).seconds - before
    print(f"Ctrl-C, {arguments}: {cpu:.2f} s of CPU, {time.monotonic() - sent:.2f} s by the clock")


def replay(arena: timing.Arena, keys: str) -> None:
    """The memory that a replay has needed by the time of its first frame."""
    arena.write_spec(LONG + keys)
    finish(start(arena, "run s.toml --out long"))
    process = start(arena, "replay long", subprocess.PIPE)
    assert process.stdout is not None
    title = process.stdout.readline().decode().strip()
    process.stdout.close()
    print(f"{title}: {finish(process)}")


def measure(arena: timing.Arena) -> None:
    commands = ["{run}", "{run} --resume --seed 2", "{run} --resume --seed 2", "report {out}"]
    by_agent = "report {out} --by agent"
    by_limit = "report {out} --by shortcut_limit,max_hungry_steps"
    growth(arena, "cells", [(wide(1000), ""), (wide(10_000), "")], [*commands, by_limit])
    growth(arena, "games", [(TALL, "--runs 1e6"), (TALL, "--runs 1e7")], [*commands, by_agent])

    for flags in ["", "--by agent", "-o t.xlsx", "-o t.html", "--per-game"]:
        interrupt(arena, TALL, f"run s.toml {flags}", after=1)
    interrupt(arena, TALL, "run s.toml --out games1 --seed 2 --resume", after=0.05)
    interrupt(arena, TALL, "report games1 -o t.xlsx", after=1)
    interrupt(arena, wide(10_000), "run s.toml --runs 1e6", after=2)

    replay(arena, "")
    replay(arena, "shortcut_limit = 0")


if __name__ == "__main__":
    with timing.in_scratch_folder(timing.parser_with_arena(__doc__).parse_args().arena) as scratch:
        measure(scratch)
