"""The user's own modules in a worker, as the process that pickled the agent had them.

A module's file is not run, which would undo what the caller has set. The module starts empty, and
the pickle fills in what the agent reaches. Only if more is needed does the file supply the rest.
"""

from __future__ import annotations

import functools
import importlib.util
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple

PLAIN_TYPES = frozenset({type(None), bool, int, float, complex, str, bytes})

_INSTALLED_FOLDERS = (os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__)))

Classes = dict[tuple[str, str], type]

by_value: Classes = {}
"""The classes of the agent that is being called which no module may hold, by module and name."""


class Rebuilt(NamedTuple):
    """A global that cannot be pickled, such as a client with a lock. Its file makes it anew."""

    module: ModuleType
    name: str
    settings: str
    """What `settings_of` gave in the caller."""


def is_users(module: Any) -> bool:
    """Whether a module comes from a source file that is not installed."""
    if type(module) is not ModuleType or module.__name__ in ("__main__", "__mp_main__"):
        return False
    file = vars(module).get("__file__") or ""
    return file.endswith(".py") and sys.modules.get(module.__name__) is module and is_own_file(file)


def is_users_namespace(module: Any) -> bool:
    """Whether a module is a folder of the user's that has no `__init__.py`."""
    if type(module) is not ModuleType or vars(module).get("__file__") or not module.__spec__:
        return False
    return any(map(is_own_file, module.__spec__.submodule_search_locations or ()))


def is_own_file(file: str) -> bool:
    """Whether a file is the user's, and not installed."""
    return (
        not file.startswith(tuple(folder + os.sep for folder in _INSTALLED_FOLDERS))
        and {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))
        and not any(Path(file) in _files_installed_in(folder) for folder in Path(file).parents)
    )


@functools.cache
def _files_installed_in(folder: Path) -> set[Path]:
    """What `pip install --target` has put into a folder."""
    return {folder / file for record in folder.glob("*.dist-info") for file in _files_of(record)}


def _files_of(record: Path) -> Sequence[PurePath]:
    # It takes long to import, and most folders have no such record.
    from importlib.metadata import Distribution

    return Distribution.at(record).files or ()


def settings_of(value: Any) -> str:
    """The type of a value, and its plain public members."""
    members = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    plain = [
        f"{key}={member!r}"
        for key, member in members.items()
        if type(member) in PLAIN_TYPES and not str(key).startswith("_")
    ]
    return f"{type(value).__name__}({', '.join(sorted(plain))})"


def load(file: BinaryIO) -> Any:
    """The agent that `pickler.dumps` wrote."""
    # cloudpickle would hand back the classes of an earlier load, with whatever they have gathered.
    if (cloudpickle := sys.modules.get("cloudpickle.cloudpickle")) is not None:
        cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()

    _modules, agent = _Unpickler(file).load()
    return agent


def last_loaded_classes() -> Classes:
    """Those that the last `load` has made."""
    cloudpickle = sys.modules.get("cloudpickle.cloudpickle")
    tracked = cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.values() if cloudpickle else ()
    return by_name(it for it in tracked if isinstance(it, type))


def by_name(classes: Iterable[type]) -> Classes:
    return {(kind.__module__, kind.__qualname__): kind for kind in classes}


def empty_module(
    package: ModuleType | None, name: str, file: str, folders: list[str] | None
) -> ModuleType:
    """The module of that name, without running its file. A package has `folders`."""
    if name in sys.modules:
        return sys.modules[name]

    spec = importlib.util.spec_from_file_location(name, file, submodule_search_locations=folders)
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    vars(module)["__getattr__"] = functools.partial(_missing_attribute, module)
    sys.modules[name] = module
    if package is not None:
        setattr(package, name.rpartition(".")[2], module)
    return module


def namespace_of(module: ModuleType) -> dict[str, Any]:
    """The globals of the module's functions."""
    return vars(module)


def cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    """A function with an empty cache."""
    return functools.lru_cache(**parameters)(function)


def _missing_attribute(module: ModuleType, name: str) -> Any:
    if name.startswith("__") and name != "__all__":
        raise AttributeError(name)
    _complete(module)
    return getattr(module, name)


def _complete(module: ModuleType) -> None:
    """Runs the module's file, unless it has run, and keeps what the pickle has set."""
    namespace = vars(module)
    if getattr(namespace.get("__getattr__"), "func", None) is not _missing_attribute:
        return

    del namespace["__getattr__"]
    sent = dict(namespace)
    namespace["__loader__"].exec_module(module)
    namespace.update(sent)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, rebuilt: Rebuilt) -> Any:
        value = getattr(rebuilt.module, rebuilt.name)
        if settings_of(value) != rebuilt.settings:
            raise TypeError(
                f"`{rebuilt.module.__name__}.{rebuilt.name}` cannot be sent to the worker "
                "processes, and is not as importing its module makes it; set it up in that "
                "module, or inside the agent"
            )
        return value
