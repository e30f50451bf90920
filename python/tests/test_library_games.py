"""The games of OpenSpiel, Gymnasium and PettingZoo, against exact values."""

import functools
import pickle

import gymnasium
import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr
from test_own_games import anything, covers, first, play

import arena


def test_random_kuhn_poker():
    (row,) = play(
        "openspiel:kuhn_poker", opponents="random", setup={"seat": 0}, runs=10_000
    ).summary
    assert covers(row, "avg_score", 0.125)


def test_kuhn_poker_at_equilibrium():
    solver = cfr.CFRPlusSolver(pyspiel.load_game("kuhn_poker"))
    for _ in range(200):
        solver.evaluate_and_update_policy()
    policy = arena.Policy(solver.average_policy())
    (row,) = play("openspiel:kuhn_poker", policy, policy, runs=8000, setup={"seat": 0}).summary
    assert covers(row, "avg_score", -1 / 18) and not covers(row, "avg_score", 0.125)


def test_leduc_poker_at_equilibrium():
    solver = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker"))
    for _ in range(60):
        solver.evaluate_and_update_policy()
    policy = arena.Policy(solver.tabular_average_policy())
    (row,) = play("openspiel:leduc_poker", policy, policy, runs=6000, setup={"seat": 0}).summary
    assert covers(row, "avg_score", -0.085606)


def best_policy(name):
    """For each number of steps made, the best action in each square."""
    env = gymnasium.make(name)
    table = env.unwrapped.P
    values = [0.0] * len(table)
    policy = []
    for _ in range(env.spec.max_episode_steps):
        worth = [
            [
                sum(p * (reward + values[to] * (not ends)) for p, to, reward, ends in ways)
                for ways in actions.values()
            ]
            for actions in table.values()
        ]
        values = list(map(max, worth))
        policy.insert(0, np.argmax(worth, axis=1).tolist())
    return policy


@pytest.mark.parametrize(
    ("name", "value"), [("FrozenLake-v1", 0.744190), ("FrozenLake8x8-v1", 0.913220)]
)
def test_the_best_policy_on_a_frozen_lake(name, value):
    policy = best_policy(name)
    (row,) = play(
        f"gymnasium:{name}", lambda state: policy[state.steps][state.view()], runs=1000
    ).summary
    assert covers(row, "avg_score", value)


CARDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]


def total_of(hard, has_ace):
    return hard + 10 if has_ace and hard <= 11 else hard


@functools.cache
def standing(own, hard, has_ace):
    """What a total is worth against a dealer who draws on from this hand."""
    total = total_of(hard, has_ace)
    if total >= 17:
        return 1 if total > 21 else np.sign(own - total)
    return np.mean([standing(own, hard + card, has_ace or card == 1) for card in CARDS])


@functools.cache
def worth(hard, has_ace, shown):
    """Of standing, and of hitting."""
    hands = [(hard + card, has_ace or card == 1) for card in CARDS]
    hit = np.mean([max(worth(*hand, shown)) if hand[0] <= 21 else -1 for hand in hands])
    return standing(total_of(hard, has_ace), shown, shown == 1), hit


def best_blackjack_policy():
    return {
        (total_of(hard, has_ace), shown, int(has_ace and hard <= 11)): int(
            np.argmax(worth(hard, has_ace, shown))
        )
        for hard in range(2, 22)
        for has_ace in (False, True)
        for shown in range(1, 11)
    }


def test_the_best_policy_at_blackjack():
    table = best_blackjack_policy()
    policy = arena.Policy(lambda observation, mask: table[observation])
    (row,) = play("gymnasium:Blackjack-v1", policy, runs=8000).summary
    assert covers(row, "avg_score", -0.043113)


def test_a_setup_goes_to_the_constructor():
    setup = {"desc": ["SG"], "is_slippery": False, "max_episode_steps": [1, 3]}
    rows = play("gymnasium:FrozenLake-v1", [first, lambda state: 2], setup=setup, runs=3).summary
    assert [(row["avg_score"], row["avg_steps"]) for row in rows] == [
        (0, 1),
        (1, 1),
        (0, 3),
        (1, 1),
    ]
    rows = play(
        "openspiel:kuhn_poker", opponents="random", setup={"players": [2, 3]}, runs=6
    ).summary
    assert [row["avg_steps"] >= players for row, players in zip(rows, (2, 3))] == [True, True]


def test_an_environment_of_ones_own_is_learned():
    class Corridor(gymnasium.Env):
        action_space = gymnasium.spaces.Discrete(2, start=5)
        observation_space = gymnasium.spaces.Discrete(4)

        def reset(self, *, seed=None, options=None):
            self.place = 0
            return 0, {}

        def step(self, action):
            self.place = self.place + 1 if action == 5 + self.place % 2 else 0
            return self.place, -0.25, self.place == 3, False, {}

    gymnasium.register("Corridor-v0", Corridor, max_episode_steps=50)
    (row,) = play("gymnasium:Corridor-v0", {"type": "qlearning", "episodes": 100}, runs=4).summary
    assert row["avg_score"] == -0.75


def test_pettingzoo_has_its_masks_and_rewards():
    name = "pettingzoo:classic.tictactoe_v3"
    (row,) = play(name, opponents="random", setup={"seat": 0}, runs=600).summary
    assert covers(row, "avg_score", 737 / 1260 - 121 / 420)
    assert play(name, first, first, runs=2).summary[0]["avg_steps"] == 7


@pytest.mark.parametrize("name", ["openspiel:matrix_rps", "pettingzoo:classic.rps_v2"])
def test_a_simultaneous_move_is_not_seen(name):
    views = set()
    for move in range(3):
        state = arena.Game(name).new(1)
        state.play(move)
        views.add((repr(state.view()), str(state.imagine())))
    assert len(views) == 1


def test_a_search_cannot_use_a_simultaneous_move():
    agent = {"type": "mcts", "simulations": 20}
    (row,) = play("openspiel:matrix_rps", agent, "random", setup={"seat": 1}, runs=300).summary
    assert covers(row, "avg_score", 0)


def test_a_policy_cannot_see_the_other_card(capfd):
    class Cheat:
        def action_probabilities(self, state, seat):
            state.information_state_string(1 - seat)

    play("openspiel:kuhn_poker", arena.Policy(Cheat()), "random", runs=2)
    assert "may not see" in capfd.readouterr().err


@pytest.mark.parametrize(
    "name",
    [
        "openspiel:negotiation",
        "openspiel:goofspiel",
        "gymnasium:Taxi-v4",
        "pettingzoo:classic.rps_v2",
    ],
)
def test_games_are_the_same_at_any_thread_count_and_after_a_resume(name):
    keys = {"agents": ["random", anything], "opponents": None if "gymnasium" in name else "random"}
    whole = list(play(name, **keys, runs=8, threads=1).games())
    play(name, **keys, runs=4, out="saved", threads=2)
    assert list(play(name, **keys, runs=8, out="saved", resume=True, threads=3).games()) == whole
    assert len({(game["score"], game["steps"]) for game in whole}) > 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gymnasium:Pendulum-v1", "Pendulum-v1 has continuous actions"),
        ("openspiel:mfg_garnet", "mfg_garnet is a mean-field game"),
        ("openspiel:kuhn_pokre", "did you mean `kuhn_poker`"),
        ("gymnasium:FrozenLaek-v1", "FrozenLake"),
        ("pettingzoo:classic.nothing", "PettingZoo has no"),
    ],
)
def test_what_cannot_be_played_is_refused_by_name(name, cause):
    with pytest.raises(ValueError, match=cause):
        play(name)


def test_an_environment_that_cannot_be_pickled_says_so():
    env = arena.make("gymnasium:FrozenLake-v1")
    env.reset(seed=1)
    with pytest.raises(ValueError, match="cannot be pickled"):
        pickle.dumps(env)
