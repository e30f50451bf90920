"""Games in Python: finding one by its name. `python/src/games` plays them."""

from __future__ import annotations

import functools
import importlib
import os
from pathlib import Path

from . import snapshots
from .errors import GameError
from .family import ClassFamily, Family
from .loaded import Loaded

_LIBRARIES = {"openspiel": "pyspiel", "gymnasium": "gymnasium", "pettingzoo": "pettingzoo"}
"""The prefix of a game's name, which is also that of an extra, and the module that it needs."""

_SNAPSHOT = "snapshot:"
_CLASS = "python:"

_classes: dict[str, type] = {}
"""The classes that have been given in place of a name."""


def name_of(game: type) -> str:
    """The name under which a spec finds a class."""
    _classes[_CLASS + game.__name__] = game
    return _CLASS + game.__name__


def load(name: str, folder: os.PathLike[str]) -> Loaded:
    """A game as its code is now. Paths start at `folder`."""
    if name.startswith(_SNAPSHOT):
        return _open(Path(name.removeprefix(_SNAPSHOT)))

    if name in _classes:
        path = snapshots.save(ClassFamily(name, _classes[name]))
    else:
        with snapshots.users_modules_set_aside():
            path = snapshots.save(_find(name, Path(folder)))
    _open.cache_clear()
    return _open(path)


def recall(name: str, revision: int) -> Loaded:
    """A game as this user has played it. No code of anyone else's is run."""
    if path := snapshots.find(revision):
        return _open(path)

    library, _, within = name.partition(":")
    # A second colon would import a module.
    if library in _LIBRARIES and ":" not in within:
        return load(name, Path())
    raise GameError(
        f"this version of `{name}` has not been loaded on this machine, and a saved run's code is "
        "never run unasked; if you have the game and trust it, `arena check` its spec first"
    )


@functools.cache
def _open(path: Path) -> Loaded:
    return Loaded(snapshots.read(path), code=f"{_SNAPSHOT}{path}")


def _find(name: str, folder: Path) -> Family:
    prefix, _, within = name.partition(":")
    if prefix.lower() in _LIBRARIES:
        return _in_library(prefix.lower(), within.strip(), folder)

    file, _, class_name = name.rpartition(":")
    if file.lower().endswith(".py") and class_name:
        return ClassFamily.in_file(name, folder / file.replace("\\", "/"), class_name)
    if prefix + ":" == _CLASS:
        raise GameError(f"`{name}` is a class of a notebook or a script; give it as `game` again")
    raise GameError(
        f"`{name}` names no game; write FILE.py:CLASS, as in `connect4.py:ConnectFour`, or "
        "`openspiel:`, `gymnasium:` or `pettingzoo:` and a game of that library"
    )


def _in_library(library: str, name: str, folder: Path) -> Family:
    try:
        adapter = importlib.import_module(f"{__name__}.adapters.{library}")
    except ModuleNotFoundError as error:
        if error.name not in (_LIBRARIES[library], "gymnasium"):
            raise
        package = library.replace("openspiel", "open_spiel")
        raise GameError(f"this game needs {package}; install it: pip install {package}") from None
    family: Family = adapter.find(name, folder)
    return family
