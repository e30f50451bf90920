import re
import subprocess
import sys
import textwrap
from pathlib import Path

PROJECT = Path(__file__).parents[2]


def python(*words):
    return subprocess.run(
        [sys.executable, *words], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def test_the_pages_examples_run():
    names = ("python.md", "environments.md", "your-game.md")
    pages = [(PROJECT / "docs" / name).read_text("utf-8") for name in names]
    blocks = re.findall(r"```python\n(.*?)```", "".join(pages), re.DOTALL)
    assert len(blocks) > 5
    python("-c", "\n".join(blocks))


def test_the_mcts_example_beats_random():
    table = python(PROJECT / "examples/mcts.py", "--runs", "6")
    assert re.search(r"MCTS +random +(83.3|100.0)%", table)


def test_the_starters_two_ways_to_use_the_package_agree():
    starter = python("-m", "arena", "init", "python-agent")
    agent = textwrap.dedent(
        re.search(r"\n(    import arena\n.*?)\nIts last", starter, re.DOTALL)[1]
    )
    Path("bot.py").write_text(f"{agent}\narena.serve(Agent)")
    agents = (
        f"""[Agent, dict(type="command", command="'{Path(sys.executable).as_posix()}' bot.py")]"""
    )
    run = f"arena.run(dict(game='snake', runs=2, setup=dict(size=3), agents={agents}))"
    steps = python("-c", f"{agent}\nprint(*[row['steps'] for row in {run}.games()])").split()
    assert len(steps) == 4 and steps[:2] == steps[2:]


def test_the_stub_fits_the_native_module():
    Path("allowed").write_text("arena._arena.__all__")
    python("-m", "mypy.stubtest", "--allowlist", "allowed", "arena._arena")
