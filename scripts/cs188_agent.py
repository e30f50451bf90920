"""Plays an unchanged multiAgents.py from UC Berkeley's CS188 Pac-Man project as a `command` agent.

    [[agents]]
    type = "command"
    command = "python3 cs188_agent.py multiagent -p ExpectimaxAgent -a evalFn=better"
    params = { depth = [2, 3] }    # more -a arguments, which can be swept

Arena plays the game. At each move the agent gets a GameState of the course's own engine.
"""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import json
import os
import random
import sys
from pathlib import Path
from typing import Any, BinaryIO


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("course", type=Path, help="the folder that holds pacman.py")
    parser.add_argument("-p", "--pacman", required=True, metavar="CLASS", help="the agent's class")
    parser.add_argument(
        "-a", "--agentArgs", default="", metavar="ARGS", help="such as depth=3,evalFn=better"
    )
    parser.add_argument(
        "-s",
        "--submission",
        type=Path,
        metavar="PATH",
        help="the agent's file, or a folder with its multiAgents.py (default: the course folder)",
    )
    return parser.parse_args()


def take_over_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keeps stdin and stdout for the protocol. Whatever else is printed goes to stderr."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, answers


class Course:
    """The course's engine, and the file that holds the agent."""

    def __init__(self, folder: Path, submission: Path | None) -> None:
        folder = folder.resolve()
        if not (folder / "pacman.py").is_file():
            sys.exit(f"there is no pacman.py in {folder}; name the course's project folder")
        source = (submission or folder).resolve()
        self.source = source / "multiAgents.py" if source.is_dir() else source
        if not self.source.is_file():
            sys.exit(f"there is no file {self.source}")
        sys.dont_write_bytecode = True
        # The course comes first, so that a submission's copy of the engine is not used.
        sys.path[:0] = [str(folder), str(self.source.parent)]
        os.chdir(folder)
        self.game = importlib.import_module("game")
        self.layout = importlib.import_module("layout")
        self.pacman = importlib.import_module("pacman")

    def new_agent(self, name: str, arguments: dict[str, Any]) -> Any:
        """Loads the file afresh, so that its globals carry nothing from game to game."""
        spec = importlib.util.spec_from_file_location(self.source.stem, self.source)
        if spec is None or spec.loader is None:
            sys.exit(f"{self.source} is not a Python file")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        if not hasattr(module, name):
            agents = ", ".join(key for key, value in vars(module).items() if is_agent(value))
            sys.exit(f"{self.source} has no class {name}; it has: {agents}")
        return getattr(module, name)(**arguments)

    def maze(self, state: dict[str, Any]) -> Any:
        """The Layout of a game, from its first state."""
        rows = [[" "] * state["width"] for _ in range(state["height"])]
        marks = {
            "%": state["walls"],
            ".": state["food"],
            "o": state["capsules"],
            "G": [ghost["start"] for ghost in state["ghosts"]],
            "P": [state["pacman"]["start"]],
        }
        for mark, cells in marks.items():
            for x, y in cells:
                rows[-1 - y][x] = mark
        return self.layout.Layout(["".join(row) for row in rows])

    def game_state(self, maze: Any, state: dict[str, Any]) -> Any:
        """A GameState that shares nothing with earlier ones, as the course's own loop gives."""
        result = self.pacman.GameState()
        result.initialize(maze.deepCopy(), len(state["ghosts"]))
        data = result.data
        data.score = state["score"]
        data.capsules = [cell for cell in data.capsules if list(cell) in state["capsules"]]
        for x, y in set(data.food.asList()) - {(x, y) for x, y in state["food"]}:
            data.food[x][y] = False
        for theirs, ours in zip(data.agentStates, [state["pacman"], *state["ghosts"]]):
            theirs.start = self.game.Configuration(tuple(ours["start"]), "Stop")
            theirs.configuration = self.game.Configuration(tuple(ours["position"]), ours["heading"])
            theirs.scaredTimer = ours.get("scared_timer", 0)
        # The engine keeps every state that a search has made, until memory runs out.
        getattr(self.pacman.GameState, "explored", set()).clear()
        return result


def is_agent(value: object) -> bool:
    return isinstance(value, type) and hasattr(value, "getAction")


def agent_arguments(text: str, params: dict[str, Any]) -> dict[str, Any]:
    """As pacman.py reads -a: values are texts, and a key alone is 1."""
    pairs = [piece.partition("=") for piece in text.split(",") if piece.strip()]
    typed = {key.strip(): value.strip() if sign else 1 for key, sign, value in pairs}
    return typed | {key: str(value) for key, value in params.items()}


def main() -> None:
    options = read_options()
    requests, answers = take_over_pipes()
    course = Course(options.course, options.submission)
    for line in requests:
        message = json.loads(line)
        if message["type"] == "start":
            if message["game"] != "pacman":
                sys.exit(f"a CS188 agent plays pacman, not {message['game']}")
            random.seed(message["seed"])
            arguments = agent_arguments(options.agentArgs, message["params"])
            agent, maze = course.new_agent(options.pacman, arguments), None
            if "numpy" in sys.modules:
                sys.modules["numpy"].random.seed(message["seed"])
            answer = {"ready": True}
        elif message["type"] == "move":
            if maze is None:
                maze = course.maze(message["state"])
                if hasattr(agent, "registerInitialState"):
                    agent.registerInitialState(course.game_state(maze, message["state"]))
            answer = {"move": agent.getAction(course.game_state(maze, message["state"]))}
        else:
            continue
        answers.write(json.dumps(answer, default=repr).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
