"""A game's code, frozen in a file that is named by its digest.

Every process of a run plays that one copy, whatever is edited meanwhile. It lies in the user's own
cache, so a saved run of theirs can find its game again, and one from elsewhere can run nothing.
"""

from __future__ import annotations

import contextlib
import functools
import os
import pickle
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from .. import _arena
from .._agents import modules
from .._temporary import temporary_folder
from .errors import GameError
from .family import Family


class Snapshot(NamedTuple):
    family: Family
    classes: list[type]
    """Those that came with it, which no module holds."""
    revision: int


def save(family: Family) -> Path:
    """Freezes a game with all of the user's code and values that it reaches."""
    from .._agents.contents import Contents
    from .._agents.pickler import dumps, why_unsendable

    try:
        contents = Contents((family, _arena.__version__))
        revision = int(contents.digest[:8], 16)
        pickled = dumps(Snapshot(family, contents.classes, revision), contents)
    except Exception as error:
        raise GameError(why_unsendable(family.name, "game", error)) from error

    # The caller may look at the game's values too.
    modules.by_value.update(
        modules.by_name(it for it in contents.classes if "<locals>" in it.__qualname__)
    )

    with contextlib.suppress(OSError):
        return _write(_cache() / _file_name(revision), pickled)
    return _write(_temporary_folder() / _file_name(revision), pickled)


def find(revision: int) -> Path | None:
    """The file of a game that has been saved."""
    paths = (folder() / _file_name(revision) for folder in (_cache, _temporary_folder))
    return next(filter(os.path.isfile, paths), None)


def read(path: Path) -> Snapshot:
    """The game, with classes and globals of its own."""
    with open(path, "rb") as file:
        search_path = pickle.load(file)
        # The game may import more as it plays.
        sys.path.extend(entry for entry in search_path if entry not in sys.path)
        with users_modules_set_aside():
            snapshot: Snapshot = modules.load(file)
    return snapshot


@contextlib.contextmanager
def users_modules_set_aside() -> Iterator[None]:
    """Lets a game's modules be loaded anew, without a trace in the caller's."""
    callers = _take_users_modules()
    search_path = list(sys.path)
    wrote_no_bytecode = sys.dont_write_bytecode
    # Bytecode would hide an edit within the same second.
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        _take_users_modules()
        sys.modules.update(callers)
        sys.path[:] = search_path
        sys.dont_write_bytecode = wrote_no_bytecode


def _take_users_modules() -> dict[str, ModuleType]:
    own = [name for name, it in sys.modules.copy().items() if modules.is_users(it)]
    return {name: sys.modules.pop(name) for name in own}


def _file_name(revision: int) -> str:
    return f"{revision:08x}-{sys.implementation.cache_tag}.pickle"


def _cache() -> Path:
    return _arena.cache_folder() or _temporary_folder()


@functools.cache
def _temporary_folder() -> Path:
    return temporary_folder(sys.modules[__name__])


def _write(path: Path, data: bytes) -> Path:
    """Another process may be reading the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(data)
    os.replace(draft.name, path)
    return path
