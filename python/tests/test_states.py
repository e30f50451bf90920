import copy
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import arena


def after(state, move):
    state = state.copy()
    state.play(move)
    return state


def some(positions, count):
    """Unfinished positions, evenly spread."""
    unfinished = [state for state in positions if state.seat is not None]
    return unfinished[:: -(-len(unfinished) // count)]


def finish(state):
    """All that a state shows on its way to the end, by the first legal moves."""
    seen = []
    while state.seat is not None and len(seen) < 8:
        state.play(state.legal()[0])
        seen.append(
            [(state.view(s), state.ending(s), state.score(s)) for s in range(state.game.seats)]
        )
    return seen, state.steps


def test_tic_tac_toe_has_its_known_positions():
    seen, open_ = set(), [arena.Game("tictactoe").new()]
    while open_:
        if (state := open_.pop()) not in seen:
            seen.add(state)
            open_ += [after(state, move) for move in state.legal()]

    assert len(seen) == 5478
    assert Counter(state.outcome(0) for state in seen) == {
        None: 4520,
        "win": 626,
        "loss": 316,
        "draw": 16,
    }
    assert all(state.game.from_view(state.view(0)) == state for state in seen)


def test_copies_and_pickles_go_on_as_the_game_does(positions):
    for state in some(positions, 6) + positions[-1:]:
        twins = [state.copy(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
        assert all(twin == state and hash(twin) == hash(state) for twin in twins)
        assert all(str(twin) == str(state) and twin.seat == state.seat for twin in twins)
        expected = finish(state)
        assert all(finish(twin) == expected for twin in twins)


def test_states_that_were_pickled_in_the_first_format_go_on_as_they_did():
    samples = pickle.loads((Path(__file__).parent / "states_v1.pickle").read_bytes())
    assert len(samples) == 5
    assert all(finish(state) == expected for state, expected in samples)


@pytest.mark.parametrize("rest", ['"board": []', '"position": {}'])
def test_a_state_of_a_later_version_is_refused_as_such(rest):
    load, _ = arena.Game("snake").new().__reduce__()
    with pytest.raises(ValueError, match="later version"):
        load(f'{{"format": 2, {rest}}}')


def test_a_view_gives_a_state_that_looks_the_same(positions):
    for state in some(positions, 40):
        imagined = state.game.from_view(state.view(), seed=5)
        for guess in [imagined, imagined.copy(), state.imagine()]:
            assert (guess.seat, guess.view(), guess.legal()) == (
                state.seat,
                state.view(),
                state.legal(),
            )
            assert np.array_equal(guess.observation(), state.observation())


def test_actions_are_the_legal_moves(positions):
    for state in some(positions, 30) + positions[-1:]:
        actions = [state.to_action(move) for move in state.legal()]
        assert sorted(actions) == np.flatnonzero(state.action_mask()).tolist()
        assert [state.to_move(action) for action in actions] == state.legal()


def test_one_deck_has_rlcards_plays_and_three_bids():
    assert arena.Game("doudizhu").num_actions == 27_472 + 3


@pytest.mark.parametrize("setup", [{}, {"bidding": True}, {"players": 4, "bidding": True}])
def test_an_imagined_state_does_not_depend_on_the_hidden_cards(setup):
    game, rng = arena.Game("doudizhu", **setup), random.Random(2)
    state = game.new(3)
    for _ in range(12):
        # Two games that differ only in what the seat cannot see.
        one, other = state.imagine().copy(), state.imagine().copy()
        assert one != other
        assert game.from_view(one.view(), 7) == game.from_view(other.view(), 7)

        given, rival = game.from_view(state.view(), 7), (state.seat + 1) % game.seats
        assert len({given.copy().view(rival)["hand"] for _ in range(10)}) > 5
        assert given.copy().playout().seat is None
        state.play(rng.choice(state.legal()))


def test_an_agents_copies_draw_their_own_chance():
    game = arena.Game("snake", size=3)
    state = game.from_view({"body": [[1, 1], [0, 1]], "food": [2, 1]})
    listed = {tuple(next_.view()["food"]): chance for chance, next_ in state.chances([2, 1])}
    assert listed == dict.fromkeys([(x, y) for x in range(3) for y in (0, 2)], 1 / 6)

    drawn = Counter(tuple(after(state, [2, 1]).view()["food"]) for _ in range(3000))
    assert drawn.keys() == listed.keys() and all(400 < count < 600 for count in drawn.values())


def test_chances_are_what_play_draws(positions):
    for state in some(positions, 5):
        move, imagined = state.legal()[0], state.imagine().copy()
        chances = {next_: chance for chance, next_ in imagined.chances(move)}
        assert sum(chances.values()) == pytest.approx(1, abs=1e-12)

        drawn = Counter(after(imagined, move) for _ in range(600))
        assert drawn.keys() <= chances.keys()
        assert all(abs(drawn[next_] / 600 - chance) < 0.1 for next_, chance in chances.items())


def test_random_playouts_give_the_known_odds():
    state = arena.Game("tictactoe").new(1)
    outcomes = Counter(state.copy().playout().outcome(0) for _ in range(20_000))
    assert outcomes["win"] / 20_000 == pytest.approx(737 / 1260, abs=0.015)
    assert outcomes["draw"] / 20_000 == pytest.approx(8 / 63, abs=0.01)
    assert state.steps == 0 and state.outcome(0) is None


def test_a_built_in_agent_plays_as_in_a_run():
    rows = arena.run(
        {"game": "snake", "runs": 3, "seed": 4, "setup": {"size": 6}, "agents": ["cycle"]}
    ).games()
    game = arena.Game("snake", size=6)
    agent = game.agent("cycle")
    for row in rows:
        state = game.new(4, row["run"])
        while state.seat is not None:
            state.play(agent.choose(state))
        assert (state.outcome(), state.score(), state.steps) == ("win", row["score"], row["steps"])


def test_an_expert_answers_in_any_position(case, positions):
    budget = {"budget": 100} if case[0] != "tictactoe" else {}
    agent = pickle.loads(pickle.dumps(positions[0].game.agent("expert", **budget)))
    for state in some(positions, 2):
        assert agent.choose(state) in state.legal()


def test_observations_are_as_documented():
    snake = arena.Game("snake", width=3, height=2).from_view(
        {"body": [[1, 0], [1, 1], [0, 1]], "food": [2, 0]}
    )
    assert snake.observation().tolist() == [
        [[0, 1, 0], [0, 0, 0]],
        [[0, 1, 0], [1, 1, 0]],
        [[0, 0, 1], [0, 0, 0]],
        [[0, 3, 0], [1, 2, 0]],
    ]
    assert snake.action_mask().tolist() == [1, 1, 0, 0]

    pacman = arena.Game("pacman").new()
    layers = dict(zip(pacman.game.layers, pacman.observation()))
    for key in ("walls", "food", "capsules"):
        assert np.argwhere(layers[key])[:, ::-1].tolist() == pacman.view()[key]

    gomoku = arena.Game("gomoku", size=19, opening_stones=9).new(1)
    board = np.array([list(row) for row in gomoku.view()["board"]])
    assert np.array_equal(gomoku.observation()[:2], [board == "o", board == "x"])

    cards = arena.Game("doudizhu").new(1)
    assert cards.observation()[0].tolist() == [
        cards.view()["hand"].count(rank) for rank in "3456789TJQKA2BR"
    ]


BAD = [
    None,
    -1,
    2**70,
    1.5,
    float("nan"),
    "",
    "?",
    "bid 9",
    [],
    [9, 99],
    [-1, 0],
    [[0, 0]],
    {},
    b"1",
    object(),
]


def test_bad_arguments_raise_ordinary_exceptions(positions):
    for state in (positions[0], positions[-1]):
        before = state.copy()
        for bad in BAD:
            for method in (
                state.play,
                state.chances,
                state.to_action,
                state.to_move,
                state.outcome,
            ):
                with pytest.raises((ValueError, TypeError)):
                    method(bad)
        assert state == before

    with pytest.raises(ValueError, match="the game is over"):
        positions[-1].game.agent("random").choose(positions[-1])


def test_a_damaged_view_is_refused_or_playable(positions):
    rng = random.Random(3)
    views = [state.view() for state in some(positions, 20)]
    for _ in range(150):
        view = copy.deepcopy(rng.choice(views))
        key = rng.choice(list(view))
        view[key] = rng.choice([rng.choice(views)[key], rng.choice(BAD[:-2])])
        try:
            state = positions[0].game.from_view(view)
        except ValueError:
            continue
        assert state.copy().playout().seat is None and state.observation().shape and str(state)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: arena.Game("snak"), "did you mean `snake`"),
        (lambda: arena.Game("snake", size=1), "`size` must be"),
        (lambda: arena.Game("snake", size=[4, 5]), "sweep"),
        (lambda: arena.Game("snake").new(-1), "must not be negative"),
        (lambda: arena.Game("snake").agent("expert", budgt=1), "did you mean `budget`"),
        (
            lambda: arena.Game("snake").agent("greedy").choose(arena.Game("snake", size=4).new()),
            "another game",
        ),
        (
            lambda: arena.Game("snake").agent("greedy").choose(arena.Game("gomoku").new()),
            "another game",
        ),
    ],
)
def test_errors_say_what_is_wrong(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_state_gives_its_terms_for_each_seat():
    board = arena.Game("tictactoe").new(seed=1)
    for move in ([0, 0], [1, 1], [1, 0]):
        board.play(move)
    assert board.terms() == board.terms(1)
    assert [board.terms(seat)["my_threats"] for seat in (0, 1)] == [1, 0]
    with pytest.raises(ValueError, match="no seat 2"):
        board.terms(2)

    cards = arena.Game("doudizhu").new(seed=1)
    assert [cards.terms(seat)["cards_left"] for seat in range(3)] == [20, 17, 17]
    assert arena.Game("pacman").new(seed=1).terms()["nearest_scared"] == float("inf")
