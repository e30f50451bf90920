import asyncio
import math
import os
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import arena

TICTACTOE = {"game": "tictactoe", "runs": 12, "opponents": ["random"]}
PACMAN = {"game": "pacman", "runs": 8, "setup": {"max_steps": 30}}


class Counting:
    def __init__(self):
        self.moves = 0

    def choose(self, state):
        self.moves += 1
        return state.legal()[0]

    def end(self, result):
        return {"moves": np.int64(self.moves), "share": Fraction(result["steps"], 8)}


class Awaiting(Counting):
    async def choose(self, state):
        await asyncio.sleep(0)
        return super().choose(state)

    async def end(self, result):
        await asyncio.sleep(0.01)
        return super().end(result)


class Batched:
    def __init__(self):
        self.moves = {}

    def choose_many(self, states):
        for state in states:
            self.moves[state.game_id] = self.moves.get(state.game_id, 0) + 1
        return [state.legal()[0] for state in states]

    def end(self, result):
        return {"moves": self.moves.pop(result["game_id"]), "share": result["steps"] / 8}


def over_the_protocol(agent):
    """A learner is asked for each move through a pipe."""
    return {"type": agent, "episodes": 0}


class Learner(Counting):
    def start(self, message):
        self.moves = 0


def own_moves(game):
    return (game["steps"] + (game["role"] == "first")) // 2


@pytest.mark.parametrize("agent", [Counting, Awaiting, Batched, over_the_protocol(Learner)])
def test_what_end_returns_is_a_figure(agent):
    results = arena.run({**TICTACTOE, "agents": [agent]}, threads=2, out="saved")
    for again in (results, arena.load("saved"), pickle.loads(pickle.dumps(results))):
        games = list(again.games())
        assert [game["moves"] for game in games] == [own_moves(game) for game in games]
        row = again.summary[0]
        for end in ("", "_lo", "_hi"):
            assert row[f"avg_share{end}"] == pytest.approx(row[f"avg_steps{end}"] / 8, abs=1e-5)


def test_the_seats_of_a_side_add_up():
    class One:
        def choose(self, state):
            return state.legal()[-1]

        def end(self, result):
            return {"seats": 1}

    results = arena.run({"game": "doudizhu", "runs": 2, "agents": [One], "opponents": [One]})
    assert [(game["seats"], game["opponent_seats"]) for game in results.games()] == [(1, 2), (2, 1)]


class Failing(Counting):
    def start(self, message):
        self.is_second = message["seat"] == 1

    def end(self, result):
        if self.is_second:
            raise RuntimeError("no report")
        return {"one": 1}


class FailingLater(Failing):
    async def end(self, result):
        return super().end(result)


class Exiting(Failing):
    def end(self, result):
        return os._exit(3) if self.is_second else {"one": 1}


@pytest.mark.parametrize(
    ("agent", "opponent"),
    [
        (Failing, "random"),
        (FailingLater, "random"),
        (Exiting, "random"),
        # Against a built-in learner, the agent plays over the protocol.
        (Failing, {"type": "td", "episodes": 1}),
    ],
)
def test_an_end_that_fails_costs_only_its_measures(agent, opponent):
    spec = {**TICTACTOE, "runs": 4, "agents": [agent], "opponents": [opponent]}
    results = arena.run(spec, threads=1)
    assert [game["one"] for game in results.games()] == [1, None, 1, None]
    row = results.summary[0]
    assert (row["avg_one"], row["runs"], row["crashes"]) == (1, 4, 0)


def test_an_agent_reports_when_its_opponent_forfeits():
    results = arena.run({**TICTACTOE, "runs": 2, "agents": [Counting], "opponents": [lambda _: 9]})
    assert [game["moves"] for game in results.games()] == [1, 0]


@pytest.mark.parametrize(
    ("value", "is_hosted"), [(math.nan, True), ("12", True), (None, True), (math.inf, False)]
)
def test_a_value_that_is_no_number_is_named(value, is_hosted, capsys):
    class Bad(Counting):
        def end(self, result):
            return {"odd": value}

    agent = Bad if is_hosted else over_the_protocol(Bad)
    row = arena.run({**TICTACTOE, "agents": [agent]}, threads=1).summary[0]
    assert (row["status"], row["runs"]) == ("failed", 0)
    assert f'the measure `odd` is `"{value}"`, but must be a finite' in capsys.readouterr().err


def crash_at_once(state):
    os._exit(3)


def test_formulas_and_functions_measure_built_in_and_python_agents():
    measures = {"eighth": "score / 8", "half": lambda state: state.score() / 2}
    measures["tall"] = {"function": lambda state: len(state.game.name), "better": "lower"}
    agents = ["reflex", Counting, Batched, Awaiting, over_the_protocol(Learner), crash_at_once]
    games = list(
        arena.run({**PACMAN, "runs": 2, "agents": agents, "measures": measures}, threads=1).games()
    )
    assert len(games) == 12
    for game in games:
        score = game["score"] + (500 if game["fault"] else 0)
        assert (game["eighth"] * 8, game["half"] * 2, game["tall"]) == (score, score, 6)


@pytest.mark.parametrize("agent", ["random", Counting])
def test_a_function_of_two_arguments_gets_each_sides_seat(agent):
    measures = {"points_won": lambda state, seat: state.score(seat)}
    results = arena.run({**TICTACTOE, "agents": [agent], "measures": measures})
    for game in results.games():
        assert (game["points_won"], game["opponent_points_won"]) == (
            game["score"],
            1 - game["score"],
        )


def test_a_changed_function_is_played_anew(capsys):
    def times(factor):
        measures = {"scaled": lambda state: factor * state.steps}
        spec = {**PACMAN, "agents": ["random"], "measures": measures}
        row = arena.run(spec, out="saved", resume=Path("saved").exists()).summary[0]
        return round(row["avg_scaled"] / row["avg_steps_all"]), capsys.readouterr().err

    assert times(2)[0] == 2
    factor, notes = times(2)
    assert factor == 2 and "resuming with 8 games" in notes
    factor, notes = times(3)
    assert factor == 3 and "the measure `scaled` changed" in notes

    assert arena.load("saved").replay(run=0) is not None
    with pytest.raises(ValueError, match="no copy of the function of the measure `scaled`"):
        arena.run("saved")


@pytest.mark.parametrize("agent", ["random", Counting])
def test_a_function_that_fails_blames_no_agent(agent, capsys):
    results = arena.run({**PACMAN, "agents": [agent], "measures": {"odd": lambda state: 1 / 0}})
    assert (results.summary[0]["status"], results.summary[0]["runs"]) == ("failed", 0)
    warning = capsys.readouterr().err
    assert "`odd` raised ZeroDivisionError" in warning and "cannot play" not in warning

    with pytest.raises(TypeError, match=r"must take \(state\) or \(state, seat\)"):
        arena.run({**PACMAN, "agents": [agent], "measures": {"odd": lambda: 1}})


def test_a_search_can_lower_what_an_agent_reports():
    class Spending(Counting):
        def __init__(self, budget):
            super().__init__()
            self.budget = budget

        def end(self, result):
            return {"tokens": self.budget * self.moves} if self.budget else {}

    spec = {**TICTACTOE, "agents": [{"type": Spending, "budget": 9}]}
    spec["measures"] = {"tokens": {"better": "lower"}}
    spec["tune"] = {"figure": "avg_tokens", "games": 40, "ranges": {"budget": [0, 9]}}
    tuned = arena.tune(spec, threads=1)
    assert (tuned.best, tuned.verdict) == ({"budget": 0}, "gain")
