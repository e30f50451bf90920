import random

import pytest

import arena

SETUPS = [
    ("snake", {"width": 5, "height": 3}),
    ("pacman", {"layout": "pantry"}),
    ("pacman", {"layout": "courtyard", "ghost_agent": "directional", "max_steps": 30}),
    ("tictactoe", {}),
    ("gomoku", {"size": 9}),
    ("gomoku", {"size": 7, "rule": "renju", "opening_stones": 12}),
    ("doudizhu", {}),
    ("doudizhu", {"players": 2}),
    ("doudizhu", {"players": 4}),
    ("doudizhu", {"bidding": True}),
    ("doudizhu", {"players": 4, "bidding": True}),
    ("doudizhu", {"deal": "three-singles"}),
    ("doudizhu", {"deal": "345 466 78K"}),
]


@pytest.fixture(params=SETUPS, ids=lambda case: "-".join(map(str, [case[0], *case[1].values()])))
def case(request):
    """A game's name and a set-up."""
    return request.param


@pytest.fixture
def positions(case):
    """Every position of some random games, the finished ones too."""
    game, rng, found = arena.Game(case[0], **case[1]), random.Random(1), []
    for seed in range(3):
        state = game.new(seed)
        while state.seat is not None:
            found.append(state.copy())
            state.play(rng.choice(state.legal()))
        found.append(state)
    return found


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
