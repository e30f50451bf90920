"""Compares `arena grade PROJECT` with a loop over the project's autograder: marks, and CPU time.

CLASS has a folder for each student, with the files that students fill in. Both run on one core, and
both in arena's sandbox: the loop is an agent that runs the autograder before its only game.
"""

import argparse
import csv
import json
import re
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

SPEC = """\
game = "snake"
runs = 1
setup = { size = 4, max_hungry_steps = 1 }

[[agents]]
type = "command"
each = "class/*"
dir = "{path}"
command = "python3 loop.py {name}"
start_timeout = 3600
show_stderr = true
recheck = false
"""
AGENT = """\
import json, subprocess, sys
printed = subprocess.run([sys.executable, "autograder.py"], capture_output=True, text=True).stdout
print(json.dumps([sys.argv[1], printed.rpartition("Provisional grades")[2]]), file=sys.stderr)
for message in map(json.loads, sys.stdin):
    if message["type"] != "end":
        print(json.dumps({"ready": True, "move": message.get("legal", [0])[0]}), flush=True)
"""

Marks = dict[str, dict[str, str]]


def timed(command: list[str]) -> tuple[subprocess.CompletedProcess[str], float]:
    """Runs a command, and gives the CPU time of all its processes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def by_loop(options: argparse.Namespace) -> tuple[Marks, float]:
    with tempfile.TemporaryDirectory() as folder:
        for student in options.students.iterdir():
            copy = Path(folder, "class", student.name)
            shutil.copytree(options.project, copy)
            shutil.copytree(student, copy, dirs_exist_ok=True)
            (copy / "loop.py").write_text(AGENT)
        spec = Path(folder, "loop.toml")
        spec.write_text(SPEC)
        result, seconds = timed([options.arena, "run", str(spec), "--no-save", "-j", "1", "-q"])

    lines = [json.loads(line) for line in result.stderr.splitlines() if line.startswith('["')]
    points = re.compile(r"Question (\S+): (\d+)/")
    return {student: dict(points.findall(text)) for student, text in lines}, seconds


def by_arena(options: argparse.Namespace) -> tuple[Marks, float]:
    flags = ["--submissions", str(options.students), "--no-save", "-j", "1"]
    result, seconds = timed([options.arena, "grade", str(options.project), *flags])
    return {row["agent"]: row for row in csv.DictReader(result.stdout.splitlines())}, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("students", type=Path, metavar="CLASS")
    parser.add_argument("--arena", default="arena", help="the program")
    options = parser.parse_args()

    ours, our_seconds = by_arena(options)
    theirs, their_seconds = by_loop(options)
    equal = total = 0
    for student, marks in theirs.items():
        if not marks:
            print(f"{student}: the autograder gives no marks, and arena {ours[student]['total']}")
        for question, points in marks.items():
            total += 1
            if ours[student][question] == points:
                equal += 1
            else:
                print(f"{student}, {question}: {points}, and by arena {ours[student][question]}")
    print(f"{len(theirs)} students: {equal} of {total} marks are equal")
    print(f"loop {their_seconds:.0f} s, arena {our_seconds:.0f} s")
    print(f"{their_seconds / our_seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
