"""Fast, repeatable game-AI experiments: Snake, Pac-Man, Gomoku, tic-tac-toe and Dou Dizhu.

`run`, `compare`, `tune`, `train` and `grade` do what the commands of those names do. `Game` deals
states to search, and `make`, `make_vec` and `make_aec` give environments to train in. numpy,
Gymnasium and PettingZoo are imported only when they are needed.
"""

from ._agents.seat import Retry
from ._agents.serve import serve
from ._arena import RulesError, State, __version__, observe
from ._game import Agent, Game
from ._grade import grade
from ._make import make, make_aec, make_vec
from ._policy import Policy
from ._results import Replay, Results, compare, load
from ._run import run
from ._table import Chart, Review, Table
from ._train import Trained, train
from ._tune import Tuned, tune

__all__ = [
    "Agent",
    "Chart",
    "Game",
    "Policy",
    "Replay",
    "Results",
    "Retry",
    "Review",
    "RulesError",
    "State",
    "Table",
    "Trained",
    "Tuned",
    "__version__",
    "compare",
    "grade",
    "load",
    "make",
    "make_aec",
    "make_vec",
    "observe",
    "run",
    "serve",
    "train",
    "tune",
]
