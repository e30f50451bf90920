"""Runs the autograder of the working folder, and tells arena its marks. `autograder.rs` listens.

The marks come from the autograder's own object and not from what is printed. They travel on a pipe
of their own, each with a token that arena sends before any homework is loaded.
"""

from __future__ import annotations

import importlib
import io
import json
import os
import re
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

import speedups

# How much is kept of the start of a question's output, and as much of its end.
KEPT_BYTES = 30_000
EXCEPTION = "*** FAIL: Exception raised"
# What follows a question's last line: the heading of the next, or the totals.
AFTERWORD = r"(?s)\n+(Question \S+\n=+|Finished at [\d:]+\n+Provisional grades\n.*)\Z"


class Output(io.RawIOBase):
    """Takes all that is printed."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self.left_out = 0

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        self.kept += data
        excess = len(self.kept) - 2 * KEPT_BYTES
        if excess > 0:
            del self.kept[KEPT_BYTES : KEPT_BYTES + excess]
            self.left_out += excess
        return len(data)

    def take(self) -> str:
        """What has been printed since the last call."""
        if self.left_out:
            self.kept[KEPT_BYTES:KEPT_BYTES] = b"\n[%d bytes left out]\n" % self.left_out
        text = self.kept.decode(errors="replace").replace(os.getcwd() + os.sep, "")
        self.kept.clear()
        self.left_out = 0
        return text.strip()


class Reporter:
    """Follows the autograder from question to question."""

    def __init__(self) -> None:
        request = json.loads(sys.stdin.readline())
        self.token: str = request["token"]
        self.only_describes: bool = request["describe"]
        self.earlier_points: dict[str, float] = request["done"]
        self.question: str | None = None

        self.events = os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.output = Output()
        self.text = io.TextIOWrapper(self.output, "utf-8", "replace", write_through=True)  # type: ignore[type-var]
        sys.stdout = sys.stderr = self.text

    def send(self, event: str, **values: Any) -> None:
        self.events.write(f"\n{self.token}{json.dumps({event: values})}\n")
        self.events.flush()

    def follow(self, grades_class: Any) -> None:
        """Wraps the one method that marks all the questions."""
        grade = grades_class.grade

        def reporting_grade(grades: Any, module: Any, *arguments: Any, **options: Any) -> None:
            if self.only_describes:
                self.describe(grades)
                os._exit(0)
            for question, points in self.earlier_points.items():
                grades.points[question] = points
                setattr(module, question, lambda _: None)

            grades_class.currentQuestion = property(lambda _: self.question, self.begin)
            grade(grades, module, *arguments, **options)
            self.begin(grades, None)
            # Freeing millions of states would take longer than some questions.
            os._exit(0)

        grades_class.grade = reporting_grade

    def begin(self, grades: Any, question: str | None) -> None:
        """The autograder names each question as it comes to it, which ends the one before."""
        feedback = self.output.take()
        if self.question is not None:
            feedback = re.sub(AFTERWORD, "", feedback)
            exceptions = [it for it in feedback.splitlines() if it.startswith(EXCEPTION)]
            self.send(
                "marked",
                question=self.question,
                points=grades.points[self.question],
                feedback=feedback.strip(),
                exception=exceptions[0].partition("FAIL: ")[2][:200] if exceptions else None,
            )
        self.question = question
        if question is not None:
            self.send("began", question=question)

    def describe(self, grades: Any) -> None:
        questions = [
            {"name": name, "max_points": grades.maxes[name], "games": games_of(name)}
            for name in grades.questions
        ]
        self.send("project", student_files=student_files(), questions=questions)

    def fail(self, error: BaseException) -> None:
        """Tells of an error that has ended the autograder."""
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [it for it in frames if it.filename != __file__ and "runpy" not in it.filename]
        theirs = [it for it in theirs if not it.filename.startswith("<frozen")]
        lines = traceback.format_exception_only(type(error), error)
        print(
            "Traceback:", "".join(traceback.format_list(theirs) + lines), sep="\n", file=self.text
        )

        cause = lines[-1].strip()[:200]
        if isinstance(error, SyntaxError):
            cause += f" ({Path(error.filename or '').name}, line {error.lineno})"
        elif theirs:
            cause += f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})"
        self.send("failed", cause=cause, feedback=self.output.take())


def student_files() -> list[str]:
    names: str = importlib.import_module("projectParams").STUDENT_CODE_DEFAULT
    return [name.strip() for name in names.split(",")]


def games_of(question: str) -> dict[str, str] | None:
    """The test of a question that is marked by how well an agent plays."""
    for path in sorted(Path("test_cases", question).glob("*.test")):
        if "EvalAgentTest" in path.read_text(errors="replace"):
            test: dict[str, str] = (
                importlib.import_module("testParser").TestParser(str(path)).parse()
            )
            if "layoutName" in test and "agentName" in test:
                keys = ["layoutName", "agentName", "agentArgs", "ghosts"]
                return {key: test.get(key, "") for key in keys}
    return None


def main() -> None:
    reporter = Reporter()
    sys.path[0] = os.getcwd()
    sys.argv = ["autograder.py"]
    # Homework may have a module of that name.
    del sys.modules["speedups"]
    try:
        reporter.follow(importlib.import_module("grading").Grades)
        speedups.install()
        runpy.run_path("autograder.py", run_name="__main__")
    except BaseException as error:  # noqa: BLE001 (homework may call sys.exit)
        reporter.fail(error)


if __name__ == "__main__":
    main()
