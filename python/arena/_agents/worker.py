"""The script that serves a pickled agent. It finds modules where the pickling process did."""

import os
import pickle
import sys


def main() -> None:
    """Serves the agent in the file that the first argument names."""
    # There is already a process for each core.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

    with open(sys.argv[1], "rb") as file:
        sys.path[:] = pickle.load(file)
        from arena._agents.modules import load
        from arena._agents.serve import serve_on, take_stdout

        answers = take_stdout()
        agent = load(file)
    serve_on(answers, agent)


if __name__ == "__main__":
    main()
