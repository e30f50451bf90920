"""A run is about the agent as its caller has it, and resumes only while that is unchanged."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RUN = """
import arena
spec = {"game": "tictactoe", "runs": 4, "agents": [agent], "opponents": ["random"]}
results = arena.run({**spec, "setup": {"seat": "first"}}, out="saved", resume=True, threads=1)
results.check()
print(*next(results.moves())["move"])
"""
FIRST, LAST = "0 0", "2 2"
ENGINE = "PLACE = 0\ndef pick(state):\n    return state.legal()[PLACE]\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


def run(script):
    """Plays the script's `agent` in a new process, whose sets have an order of their own."""
    write({"main.py": script + RUN})
    environment = {**os.environ, "PYTHONHASHSEED": "random"}
    command = [sys.executable, "main.py"]
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def play(script):
    """The agent's first move, and whether its saved games were kept."""
    done = run(script)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), "resuming with 4 games" in done.stderr


BOT = """
import dataclasses, enum, functools, typing
import numpy as np

class End(enum.Enum):
    FIRST = 0
    LAST = -1

@dataclasses.dataclass
class Settings:
    end: End = End.FIRST

@functools.cache
def place(end):
    return end.value

class Base(typing.Generic[typing.TypeVar("T")]):
    words = {"a", "b", "c", ("d", 1), End.LAST}
    @property
    def size(self):
        return len(self.words)

class Bot(Base):
    def __init__(self):
        super().__init__()
        self.settings, self.weights = Settings(), np.arange(3.0)
    def choose(self, state):
        assert self.size == 5 and "x" in {"x", "y", "z"}
        return state.legal()[place(self.settings.end)]
"""


@pytest.mark.parametrize("agent", ["Bot", "Bot()"])
@pytest.mark.parametrize("is_imported", [False, True])
def test_only_a_change_of_meaning_plays_anew(agent, is_imported):
    def play_source(source):
        write({"bots.py": source})
        return play(("from bots import Bot" if is_imported else source) + f"\nagent = {agent}")

    assert play_source(BOT) == (FIRST, False)
    assert play_source(f"# A comment\n{BOT}\ndef other(state):\n    return 1") == (FIRST, True)
    assert play_source(BOT.replace("end.value", "end.value - 1")) == (LAST, False)


@pytest.mark.parametrize(
    "agent",
    [
        "def agent(state):\n    return engine.pick(state)",
        "def agent(state):\n    from engine import pick\n    return pick(state)",
        "def agent(state):\n    return getattr(engine, 'pi' + 'ck'.lower())(state)",
        "agent = engine.pick",
    ],
)
def test_a_module_has_the_settings_of_the_caller(agent):
    write({"engine.py": ENGINE})
    assert play(f"import engine\n{agent}") == (FIRST, False)
    assert play(f"import engine\nengine.PLACE = -1\n{agent}") == (LAST, False)
    assert play(f"import engine\nengine.PLACE = -1\n{agent}") == (LAST, True)


def test_a_package_shares_its_globals_with_its_functions():
    bot = "def agent(state):\n    from . import engine\n    engine.PLACE -= engine.STEP\n"
    bot += "    move = engine.pick(state)\n    engine.PLACE = 0\n    return move"
    write({"my/__init__.py": "", "my/engine.py": ENGINE + "STEP = 0", "my/bot.py": bot})
    assert play("import my.engine\nfrom my.bot import agent\nmy.engine.STEP = 1") == (LAST, False)


def test_a_library_installed_beside_the_script_is_imported_and_not_sent():
    record = {"engine-1.dist-info/RECORD": "engine.py,,\n"}
    write({"engine.py": ENGINE, **record})
    assert play("import engine\nengine.PLACE = -1\nagent = engine.pick") == (FIRST, False)


def test_a_global_that_does_not_pickle_is_made_anew_or_refused_by_name():
    client = """
import threading
class Client:
    def __init__(self):
        self.lock, self.offset = threading.Lock(), 0
CLIENT = Client()
"""
    write({"engine.py": client + ENGINE.replace("[PLACE]", "[PLACE + CLIENT.offset]")})
    script = "import engine\nagent = engine.pick\nengine.PLACE = -1\n"
    assert play(script) == (LAST, False)
    assert play(script) == (LAST, True)
    assert "`engine.CLIENT` cannot be sent" in run(script + "engine.CLIENT.offset = 1").stderr
    locked = "import threading\nLOCK = threading.Lock()\nagent = lambda state: LOCK"
    assert "`LOCK`" in run(locked).stderr


@pytest.mark.parametrize("has_cache_prefix", [False, True])
def test_files_that_are_read_in_play_count(has_cache_prefix, monkeypatch, tmp_path_factory):
    if has_cache_prefix:
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    script = "def agent(state):\n    import engine\n    return engine.pick(state)"
    write({"engine.py": ENGINE.replace("0", "int(open('place').read())"), "place": "0"})
    assert play(script) == (FIRST, False)
    write({"notes.txt": "unread"})
    assert play(script) == (FIRST, True)
    write({"place": "-1"})
    assert play(script) == (LAST, False)
    write({"engine.py": ENGINE})
    assert play(script) == (FIRST, False)
