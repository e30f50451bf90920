"""Fast, repeatable game-AI experiments: Snake, Pac-Man, Gomoku, tic-tac-toe and Dou Dizhu.

`run` measures agents, `Game` deals states to search, and `make`, `make_vec` and `make_aec` give
environments to train in. numpy, Gymnasium and PettingZoo are imported only when they are needed.
"""

from ._agents.seat import Retry
from ._agents.serve import serve
from ._arena import State, __version__, observe
from ._game import Agent, Game
from ._make import make, make_aec, make_vec
from ._policy import Policy
from ._results import Replay, Results, load
from ._run import run

__all__ = [
    "Agent",
    "Game",
    "Policy",
    "Replay",
    "Results",
    "Retry",
    "State",
    "__version__",
    "load",
    "make",
    "make_aec",
    "make_vec",
    "observe",
    "run",
    "serve",
]
