"""A few random games, which find broken rules before a run, and show what the scores are like."""

from __future__ import annotations

import math
import random
import time
from functools import cached_property, partial
from typing import Any, NamedTuple

from .._arena import State, draw_count
from .._game import Game, quiet_game
from . import files
from .generators import Generators
from .rules import Rules

_SEED = 1
# No further game is begun after so many of either.
_MAX_GAMES = 40
_MAX_MOVES = 2000
_QUICK_SECONDS = 3
_REPEATED_GAMES = 5
_SHOWN_POSITIONS = 30

_MIRRORED = (["win", "loss"], ["loss", "win"], ["draw", "draw"])


class Report(NamedTuple):
    """`python/src/games/survey.rs` reads it."""

    scores: list[list[float]]
    is_mirrored: bool
    has_chance: bool
    lowest_score: float
    files: list[tuple[str, str]]


class _Trial(NamedTuple):
    moves: list[Any]
    scores: list[float]
    outcomes: list[str | None]
    turns: list[tuple[int, list[Any]]]
    """Who was to move, and how they could."""


class Survey:
    """Its methods raise `RulesError` if the rules are broken."""

    def __init__(self, rules: Rules) -> None:
        seat = {"seat": 0} if rules.seats > 1 else {}
        self.rules = rules
        self.game = quiet_game(rules.loaded.code, {**rules.setup, **seat})
        self.generators = Generators(rules.classes)

    @cached_property
    def quick(self) -> Report:
        """For planning a run, which a slow game must not hold up."""
        return self._report(_QUICK_SECONDS)

    @cached_property
    def whole(self) -> Report:
        """For the score of a forfeit, which must not depend on the machine."""
        return self._report(math.inf)

    def _report(self, seconds: float) -> Report:
        draws_before = draw_count()
        with files.noted_in(self.rules.loaded.files):
            trials = self._trials(seconds)

        example = self.rules.example
        scores = [trial.scores for trial in trials]
        is_mirrored = all(trial.outcomes in _MIRRORED for trial in trials)
        # Seats that have only ever drawn may well be partners.
        has_only_draws = all(trial.outcomes[0] == "draw" for trial in trials)
        return Report(
            scores,
            is_mirrored and not getattr(example, "general_sum", has_only_draws),
            draw_count() > draws_before,
            getattr(example, "lowest_score", min(map(min, scores))),
            files.digests(self.rules.loaded.files),
        )

    def _trials(self, seconds: float) -> list[_Trial]:
        deadline = time.thread_time() + seconds
        trials: list[_Trial] = []
        while len(trials) < _MAX_GAMES and sum(len(it.moves) for it in trials) < _MAX_MOVES:
            trials.append(_checked_trial(self.game, len(trials), self.generators))
            if time.thread_time() > deadline:
                break
        return trials


def _checked_trial(game: Game, deal: int, generators: Generators) -> _Trial:
    before = generators.state()
    trial, end = _play(game, deal)
    if generators.have_moved(before):
        end._report_broken_rules(generators.first_draw(partial(_play, game, deal)))

    if deal < _REPEATED_GAMES and _play(game, deal)[0] != trial:
        end._report_broken_rules(
            "the same seed and moves gave another game; take all chance from `rng`, and keep all "
            "that changes in `self`, and not in the class or in a global"
        )
    return trial


def _play(game: Game, deal: int) -> tuple[_Trial, State]:
    """A random game, and its final state."""
    chooser = random.Random(deal)
    state = game.new(_SEED, deal)
    moves: list[Any] = []
    turns = []
    while state.seat is not None:
        if deal == 0 and len(moves) < _SHOWN_POSITIONS:
            _call_optional_methods(state)
        legal = state.legal()
        turns.append((state.seat, legal))
        moves.append(chooser.choice(legal))
        state.play(moves[-1])

    if deal == 0:
        _call_optional_methods(state)
    scores = [state.score(seat) for seat in range(game.seats)]
    outcomes: list[str | None] = [state.outcome(seat) for seat in range(game.seats)]
    return _Trial(moves, scores, outcomes, turns), state


def _call_optional_methods(state: State) -> None:
    """A run might need them only at its end."""
    str(state)
    state.view()
    state.terms()
