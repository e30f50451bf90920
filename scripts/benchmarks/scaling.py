"""How time and memory grow with a run, and how soon Ctrl-C ends one. For Linux.

Usage: scripts/benchmarks/scaling.py [ARENA]
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ARENA = str(Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/arena").resolve())
TALL = "game = 'tictactoe'\nruns = 1e9\nagents = ['random']"
LONG = "game = 'snake'\nruns = 1\nsetup.size = 128\n[[agents]]\ntype = 'cycle'\n"


def wide(cells: int) -> str:
    """A spec with this many quick cells, in hundreds."""
    return (
        "game = 'snake'\nruns = 10\n"
        f"setup = {{ size = 4, max_hungry_steps = {{ from = 101, to = {100 + cells // 100} }} }}\n"
        "agents = [{ type = 'cycle', shortcut_limit = { from = 0.01, to = 1, step = 0.01 } }]"
    )


def start(arguments: str, stdout: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
    return subprocess.Popen([ARENA, *arguments.split()], stdout=stdout, stderr=subprocess.DEVNULL)


def finish(process: "subprocess.Popen[bytes]") -> tuple[float, float]:
    """Waits for a process, and returns its CPU seconds and its peak memory in MB."""
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def cpu_so_far(process: "subprocess.Popen[bytes]") -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def growth(title: str, sizes: list[tuple[str, str]], commands: list[str]) -> None:
    """Runs the commands on a small spec and on one of ten times its size."""
    costs = []
    for index, (spec, flags) in enumerate(sizes):
        Path("s.toml").write_text(spec)
        places = {"run": f"run s.toml {flags} --out {title}{index}", "out": f"{title}{index}"}
        costs.append([finish(start(command.format(**places))) for command in commands])

    for command, (small, _), (large, memory) in zip(commands, *costs, strict=True):
        print(f"{title}, {command}: {small:.2f} s, then {large:.2f} s and {memory:.0f} MB")


def interrupt(spec: str, arguments: str, after: float) -> None:
    """Sends Ctrl-C once the command has had `after` CPU seconds."""
    Path("s.toml").write_text(spec)
    process = start(arguments)
    while (before := cpu_so_far(process)) < after:
        time.sleep(0.01)

    sent = time.monotonic()
    process.send_signal(signal.SIGINT)
    cpu = finish(process)[0] - before
    print(f"Ctrl-C, {arguments}: {cpu:.2f} s of CPU, {time.monotonic() - sent:.2f} s by the clock")


def replay(keys: str) -> None:
    """The memory that a replay has needed by the time of its first frame."""
    Path("s.toml").write_text(LONG + keys)
    finish(start("run s.toml --out long"))
    process = start("replay long", subprocess.PIPE)
    assert process.stdout is not None
    title = process.stdout.readline().decode().strip()
    process.stdout.close()
    seconds, memory = finish(process)
    print(f"{title}: {seconds:.1f} s and {memory:.0f} MB")


def main() -> None:
    commands = ["{run}", "{run} --resume --seed 2", "{run} --resume --seed 2", "report {out}"]
    by_agent = "report {out} --by agent"
    by_limit = "report {out} --by shortcut_limit,max_hungry_steps"
    growth("cells", [(wide(1000), ""), (wide(10_000), "")], [*commands, by_limit])
    growth("games", [(TALL, "--runs 1e6"), (TALL, "--runs 1e7")], [*commands, by_agent])

    for flags in ["", "--by agent", "-o t.xlsx", "-o t.html", "--per-game"]:
        interrupt(TALL, f"run s.toml {flags}", after=1)
    interrupt(TALL, "run s.toml --out games1 --seed 2 --resume", after=0.05)
    interrupt(TALL, "report games1 -o t.xlsx", after=1)
    interrupt(wide(10_000), "run s.toml --runs 1e6", after=2)

    replay("")
    replay("shortcut_limit = 0")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
