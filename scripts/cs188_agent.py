"""Plays unchanged homework from UC Berkeley's CS188 Pac-Man projects as a `command` agent.

    [[agents]]
    type = "command"
    command = "python3 cs188_agent.py multiagent -p ExpectimaxAgent -a evalFn=better"
    params = { depth = [2, 3] }    # more -a arguments, which can be swept
    episodes = 2000                # for an agent that learns, in place of -x

Arena plays the game. At each move the agent gets a GameState: a native one if arena's Python
package is installed, and else one of the course's own engine. The moves are the same.

This is one file, so that it can be handed to a class.
"""

from __future__ import annotations

import argparse
import importlib
import io
import json
import linecache
import os
import random
import re
import sys
import threading
import time
import traceback
import zipfile
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path, PurePosixPath
from types import CodeType, ModuleType
from typing import Any, BinaryIO

Json = dict[str, Any]

# What Moodle, Blackboard, Brightspace and Canvas put before a file's name.
PREFIXES = (
    r".+?_\d+_assignsubmission_file_",
    r".+?_attempt_\d{4}(?:-\d\d){5}_",
    r"\d+-\d+ - .+? - .+? \d{4} [^-]+ - ",
    r"(?:LATE_)?anon_\w{5}_\d+_",
    r".+?_\d+_\d+_",
)
# After it, a second upload has a number or a UUID.
SUFFIX = r"(?:-[-0-9a-f]{36}|-(\d+)| ?\((\d+)\))"
UPLOAD = re.compile(f"(?:{'|'.join(PREFIXES)})?(.+?){SUFFIX}*")
LITTER = {"__MACOSX", "__pycache__", "site-packages"}
MAX_UNPACKED_BYTES = 50 << 20
TRACEBACK_FRAMES = 8
WATCH_SECONDS = 0.5


class Refusal(Exception):
    """A problem whose message says it all."""


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("course", type=Path, help="the folder that holds pacman.py")
    add("-p", "--pacman", required=True, metavar="CLASS", help="the agent's class")
    add("-a", "--agentArgs", default="", metavar="ARGS", help="such as depth=3,evalFn=better")
    add("-s", "--submission", type=Path, nargs="+", help="a student's folder, zip or files")
    add("-x", "--numTraining", help=argparse.SUPPRESS)
    add("--engine", choices=["native", "course"], default="native", help="whose states it gets")
    return parser.parse_args()


class Source:
    """A Python file that was handed in. It is its own loader, as it may lie inside a zip."""

    def __init__(self, path: Path, text: bytes) -> None:
        parts = UPLOAD.fullmatch(path.stem)
        self.path, self.text = path, text
        self.name = parts[1] if parts else path.stem
        self.upload = int(parts[2] or parts[3] or 0) if parts else 0
        self.code: CodeType | None = None

    def holds_agents(self) -> bool:
        return self.name.lower().endswith("gents")

    def defines(self, name: str) -> bool:
        return bool(re.search(rf"(?m)^(class\s+)?{re.escape(name)}\b".encode(), self.text))

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self.code is None:
            lines = self.text.decode("utf-8-sig", "replace").splitlines(keepends=True)
            linecache.cache[str(self.path)] = (len(self.text), None, lines, str(self.path))
            self.code = compile(self.text, str(self.path), "exec", dont_inherit=True)
        module.__file__ = str(self.path)
        exec(self.code, vars(module))  # noqa: S102


def sources_in(path: Path, data: bytes | None = None, zips_left: int = 2) -> Iterator[Source]:
    """The Python files in a folder, a zip or a file, whose `data` may come from a zip."""
    if data is None and path.is_dir():
        for child in sorted(path.iterdir()):
            if not is_litter(child.name) and not (child.is_symlink() and child.is_dir()):
                yield from sources_in(child)
    elif path.suffix.lower() == ".py":
        yield Source(path, path.read_bytes() if data is None else data)
    elif path.suffix.lower() == ".zip" and zips_left:
        try:
            with zipfile.ZipFile(path if data is None else io.BytesIO(data)) as archive:
                for entry in archive.infolist():
                    parts = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/")).parts
                    is_wanted = entry.filename.lower().endswith((".py", ".zip"))
                    is_small = entry.file_size <= MAX_UNPACKED_BYTES
                    if is_wanted and is_small and not any(map(is_litter, parts)):
                        inner = path.joinpath(*parts)
                        yield from sources_in(inner, archive.read(entry), zips_left - 1)
        except Exception as error:  # Each way of compressing has errors of its own.
            raise Refusal(f"cannot unpack {path.name}: {error}") from error


def is_litter(name: str) -> bool:
    return name in LITTER or name.startswith(".")


class Homework:
    """The student's modules. It is also the finder by which `import` meets them."""

    def __init__(self, course: Path, handed_in: list[Path] | None, agent: str) -> None:
        self.agent = agent
        found = self.gather(course, handed_in)
        # Of several copies: one with the class, by its usual name, near the top, uploaded last.
        found.sort(key=lambda file: (len(file.path.parts), -file.upload))
        found.sort(key=lambda file: file.name not in ("multiAgents", "qlearningAgents"))
        found.sort(key=lambda file: agent.encode() not in file.text)
        found.sort(key=lambda file: (not file.defines(agent), not file.holds_agents()))
        self.main = found[0]

        # A submission's copy of the engine is not used.
        self.modules = {self.main.name: self.main}
        for file in sorted(found, key=lambda file: -file.upload):
            is_homework = file.holds_agents() or file.name == "featureExtractors"
            is_new = not (course / f"{file.name}.py").exists()
            if file.path.parent == self.main.path.parent and (is_homework or is_new):
                self.modules.setdefault(file.name, file)
        sys.path.insert(1, str(self.main.path.parent))
        sys.meta_path.insert(0, self)

    def gather(self, course: Path, handed_in: list[Path] | None) -> list[Source]:
        if handed_in is None:
            extra = os.environ.get("PYTHONPATH", "").split(os.pathsep)
            folders = [course, *(Path(folder) for folder in extra if folder)]
            paths = [path.resolve() for folder in folders for path in folder.glob("*gents.py")]
        else:
            paths = [path.resolve() for path in handed_in]
        for missing in (path for path in paths if not path.exists()):
            raise Refusal(f"there is no file {missing}")

        found = [file for path in sorted(paths) for file in sources_in(path)]
        if not any(
            file.holds_agents() or file.defines(self.agent) or file.path in paths for file in found
        ):
            names = ", ".join(path.name for path in handed_in or [course])
            raise Refusal(f"there is no file named *Agents.py in {names}")
        return found

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self.modules.get(name)
        return ModuleSpec(name, loader) if loader else None

    def load(self) -> Any:
        """The agent's class. Files are loaded afresh, so that their globals start anew."""
        for name in self.modules:
            sys.modules.pop(name, None)
        module = importlib.import_module(self.main.name)
        if not hasattr(module, self.agent):
            values = vars(module).items()
            agents = [key for key, value in values if isinstance(value, type) and "Agent" in key]
            known = ", ".join(agents) or "none"
            raise Refusal(f"{self.main.name}.py has no class {self.agent}; it has: {known}")
        return getattr(module, self.agent)


class Course:
    """The course's engine."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        if not (folder / "pacman.py").is_file():
            raise Refusal(f"there is no pacman.py in {folder}; name the course's project folder")
        if re.search(rb"(?m)^\s*print +['\"]", (folder / "pacman.py").read_bytes()):
            raise Refusal(f"{folder} is a Python 2 edition of the course; use one for Python 3")

        sys.dont_write_bytecode = True
        sys.path.insert(0, str(self.folder))

    def enter(self) -> None:
        os.chdir(self.folder)
        self.game = importlib.import_module("game")
        self.layout = importlib.import_module("layout")
        self.pacman = importlib.import_module("pacman")

    def maze(self, view: Json) -> Any:
        """The Layout of a game, from its first view."""
        rows = [[" "] * view["width"] for _ in range(view["height"])]
        marks = {
            "%": view["walls"],
            ".": view["food"],
            "o": view["capsules"],
            "G": [ghost["start"] for ghost in view["ghosts"]],
            "P": [view["pacman"]["start"]],
        }
        for mark, cells in marks.items():
            for x, y in cells:
                rows[-1 - y][x] = mark
        return self.layout.Layout(["".join(row) for row in rows])

    def state(self, maze: Any, view: Json, ending: str = "") -> Any:
        """A GameState that shares nothing with earlier ones, as the course's own loop gives."""
        state = self.pacman.GameState()
        state.initialize(maze.deepCopy(), len(view["ghosts"]))
        data = state.data
        data.score = view["score"]
        data._win, data._lose = ending == "completed", ending == "died"
        data.capsules = [cell for cell in data.capsules if list(cell) in view["capsules"]]
        for x, y in set(data.food.asList()) - {(x, y) for x, y in view["food"]}:
            data.food[x][y] = False
        for theirs, ours in zip(data.agentStates, [view["pacman"], *view["ghosts"]]):
            theirs.start = self.game.Configuration(tuple(ours["start"]), "Stop")
            theirs.configuration = self.game.Configuration(tuple(ours["position"]), ours["heading"])
            theirs.scaredTimer = ours.get("scared_timer", 0)

        # The engine keeps every state that a search has made, until memory runs out.
        getattr(self.pacman.GameState, "explored", set()).clear()
        return state


def give_ghosts_floats(view: Json, before: Json | None) -> None:
    """In the course a ghost is at floats once it moves, but for the move that ends its fright."""
    for ghost, earlier in zip(view["ghosts"], (before or view)["ghosts"]):
        walked = sum(abs(a - b) for a, b in zip(ghost["position"], earlier["position"]))
        recovered = (earlier["scared_timer"], ghost["scared_timer"]) == (1, 0) and walked <= 1
        if ghost["heading"] != "Stop" and not recovered:
            ghost["position"] = [float(number) for number in ghost["position"]]


class Player:
    """Calls the agent as the course's own loop would."""

    def __init__(self, options: argparse.Namespace) -> None:
        if options.numTraining:
            raise Refusal(f"in place of -x, put `episodes = {options.numTraining}` in the spec")
        self.options, self.course = options, Course(options.course)
        self.homework = Homework(self.course.folder, options.submission, options.pacman)
        self.course.enter()
        # Homework opens its own files by their bare names.
        if options.submission and self.homework.main.path.is_file():
            os.chdir(self.homework.main.path.parent)
        self.agent: Any = None
        self.native: Any = None
        self.notice = ""

    def start(self, message: Json) -> None:
        if message["game"] != "pacman":
            raise Refusal(f"a CS188 agent plays pacman, not {message['game']}")
        self.message, self.learns = message, "training" in message
        # A learner searches nothing, and could not be taken over in the middle of its training.
        if self.agent is None and self.options.engine == "native" and not self.learns:
            self.native = native_engine(self.course, self.homework)
        self.lines: list[bytes] = []
        self.begin()

    def begin(self) -> None:
        self.view: Json | None = None
        random.seed(self.message["seed"])
        if self.agent is None or not self.learns:
            self.agent = self.new_agent()
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(self.message["seed"])

    def new_agent(self) -> Any:
        """As pacman.py reads -a: values are texts, and a key alone is 1."""
        pieces = self.options.agentArgs.split(",")
        pairs = [piece.partition("=") for piece in pieces if piece.strip()]
        arguments = {key.strip(): value.strip() if sign else 1 for key, sign, value in pairs}
        arguments |= {key: str(value) for key, value in self.message["params"].items()}
        kind = self.homework.load()
        if self.learns and takes(kind, "numTraining"):
            arguments.setdefault("numTraining", self.message["episodes"])
        if self.learns and "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(self.message["seed"])

        agent = kind(**arguments)
        if hasattr(agent, "numTraining") and not self.learns:
            self.notice = (
                f"{self.options.pacman} learns, but plays untrained; "
                "add `episodes = 2000`, or another number, to its table in the spec"
            )
        return agent

    def move(self, line: bytes, view: Json) -> Any:
        if self.native is None:
            return self.turn(view)

        self.lines.append(line)
        with self.native.attempt():
            action = self.turn(view)
        if not self.native.lack:
            return action

        # The agent lives through the game again, so that nothing of the attempt remains.
        lack, self.native = self.native.lack, None
        self.begin()
        for earlier in self.lines:
            action = self.turn(json.loads(earlier)["state"])
        self.notice = f"it plays on the course's engine, which is slower, as {lack}"
        return action

    def turn(self, view: Json) -> Any:
        agent, before = self.agent, self.view
        give_ghosts_floats(view, before)
        self.view = view
        if before is None:
            self.maze = self.course.maze(view)
            if hasattr(agent, "registerInitialState"):
                agent.registerInitialState((self.native or self.course).state(self.maze, view))

        state = (self.native or self.course).state(self.maze, view)
        if hasattr(agent, "observationFunction"):
            state = agent.observationFunction(state)
        return agent.getAction(state)

    def end(self, message: Json) -> None:
        if self.learns and hasattr(self.agent, "final"):
            give_ghosts_floats(message["state"], self.view)
            self.agent.final(self.course.state(self.maze, message["state"], message["ending"]))


def native_engine(course: Course, homework: Homework) -> Any:
    try:
        native = importlib.import_module("arena.cs188")
    except ImportError:
        return None
    return native.NativeEngine(course, [file.text for file in homework.modules.values()])


def takes(kind: type, keyword: str) -> bool:
    """Whether a class names the keyword in its constructor, or in one that it inherits."""
    codes = [getattr(vars(base).get("__init__"), "__code__", None) for base in kind.__mro__]
    return any(keyword in code.co_varnames for code in codes if code)


def their_frames(frames: traceback.StackSummary) -> list[traceback.FrameSummary]:
    """The frames of the homework and the course, with the files by their names alone."""
    ours = (__file__, getattr(sys.modules.get("arena.cs188"), "__file__", ""), importlib.__file__)
    theirs = [frame for frame in frames if frame.filename not in ours and frame.line]
    return [
        traceback.FrameSummary(Path(frame.filename).name, frame.lineno, frame.name, line=frame.line)
        for frame in theirs[-TRACEBACK_FRAMES:]
    ]


def describe(error: BaseException) -> str:
    """One line with the cause and the place, and then the traceback without the adapter."""
    if isinstance(error, Refusal):
        return str(error)

    frames = their_frames(traceback.extract_tb(error.__traceback__))
    cause = traceback.format_exception_only(type(error), error)[-1].strip()
    if isinstance(error, SyntaxError):
        name, line = Path(error.filename or "").name, (error.text or "").strip()
        frames.append(traceback.FrameSummary(name, error.lineno, "<module>", line=line))
    elif isinstance(error, SystemExit) and frames and frames[-1].name == "raiseNotDefined":
        frames.pop()
        cause = "not written yet: it calls util.raiseNotDefined()"
    if not frames:
        return cause

    place = f"{frames[-1].filename}, line {frames[-1].lineno}"
    return f"{cause} ({place})\nTraceback:\n{''.join(traceback.format_list(frames))}".rstrip()


class Watchdog(threading.Thread):
    """Says where a slow agent is, as an endless loop is killed without a traceback."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.watched = threading.get_ident()
        self.busy_since: float | None = None

    def run(self) -> None:
        while True:
            time.sleep(WATCH_SECONDS)
            since, frame = self.busy_since, sys._current_frames().get(self.watched)
            if since and frame and time.monotonic() - since > WATCH_SECONDS:
                for at in their_frames(traceback.extract_stack(frame))[-1:]:
                    place = f"{at.filename}, line {at.lineno}, in {at.name}"
                    os.write(2, f"\nit is still at {place}\n".encode())
                    self.busy_since = None


def take_over_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keeps stdin and stdout for the protocol. Whatever else is printed goes to stderr."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, answers


def main() -> None:
    options = read_options()
    requests, answers = take_over_pipes()
    watchdog = Watchdog()
    watchdog.start()

    def send(answer: Json) -> None:
        answers.write(json.dumps(answer, default=repr).encode() + b"\n")
        answers.flush()

    try:
        player = Player(options)
        for line in requests:
            message, answer = json.loads(line), Json()
            watchdog.busy_since = time.monotonic()
            if message["type"] == "start":
                player.start(message)
                answer = {"ready": True}
            elif message["type"] == "move":
                answer = {"move": player.move(line, message["state"])}
            elif message["type"] == "end":
                player.end(message)
            watchdog.busy_since = None

            if answer:
                send(answer | {"notice": player.notice} if player.notice else answer)
                player.notice = ""
    except BaseException as error:  # noqa: BLE001 (homework may call sys.exit)
        send({"error": describe(error)})
        sys.exit(1)


if __name__ == "__main__":
    main()
