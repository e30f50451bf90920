"""The files that a game reads, which are part of its rules."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

from .._agents.modules import is_own_file

_SYSTEM_FOLDERS = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/")

_paths: ContextVar[set[str] | None] = ContextVar("paths", default=None)


@contextlib.contextmanager
def noted_in(paths: set[str]) -> Iterator[None]:
    """Adds to `paths` what this thread opens for reading."""
    _listen()
    token = _paths.set(paths)
    try:
        yield
    finally:
        _paths.reset(token)


def digests(paths: set[str]) -> list[tuple[str, str]]:
    """The name and the digest of each that is a file of the user's."""
    found: list[tuple[str, str]] = []
    for path in sorted(filter(_is_users_file, paths)):
        with open(path, "rb") as file:
            digest = hashlib.sha256(file.read()).hexdigest()[:16]
        # The folder is left out, so that moving the experiment changes nothing.
        name = os.path.basename(path)
        while name in dict(found):
            name += "'"
        found.append((name, digest))
    return found


def _is_users_file(path: str) -> bool:
    is_generated = path.endswith(".pyc") or path.startswith(_SYSTEM_FOLDERS)
    return os.path.isfile(path) and is_own_file(path) and not is_generated


@functools.cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (paths := _paths.get()) is None:
        return
    path, _, flags = arguments
    if not isinstance(path, int) and not flags & (os.O_WRONLY | os.O_RDWR):
        paths.add(os.path.abspath(os.fsdecode(path)))
