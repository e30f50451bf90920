"""Python agents: sending them to worker processes, and playing them there."""

import os
import sys

from .. import _arena

_arena.set_worker([sys.executable, os.path.join(os.path.dirname(__file__), "worker.py")])
