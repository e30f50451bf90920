"""The peers' side of the benchmarks. Each function returns work done per CPU second."""

import random
import time
from collections.abc import Callable

import pyspiel
from rlcard.games.doudizhu.game import DoudizhuGame

SECONDS = 1.0


def rate(work: Callable[[], int]) -> float:
    """Repeats `work`, which returns how much it did, for a fixed CPU time."""
    work()
    start, done = time.process_time(), 0
    while time.process_time() - start < SECONDS:
        done += work()
    return done / (time.process_time() - start)


def openspiel_search(name: str, simulations: int, rollouts: int) -> float:
    """Random games played inside OpenSpiel's C++ search, from the first position."""
    game = pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, 1, False)

    def search() -> int:
        bot.step(game.new_initial_state())
        return simulations * rollouts

    return rate(search)


def openspiel_games(name: str) -> float:
    """Whole games between OpenSpiel's C++ random bots."""
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    seeds = random.Random(1)

    def play() -> int:
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seeds.getrandbits(31))
        return 1

    return rate(play)


def rlcard_games() -> float:
    """Random games on RLCard's bare Dou Dizhu engine, without its observations."""
    game, choices = DoudizhuGame(), random.Random(1)

    def play() -> int:
        state, _ = game.init_game()
        while not game.is_over():
            state, _ = game.step(choices.choice(state["actions"]))
        return 1

    return rate(play)
