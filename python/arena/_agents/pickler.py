"""Pickling an agent with the user's own modules by value. `modules.load` reads it back."""

from __future__ import annotations

import contextlib
import io
import marshal
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, ModuleType
from typing import Any, BinaryIO

import cloudpickle

from .contents import CACHED_FUNCTION, Contents
from .modules import Rebuilt, cached, empty_module, namespace_of


def dumps(agent: Any, contents: Contents) -> bytes:
    """Two pickles: `sys.path`, and the agent with its code and the globals that it reaches."""
    pickled = io.BytesIO()
    pickle.dump([os.path.abspath(entry) for entry in sys.path], pickled)
    pickler = _RebuildingPickler if contents.rebuilt else _Pickler
    attributes = [_Attributes(*entry) for entry in contents.attributes.items()]
    with _by_value(contents.user_modules.values()):
        pickler(pickled, contents).dump((attributes, agent))
    return pickled.getvalue()


def why_unsendable(name: str, noun: str, error: Exception) -> str:
    """The message for an agent or a game that does not pickle."""
    return (
        f"{name} cannot be sent to the worker processes: {error}. Open files, locks and the like "
        f"inside the {noun}, and not in a global that it uses"
    )


@contextlib.contextmanager
def _by_value(modules: Iterable[ModuleType]) -> Iterator[None]:
    registered = cloudpickle.list_registry_pickle_by_value()
    with contextlib.ExitStack() as stack:
        for module in set(modules):
            if module.__name__ not in registered:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


class _Attributes:
    """Unpickles as a module's globals, and sets these among them."""

    def __init__(self, module: ModuleType, values: dict[str, Any]) -> None:
        self.module = module
        self.values = values

    def __reduce__(self) -> tuple[Any, ...]:
        return namespace_of, (self.module,), None, None, iter(self.values.items())


class _Pickler(cloudpickle.CloudPickler):  # type: ignore[misc]
    def __init__(self, file: BinaryIO, contents: Contents) -> None:
        super().__init__(file)
        self.contents = contents
        # cloudpickle would give a module's functions globals of their own, apart from the module.
        for module in contents.user_modules.values():
            self.globals_ref[id(vars(module))] = _Attributes(module, {})

    def reducer_override(self, value: Any) -> Any:
        if type(value) is ModuleType and self.contents.user_modules.get(value.__name__) is value:
            folders = list(value.__path__) if "__path__" in vars(value) else None
            package = sys.modules.get(value.__name__.rpartition(".")[0])
            return empty_module, (package, value.__name__, value.__file__, folders)
        # cloudpickle would drop the file's name, which a traceback needs.
        if type(value) is CodeType:
            return marshal.loads, (marshal.dumps(value),)
        # A cached function pickles as a name, which would stand for another one in a worker.
        if isinstance(value, CACHED_FUNCTION) and not self.contents.is_installed(value):
            return cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


class _RebuildingPickler(_Pickler):
    """Slower, as it is asked about every number too."""

    def persistent_id(self, value: Any) -> Rebuilt | None:
        return self.contents.rebuilt.get(id(value))
