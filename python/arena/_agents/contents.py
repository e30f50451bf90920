"""All that a Python agent reaches, and a digest of it that is the same in every process.

A pickle's bytes would not do. They hold line numbers, addresses and the order of sets.
"""

from __future__ import annotations

import copyreg
import dis
import functools
import hashlib
import sys
from collections import ChainMap, deque
from collections.abc import Iterable, MutableMapping
from types import CellType, CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, TypeVar

import cloudpickle

from .modules import PLAIN_TYPES, Rebuilt, is_users, settings_of

CACHED_FUNCTION = type(functools.cache(print))

# What Python adds to a class for its own use, sometimes only later.
_CLASS_BOOKKEEPING = {"__annotate_func__", "__annotations__", "__annotations_cache__", "__dict__"}
_CLASS_BOOKKEEPING |= {"__firstlineno__", "__module__", "__slotnames__", "__weakref__", "_abc_impl"}
# With these, code can reach a name that it does not spell out.
_ATTRIBUTE_LOOKUPS = {"__dict__", "attrgetter", "getattr", "getmembers", "vars"}
_GLOBAL_LOOKUPS = {"eval", "exec", "globals"}


class UnpicklableError(Exception):
    """A value that the agent reaches cannot be pickled."""


class Contents:
    """Follows an agent's attributes, its code, and the globals that the code names."""

    def __init__(self, agent: Any) -> None:
        self.user_modules = {name: it for name, it in sys.modules.copy().items() if is_users(it)}
        self.attributes: dict[ModuleType, dict[str, Any]] = {}
        """The user's modules that it reaches, each with the attributes that it may use."""
        self.rebuilt: dict[int, Rebuilt] = {}
        """The globals that cannot be pickled, by their id."""
        self.classes: list[type] = []
        """Those that it reaches and that are not installed."""

        self._hash = hashlib.sha256()
        # Holding each value keeps its id from being used again.
        self._seen: MutableMapping[int, tuple[int, Any]] = {}
        self._count = 0
        self._names: set[str] = set()
        self._globals: deque[tuple[str, Any]] = deque()

        if isinstance(agent, type):
            self._globals.append((agent.__name__, agent))
        else:
            self._add(agent)
        while self._globals:
            while self._globals:
                self._add_global(*self._globals.popleft())
            self._queue_attributes()
        self.digest = self._hash.hexdigest()[:16]

    def _add_global(self, name: str, value: Any) -> None:
        if id(value) in self.rebuilt:
            return
        seen_before = len(self._seen)
        try:
            self._add(name)
            self._add(value)
        except Exception as error:
            while len(self._seen) > seen_before:
                self._seen.popitem()
            rebuilt = self._find_home(value)
            if rebuilt is None:
                raise UnpicklableError(f"`{name}`: {error}") from error
            self.rebuilt[id(value)] = rebuilt
            self._add((rebuilt.module, rebuilt.name, rebuilt.settings))

    def _find_home(self, value: Any) -> Rebuilt | None:
        for module in self.user_modules.values():
            for name, candidate in vars(module).items():
                if candidate is value:
                    return Rebuilt(module, name, settings_of(value))
        return None

    def _queue_attributes(self) -> None:
        """Which attribute is whose is not known, so any name in the code may be any module's."""
        for module, attributes in self.attributes.items():
            for name, value in sorted(vars(module).items()):
                if name not in attributes and self._may_use(name, value):
                    attributes[name] = value
                    self._globals.append((f"{module.__name__}.{name}", value))

    def _may_use(self, name: str, value: Any) -> bool:
        if name.startswith("__") and name.endswith("__"):
            return False
        if name in self._names or not self._names.isdisjoint(_ATTRIBUTE_LOOKUPS):
            return True
        # The code behind a rebuilt value is not followed, and may read any setting.
        return bool(self.rebuilt) and not callable(value)

    def _add(self, root: Any) -> None:
        stack = [root]
        while stack:
            value = stack.pop()
            if type(value) in PLAIN_TYPES:
                self._write_plain(value)
            elif id(value) in self._seen:
                self._write_plain(f"seen {self._seen[id(value)][0]}")
            else:
                # Whether two equal constants are one object is up to the compiler.
                if type(value) not in (tuple, frozenset, CodeType):
                    self._count += 1
                    self._seen[id(value)] = (self._count, value)
                parts = self._parts(value, is_root=value is root)
                self._write_plain(f"{type(value).__name__} of {len(parts)}")
                if PLAIN_TYPES.issuperset(map(type, parts)) and len(parts) > 8:
                    self._write_plain(parts)
                else:
                    stack.extend(reversed(parts))

    def _write_plain(self, value: Any) -> None:
        if type(value) is bytes:
            data = value
        else:
            data = (hex(value) if type(value) is int else ascii(value)).encode()
        self._hash.update(b"%s %d " % (type(value).__name__.encode(), len(data)))
        self._hash.update(data)

    def _parts(self, value: Any, *, is_root: bool) -> list[Any]:
        kind = type(value)
        if kind in (list, tuple):
            return list(value)
        if kind is dict:
            return [list(value), list(value.values())]
        if kind in (set, frozenset):
            return self._sorted(value)
        if kind is bytearray:
            return [bytes(value)]
        if kind is TypeVar:
            return [value.__name__]
        if kind is CodeType:
            return self._code_parts(value)
        if isinstance(value, ModuleType):
            return self._module_parts(value)
        if isinstance(value, type | FunctionType | CACHED_FUNCTION) and self.is_installed(value):
            return [value.__module__, value.__qualname__]
        if kind is FunctionType:
            return self._function_parts(value)
        if kind is CACHED_FUNCTION:
            return [value.__wrapped__]
        if isinstance(value, type):
            return self._class_parts(value, is_root=is_root)
        return self._object_parts(value)

    def is_installed(self, value: Any) -> bool:
        """Whether a worker finds a class or a function by its name in an installed module."""
        module = getattr(value, "__module__", None) or ""
        if module == "builtins" and isinstance(value, type):
            return True
        if module == "__main__" or module in self.user_modules:
            return False

        found: Any = sys.modules.get(module)
        for name in getattr(value, "__qualname__", "").split("."):
            found = getattr(found, name, None)
        return found is value

    def _sorted(self, members: Iterable[Any]) -> list[Any]:
        def digest(member: Any) -> bytes:
            trial = object.__new__(Contents)
            vars(trial).update(vars(self), attributes={}, _names=set(), _globals=deque())
            trial._hash = hashlib.sha256()
            trial._seen = ChainMap({}, self._seen)
            trial._add(member)
            return trial._hash.digest()

        is_plain = PLAIN_TYPES.issuperset(map(type, members))
        return sorted(members, key=ascii if is_plain else digest)

    def _code_parts(self, code: CodeType) -> list[Any]:
        self._names.update(code.co_names)
        arguments = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount)
        names = (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
        handlers = getattr(code, "co_exceptiontable", b"")
        return [code.co_code, code.co_consts, code.co_flags, handlers, arguments, names]

    def _module_parts(self, module: ModuleType) -> list[Any]:
        if self.user_modules.get(module.__name__) is module:
            self.attributes.setdefault(module, {})
            # This keeps the search going until the module's attributes have been looked at.
            self._globals.append((module.__name__, None))
        return [module.__name__]

    def _function_parts(self, function: FunctionType) -> list[Any]:
        namespace = function.__globals__
        names, imports = _names_in(function.__code__)
        self._globals.extend((name, namespace[name]) for name in names if name in namespace)

        modules = self._imported_modules(imports, namespace.get("__package__") or "")
        home = self.user_modules.get(namespace.get("__name__", ""))
        if home is not None and not _GLOBAL_LOOKUPS.isdisjoint(names):
            self._names.update(namespace)
            modules.append(home)

        closure = [_contents_of(cell) for cell in function.__closure__ or ()]
        defaults = (function.__defaults__, function.__kwdefaults__)
        return [function.__code__, defaults, closure, vars(function), modules]

    def _imported_modules(self, imports: list[str], package: str) -> list[ModuleType]:
        """The user's modules that `import` statements with these names may mean."""
        names = {part for name in imports for part in name.split(".")}
        known = names | set(package.split("."))
        return [
            module
            for name, module in sorted(self.user_modules.items())
            if known.issuperset(name.split(".")) and name.rpartition(".")[2] in names
        ]

    def _class_parts(self, kind: type, *, is_root: bool) -> list[Any]:
        if not is_root:
            # As a global of its own, it can be rebuilt if one of its members does not pickle.
            del self._seen[id(kind)]
            self._globals.append((kind.__name__, kind))
            return [kind.__name__]

        self.classes.append(kind)
        members = [
            (name, member)
            for name, member in vars(kind).items()
            if name not in _CLASS_BOOKKEEPING and not isinstance(member, MemberDescriptorType)
        ]
        return [kind.__name__, type(kind), kind.__bases__, members]

    def _object_parts(self, value: Any) -> list[Any]:
        torch = sys.modules.get("torch")
        if torch is not None and isinstance(value, torch.Tensor):
            # A tensor's pickle holds its address.
            flat = value.detach().cpu().to_dense().contiguous().reshape(-1)
            return [str(value.dtype), tuple(value.shape), flat.view(torch.uint8).numpy().tobytes()]

        reducers = ChainMap(cloudpickle.CloudPickler.dispatch_table, copyreg.dispatch_table)
        reducer = reducers.get(type(value))
        reduced: Any = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return [getattr(value, "__module__", None), reduced]

        # The fourth and the fifth are iterators over its items.
        return [list(it) if it and place in (3, 4) else it for place, it in enumerate(reduced)]


def _names_in(code: CodeType) -> tuple[list[str], list[str]]:
    """The globals that code names, and the names in its `import` statements."""
    names: list[str] = []
    imports: list[str] = []
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME"):
            names.append(instruction.argval)
        elif instruction.opname in ("IMPORT_NAME", "IMPORT_FROM"):
            imports.append(instruction.argval)

    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            inner_names, inner_imports = _names_in(constant)
            names += inner_names
            imports += inner_imports
    return list(dict.fromkeys(names)), imports


def _contents_of(cell: CellType) -> tuple[Any, ...]:
    try:
        return (cell.cell_contents,)
    except ValueError:
        return ()
