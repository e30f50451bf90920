"""Native states for CS188 homework. The adapter that `arena init cs188` writes uses them.

A native state answers the calls of a search from arena's rules, and can only be read. Whatever
it cannot answer as the course's GameState would is a *lack*: the adapter then plays the game
again on the course's engine. So homework never plays a different game.
"""

from __future__ import annotations

import copy
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from ._arena import cs188 as _native

Json = dict[str, Any]

# Pac-Man starts at a crossing, and a short walk meets every rule.
CHECK_MAZE = ["%%%%%%%", "%G . G%", "% oPo %", "%%%.%%%", "%%%%%%%"]
CHECK_MOVES = 300
LIST_MUTATORS = (
    "__setitem__ __delitem__ __iadd__ __imul__ append clear extend insert pop remove reverse sort"
)
# What would tell a native object from the course's without touching it.
CLASS_CHECKS = re.compile(
    rb"type\(.*\) *(==|!=|is).*(GameState|Grid|AgentState|Configuration)\b"
    rb"|GameState\.(explored|getAndResetExplored)"
)


class Lack(BaseException):
    """Ends an attempt. Homework that catches it is found out all the same."""


class NativeEngine:
    """Makes native states for one course. `lack` says why it cannot go on, once that is so."""

    def __init__(self, course: Any, sources: Iterable[bytes]) -> None:
        self.course = course
        self.lack = ""
        self.mazes: dict[str, Any] = {}
        self.order: list[str] = []
        self.original_parts = self.engine_parts()

        try:
            self.compare_rules()
        except (Lack, Exception):  # noqa: BLE001 (any edition may fail in any way)
            self.lack = "the rules of this course folder differ from arena's"
        if any(map(CLASS_CHECKS.search, sources)):
            self.lack = "it looks at the classes of the engine"

    def state(self, layout: Any, view: Json) -> Any:
        """The state that a view shows, in the maze of the course's `layout`."""
        if self.lack:
            raise Lack
        if layout is not getattr(self, "layout", None):
            self.load_maze(layout, view)
        # The course has no cap on steps, so a native state must never reach one.
        return self.maze.state(json.dumps(view | {"walls": None, "steps": 0}))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Lets homework run, and sets `lack` if it may have met a difference."""
        try:
            yield
        except (TypeError, AttributeError) as error:
            # If it is the homework's own, the course's engine will raise it again.
            self.lack = self.lack or f"native states gave: {error}"
        except BaseException:
            if not self.lack:
                raise
        if self.engine_parts() != self.original_parts:
            self.lack = self.lack or "it changes the engine"

    def give_up(self, reason: str) -> NoReturn:
        """Ends the attempt, and keeps the first reason."""
        self.lack = self.lack or reason
        raise Lack

    def load_maze(self, layout: Any, view: Json) -> None:
        """Makes `layout` the maze of the states to come."""
        rows = [list(row) for row in layout.layoutText]
        # Ghosts move by their number and then their place, so a step back needs a new number.
        number = 1
        last = [0, 0]
        for start in (ghost["start"] for ghost in view["ghosts"]):
            if start < last:
                number += 1
            last = start
            rows[-1 - start[1]][start[0]] = str(number)

        text = "\n".join(map("".join, rows))
        if text not in self.mazes:
            self.mazes[text] = _native.Maze(text, self.order, self.give_up)
        self.layout = layout
        self.maze = self.mazes[text]
        self.blank = self.course.pacman.GameState()
        self.blank.initialize(layout, len(view["ghosts"]))

    def engine_parts(self) -> list[Json]:
        """The course's modules and classes, to notice homework that patches them."""
        modules = [self.course.pacman, self.course.game]
        classes = [kind for part in modules for kind in vars(part).values() if type(kind) is type]
        return [
            {**vars(part), "explored": None, "__slotnames__": None} for part in modules + classes
        ]

    def compare_rules(self) -> None:
        """Walks both engines side by side, as a teacher may have changed the course's."""
        layout = self.course.layout.Layout(CHECK_MAZE)
        first = self.course.pacman.GameState()
        first.initialize(layout, 2)
        self.order = first.getLegalActions(0)
        self.complete_classes(first)

        start = self.state(layout, view_of(first))
        theirs = first
        ours = start
        rng = random.Random(1)
        for _ in range(CHECK_MOVES):
            if repr(search_facts(ours)) != repr(search_facts(theirs)):
                raise Lack
            if theirs.isWin() or theirs.isLose():
                theirs = first
                ours = start
            agent = rng.choice([0, 1, 1, 1, 2])
            move = rng.choice(theirs.getLegalActions(agent))
            theirs = theirs.generateSuccessor(agent, move)
            ours = ours.generateSuccessor(agent, move)

    def complete_classes(self, sample: Any) -> None:
        """Gives the native classes the rest of the course's names: by conversion, or as a lack."""
        agent = sample.getGhostState(1)
        for kind, theirs in [
            (_native.GameState, sample),
            (_native.Grid, sample.getFood()),
            (_native.AgentState, agent),
            (_native.Configuration, agent.configuration),
        ]:
            name = kind.__name__
            added: Json = {
                key: property(self.refusal(f"it uses {name}.{key}"))
                for key in set(dir(theirs)) - set(dir(kind)) - {"__dict__", "__weakref__"}
            }
            for key in ["__setattr__", "__delattr__", "__setitem__"]:
                added[key] = self.refusal(f"it assigns to {name}")
            added |= {
                "course_class": type(theirs),
                "__reduce_ex__": self.refusal(f"it pickles or shares {name}"),
                "__eq__": lambda one, two: (
                    two is not None and self.to_course(one) == self.to_course(two)
                ),
                "__hash__": lambda one: hash(self.to_course(one)),
                "__str__": lambda one: str(self.to_course(one)),
                "__deepcopy__": lambda one, _: copy.deepcopy(self.to_course(one)),
            }
            for key in {"copy", "deepCopy"} & set(dir(theirs)):
                added[key] = lambda one, key=key: getattr(self.to_course(one), key)()
            for key, value in added.items():
                setattr(kind, key, value)

        changes: Json = dict.fromkeys(LIST_MUTATORS.split(), self.refusal("it changes a Grid"))
        changes["__reduce_ex__"] = lambda flags, _: (list, (flags[:],))
        _native.Grid.read_only_list = type("list", (list,), changes)

    def refusal(self, reason: str) -> Callable[..., NoReturn]:
        """A method that gives up."""
        return lambda *_, **__: self.give_up(reason)

    def to_course(self, ours: Any) -> Any:
        """The course's own object with the same content."""
        game = self.course.game
        kind = type(ours)
        if kind is _native.Configuration:
            return game.Configuration(ours.pos, ours.direction)
        if kind is _native.AgentState:
            agent = game.AgentState(self.to_course(ours.start), ours.isPacman)
            agent.configuration = self.to_course(ours.configuration)
            agent.scaredTimer = ours.scaredTimer
            return agent
        if kind is _native.Grid:
            grid = game.Grid(0, ours.height)
            grid.width = ours.width
            grid.data = [column[:] for column in ours.data]
            return grid
        if kind is _native.GameState:
            return self.to_course_state(ours)
        return ours

    def to_course_state(self, ours: Any) -> Any:
        """The course's GameState with the same content."""
        state = self.course.pacman.GameState(self.blank)
        agents = [ours.getPacmanState(), *ours.getGhostStates()]
        state.data.agentStates = [self.to_course(agent) for agent in agents]
        state.data.food = self.to_course(ours.getFood())
        state.data.capsules = ours.getCapsules()[:]
        state.data.score = int(ours.getScore())
        state.data._win = ours.isWin()
        state.data._lose = ours.isLose()
        return state


def search_facts(state: Any) -> list[Any]:
    """All that a search reads of a state."""
    agents = [state.getPacmanState(), *state.getGhostStates()]
    return [
        [(agent.getPosition(), agent.getDirection(), agent.scaredTimer) for agent in agents],
        [state.getLegalActions(index) for index in range(state.getNumAgents())],
        [state.getScore(), state.isWin(), state.isLose()],
        [state.getFood().asList(), state.getCapsules()],
    ]


def view_of(first: Any) -> Json:
    """The protocol's view of a course's state before its first move."""

    def agent(cell: tuple[int, int]) -> Json:
        return {"position": cell, "start": list(cell), "heading": "Stop", "scared_timer": 0}

    return {
        "pacman": agent(first.getPacmanPosition()),
        "ghosts": [agent(cell) for cell in first.getGhostPositions()],
        "score": 0,
        "food": first.getFood().asList(),
        "capsules": first.getCapsules(),
    }
