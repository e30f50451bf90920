"""The script of a worker. Given an agent it speaks the protocol, and without one it is a host."""

import importlib.util
import os
import sys


def main() -> None:
    """The arguments are those of `loading.load_agent`."""
    # There is already a process for each core.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    import_own_package()

    from arena._agents.loading import load_agent
    from arena._agents.serve import serve_on, take_stdout

    answers = take_stdout()
    if sys.argv[1:]:
        serve_on(answers, load_agent(sys.argv[1:]))
    else:
        from arena._agents.host import host

        host(answers)


def import_own_package() -> None:
    """Imports the arena that this file is part of, which need not be on the path."""
    if "arena" in sys.modules:
        return

    folder = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    start = os.path.join(os.path.dirname(folder), "__init__.py")
    spec = importlib.util.spec_from_file_location("arena", start)
    assert spec is not None and spec.loader is not None
    sys.modules["arena"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["arena"])


if __name__ == "__main__":
    main()
