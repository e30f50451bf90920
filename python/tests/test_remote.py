"""Agents that wait for a server."""

import asyncio
import contextlib
import json
import math
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import arena

TICTACTOE = {"game": "tictactoe", "opponents": ["random"]}


def log(name, text=1):
    with open(name, "a") as file:
        print(text, file=file)


def lines(name):
    return Path(name).read_text().splitlines()


def anything(state):
    return random.choice(state.legal())


def test_games_wait_together_in_one_process_and_are_those_of_a_plain_agent():
    waiting = []

    async def patient(state):
        waiting.append(state)
        await asyncio.sleep(0.2 + state.game_id % 3 / 100)
        log("waiting.log", f"{os.getpid()} {len(waiting)}")
        waiting.pop()
        return anything(state)

    spec = {**TICTACTOE, "runs": 60}
    results = arena.run({**spec, "agents": [{"type": patient, "concurrency": 25}]}, threads=2)
    processes, counts = zip(*map(str.split, lines("waiting.log")))
    assert len(set(processes)) == 1 and max(map(int, counts)) == 25

    plain = arena.run({**spec, "agents": [anything]})
    assert [row["move"] for row in results.moves()] == [row["move"] for row in plain.moves()]


def test_a_game_that_waits_too_long_loses_and_no_other():
    async def stuck(state):
        log("asked.log", os.getpid())
        await asyncio.sleep(60 if state.seat == 1 else 0.01)
        return anything(state)

    results = arena.run({**TICTACTOE, "runs": 6, "agents": [{"type": stuck, "move_timeout": 0.5}]})
    assert results.summary[0]["timeouts"] == 3 and len(set(lines("asked.log"))) == 1


@pytest.mark.parametrize("column", ["timeouts", "crashes"])
def test_trouble_in_a_thread_or_a_task_costs_only_its_own_game(column):
    async def leave():
        sys.exit(3)

    async def troubled(state):
        if state.seat == 0:
            await asyncio.sleep(0.02)
        elif column == "timeouts":
            await asyncio.to_thread(time.sleep, 1000)
        else:
            await asyncio.create_task(leave())
        return anything(state)

    agent = {"type": troubled, "concurrency": 2, "move_timeout": 0.3}
    row = arena.run({**TICTACTOE, "runs": 14, "agents": [agent]}).summary[0]
    assert (row[column], row["crashes"] + row["timeouts"], row["runs"]) == (7, 7, 14)


def test_a_cell_is_given_up_on_only_if_its_open_games_time_out_too():
    async def hanging(state, seats):
        await asyncio.sleep(60 if str(state.seat) in seats else 0.25)
        return anything(state)

    agent = {"type": hanging, "seats": ["1", "01"], "concurrency": 30, "move_timeout": 0.5}
    rows = arena.run(
        {**TICTACTOE, "runs": 70, "setup": {"seat": "both"}, "agents": [agent]}
    ).summary
    assert [row["status"] for row in rows] == ["done", "failed"]


def test_an_opponents_work_is_not_counted_against_a_waiting_game():
    async def quick(state):
        await asyncio.sleep(0.005)
        return anything(state)

    def slow(state):
        asyncio.run(asyncio.sleep(0.04))
        return anything(state)

    agents = [{"type": quick, "game_timeout": 0.4}]
    arena.run({"game": "tictactoe", "runs": 12, "agents": agents, "opponents": [slow]}).check()


def test_an_awaiting_agent_is_not_checked_over_the_protocol_either():
    class Paid:
        async def choose(self, state):
            return anything(state)

        def end(self, message):
            log("ended.log")

    Path("bot.py").write_text("def pick(state): return state.legal()[0]")
    arena.run({"game": "tictactoe", "runs": 8, "agents": [Paid], "opponents": ["bot.py:pick"]})
    assert len(lines("ended.log")) == 8


def styles(choose):
    async def awaited(state):
        return choose(state)

    class Batch:
        def choose_many(self, states):
            return [choose(state) for state in states]

    return {"plain": choose, "async": awaited, "batch": Batch}


@pytest.mark.parametrize("style", ["plain", "async", "batch"])
def test_a_rate_limit_costs_no_game_and_no_time(style):
    calls = []

    def limited(state):
        calls.append(1)
        if len(calls) in (2, 7):
            raise arena.Retry(after=0.6)
        return state.legal()[0]

    agent = {"type": styles(limited)[style], "move_timeout": 0.5}
    results = arena.run({**TICTACTOE, "runs": 4, "agents": [agent, lambda state: state.legal()[0]]})
    results.check()
    assert results.summary[0]["avg_steps"] == results.summary[1]["avg_steps"]


@pytest.mark.parametrize("style", ["plain", "async"])
def test_a_game_that_cannot_be_played_is_left_for_resuming_and_none_is_played_twice(style, capsys):
    class Flaky:
        def start(self, message):
            self.seed = message["seed"]

        def answer(self, state):
            if "DOWN" in os.environ and self.seed % 3 == 0:
                raise arena.Retry(after=0) from ConnectionError("the server is down")
            if not hasattr(self, "has_waited"):
                self.has_waited = True
                raise arena.Retry(after=0)
            return anything(state)

        async def awaited(self, state):
            return self.answer(state)

        choose = answer if style == "plain" else awaited

        def end(self, message):
            log("ended.log", self.seed)

    spec = {**TICTACTOE, "runs": 20, "agents": [Flaky]}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOWN", "1")
        row = arena.run(spec, out="saved").summary[0]
    assert row["status"] == "partial" and 0 < row["runs"] < 20 and row["crashes"] == 0
    printed = capsys.readouterr().err
    assert "stays unplayed" in printed and "the server is down" in printed

    resumed = arena.run(spec, out="saved", resume=True)
    assert sorted(Counter(lines("ended.log")).values()) == [1] * 20
    assert resumed.games() == arena.run(spec).games()


def test_a_server_that_stays_down_ends_the_cell_soon():
    def down(state):
        log("asked.log")
        raise arena.Retry(after=math.inf)

    row = arena.run({**TICTACTOE, "runs": 10**6, "agents": [down]}, threads=1).summary[0]
    assert (row["status"], row["runs"], len(lines("asked.log"))) == ("partial", 0, 10)


@pytest.mark.parametrize("style", ["plain", "async", "batch"])
def test_an_illegal_move_is_asked_for_again_with_the_reason(style):
    def slow_learner(state):
        if state.steps > 1 or "[8,8]" in (state.illegal or ""):
            return state.legal()[0]
        return [8, 8] if state.illegal else [9, 9]

    agent = {"type": styles(slow_learner)[style], "illegal_retries": [0, 1, 2]}
    rows = arena.run({**TICTACTOE, "runs": 4, "agents": [agent]}).summary
    assert [(row["illegal_moves"], row["retried"]) for row in rows] == [(4, 0), (4, 4), (0, 8)]


SLOW = """
import asyncio, os

class Slow:
    def start(self, message):
        self.seed = message["seed"]

    async def choose(self, state):
        await asyncio.sleep(60 if "DOWN" in os.environ and self.seed % 2 else 0)
        return state.legal()[0]

    def end(self, message):
        with open("ended.log", "a") as file:
            print(self.seed, file=file)
"""


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_games_that_ended_out_of_order_survive_an_interrupt(signal_number):
    Path("slow.py").write_text(SLOW)
    Path("s.toml").write_text(
        "game = 'tictactoe'\nruns = 16\nopponents = ['random']\n"
        "[[agents]]\ntype = 'slow.py:Slow'\nmove_timeout = 100"
    )
    command = [sys.executable, "-m", "arena", "run", "s.toml", "--resume"]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, env={**os.environ, "DOWN": "1"}) as process:
        while not Path("ended.log").exists():
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(2)
        process.send_signal(signal_number)

    assert 0 < len(lines("ended.log")) < 16
    subprocess.run(command, check=True)
    assert sorted(Counter(lines("ended.log")).values()) == [1] * 16


class Model(BaseHTTPRequestHandler):
    """Names the first legal move, between rate limits, silences and nonsense."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        schema = request["response_format"]["json_schema"]["schema"]
        content = json.dumps({"move": schema["properties"]["move"]["enum"][0]})
        is_asked_again = "Last time" in request["messages"][0]["content"]
        trouble = None if is_asked_again else next(self.server.troubles, None)

        if trouble == "silence":
            return time.sleep(3)
        if isinstance(trouble, int):
            return self.reply(trouble, {"error": {"message": f"trouble {trouble}"}})
        choices = [{"message": {"content": trouble or content}}]
        return self.reply(200, {"choices": choices, "usage": {"total_tokens": 100}})

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("retry-after", "0.05")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def starter_with(troubles, monkeypatch):
    subprocess.run([sys.executable, "-m", "arena", "init", "llm-agent", "-o", "llm.py"], check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.troubles = iter(troubles)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield {"type": "llm.py:LanguageModel", "model": "mock", "patience": 2, "illegal_retries": 1}
        server.shutdown()


def test_the_starter_loses_nothing_to_its_server_and_guesses_no_move(monkeypatch):
    nonsense = ["I would play [1, 1].", '{"move": "[7, 7]"}', "[]"]
    with starter_with([429, 429, "silence", 500, *nonsense, 429, 503], monkeypatch) as agent:
        spec = {**TICTACTOE, "runs": 6, "agents": [agent, lambda state: state.legal()[0]]}
        results = arena.run(spec)

    results.check()
    assert results.summary[0]["retried"] == len(nonsense)
    moves = [[row["move"] for row in results.moves() if row["cell"] == cell] for cell in (0, 1)]
    assert moves[0] == moves[1]

    games = [game for game in results.games() if game["cell"] == 0]
    own_moves = sum((game["steps"] + (game["role"] == "first")) // 2 for game in games)
    assert sum(game["tokens"] for game in games) == 100 * (own_moves + len(nonsense))


def test_a_wrong_key_is_no_loss(monkeypatch, capsys):
    with starter_with([401] * 100, monkeypatch) as agent:
        row = arena.run({**TICTACTOE, "runs": 4, "agents": [agent]}).summary[0]
    assert (row["status"], row["runs"]) == ("partial", 0)
    assert "trouble 401" in capsys.readouterr().err
