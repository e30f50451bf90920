"""Games that are Python classes."""

import csv
import inspect
import io
import json
import os
import pickle
import random
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import arena

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Noughts:
    """Tic-tac-toe, whose moves are pairs."""

    seats = 2
    actions = [(x, y) for y in range(3) for x in range(3)]  # noqa: RUF012

    def __init__(self, rng):
        self.board = [None] * 9
        self.seat = 0
        self.winner = None

    def legal(self):
        return [move for move, mark in zip(self.actions, self.board) if mark is None]

    def play(self, move, rng):
        assert type(move) is tuple
        self.board[move[0] + 3 * move[1]] = self.seat
        if any(all(self.board[i] == self.seat for i in line) for line in LINES):
            self.winner = self.seat
        self.seat = None if self.winner is not None or None not in self.board else 1 - self.seat

    def score(self, seat):
        return 0.5 if self.winner is None else float(self.winner == seat)

    def observation(self, seat):
        return [{None: 0, seat: 0.5}.get(mark, -0.5) for mark in self.board]

    def terms(self, seat):
        return {"centre": self.board[4] == seat}


class HighCard:
    """Each seat holds a hidden card and bets 1 or 2. The highest card takes what was bet."""

    def __init__(self, rng, players=3):
        self.seats = players
        self.cards = rng.sample(range(10), players)
        self.bets = []
        self.seat = 0

    def legal(self):
        return ["low", "high"]

    def play(self, move, rng):
        self.bets.append(1 if move == "low" else 2)
        self.seat = len(self.bets) if len(self.bets) < self.seats else None

    def score(self, seat):
        return sum(self.bets) * (self.cards[seat] == max(self.cards)) - self.bets[seat]

    def view(self, seat):
        return {"card": self.cards[seat], "bets": tuple(self.bets)}


class GuessableHighCard(HighCard):
    def redraw(self, seat, rng):
        own = self.cards[seat]
        self.cards = rng.sample([card for card in range(10) if card != own], self.seats - 1)
        self.cards.insert(seat, own)


class Dice:
    """Alone: roll again, or stop. A 1 loses all, and each pip is worth a third."""

    def __init__(self, rng, rolls=3):
        self.rng = rng
        self.left = rolls
        self.total = 0
        self.seat = 0

    def legal(self):
        return ["roll", "stop"]

    def play(self, move, rng):
        self.left -= 1
        pips = self.rng.randint(1, 6) if move == "roll" else 0
        self.total = 0 if pips == 1 else self.total + pips
        if pips <= 1 or not self.left:
            self.seat = None

    def score(self, seat):
        return self.total / 3


def play(game, agents="random", opponents=None, **keys):
    options = {key: keys.pop(key) for key in ("threads", "out", "resume") if key in keys}
    return arena.run({"game": game, "agents": agents, "opponents": opponents, **keys}, **options)


def covers(row, figure, value):
    """Twice the 95% interval, so that no seed is needed to pass."""
    return abs(row[figure] - value) <= row[figure + "_hi"] - row[figure + "_lo"]


def command(*arguments, code=0):
    done = subprocess.run(
        [sys.executable, "-m", "arena", *arguments], capture_output=True, text=True, check=False
    )
    assert done.returncode == code, done.stderr
    return done


def first(state):
    return state.legal()[0]


def anything(state):
    return random.choice(state.legal())


def test_random_play_gives_the_exact_values():
    (row,) = play(Noughts, opponents="random", setup={"seat": 0}, runs=3000).summary
    assert covers(row, "win_rate", 737 / 1260)
    assert covers(row, "loss_rate", 121 / 420)
    assert covers(row, "draw_rate", 8 / 63)
    points = row["win_rate"] + row["draw_rate"] / 2
    assert row["avg_score"] == pytest.approx(points, abs=1e-5)
    assert row["elo"] == pytest.approx(400 * np.log10(points / (1 - points)), abs=0.1)


def test_a_solo_game_has_fractions_and_no_completion():
    (row,) = play(Dice, first, setup={"rolls": 1}, runs=2000).summary
    assert covers(row, "avg_score", Fraction(20, 6 * 3))
    assert "completion_rate" not in row and row["avg_steps"] == 1


def test_each_deal_is_played_from_every_seat():
    def bold(state):
        return "high" if state.view()["card"] > 6 else "low"

    results = play(HighCard, [first, bold], first, runs=299)
    timid, better = results.summary
    # The same play from each seat of a zero-sum game comes to nothing, in every deal.
    assert (timid["avg_score"], timid["win_rate"]) == (0, pytest.approx(1 / 3, abs=1e-5))
    assert "elo" not in timid and "win_rate_other" in timid
    assert better["avg_score"] < 0 and better["runs"] == 300

    by_seat = play(HighCard, bold, first, runs=100, setup={"seat": [0, 1, 2]}).summary
    assert sum(row["avg_score"] for row in by_seat) / 3 == pytest.approx(
        better["avg_score"], abs=1e-5
    )


def test_agents_of_a_game_without_ratings_meet_both_ways():
    rows = play(HighCard, ["random", first], runs=6).summary
    assert [(row["agent"], row["opponent"]) for row in rows] == [
        ("random", "first"),
        ("first", "random"),
    ]
    with pytest.raises(ValueError, match="two seats whose results mirror"):
        play(HighCard, "random", "random", stop={"elo0": 0, "elo1": 10})


def test_a_round_robin_mirrors_scores_that_add_up_to_one():
    rows = play(Noughts, ["random", first], runs=40).rows(by="agent")
    assert sum(row["avg_score"] for row in rows) == pytest.approx(1)


def test_a_students_page_mirrors_scores_that_add_up_to_one():
    agents = ["random", {"type": "mcts", "simulations": 50}]
    marks = [{"figure": "avg_score", "at_least": 0.5}]
    arena.grade({"game": Noughts, "agents": agents, "runs": 4, "marks": marks}, pages="pages")
    page = Path("pages/mcts.html").read_text()
    assert set(re.findall(r"win as \w+, score ([-\d.]+)", page)) == {"1"}


@pytest.mark.parametrize("game", [Noughts, GuessableHighCard, Dice])
def test_games_are_the_same_at_any_thread_count_and_after_a_resume(game):
    agents = ["random", {"type": "mcts", "simulations": 5}, anything]
    keys = {"agents": agents, "opponents": None if game is Dice else "random"}
    whole = list(play(game, **keys, runs=24, threads=1).games())
    assert list(play(game, **keys, runs=24, threads=3).games()) == whole
    play(game, **keys, runs=12, out="saved")
    assert list(play(game, **keys, runs=24, out="saved", resume=True).games()) == whole


@pytest.mark.parametrize("game", [Noughts, HighCard, GuessableHighCard, Dice])
def test_an_agent_sees_and_plays_the_same_in_a_process_of_its_own(game):
    def agent(state):
        if game is not HighCard:
            state.copy().play(state.legal()[0])
        return random.Random(repr((state.view(), state.legal(), state.steps))).choice(state.legal())

    opponents = None if game is Dice else "random"
    hosted = play(game, agent, opponents, runs=12).games()
    # A learner has a process to itself.
    apart = play(game, {"type": agent, "episodes": 0}, opponents, runs=12).games()
    assert [(it["score"], it["steps"]) for it in hosted] == [
        (it["score"], it["steps"]) for it in apart
    ]


def test_a_program_is_told_only_its_view():
    Path("bot.py").write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    message = json.loads(line)\n"
        "    if message['type'] == 'start': print('{\"ready\": true}', flush=True)\n"
        "    if message['type'] == 'move':\n"
        "        assert list(message['state']) == ['seat', 'steps', 'view']\n"
        "        assert list(message['state']['view']) == ['card', 'bets']\n"
        "        print(json.dumps({'move': message['legal'][0]}), flush=True)\n"
    )
    program = {"type": "command", "command": f"'{sys.executable}' bot.py"}
    results = play(HighCard, program, program, runs=6)
    results.check()
    assert results.summary[0]["avg_score"] == 0


def test_hidden_cards_stay_hidden():
    state = arena.Game(HighCard).new(1).imagine()
    assert str(state.view()["card"]) in str(state)
    for look in (
        lambda: state.view(1),
        lambda: state.copy().play("low"),
        state.instance,
        state.playout,
    ):
        with pytest.raises(ValueError, match=r"write `redraw\(seat, rng\)`"):
            look()

    real = arena.Game(GuessableHighCard).new(1)
    state = real.imagine()
    guesses = [state.instance().cards for _ in range(50)]
    assert {cards[0] for cards in guesses} == {real.view()["card"]}
    assert len({cards[1] for cards in guesses}) > 5
    assert len({real.imagine().view(1)["card"] for _ in range(50)}) > 5


def test_a_copy_cannot_foresee_chance_nor_change_the_game():
    real = arena.Game(Dice).new(1)
    state = real.imagine()
    assert len({state.playout().score() for _ in range(50)}) > 3

    real = arena.Game(Noughts).new(1)
    real.view()["board"][0] = 1
    real.legal().clear()
    real.instance().board[1] = 1
    assert real.view()["board"] == [None] * 9 and len(real.legal()) == 9


SUITS = """\
import dataclasses, enum
class Suit(enum.Enum):
    RED = 1
@dataclasses.dataclass
class Card:
    suit: Suit
class Game:
    def __init__(self, rng): self.seat, self.cards = 0, [Card(Suit.RED)]
    def legal(self): return [0, 1]
    def play(self, move, rng): self.seat, self.move = None, move
    def score(self, seat): return getattr(self, "move", 0)
def agent(state):
    return state.view()["cards"] == [Card(Suit.RED)] and type(state.instance()) is Game
"""


def test_an_agent_gets_values_of_its_own_classes():
    Path("suits.py").write_text(SUITS)
    Path("bot.py").write_text("from suits import agent")
    agents = ["suits.py:agent", "bot.py:agent", {"type": "bot.py:agent", "episodes": 0}]
    assert [row["avg_score"] for row in play("suits.py:Game", agents, runs=2).summary] == [1] * 3

    for script in (SUITS, "from suits import *\n"):
        script += (
            "import arena\n"
            "spec = dict(game=Game, runs=2, agents=[agent, dict(type=agent, episodes=0)])\n"
            "assert [row['avg_score'] for row in arena.run(spec).summary] == [1, 1]\n"
            "assert agent(arena.Game(Game).new())"
        )
        subprocess.run([sys.executable, "-c", script], check=True)


class Guess:
    """A die is guessed. `thrower` makes a generator that the game keeps."""

    def __init__(self, rng, thrower="python"):
        seed = rng.getrandbits(32)
        self.dice = [random.Random(seed) if thrower == "python" else np.random.default_rng(seed)]
        self.seat = 0
        self.hits = []
        self.note = self.hits.append if thrower == "numpy" else None

    def legal(self):
        return np.arange(6)

    def play(self, move, rng):
        (self.note or self.hits.append)(move == int(self.dice[0].random() * 6))
        self.seat = None

    def score(self, seat):
        return sum(self.hits)


@pytest.mark.parametrize("thrower", ["python", "numpy"])
def test_a_search_neither_foresees_a_kept_generator_nor_changes_the_game(thrower):
    (row,) = play(Guess, ["expectimax"], setup={"thrower": thrower}, runs=300).summary
    assert covers(row, "avg_score", 1 / 6)


class Secret:
    """Its score so far would give its secret away."""

    def __init__(self, rng):
        self.secret = rng.randrange(1, 7)
        self.guess = 0
        self.seat = 0

    def legal(self):
        return list(range(1, 7))

    def view(self, seat):
        return None

    def play(self, move, rng):
        self.guess = move
        self.seat = None

    def score(self, seat):
        return -abs(self.guess - self.secret)


class RedrawnSecret(Secret):
    def redraw(self, seat, rng):
        self.secret = rng.randrange(1, 7)


def reading_the_score(state):
    return int(-state.score()) or 1


@pytest.mark.parametrize(("game", "mean"), [(Secret, -5 / 2), (RedrawnSecret, -35 / 18)])
def test_the_score_so_far_keeps_a_secret(game, mean):
    (row,) = play(game, [reading_the_score], runs=400).summary
    assert covers(row, "avg_score", mean)


class Margin:
    """Every move wins, by as much as it says."""

    seats = 2

    def __init__(self, rng):
        self.seat = 0

    def legal(self):
        return list(range(1, 31))

    def play(self, move, rng):
        self.margin = move
        self.seat = None

    def score(self, seat):
        return -self.margin if seat else self.margin


def test_mcts_takes_the_best_win():
    (row,) = play(Margin, "mcts", "random", setup={"seat": 0}, runs=20).summary
    assert row["avg_score"] == 30


class Vault:
    """Random play never opens it, and so never finds its chance."""

    def __init__(self, rng):
        self.seat = 0
        self.digits = 0

    def legal(self):
        return list(range(10))

    def play(self, move, rng):
        self.digits += 1
        self.prize = self.digits == 6 and rng.random() < 0.9
        self.seat = 0 if move == 0 and self.digits < 6 else None

    def score(self, seat):
        return self.prize


def test_chance_that_no_trial_finds_still_counts():
    (row,) = play(Vault, [first], runs=400).summary
    assert covers(row, "avg_score", 0.9)
    assert row["avg_score_hi"] - row["avg_score_lo"] < 0.1


def test_a_state_that_is_kept_stays_as_it_was():
    state = arena.Game(Dice, rolls=50).new(1)
    kept = []
    while state.seat is not None:
        kept.append((state.copy(), state.view()))
        state.play("roll")
    assert len(kept) > 2
    for copy, view in kept:
        assert copy.view() == view == pickle.loads(pickle.dumps(copy)).view()
        assert copy.playout().seat is None


def test_the_searches_and_the_learner_play_well():
    agents = [
        {"type": "mcts", "simulations": 100},
        {"type": "alphabeta", "depth": 4},
        {"type": "formula", "formula": "centre + 9 * won"},
        {"type": "qlearning", "episodes": 4000, "exploration": 0.3},
    ]
    scores = [row["avg_score"] for row in play(Noughts, agents, "random", runs=60).summary]
    assert min(scores[:2]) > 0.8 and min(scores) > 0.62, scores

    (row,) = play(Dice, {"type": "mcts", "simulations": 60}, runs=150).summary
    assert row["avg_score"] > 1.7


def test_games_without_any_chance_count_once():
    (row,) = play(
        Noughts, {"type": "alphabeta", "depth": 2}, {"type": "alphabeta", "depth": 1}
    ).summary
    assert row["exact"]


def test_a_missing_capability_names_its_method():
    for agent in ("mcts", "alphabeta", "formula", {"type": "qlearning", "features": "simple"}):
        with pytest.raises(ValueError, match=r"write `redraw\(seat, rng\)`"):
            play(HighCard, [agent], "random")
    play(HighCard, {"type": "qlearning", "episodes": 20}, "random", runs=3).check()
    with pytest.raises(ValueError, match=r"has no `observation\(seat\)`"):
        arena.make(Dice)
    with pytest.raises(ValueError, match=r"has no `outcome\(seat\)`"):
        play(Dice).review()


def test_a_crash_is_never_rewarded():
    class Tiring(Dice):
        def score(self, seat):
            return self.left - 3

    def crash(state):
        raise KeyError

    assert play(Tiring, crash, runs=2).summary[0]["avg_score"] == -3
    rows = play(Noughts, [crash, first], runs=2).rows(by="agent")
    assert {row["agent"]: row["avg_score"] for row in rows} == {"crash": 0, "first": 1}


def test_the_other_tasks_take_a_class():
    results = play(Noughts, ["random", {"type": "alphabeta", "depth": 2}], "random", runs=100)
    assert results.compare(baseline="random", value="avg_score")[0]["verdict"].startswith(
        "alphabeta vs random is better"
    )
    review = results.review(cell=0, games=2)
    assert len(review) == 2 and "mistake" in [row["verdict"] for row in review]

    agent = {"type": "formula", "formula": "w * centre + 9 * won", "params": {"w": -1}}
    spec = {"game": Noughts, "agents": [agent], "opponents": ["random"], "runs": 400}
    tuned = arena.tune({**spec, "tune": {"ranges": {"params.w": [-2, 2]}}}, games=1200)
    assert tuned.verdict == "gain" and tuned.best["params.w"] > 0

    marks = [{"figure": "avg_score", "at_least": [0.01, 0.99]}]
    assert arena.grade({**spec, "runs": 20, "marks": marks})[0]["total"] == 1
    (row,) = play(Dice, runs=100_000, stop={"width": 0.5}).summary
    assert row["runs"] < 1000


def test_a_review_finds_what_mistakes_have_in_common_by_the_games_terms():
    class Cliff:
        """Of five steps along a cliff, any one to the edge is fatal in the end."""

        def __init__(self, rng):
            self.steps = []
            self.seat = 0
            self.name = rng.randrange(10**6)

        def legal(self):
            return ["path", "edge"]

        def play(self, move, rng):
            self.steps.append(move)
            self.seat = 0 if len(self.steps) < 5 else None

        def score(self, seat):
            return int(self.seat is None and "edge" not in self.steps)

        def outcome(self, seat):
            return "win" if self.score(seat) else "loss"

        def terms(self, seat):
            return {"slips": self.steps.count("edge"), "walked": len(self.steps)}

    def careless(state):
        return "edge" if random.random() < 0.2 else "path"

    judge = {"type": "formula", "formula": "-slips"}
    review = play(Cliff, careless, runs=40).review(judge=judge, games=12)
    assert str(review).startswith("12 of 12 mistakes left `slips` higher than another move")
    assert review._repr_html_().startswith("<p>12 of 12 mistakes")
    assert "The agent played edge. The move path would have won." in " ".join(str(review).split())
    assert "walked" not in str(review)


def test_measures_are_those_of_the_agents_seat():
    class Counting:
        def choose(self, state):
            return first(state)

        def end(self, result):
            return {"games": 1}

    measures = {"again": "score", "card": lambda state, seat: state.view(seat)["card"]}
    for agent in ("random", Counting):
        games = play(HighCard, agent, "random", runs=6, measures=measures).games()
        assert all(game["again"] == game["score"] for game in games)
        assert all(
            (game["score"] > 0) == (game["card"] == max(it["card"] for it in games[:3]))
            for game in games[:3]
        )
    assert games[0]["games"] == 1


def test_an_environment_and_a_policy():
    from gymnasium.utils.env_checker import check_env

    env = arena.make(Noughts, opponent="random")
    with pytest.warns(UserWarning, match="infinity"):
        check_env(env, skip_render_check=True)
    observation, info = env.reset(seed=1)
    assert observation.dtype == np.float32 and info["action_mask"].sum() == 9
    assert sorted(env.step(4)[0]) == [-0.5] + [0] * 7 + [0.5]

    def lowest(observations, masks):
        return masks.argmax(axis=1)

    rows = play(Noughts, [arena.Policy(lowest, batched=True), first], first, runs=2).summary
    assert rows[0]["avg_steps"] == rows[1]["avg_steps"] == 7


BROKEN = """\
import random
import numpy as np
from random import choice

class Game:
    call_timeout = 1

    def __init__(self, rng):
        self.seat, self.moves = 0, []
    def legal(self):
        return {legal}
    def play(self, move, rng):
        self.moves.append(move)
        if len(self.moves) == 3:
            {at_three}
    def score(self, seat):
        return {score}
"""
ENDS = "self.seat = None; "


@pytest.mark.parametrize(
    ("changes", "line", "cause"),
    [
        ({"at_three": "1 / 0"}, 15, "ZeroDivisionError"),
        ({"legal": "[7] * (len(self.moves) < 3)", "at_three": "pass"}, 10, "has no legal move"),
        ({"at_three": "pass"}, 12, "has not ended after 100,000 moves"),
        ({"at_three": "while True: pass"}, 15, "does not return"),
        ({"score": "float('nan')"}, 16, "no finite number"),
        ({"score": "1e9"}, 16, "`score_unit`"),
        ({"at_three": "self.seat = 1"}, 12, "`seats = 1`"),
        ({"at_three": ENDS + "random.random()"}, 15, "global generator"),
        ({"at_three": ENDS + "choice([1, 2])"}, 15, "global generator"),
        ({"at_three": ENDS + "np.random.rand()"}, 15, "global generator"),
        ({"score": "random.Random().random()"}, None, "gave another game"),
    ],
)
def test_check_finds_broken_rules(changes, line, cause):
    parts = {"legal": "[7]", "at_three": ENDS, "score": "0", **changes}
    Path("game.py").write_text(BROKEN.format(**parts))
    Path("s.toml").write_text("game = 'game.py:Game'\nagents = ['random']")
    error = command("check", "s.toml", code=2).stderr
    assert cause in error and " of seed 1" in error
    assert "[7, 7, 7" in error or "in `score`" in error
    assert line is None or f"game.py, line {line}" in error


@pytest.mark.parametrize("name", ["Noughts", "Counter"])
def test_init_gives_a_spec_that_runs(name):
    Path("game.py").write_text(
        f"LINES = {LINES}\n{inspect.getsource(Noughts)}\nclass Counter(Noughts):\n    seats = 1\n"
        "    def play(self, move, rng):\n        self.seat = None\n"
    )
    command("init", f"game.py:{name}", "-o", "s.toml")
    assert f"game.py:{name},random," in command("run", "s.toml", "--runs", "2").stdout
    assert "has no `Other`" in command("init", "game.py:Other", code=2).stderr


@pytest.mark.parametrize("seconds", [None, "60", 0.5])
def test_a_call_timeout_that_cannot_be_kept_is_refused(seconds):
    with pytest.raises(ValueError, match="`call_timeout` must be 1 or more"):
        arena.Game(type("Slow", (Noughts,), {"call_timeout": seconds}))


class Fragile(Noughts):
    """It fails only where random play does not go."""

    def play(self, move, rng):
        super().play(move, rng)
        if self.board[:5] == [0, 1, 0, 1, 0] and self.board[5:] == [None] * 4:
            self.fail()

    def fail(self):
        raise KeyError("oh")


def looking_ahead(state):
    try:
        state.copy().play(first(state))
    except Exception:  # noqa: BLE001, S110
        pass
    return first(state)


@pytest.mark.parametrize("agent", [first, looking_ahead, {"type": first, "episodes": 0}])
def test_no_agent_loses_by_broken_rules(agent, capfd):
    (row,) = play(Fragile, [agent], first, seed=5).summary
    error = capfd.readouterr().err
    assert "in `fail`: KeyError" in error and "seed 5, with the moves [[0,0], [1,0]" in error
    assert (row["status"], row["runs"]) == ("failed", 0)


def test_no_agent_loses_by_rules_that_end_the_process(capfd):
    class Fatal(Fragile):
        def fail(self):
            os._exit(3)

    (row,) = play(Fatal, first, first).summary
    assert "while the game's rules ran" in capfd.readouterr().err
    assert (row["status"], row["runs"]) == ("failed", 0)


def test_a_changed_game_is_played_anew_and_an_unchanged_one_never():
    Path("prize.txt").write_text("1")
    Path("s.toml").write_text("game = 'game.py:Game'\nruns = 4\nagents = ['bot.py:first']")
    Path("bot.py").write_text("def first(state): return 7")

    def score_after(source, resumed):
        Path("game.py").write_text(source)
        done = command("run", "s.toml", "--resume")
        assert ("already played" in done.stderr) == resumed
        return float(next(csv.DictReader(io.StringIO(done.stdout)))["avg_score"])

    source = BROKEN.format(
        legal="[7]", at_three=ENDS + "print('x')", score="int(open('prize.txt').read())"
    )
    source = source.replace("from random import choice", "")
    assert score_after(source, resumed=False) == 1
    assert score_after("# a comment\n" + source, resumed=True) == 1
    assert score_after(source.replace("return int", "return 2 * int"), resumed=False) == 2
    Path("prize.txt").write_text("5")
    assert score_after(source.replace("return int", "return 2 * int"), resumed=False) == 10


def test_the_starter_runs_in_shards_and_shows_without_its_game(monkeypatch):
    command("init", "python-game")
    quick = [
        "connect4.toml",
        "--runs",
        "4",
        "--set",
        "agent.simulations=5",
        "--set",
        "agent.depth=1",
    ]
    table = command("run", *quick, "--no-save").stdout
    for shard in ("0/2", "1/2"):
        command("run", *quick, "--shard", shard)
    assert command("merge", "results/connect4", "--out", "elsewhere").stdout == table
    replay = command("replay", "elsewhere", "--run", "3").stdout

    Path("connect4.py").write_text("open('ran', 'w')")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("other").absolute()))
    assert command("report", "elsewhere").stdout == table
    assert command("replay", "elsewhere", "--run", "3").stdout == replay
    for file in ("page.html", "book.xlsx", "chart.svg"):
        command("report", "elsewhere", "-o", file)
    assert "left out" not in Path("page.html").read_text()
    command("replay", "elsewhere", "-o", "game.gif")
    assert "never run unasked" in command("review", "elsewhere", code=2).stderr
    assert not Path("ran").exists()


def test_a_policy_is_trained_and_played():
    Path("dice.py").write_text(
        BROKEN.format(legal="[1, 2]", at_three=ENDS, score="sum(self.moves)")
    )
    command("train", "dice.py:Game", "--episodes", "5000", "-o", "policy.json")
    (row,) = play("dice.py:Game", [{"type": "qlearning", "policy": "policy.json"}], runs=2).summary
    assert row["avg_score"] == 6


def test_any_game_replays_where_it_was_played():
    class Painted(Dice):
        def image(self):
            return np.full((2, 3, 3), [10 * self.total, 0, 255], np.uint8)

    play(Painted, runs=4000, out="saved")
    command("replay", "saved", "--run", "3999", "-o", "game.svg")
    assert "00ff" in Path("game.svg").read_text()
    moves = command("report", "saved", "--per-move", "--format", "jsonl").stdout.splitlines()
    assert json.loads(moves[0])["state"]["view"]["left"] == 3


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("game.py", "FILE.py:CLASS"),
        ("none.py:Game", "there is no file"),
        ("game.py:Gmae", "it defines Game"),
        ("game.py:Game", "has no method `legal`"),
        ("typo.py:Game", "typo.py, line 1: SyntaxError"),
    ],
)
def test_a_game_that_does_not_load_says_why(name, advice):
    Path("game.py").write_text("class Game: pass")
    Path("typo.py").write_text("class Game pass")
    with pytest.raises(ValueError, match=advice):
        play(name)
