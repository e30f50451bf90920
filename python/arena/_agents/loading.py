"""Loading an agent in a worker."""

from __future__ import annotations

import importlib.util
import os
import pickle
import sys
from typing import Any

from . import modules
from .seat import check_agent

_FIRST_PATH = list(sys.path)


def load_agent(arguments: list[str]) -> Any:
    """The agent in a pickle, or given a file and a name, that name in the file."""
    if len(arguments) == 2:
        return _from_source(*arguments)

    with open(arguments[0], "rb") as file:
        # It finds modules where the pickling process did.
        sys.path[:] = pickle.load(file)
        agent = modules.load(file)
    modules.by_value = modules.last_loaded_classes()
    return agent


def _from_source(file: str, name: str) -> Any:
    sys.path[:] = [os.path.dirname(os.path.abspath(file)), *_FIRST_PATH]
    agent = import_name(file, name, SystemExit)
    check_agent(agent)
    return agent


def import_name(file: str, name: str, error: type[BaseException]) -> Any:
    """Runs a file, and gives one of its names. It raises `error` if either is missing."""
    if not os.path.isfile(file):
        raise error(f"there is no file {file}; paths start at the spec's folder")

    path = os.path.abspath(file)
    spec = importlib.util.spec_from_file_location(_module_name(path), path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    if not hasattr(module, name):
        own = [key for key, it in vars(module).items() if getattr(it, "__module__", 0) == spec.name]
        raise error(
            f"{file} has no `{name}`; it defines {', '.join(own) or 'no class or function'}"
        )
    return getattr(module, name)


def _module_name(path: str) -> str:
    """A file such as `random.py` must not take the place of a module that is in use."""
    stem = os.path.splitext(os.path.basename(path))[0].replace(".", "_")
    return f"_{stem}_agent" if stem in sys.modules else stem
