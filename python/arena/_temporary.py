"""Folders for the files that other processes read."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from pathlib import Path


def temporary_folder(owner: object) -> Path:
    """A new folder that lasts as long as `owner`, and no longer than this process."""
    # Hidden, so that its files do not count among those that an agent reads.
    folder = tempfile.mkdtemp(prefix=".arena-")
    weakref.finalize(owner, _remove, folder, os.getpid())
    return Path(folder)


def _remove(folder: str, process: int) -> None:
    # A forked child that ends must leave its parent's files.
    if os.getpid() == process:
        shutil.rmtree(folder, ignore_errors=True)
