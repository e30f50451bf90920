"""Compares `arena grade PROJECT` with a loop over the project's autograder: marks, and CPU time.

CLASS has a folder for each student, with the files that students fill in. Both run on one core, and
both in arena's sandbox: the loop is an agent that runs the autograder before its only game.
"""

import json
import re
import shutil
from pathlib import Path

import timing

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


def by_loop(arena: timing.Arena, project: Path, students: Path) -> tuple[Marks, float]:
    for student in students.iterdir():
        copy = arena.folder / "class" / student.name
        shutil.copytree(project, copy)
        shutil.copytree(student, copy, dirs_exist_ok=True)
        (copy / "loop.py").write_text(AGENT)

    log = arena.folder / "stderr.log"
    with log.open("w") as stderr:
        call = arena.call("run", arena.write_spec(SPEC), "--no-save", "-j1", "-q", stderr=stderr)

    lines = [json.loads(line) for line in log.read_text().splitlines() if line.startswith('["')]
    points = re.compile(r"Question (\S+): (\d+)/")
    return {student: dict(points.findall(text)) for student, text in lines}, call.cpu


def by_arena(arena: timing.Arena, project: Path, students: Path) -> tuple[Marks, float]:
    call = arena.call("grade", project, "--submissions", students, "--no-save", "-j1", "-q")
    return {row["agent"]: row for row in call.rows()}, call.cpu


def main() -> None:
    parser = timing.parser_with_arena(__doc__)
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("students", type=Path, metavar="CLASS")
    options = parser.parse_args()

    project = options.project.resolve()
    students = options.students.resolve()
    with timing.in_scratch_folder(options.arena) as arena:
        ours, our_seconds = by_arena(arena, project, students)
        theirs, their_seconds = by_loop(arena, project, students)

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
