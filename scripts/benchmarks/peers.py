"""The peers' side of speed.py. Each function returns work done per CPU second."""

import random

import pyspiel
from rlcard.games.doudizhu.game import DoudizhuGame
from timing import rate

SECONDS = 1.0


def openspiel_search(name: str, simulations: int, rollouts: int) -> float:
    """Random games played inside OpenSpiel's C++ search, from the first position."""
    game = pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, 1, False)

    def search() -> int:
        bot.step(game.new_initial_state())
        return simulations * rollouts

    return rate(search, SECONDS)


def openspiel_games(name: str) -> float:
    """Whole games between OpenSpiel's C++ random bots."""
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    seeds = random.Random(1)

    def play() -> int:
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seeds.getrandbits(31))
        return 1

    return rate(play, SECONDS)


def rlcard_games() -> float:
    """Random games on RLCard's bare Dou Dizhu engine, without its observations."""
    game = DoudizhuGame()
    choices = random.Random(1)

    def play() -> int:
        state, _ = game.init_game()
        while not game.is_over():
            state, _ = game.step(choices.choice(state["actions"]))
        return 1

    return rate(play, SECONDS)
