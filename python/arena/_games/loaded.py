"""A game that has been loaded, and what it is like under its default set-up."""

from __future__ import annotations

import json
from typing import Any

from .errors import GameError
from .family import ClassFamily, Setup
from .rules import Rules, has, seats_of
from .snapshots import Snapshot

_SCORE_UNIT = 1e-6
_MAX_UNITS_PER_POINT = 10**9


class Loaded:
    """`python/src/games/loader.rs` reads its attributes."""

    def __init__(self, snapshot: Snapshot, code: str) -> None:
        self.family, self.classes, self.revision = snapshot
        self.code = code
        self.name = self.family.name
        self.summary = self.family.summary()
        self.keys = self.family.keys()
        self.files: set[str] = set()
        """Those that the game has been seen to read."""
        self._rules: dict[str, Rules] = {}

        self.terms: list[str] = []
        example = self._example()
        self.is_match = _is_match(example)
        self.has_goal = _has_goal(example)
        self.units_per_point = _units_per_point(example)

    def _example(self) -> Any:
        """One game, or if that needs a set-up, its class."""
        try:
            rules = self._rules_under({})
        except Exception:
            if isinstance(self.family, ClassFamily):
                return self.family.kind
            raise
        self.terms = rules.terms
        return rules.example

    def rules(self, setup: Setup) -> Rules:
        """The game under a set-up."""
        defaults = {key.name: repr(key.default) for key in self.keys}
        rules = self._rules_under(
            {key: it for key, it in setup.items() if repr(it) != defaults[key]}
        )
        if _is_match(rules.example) != self.is_match or _has_goal(rules.example) != self.has_goal:
            raise GameError(
                f"under this set-up {self.name} is another kind of game; whether it has one seat or "
                "several must be the same for its class and all its games"
            )
        return rules

    def _rules_under(self, setup: Setup) -> Rules:
        key = json.dumps(setup)
        if key not in self._rules:
            self._rules[key] = Rules(self, setup)
        return self._rules[key]


def _is_match(game: Any) -> bool:
    return seats_of(game) > 1


def _has_goal(game: Any) -> bool:
    return _is_match(game) or has(game, "outcome")


def _units_per_point(game: Any) -> int:
    unit = getattr(game, "score_unit", _SCORE_UNIT)
    if not isinstance(unit, int | float) or not 1 / _MAX_UNITS_PER_POINT <= unit <= 1:
        raise GameError(f"`score_unit` must be from 1e-9 to 1, not {unit!r}")
    return round(1 / unit)
