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
        return modules.load(file)


def _from_source(file: str, name: str) -> Any:
    if not os.path.isfile(file):
        sys.exit(f"there is no file {file}; paths start at the spec's folder")

    path = os.path.abspath(file)
    sys.path[:] = [os.path.dirname(path), *_FIRST_PATH]
    spec = importlib.util.spec_from_file_location(_module_name(path), path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    if not hasattr(module, name):
        own = [key for key, it in vars(module).items() if getattr(it, "__module__", 0) == spec.name]
        sys.exit(f"{file} has no `{name}`; it defines {', '.join(own) or 'no class or function'}")
    agent = getattr(module, name)
    check_agent(agent)
    return agent


def _module_name(path: str) -> str:
    """A file such as `random.py` must not take the place of a module that is in use."""
    stem = os.path.splitext(os.path.basename(path))[0].replace(".", "_")
    return f"_{stem}_agent" if stem in sys.modules else stem
