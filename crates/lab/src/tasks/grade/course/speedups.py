"""Makes the course's own engine quicker, without changing anything that it computes.

Most of an autograder's time goes into a few methods that hash and copy grids. Each is replaced only
if the new one gives what the course's gives on some samples, as a teacher may have changed it.

As a script it runs another: `python3 speedups.py cs188_agent.py COURSE ...`.
"""

from __future__ import annotations

import gc
import importlib
import re
import runpy
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from typing import Any

SAMPLE_MAZES = [
    ["%%%%%%%", "%G.o.P%", "%.%%. %", "%%%%%%%"],
    ["%%%%", "%P.%", "%oG%", "%.G%", "%%%%"],
]
MAX_REMEMBERED = 1000
BINARY_DIGITS = b"0" + b"1" * 255
# The files of the course that count the explored states. They reset the count before they do.
COUNTING_FILES = {"pacman.py", "multiagentTestClasses.py"}
READS_EXPLORED = re.compile(rb"(?i)state\w*\)?\s*\.\s*explored|getAndResetExplored")


class Forgetful(set[Any]):
    """A set that keeps nothing."""

    add = staticmethod(id)  # type: ignore[assignment]


def contents(value: Any) -> Any:
    """All that a value holds, so that two can be compared."""
    if isinstance(value, (list, tuple)):
        return type(value), [contents(item) for item in value]
    if hasattr(value, "__dict__"):
        return type(value), {key: contents(item) for key, item in vars(value).items()}
    return type(value), value


def replace(kind: Any, name: str, method: Callable[..., Any], *samples: Iterable[Any]) -> None:
    """Gives a class the method, if it does what the class's own does for the sample arguments."""
    with suppress(Exception):
        own = getattr(kind, name)
        if all(contents(method(*it)) == contents(own(*it)) for it in zip(*samples)):
            is_static = isinstance(vars(kind)[name], staticmethod)
            setattr(kind, name, staticmethod(method) if is_static else method)


def remembered(method: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A method of a grid that is called again only if the cells differ, as few moves eat food."""
    known: dict[int, tuple[Any, Any]] = {}

    def recall(grid: Any) -> Any:
        cells, result = known.get(id(grid.data), (None, None))
        if cells != grid.data:
            if len(known) > MAX_REMEMBERED:
                known.clear()
            result = method(grid)
            known[id(grid.data)] = [column[:] for column in grid.data], result
        return result

    return recall


def speed_up_grids(grid_class: Any, samples: list[Any]) -> None:
    course_hash = grid_class.__hash__
    course_list = grid_class.asList
    constants = {key: value for key, value in vars(samples[0]).items() if key.isupper()}

    def hash_cells(grid: Any) -> int:
        try:
            return hash(int(bytes(chain(*grid.data))[::-1].translate(BINARY_DIGITS), 2))
        except (TypeError, ValueError):
            return int(course_hash(grid))

    def shallow_copy(grid: Any) -> Any:
        copy = object.__new__(grid_class)
        copy.__dict__ = {**constants, "width": grid.width, "height": grid.height, "data": grid.data}
        return copy

    def copy(grid: Any) -> Any:
        result = shallow_copy(grid)
        result.data = [column[:] for column in grid.data]
        return result

    @remembered
    def set_cells(grid: Any) -> list[tuple[int, int]]:
        columns = enumerate(grid.data)
        return [(x, y) for x, column in columns for y, cell in enumerate(column) if cell == 1]

    def as_list(grid: Any, key: Any = True) -> Any:
        return set_cells(grid)[:] if key is True else course_list(grid, key)

    replace(grid_class, "__hash__", remembered(hash_cells), samples)
    replace(grid_class, "shallowCopy", shallow_copy, samples)
    replace(grid_class, "copy", copy, samples)
    replace(grid_class, "asList", as_list, samples)


def speed_up_states(game: Any, layouts: list[Any]) -> None:
    """The course hashes each part of a state twice, through five classes."""
    course_hash = game.GameStateData.__hash__

    def hash_state(data: Any) -> int:
        agents = []
        for agent in data.agentStates:
            place = agent.configuration
            if place is None:
                return int(course_hash(data))
            of_place = hash(hash(place.pos) + 13 * hash(place.direction))
            agents.append(hash(of_place + 13 * hash(agent.scaredTimer)))
        of_items = 13 * hash(data.food) + 113 * hash(tuple(data.capsules))
        return (hash(tuple(agents)) + of_items + 7 * hash(data.score)) % 1048575

    samples = [game.GameStateData() for _ in layouts]
    for number, (data, layout) in enumerate(zip(samples, layouts)):
        data.initialize(layout, 2)
        data.score = data.agentStates[1].scaredTimer = 7 * number
    replace(game.GameStateData, "__hash__", hash_state, samples)


def speed_up_moves(game: Any, walls: Any) -> None:
    """Lists the moves from a square with less arithmetic."""
    course_moves = game.Actions.getPossibleActions

    def moves(config: Any, walls: Any) -> Any:
        x, y = config.pos
        if x % 1 or y % 1 or x < 0 or y < 0 or type(walls) is not game.Grid:
            return course_moves(config, walls)
        x = int(x)
        y = int(y)
        cells = walls.data
        return [
            way for way, (dx, dy) in game.Actions._directionsAsList if not cells[x + dx][y + dy]
        ]

    squares = walls.asList(False)
    places = [game.Configuration(it, way) for it in squares for way in ("East", "North", "Stop")]
    replace(game.Actions, "getPossibleActions", moves, places, repeat(walls))


def speed_up_layouts(layout_class: Any, samples: list[Any]) -> None:
    """The course copies a maze at every move, by reading its text again."""
    known: dict[tuple[str, ...], Any] = {}

    def deep_copy(layout: Any) -> Any:
        text = tuple(map("".join, layout.layoutText))
        if text not in known:
            known[text] = layout_class(layout.layoutText[:])
        copy = object.__new__(layout_class)
        for key, value in vars(known[text]).items():
            setattr(copy, key, value.copy() if hasattr(value, "copy") else value)
        return copy

    replace(layout_class, "deepCopy", deep_copy, samples)


def stop_keeping_states(pacman: Any) -> None:
    """The engine hashes and keeps every state, though only some tests count them, and those begin
    by asking for a new set."""
    state_class = pacman.GameState
    play = pacman.runGames

    def play_forgetfully(*arguments: Any, **options: Any) -> Any:
        state_class.explored = Forgetful()
        return play(*arguments, **options)

    state_class.explored = Forgetful()
    pacman.runGames = play_forgetfully


def install(homework: Iterable[Path] = (Path(),)) -> None:
    """Changes the engine that is on the path, if there is one."""
    # Searches make millions of objects, and hardly any cycles.
    gc.set_threshold(100_000)
    with suppress(Exception):
        layout = importlib.import_module("layout")
        layouts = [layout.Layout(text) for text in SAMPLE_MAZES]
        grids = [grid for it in layouts for grid in (it.food, it.walls)]
        speed_up_grids(type(grids[0]), grids)
        speed_up_layouts(layout.Layout, layouts)
        game = importlib.import_module("game")
        speed_up_states(game, layouts)
        speed_up_moves(game, layouts[0].walls)

        files = (path for folder in homework for path in folder.rglob("*.py"))
        others = (it for it in files if it.name not in COUNTING_FILES and ".arena" not in it.parts)
        if not any(READS_EXPLORED.search(path.read_bytes()) for path in others):
            stop_keeping_states(importlib.import_module("pacman"))


if __name__ == "__main__":
    del sys.argv[0]
    sys.path[0] = str(Path(sys.argv[1]).resolve())
    sys.dont_write_bytecode = True
    install([Path(sys.argv[-1])])
    runpy.run_path(sys.argv[0], run_name="__main__")
