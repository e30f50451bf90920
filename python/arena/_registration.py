"""Registering the games with Gymnasium, as `arena/snake-v0` and so on.

Gymnasium has no plug-ins, and importing it would slow every worker's start. So the games are
registered when both packages have been imported, in either order.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from ._arena import game_names


def register_with_gymnasium() -> None:
    """Registers the games now, or as soon as Gymnasium is imported."""
    if (gymnasium := sys.modules.get("gymnasium")) is not None:
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _Finder())


def _register(gymnasium: ModuleType) -> None:
    for game in game_names():
        gymnasium.register(
            f"arena/{game}-v0",
            entry_point="arena.envs:Env",
            vector_entry_point="arena.envs:VectorEnv",
            kwargs={"game": game},
        )


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "gymnasium":
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _register(module)
