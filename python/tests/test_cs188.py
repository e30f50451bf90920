"""Native states against the course's recorded games, and beside a stand-in for its engine."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena._arena import cs188 as native

PROJECT = Path(__file__).resolve().parents[2]
SHARED = PROJECT.parent / "shared" / "pacman"
ORDER = ["West", "Stop", "East", "North", "South"]

HOMEWORK = """
import copy, random
import game, pacman

class Agent:
    def __init__(self):
        self.turns = 0

    def getAction(self, state):
        self.turns += 1
        moves = state.getLegalActions()
        random.shuffle(moves)
        return max(moves, key=lambda move: self.value(state.generateSuccessor(0, move), 1))

    def value(self, state, agent):
        if state.isWin() or state.isLose() or agent == state.getNumAgents():
            (x, y), food = state.getPacmanPosition(), state.getFood()
            near = min((abs(x - a) + abs(y - b) for a, b in food.asList()), default=0)
            floats = sum(type(ghost.getPosition()[0]) is float for ghost in state.getGhostStates())
            bonus = 0
            if self.turns > 3:
                HABIT
            return state.getScore() - near + floats / 3 + bonus + self.turns % 2 * x
        after = [state.generateSuccessor(agent, move) for move in state.getLegalActions(agent)]
        return min(self.value(each, agent + 1) for each in after)
"""
CAUGHT = "\n".join(["try: bonus = state.data.score", " " * 16 + "except: pass"])


def play(course, habit, engine, *flags):
    """The moves of some games, and what was said."""
    (course / "myAgents.py").write_text(HOMEWORK.replace("HABIT", habit))
    words = [sys.executable, str(PROJECT / "scripts/cs188_agent.py"), str(course), "-p", "Agent"]
    command = json.dumps(shlex.join([*words, "--engine", engine]))
    Path("s.toml").write_text(
        "game = 'pacman'\nruns = 3\nsetup = { layout = 'pantry', ghosts = 2, max_steps = 60 }\n"
        f"agents = [{{ type = 'command', command = {command} }}]"
    )

    run = [sys.executable, "-m", "arena", "run", "s.toml", "-j1", "--no-save", "--per-move"]
    run += ["--columns", "run,move", *flags]
    done = subprocess.run(run, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr


@pytest.fixture
def course(tmp_path):
    return Path(shutil.copytree(PROJECT / "tests/fixtures/course", tmp_path / "course"))


@pytest.mark.parametrize(
    ("habit", "lack"),
    [
        ("bonus = food[x - 1][y] + sum(map(sum, state.getWalls())) + hash(state) % 3", None),
        ("bonus = isinstance(food, game.Grid) * y; food.copy()[x][y] = True", None),
        ("copy.deepcopy(food)[x][y] = True; state.getCapsules().append(0)", None),
        ("bonus = state.data.score", "it uses GameState.data"),
        (CAUGHT, "it uses GameState.data"),
        ("food[x - 1][y] = False", "it changes a Grid"),
        ("state.getGhostStates()[0].scaredTimer = 1", "it assigns to AgentState"),
        ("pacman.FRIGHT = 0", "it changes the engine"),
        ("bonus = (type(state) is pacman.GameState) * y", "it looks at the classes"),
    ],
)
def test_homework_makes_the_same_moves_whatever_it_does(course, habit, lack):
    moves, said = play(course, habit, "native")
    assert moves == play(course, habit, "course")[0]
    assert lack in said if lack else "course's engine" not in said


@pytest.mark.parametrize(("old", "new"), [("= 40", "= 39"), ("200", "100"), ("510", "10")])
def test_a_course_with_other_rules_keeps_its_engine(course, old, new):
    rules = course / "pacman.py"
    rules.write_text(rules.read_text().replace(old, new))
    assert "rules of this course folder differ" in play(course, "pass", "native")[1]


def test_a_long_game_stays_open_to_the_search(course):
    flags = ["--runs=1", "--set=setup.ghosts=0", "--set=setup.max_steps=1010"]
    moves, _ = play(course, "return -state.getScore()", "native", *flags)
    assert len(moves.splitlines()) == 1 + 1010


def first_state(layout, ghosts):
    rows = [row.strip() for row in (SHARED / f"layouts/{layout}.lay").read_text().splitlines()]
    rows = [list(row[: len(rows[0])]) for row in rows if row]

    def cells(mark):
        found = ((x, y, cell) for y, row in enumerate(rows[::-1]) for x, cell in enumerate(row))
        return sorted([x, y] for x, y, cell in found if cell == mark)

    for x, y in cells("G")[ghosts:]:
        rows[-1 - y][x] = " "
    pacman, *others = (
        {"position": cell, "heading": "Stop", "scared_timer": 0} for cell in cells("P") + cells("G")
    )
    view = {"pacman": pacman, "ghosts": others, "food": cells("."), "capsules": cells("o")}
    maze = native.Maze("\n".join(map("".join, rows)), ORDER, pytest.fail)
    return maze.state(json.dumps(view | {"score": 0, "steps": 0}))


def test_native_states_follow_the_games_of_the_real_engine():
    for line in (SHARED / "traces.jsonl").read_text().splitlines():
        trace = json.loads(line)
        state = first_state(trace["layout"], trace["ghosts"])
        for turn, move in enumerate(trace["moves"]):
            agent = turn % state.getNumAgents()
            letters = ["X" if way == "Stop" else way[0] for way in state.getLegalActions(agent)]
            assert "".join(letters) == trace["legal"][turn]
            state = state.generateSuccessor(agent, move)
            assert state.getScore() == trace["scores"][turn]
        assert (state.isWin(), state.isLose()) == (
            trace["result"] == "win",
            trace["result"] == "loss",
        )
