"""Games that are played inside the worker of a Python agent."""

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

TICTACTOE = {"game": "tictactoe", "opponents": ["random"]}
FAULTS = ("crashes", "timeouts", "illegal_moves")

# It draws on every source of chance, and keeps what it has seen in its module.
BOT = """
import random
import numpy as np

seen = []

class Bot:
    def __init__(self, skip=0):
        self.skip = skip

    def start(self, message):
        seen[:] = [message["seat"], message["seed"]]

    def choose(self, state):
        assert seen[0] == state.seat
        seen.append(state.steps)
        noise = random.randrange(5) + int(9 * random.gauss(0, 1) + 9 * np.random.normal())
        if random.random() < 0.5:
            noise += state.playout().steps + len(str(state.copy().view(0)))
        if random.random() < 0.1:
            return state.game.agent("random").choose(state)
        return state.legal()[(self.skip + noise + sum(seen)) % len(state.legal())]

if __name__ == "__main__":
    import arena
    arena.serve(Bot)
"""


def log(name, text=1):
    with open(name, "a") as file:
        print(text, file=file)


def lines(name):
    return Path(name).read_text().splitlines()


def moves_by_cell(results):
    cells = [[] for _ in results.summary]
    for row in results.moves():
        cells[row["cell"]].append((row["run"], row["move"], row["score"]))
    return cells


def faults(results):
    return [[row[key] for key in FAULTS] for row in results.summary]


def first(state):
    return state.legal()[0]


def test_a_worker_plays_the_games_of_the_protocol(case):
    name, setup = case
    Path("bot.py").write_text(BOT)
    served = {"type": "command", "command": f"'{sys.executable}' bot.py", "recheck": False}
    spec = {"game": name, "runs": 4, "setup": setup, "agents": ["bot.py:Bot", served]}
    if name not in ("snake", "pacman"):
        spec["opponents"] = ["random"]

    results = arena.run(spec)
    results.check()
    hosted, over_protocol = moves_by_cell(results)
    assert hosted == over_protocol


def test_two_agents_in_one_worker_play_as_in_two():
    Path("bot.py").write_text(BOT)
    served = {"type": "command", "command": f"'{sys.executable}' bot.py"}
    spec = {"game": "doudizhu", "runs": 4}
    hosted = arena.run(
        {**spec, "agents": ["bot.py:Bot"], "opponents": [{"type": "bot.py:Bot", "skip": 1}]}
    )
    apart = arena.run(
        {**spec, "agents": [served], "opponents": [{**served, "params": {"skip": 1}}]}
    )
    hosted.check()
    assert moves_by_cell(hosted) == moves_by_cell(apart)


def test_partners_share_nothing_and_see_no_hidden_card():
    class Spy:
        seats = set()  # noqa: RUF012, as sharing it is the test

        def start(self, message):
            Spy.seats.clear()

        def choose(self, state):
            Spy.seats.add(state.seat)
            assert Spy.seats == {state.seat}
            log(
                "hands.log",
                [state.steps, state.seat, [state.view(seat)["hand"] for seat in range(3)]],
            )
            return state.legal()[0]

    spec = {"game": "doudizhu", "runs": 1, "setup": {"seat": "second"}, "opponents": ["fsm"]}
    arena.run({**spec, "agents": [{"type": Spy, "recheck": False}]}).check()
    one, two = map(eval, lines("hands.log")[:2])
    assert (one[1], two[1]) == (1, 2) and one[2][2] != two[2][2]


def test_the_states_that_an_agent_keeps_stay_as_they_were():
    class Keeper:
        def __init__(self):
            self.kept = []

        def choose(self, *arguments):
            state = arguments[0]
            assert all(str(kept[0]) == shown for kept, shown in self.kept)
            self.kept += [[(arguments, str(state))], [([state], str(state))], []][state.steps % 3]
            return random.choice(state.legal())

    arena.run({"game": "snake", "runs": 2, "setup": {"size": 3}, "agents": [Keeper]}).check()


def test_one_worker_plays_many_cells_with_fresh_globals():
    count = []

    def counting(state, cell):
        count.append(1)
        log("calls.log", (os.getpid(), cell, len(count)))
        return state.legal()[0]

    agent = {"type": counting, "cell": [1, 2, 3], "recheck": False}
    arena.run({**TICTACTOE, "runs": 2, "agents": [agent]}, threads=1)
    calls = [eval(line) for line in lines("calls.log")]
    assert len({pid for pid, _, _ in calls}) == 1
    assert sorted(cell for _, cell, number in calls if number == 1) == [1, 2, 3]


TROUBLE = {
    "raise": (lambda: 1 / 0, "crashes"),
    "exit": (lambda: sys.exit(3), "crashes"),
    "vanish": (lambda: os._exit(3), "crashes"),
    "segfault": (lambda: os.kill(os.getpid(), signal.SIGSEGV), "crashes"),
    "hang": (lambda: time.sleep(60), "timeouts"),
    "freeze": (lambda: os.kill(os.getpid(), signal.SIGSTOP), "timeouts"),
    "illegal": (lambda: [9, 9], "illegal_moves"),
}


def is_doomed(state):
    return state.steps > 1 and "O" in state.view()["board"][2]


def styles(choose):
    class Batch:
        def choose_many(self, states):
            return [choose(state) for state in states]

    async def awaited(state):
        return choose(state)

    return {"plain": choose, "batch": Batch, "async": awaited}


@pytest.mark.parametrize("style", ["plain", "batch", "async"])
@pytest.mark.parametrize("trouble", TROUBLE)
def test_a_fault_loses_only_its_own_game_in_its_own_position(trouble, style):
    act, column = TROUBLE[trouble]
    agent = styles(lambda state: act() if is_doomed(state) else first(state))[style]
    spec = {**TICTACTOE, "runs": 6, "seed": 2}
    results = arena.run({**spec, "agents": [{"type": agent, "move_timeout": 0.5}]})

    healthy = arena.run({**spec, "agents": [first]})
    game = arena.Game("tictactoe")
    expected = {row["run"]: (row["score"], row["steps"]) for row in healthy.games()}
    lost = set()
    for row in healthy.moves():
        state = game.from_view(row["state"])
        if row["seat"] == row["run"] % 2 and is_doomed(state) and row["run"] not in lost:
            lost.add(row["run"])
            expected[row["run"]] = (0, state.steps)

    assert 0 < len(lost) < 6
    assert {row["run"]: (row["score"], row["steps"]) for row in results.games()} == expected
    assert faults(results) == [[len(lost) * (key == column) for key in FAULTS]]


def test_the_blame_falls_on_the_agent_that_dies(capsys):
    def dies(state):
        print("my last words", flush=True)
        os._exit(7)

    row = arena.run(
        {"game": "tictactoe", "runs": 2, "agents": [first], "opponents": [dies]}
    ).summary[0]
    assert (row["crashes"], row["opponent_crashes"], row["win_rate"]) == (0, 2, 1)
    printed = capsys.readouterr().err
    assert "exited with code 7" in printed and "my last words" in printed


def test_a_game_has_a_time_limit_of_its_own():
    def slow(state):
        time.sleep(0.01)
        return random.choice(state.legal())

    agents = [{"type": slow, "game_timeout": 0.2}]
    assert faults(arena.run({"game": "snake", "runs": 2, "agents": agents})) == [[0, 2, 0]]


def test_an_agent_that_cannot_start_fails_and_one_that_cannot_end_loses_nothing(capsys):
    class NoStart:
        def __init__(self):
            raise OSError("no model")

        choose = staticmethod(first)

    class NoEnd:
        choose = staticmethod(first)

        def end(self, message):
            raise OSError("no log")

    results = arena.run({**TICTACTOE, "runs": 4, "agents": [NoStart, NoEnd]})
    assert [(row["status"], row["runs"]) for row in results.summary] == [("failed", 0), ("done", 4)]
    assert results.summary[1]["crashes"] == 0
    printed = capsys.readouterr().err
    assert "OSError: no model" in printed and "no game lost" in printed


class Together:
    """Its moves depend on who else is in the batch."""

    def choose_many(self, states):
        log("sizes.log", len(states))
        assert len({state.game_id for state in states}) == len(states)
        return [random.choice(state.legal()) for state in states]


def test_batches_are_the_same_on_any_number_of_threads_and_after_an_interrupt():
    spec = {**TICTACTOE, "runs": 100, "agents": [{"type": Together, "concurrency": 4}]}
    results = arena.run(spec, threads=1)
    assert max(map(int, lines("sizes.log"))) == 4
    assert results.summary[0].get("repeatable") is not False
    assert results.games() == arena.run(spec, threads=3).games()

    arena.run(spec, out="saved", runs=64)
    assert results.games() == arena.run(spec, out="saved", resume=True).games()


def test_a_batched_policy_makes_the_moves_of_a_plain_one(case):
    name, setup = case

    def one(observation, mask):
        return np.flatnonzero(mask)[int(observation.sum()) % mask.sum()]

    def many(observations, masks):
        return np.array([one(*pair) for pair in zip(observations, masks)])

    spec = {"game": name, "runs": 4, "setup": setup}
    if name not in ("snake", "pacman"):
        spec["opponents"] = ["random"]
    results = arena.run({**spec, "agents": [arena.Policy(one), arena.Policy(many, batched=True)]})
    results.check()
    plain, batched = moves_by_cell(results)
    assert plain == batched


def test_a_batch_with_too_few_moves_is_a_crash(capsys):
    class Short:
        def choose_many(self, states):
            return []

    assert faults(arena.run({**TICTACTOE, "runs": 2, "agents": [Short]})) == [[2, 0, 0]]
    assert "gave 0 moves for 1 states" in capsys.readouterr().err


def test_a_spec_names_a_python_agent():
    Path("bots").mkdir()
    Path("bots/helper.py").write_text("PLACE = 0")
    Path("bots/my bot.py").write_text(
        "import helper\ndef pick(state, step=0):\n"
        "    return state.legal()[(helper.PLACE + step) % len(state.legal())]"
    )
    Path("s.toml").write_text(
        "game = 'tictactoe'\nruns = 6\nopponents = ['random']\n"
        "[[agents]]\ntype = 'bots/my bot.py:pick'\nstep = [0, 1]\nmove_timeout = 5"
    )

    def run(*flags):
        command = [sys.executable, "-m", "arena", "run", "s.toml", "--resume", *flags]
        return subprocess.run(command, capture_output=True, text=True, check=True).stderr

    run()
    saved = arena.load("results/s")
    assert [(row["agent"], row["params.step"]) for row in saved.summary] == [
        ("pick", 0),
        ("pick", 1),
    ]
    assert (
        moves_by_cell(saved)[0]
        == moves_by_cell(arena.run({**TICTACTOE, "runs": 6, "agents": [first]}))[0]
    )

    assert "resuming with 12 games" in run()
    Path("bots/helper.py").write_text("PLACE = 11")
    assert "helper.py changed; playing anew: cells 0, 1" in run("-j1")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("bot.py:Bto", "it defines Bot"),
        ("bto.py:Bot", "no file bto.py"),
        ("bot.py:seen", "not an agent"),
    ],
)
def test_a_python_agent_that_is_not_there_fails_with_the_cause(typed, words, capsys):
    Path("bot.py").write_text(BOT)
    assert arena.run({**TICTACTOE, "agents": [typed]}).summary[0]["status"] == "failed"
    assert words in capsys.readouterr().err

    with pytest.raises(ValueError, match="`bot.py:MyBot`"):
        arena.run({**TICTACTOE, "agents": ["bot.py"]})


def test_agents_with_modules_of_one_name_each_get_their_own():
    for name, place in [("ada", 0), ("bo", -1)]:
        Path(name, "lib").mkdir(parents=True)
        Path(name, "lib/brain.py").write_text(f"PLACE = {place}\nseats = set()")
        Path(name, "bot.py").write_text(
            "from lib import brain\nclass Bot:\n"
            "    def start(self, message): brain.seats.clear()\n"
            "    def choose(self, state):\n"
            "        brain.seats.add(state.seat)\n"
            "        assert len(brain.seats) == 1\n"
            "        return state.legal()[brain.PLACE]"
        )
    agents = ["ada/bot.py:Bot", "bo/bot.py:Bot", first, lambda state: state.legal()[-1]]
    spec = {"game": "doudizhu", "runs": 2, "agents": agents, "opponents": ["fsm"]}
    cells = moves_by_cell(arena.run(spec, threads=1))
    assert cells[:2] == cells[2:] and cells[0] != cells[1]


def test_submissions_never_share_a_process():
    Path("class").mkdir()
    for name in ("ada", "bo"):
        Path(f"class/{name}.py").write_text(
            "import builtins\n"
            "builtins.__dict__.setdefault('owner', __name__)\n"
            "def pick(state):\n"
            "    assert builtins.owner == __name__\n"
            "    return state.legal()[0]"
        )
    agent = {"type": "python", "code": "{path}:pick", "each": "class/*.py"}
    spec = {"game": "tictactoe", "runs": 2, "agents": [agent]}
    for opponents in (None, ["random"]):
        for sandbox in (True, False):
            arena.run({**spec, "opponents": opponents}, threads=1, sandbox=sandbox).check()


def test_a_submission_runs_in_a_sandbox():
    Path("class").mkdir()
    Path("diary.txt").write_text("private")
    Path("class/ada.py").write_text(
        f"def pick(state):\n    open({str(Path('diary.txt').resolve())!r})\n"
        "    return state.legal()[0]"
    )
    spec = {
        "game": "tictactoe",
        "runs": 2,
        "agents": [{"type": "class/{name}.py:pick", "each": "class/*"}],
        "opponents": ["random"],
        "marks": [{"figure": "crashes", "at_most": 0}],
    }
    assert "PermissionError" in arena.grade(spec)[0]["problem"]
    assert arena.grade(spec, sandbox=False)[0]["total"] == 1


def test_a_submission_plays_a_game_in_python_from_its_sandbox():
    Path("class").mkdir()
    Path("class/ada.py").write_text("def pick(state):\n    return state.instance().legal()[0]")
    game = Path(__file__).parents[2] / "examples/connect4.py"
    spec = {
        "game": f"{game}:ConnectFour",
        "runs": 2,
        "agents": [{"type": "python", "code": "{path}:pick", "each": "class/*.py"}],
        "opponents": ["random"],
        "marks": [{"figure": "crashes", "at_most": 0}],
    }
    assert arena.grade(spec)[0]["total"] == 1


def test_each_seat_keeps_its_handler_of_alarms():
    Path("bot.py").write_text(
        "import signal\nclass Late(Exception): pass\n"
        "def ring(*_): raise Late\n"
        "signal.signal(signal.SIGALRM, ring)\n"
        "def pick(state):\n"
        "    try: signal.raise_signal(signal.SIGALRM)\n"
        "    except Late: return state.legal()[0]"
    )
    agents = ["bot.py:pick"]
    arena.run({"game": "doudizhu", "runs": 2, "agents": agents, "opponents": agents}).check()
