import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import arena

SPEC = {"game": "snake", "runs": 20, "setup": {"size": [4, 5]}, "agents": ["greedy", "random"]}
TOML = 'game = "snake"\nruns = 20\nagents = ["greedy", "random"]\n[setup]\nsize = [4, 5]\n'


def command(*words):
    return subprocess.run(
        [sys.executable, "-m", "arena", *words], capture_output=True, text=True, check=False
    )


def script(text):
    return subprocess.run(
        [sys.executable, "-c", text], capture_output=True, text=True, check=True
    ).stdout


def test_the_rows_are_the_commands():
    Path("s.toml").write_text(TOML)
    results = arena.run(SPEC)
    assert os.listdir() == ["s.toml"]

    assert results.summary == json.loads(command("run", "s.toml", "--format", "json").stdout)
    assert results.summary == arena.run(Path("s.toml")).summary == arena.load("results/s").summary
    for flag, rows in [("--per-game", results.games()), ("--per-move", list(results.moves()))]:
        assert rows == json.loads(command("report", "results/s", flag, "--format", "json").stdout)

    assert results.rows(where={"agent": "greedy"}, columns=["agent", "size"], top=1) == [
        {"agent": "greedy", "size": 4}
    ]
    assert results.to_pandas("games").shape[0] == 80


def test_a_specs_fault_is_raised_in_the_commands_words():
    Path("s.toml").write_text(TOML.replace("greedy", "gredy"))
    with pytest.raises(ValueError, match="did you mean `greedy`") as raised:
        arena.run("s.toml")
    refused = command("run", "s.toml")
    assert (refused.returncode, refused.stderr.strip()) == (2, f"error: {raised.value}".strip())


@pytest.mark.parametrize(
    "call",
    [
        lambda: arena.run(3),
        lambda: arena.run("missing.toml"),
        lambda: arena.run({}),
        lambda: arena.run({**SPEC, "runs": 2**80}),
        lambda: arena.run({**SPEC, "agents": [3]}),
        lambda: arena.run({**SPEC, "agents": [None]}),
        lambda: arena.run({**SPEC, "agents": [dict]}),
        lambda: arena.run({**SPEC, "setup": {"size": object()}}),
        lambda: arena.run(SPEC, threads=-1),
        lambda: arena.run(SPEC, resume=True),
        lambda: arena.run(SPEC).rows(sorted="avg_score"),
        lambda: arena.run(SPEC).replay(cell=9),
        lambda: arena.run(SPEC).arrays(),
        lambda: arena.load("."),
    ],
)
def test_bad_arguments_raise_ordinary_exceptions(call):
    with pytest.raises((ValueError, TypeError)):
        call()


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        (
            {"by": "agent", "sort": "avg_score", "reverse": True},
            "--by agent --sort avg_score --reverse",
        ),
        ({"over": ["size"]}, "--over size"),
        ({"pivot": "agent,size", "value": "avg_steps"}, "--pivot agent,size --value avg_steps"),
        ({"where": ["size>4", "agent=random"]}, "--where size>4 --where agent=random"),
        ({"per_game": True, "top": 70, "sort": None}, "--per-game --top 70"),
    ],
)
def test_keywords_mean_what_the_flags_do(keywords, flags):
    results = arena.run(SPEC, out="saved")
    printed = command("report", "saved", *flags.split(), "--format", "json").stdout
    assert results.rows(**keywords) == json.loads(printed)

    results.write("own.csv", decimal_comma=True, **keywords)
    command("report", "saved", *flags.split(), "--decimal-comma", "-o", "theirs.csv")
    assert Path("own.csv").read_text() == Path("theirs.csv").read_text()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda results: results.games(by="agent"), "not pooled"),
        (lambda results: results.rows(reverse=True), "add `sort`"),
        (lambda results: results.rows(top=0), "at least 1"),
        (lambda results: results.rows(where="size"), "COLUMN=VALUE"),
        (lambda results: results.rows(columns="scor"), "avg_score"),
        (lambda results: results.rows(cost=True), "cost=True"),
        (lambda results: results.write("table", format="exel"), "xlsx"),
        (lambda results: results.write("keep.toml", format="csv"), "is a spec"),
        (lambda results: results.replay().write("keep.toml"), "is a spec"),
        (lambda results: results.replay(run=1, pick="best"), "`pick`"),
        (lambda results: results.replay(pick="wrost"), "did you mean `worst`"),
        (lambda results: results.replay(speed=0), "0.01"),
    ],
)
def test_a_bad_keyword_is_refused_with_its_cause(call, words):
    Path("keep.toml").write_text(TOML)
    with pytest.raises(ValueError, match=words):
        call(arena.run(SPEC))
    assert Path("keep.toml").read_text() == TOML


def test_moves_come_as_they_are_read():
    results = arena.run({"game": "snake", "runs": 200_000, "agents": ["random"]})
    first = results.moves()
    second = results.moves()
    start = time.monotonic()
    assert next(first) == next(second) != next(first)
    assert time.monotonic() - start < 10


def test_a_notebook_gets_a_table_and_a_player():
    results = arena.run(SPEC)
    assert results._repr_html_().count("<tr>") == 5 and "greedy" in repr(results)

    replay = results.replay(cell=1, run=2)
    assert replay.moves == [
        row["move"] for row in results.moves() if (row["cell"], row["run"]) == (1, 2)
    ]
    assert "&lt;script" in replay._repr_html_()
    replay.write("game.gif")
    assert Path("game.gif").read_bytes().startswith(b"GIF")


def test_the_arrays_are_the_moves(case):
    name, setup = case
    opponents = None if name in ("snake", "pacman") else ["random"]
    results = arena.run(
        {"game": name, "runs": 4, "setup": setup, "agents": ["random"], "opponents": opponents}
    )
    arrays, rows, game = results.arrays(), list(results.moves()), arena.Game(name, **setup)

    for key in ("cell", "run", "step", "seat", "score"):
        assert arrays[key].tolist() == [row[key] for row in rows]
    assert arrays["outcome"].tolist() == [
        {"win": 1, "completed": 1, "draw": 0}.get(row["outcome"], -1) for row in rows
    ]
    for index, row in enumerate(rows):
        state = game.from_view(row["state"])
        assert state.to_move(arrays["action"][index]) == row["move"]
        assert np.array_equal(arrays["observation"][index], state.observation())
        assert np.array_equal(arrays["action_mask"][index], state.action_mask())


class Random:
    """It has a built-in agent's name, remembers, and draws from three sources."""

    def __init__(self, skip=0):
        self.turns = skip

    def choose(self, state):
        self.turns += 1 + random.randrange(3) + np.random.randint(3) + state.playout().steps
        print("thinking")
        return state.legal()[self.turns % len(state.legal())]


def test_agents_play_the_same_on_any_number_of_threads():
    agents = [{"type": Random, "skip": [0, 1]}, Random(1), "random"]
    spec = {
        "game": "doudizhu",
        "runs": 6,
        "setup": {"bidding": True},
        "agents": agents,
        "opponents": ["fsm"],
    }
    results = arena.run(spec, threads=1)
    results.check()
    assert [row["agent"] for row in results.summary] == ["Random", "Random", "Random 2", "random"]
    assert results.games() == arena.run(spec, threads=3).games()

    steps = [[row["steps"] for row in results.games() if row["cell"] == cell] for cell in range(3)]
    assert steps[0] != steps[1] == steps[2]


def test_an_agent_can_foresee_that_it_starves():
    def circle(state):
        move = next(move for move in state.legal() if move != state.view()["food"])
        ahead = state.copy()
        ahead.play(move)
        assert (ahead.ending() == "starved") == (ahead.steps == 5)
        return move

    results = arena.run(
        {"game": "snake", "runs": 2, "setup": {"max_hungry_steps": 5}, "agents": [circle]}
    )
    assert results.summary[0]["starved"] == 2


def test_faults_are_counted_as_a_commands_are(capsys):
    def crash(state):
        raise ArithmeticError("no idea")

    slow = {"type": lambda state: time.sleep(60), "move_timeout": 0.1}
    agents = [crash, slow, lambda state: object(), arena.Policy(lambda *_: 7)]
    results = arena.run({"game": "snake", "runs": 2, "agents": agents})

    counts = [
        [row[key] for key in ("crashes", "timeouts", "illegal_moves")] for row in results.summary
    ]
    assert counts == [[2, 0, 0], [0, 2, 0], [0, 0, 2], [0, 0, 2]]
    assert "ArithmeticError: no idea" in capsys.readouterr().err
    with pytest.raises(RuntimeError, match="lost 8 games"):
        results.check()


def test_an_agent_reports_its_nodes():
    class Counter:
        nodes = 7

        def choose(self, state):
            return state.legal()[0]

    spec = {"game": "tictactoe", "runs": 2, "agents": [Counter], "opponents": ["random"]}
    assert arena.run(spec, cost=True).summary[0]["nodes_per_move"] == 7


class Bandit:
    """Learns which first move scores best."""

    def __init__(self):
        self.values = {"3": 0, "2": 0}

    def start(self, message):
        self.training = message["training"]

    def choose(self, state):
        if state.steps == 0:
            self.first = (
                random.choice("32") if self.training else max(self.values, key=self.values.get)
            )
        return self.first if state.steps == 0 else state.legal()[0]

    def learn(self, reward, state):
        self.values[self.first] += reward


def test_an_agent_with_episodes_learns():
    spec = {
        "game": "doudizhu",
        "runs": 4,
        "setup": {"deal": "32 4", "seat": "first"},
        "opponents": ["fsm"],
    }
    results = arena.run({**spec, "agents": [{"type": Bandit, "episodes": [0, 20]}]})
    assert [row["avg_score"] for row in results.summary] == [-1, 1]


def test_an_agent_of_a_notebook_needs_no_file():
    printed = script(
        """
import functools, arena

@functools.cache
def value(state):
    if state.seat is None:
        return state.score(0)
    return [max, min][state.seat](value(after(state, move)) for move in state.legal())

def after(state, move):
    state = state.copy()
    state.play(move)
    return state

class Solver:
    def choose(self, state):
        return [max, min][state.seat](state.legal(), key=lambda move: value(after(state, move)))

spec = {"game": "tictactoe", "runs": 6, "agents": [Solver], "opponents": ["perfect"]}
print(arena.run(spec).summary[0]["draw_rate"])
"""
    )
    assert printed == "1.0\n"


def test_a_command_gets_states_from_the_package():
    Path("bot.py").write_text(
        "import arena\narena.serve(lambda state: state.game.agent('greedy').choose(state))"
    )
    agents = [{"type": "command", "command": f"'{sys.executable}' bot.py"}, "greedy"]
    games = arena.run({**SPEC, "runs": 3, "setup": {"size": 4}, "agents": agents}).games()
    assert [row["score"] for row in games[:3]] == [row["score"] for row in games[3:]]


def test_a_saved_run_of_a_python_agent_opens_without_it():
    def first(state):
        return state.legal()[0]

    spec = {"game": "tictactoe", "runs": 4, "agents": [first], "opponents": ["random"]}
    results = arena.run(spec, out="saved")
    assert (
        json.loads(command("replay", "saved", "--format", "json").stdout)["moves"]
        == results.replay().moves
    )
    assert json.loads(command("report", "saved", "--format", "json").stdout) == results.summary


def test_resuming_keeps_the_games_of_an_unchanged_agent_only(capsys):
    for place, is_kept in [(0, False), (0, True), (-1, False)]:
        agent = {"type": lambda state, place=place: state.legal()[place]}
        spec = {"game": "tictactoe", "runs": 4, "agents": [agent], "opponents": ["random"]}
        arena.run(spec, out="saved", resume=True)
        assert ("resuming with 4 games" in capsys.readouterr().err) == is_kept


def test_a_saved_run_says_that_it_lacks_its_python_agent():
    def first(state):
        return state.legal()[0]

    arena.run({"game": "tictactoe", "runs": 2, "agents": [first]}, out="saved")
    with pytest.raises(ValueError, match="no copy of the Python agent `first`"):
        arena.run("saved")


def test_ctrl_c_stops_a_run_and_keeps_its_games():
    # A shell's background job starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt(done, total):
        if done > 0:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        arena.run({**SPEC, "runs": 10**9}, out="saved", progress=interrupt)
    assert 0 < sum(row["runs"] for row in arena.load("saved").summary) < 10**9


def test_importing_is_light():
    assert (
        script("import sys, arena; print({'numpy', 'gymnasium', 'cloudpickle'} & set(sys.modules))")
        == "set()\n"
    )


@pytest.mark.skipif(os.name == "nt", reason="no folder has such a name there")
def test_a_note_passes_no_escape_code_to_the_terminal(capfd):
    for seed in (1, 2):
        arena.run(SPEC, seed=seed, out="\x1b[2J")
    printed = capfd.readouterr().err
    assert "[2J" in printed and "\x1b" not in printed


def test_params_may_be_none():
    agent = {"type": lambda state: state.legal()[0], "params": None}
    arena.run({"game": "snake", "runs": 1, "agents": [agent]}).check()
