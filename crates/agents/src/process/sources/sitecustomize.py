"""Tells arena which of the user's files this process reads and writes. `trace.rs` reads the lines.

Every Python agent starts with this, so it imports only what the interpreter has loaded anyway.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

HERE = os.path.dirname(__file__)
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
WINDOWS_EXTENSIONS = os.path.join(sys.base_exec_prefix, "DLLs") + os.sep
SYSTEM_FOLDERS = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/")
FILE_APPEND_DATA = 4
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
# These open files in native code, which Python does not see.
NATIVE_READERS = {"catboost", "cv2", "h5py", "lightgbm", "llama_cpp", "onnxruntime", "openvino"}
NATIVE_READERS |= {"polars", "safetensors", "tensorflow", "tflite_runtime", "xgboost"}
# A byte of a name that is not UTF-8 is a surrogate in Python, and a private character in arena.
ESCAPES = {0xDC00 + byte: 0xF700 + byte for byte in range(0x80, 0x100)}
ESCAPES.update({code: f"\\u{code:04x}" for code in [*range(0x20), *b'"\\']})


class Tracer:
    """Reports each access once."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.events = open_to_append(os.path.join(HERE, "events.jsonl"))
        self.stat = os.stat
        self.working_parts = os.getcwd().split(os.sep)
        self.reported: set[tuple[str, str]] = set()

    def install(self) -> None:
        """Starts to listen."""
        handlers: dict[str, Callable[..., None]] = {
            "arena.next_cell": self.on_next_cell,
            "open": self.on_open,
            "import": self.on_import,
            "cpython.run_file": self.read,
            "ctypes.dlopen": self.read,
            "os.listdir": self.on_listing,
            "os.scandir": self.on_listing,
            "os.mkdir": lambda path, *_: self.write(path),
            "os.remove": lambda path, *_: self.write(path),
            "os.rename": self.on_rename,
            "os.posix_spawn": self.on_unseen,
            "os.system": self.on_unseen,
            "sqlite3.connect": self.on_unseen,
            "subprocess.Popen": self.on_unseen,
        }

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*arguments)

        sys.addaudithook(hook)
        sys.meta_path.append(self)
        self.wrap_stat()
        self.send('"started"')

    def wrap_stat(self) -> None:
        """Python has no event for a look at a file."""
        for functions in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if os.stat in functions:
                functions.add(self.traced_stat)
        # A plain function would become a method of the classes that keep `os.stat`.
        os.stat = self.traced_stat

    def traced_stat(self, path: Any, *arguments: Any, **options: Any) -> os.stat_result:
        """Reports what the user's code looks for in vain."""
        try:
            return self.stat(path, *arguments, **options)
        except FileNotFoundError:
            if is_called_by_user():
                self.read(path)
            raise

    def find_spec(self, name: str, *_: Any) -> None:
        """As the last finder, hears of the modules that are missing."""
        if "." not in name and is_user_code(importing_file()):
            self.read(os.path.join(sys.path[0], name + ".py"))

    def on_next_cell(self, tag: str) -> None:
        """A worker of the package plays many cells, and reports for each as a new process would."""
        self.tag = os.environ["ARENA_TRACE_TAG"] = tag
        self.reported.clear()
        self.send('"started"')
        if not NATIVE_READERS.isdisjoint(sys.modules):
            self.send('"unseen"')

    def on_open(self, path: Any, mode: str | None, flags: int) -> None:
        """Python reads a module through `open` too."""
        if isinstance(path, int):
            return
        path = os.fsdecode(path)
        folder, name = os.path.split(path)
        writes = flags & (os.O_WRONLY | os.O_RDWR)
        if (source_folder := source_folder_of(folder)) is not None:
            if not writes and name.endswith(".pyc"):
                source = os.path.join(source_folder, name.partition(".")[0] + ".py")
                self.on_bytecode(path, source)
            return

        if writes:
            self.write(path)
        if flags & os.O_EXCL:
            # A temporary file is no input, and a process may make any number of them.
            self.reported.add(("read", os.path.abspath(path)))
        is_folder = mode is None and os.path.isdir(path)
        if not flags & (os.O_WRONLY | os.O_TRUNC) and not is_folder and not is_for_traceback():
            self.read(path)

    def on_bytecode(self, path: str, source: str) -> None:
        """Python compares times in whole seconds, and would take stale bytecode for current."""
        if self.users_path(source) is not None:
            self.read(source)
            if (self.modified(source) or 0) > (self.modified(path) or 0):
                raise FileNotFoundError(path)

    def on_import(self, name: str, extension_file: str | None, *_: Any) -> None:
        """Only a native module comes with its file."""
        self.read(extension_file)
        if name in NATIVE_READERS:
            self.send('"unseen"')

    def on_listing(self, folder: Any) -> None:
        """Libraries list folders in search of plug-ins, which is no reason to play anew."""
        if is_called_by_user():
            self.read(folder or ".")

    def on_rename(self, source: Any, target: Any, *_: Any) -> None:
        """Both names change."""
        self.write(source)
        self.write(target)

    def on_unseen(self, *_: Any) -> None:
        """Libraries start programs to learn about the machine."""
        if is_called_by_user():
            self.send('"unseen"')

    def read(self, file: Any) -> None:
        """Reports a file or a folder with its time, by which arena knows the version."""
        path = self.users_path(file)
        if path is not None and self.is_new("read", path):
            modified = self.modified(path)
            time = "null" if modified is None else modified
            self.send(f'{{"read":{{"path":"{path.translate(ESCAPES)}","modified":{time}}}}}')

    def write(self, file: Any) -> None:
        """Reports a file and its folder, whose list of names may change with it."""
        path = self.users_path(file)
        if path is not None and self.is_new("write", path):
            for changed in (path, os.path.dirname(path)):
                self.send(f'{{"write":"{changed.translate(ESCAPES)}"}}')

    def is_new(self, access: str, path: str) -> bool:
        """Whether this is the first such access."""
        is_new = (access, path) not in self.reported
        self.reported.add((access, path))
        return is_new

    def modified(self, path: str) -> int | None:
        """When a file was last written, if it exists."""
        try:
            return self.stat(path).st_mtime_ns
        except (OSError, ValueError):
            return None

    def users_path(self, file: Any) -> str | None:
        """The full path, unless it is installed, the system's, or in a hidden folder of caches."""
        if file is None or isinstance(file, int):
            return None
        path: str = os.path.abspath(os.fsdecode(file))
        if is_installed(path) or path.startswith(SYSTEM_FOLDERS) or "__pycache__" in path:
            return None

        folders = path.split(os.sep)[:-1]
        shared = len(os.path.commonprefix([folders, self.working_parts]))
        is_hidden = any(folder.startswith(".") for folder in folders[shared:])
        return None if is_hidden and not path.endswith(".py") else path

    def send(self, access: str) -> None:
        """One write for each line keeps those of different processes apart."""
        line = f'{{"tag":{self.tag},"access":{access}}}\n'
        os.write(self.events, line.encode(errors="replace"))


def open_to_append(path: str) -> int:
    """A descriptor whose writes never land on those of another process."""
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND)
    if sys.platform == "win32":
        # There `O_APPEND` seeks and then writes. A handle that may only append does both at once.
        import _winapi
        import msvcrt

        process = _winapi.GetCurrentProcess()
        handle = msvcrt.get_osfhandle(descriptor)
        rights = FILE_APPEND_DATA | _winapi.SYNCHRONIZE
        handle = _winapi.DuplicateHandle(process, handle, process, rights, False)
        os.close(descriptor)
        descriptor = msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
    return descriptor


def source_folder_of(folder: str) -> str | None:
    """Where the modules lie, if a folder is for their bytecode."""
    prefix = sys.pycache_prefix
    if prefix and folder.startswith(prefix):
        return folder[len(prefix.rstrip(os.sep)) :]
    return os.path.dirname(folder) if os.path.basename(folder) == "__pycache__" else None


def is_installed(path: str) -> bool:
    """Whether a file belongs to Python, to a package, or to arena."""
    package = getattr(sys.modules.get("arena"), "__path__", [])
    folders = (STANDARD_LIBRARY, WINDOWS_EXTENSIONS, HERE, *(folder + os.sep for folder in package))
    return path.startswith(folders) or is_in_package(path)


def is_in_package(path: str) -> bool:
    """Whether a file belongs to an installed package."""
    return not PACKAGE_FOLDERS.isdisjoint(path.split(os.sep))


def is_user_code(file: str) -> bool:
    """Whether the file name of some code is the user's."""
    return not file.startswith("<frozen") and not is_installed(file)


def calling_files() -> list[str]:
    """The files of the functions that have led here, the innermost first."""
    files = []
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if frame.f_code.co_filename != __file__:
            files.append(frame.f_code.co_filename)
        frame = frame.f_back
    return files


def importing_file() -> str:
    """The file with the `import` statement that has led here."""
    return next((file for file in calling_files() if not file.startswith("<frozen")), __file__)


def is_called_by_user() -> bool:
    """Whether the user's code has led here, directly or through the standard library."""
    for file in calling_files():
        if "importlib" in file or file.endswith("linecache.py"):
            return False
        if is_in_package(file) or not file.startswith(("<frozen", STANDARD_LIBRARY)):
            return is_user_code(file)
    return False


def is_for_traceback() -> bool:
    """Whether a file is opened only to show its lines."""
    files = calling_files()
    return not files or any(file.endswith("linecache.py") for file in files)


def main() -> None:
    """Runs the `sitecustomize` that this one hides, if there is one, and installs the tracer."""
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this
    Tracer(os.environ["ARENA_TRACE_TAG"]).install()


main()
