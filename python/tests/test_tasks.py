import copy
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import arena

HERE = Path(__file__).parent
MATCH = {"game": "tictactoe", "runs": 20, "opponents": ["random"]}
SPEC = {**MATCH, "agents": ["random", "perfect"]}


def command(words):
    """The rows that the command prints."""
    arguments = [sys.executable, "-m", "arena", *words.split(), "--format", "json"]
    return json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)


def some_agent():
    """A function that workers cannot import, as one of a notebook."""

    def flawed(state, skill=0):
        return state.game.agent("perfect").choose(state) if skill else state.legal()[0]

    return flawed


def test_comparing_and_reviewing_give_the_commands_rows():
    results = arena.run(SPEC, out="a")
    arena.run(SPEC, seed=2, out="b")

    assert results.compare() == command("compare a")
    assert results.compare("perfect", value="win_rate") == command(
        "compare a --baseline 1 --value win_rate"
    )
    assert arena.compare("a", Path("b"), top=1) == command("compare a b --top 1")
    assert results.review("random", judge="perfect", games=2) == command(
        "review a --cell 0 --judge perfect --games 2"
    )


def test_a_new_version_joins_a_round_robin_and_must_be_better():
    old = [{"type": "random", "name": "v1"}, some_agent()]
    spec = {"game": "tictactoe", "runs": 40}
    arena.run({**spec, "agents": old}, out="a")
    agents = [{"type": "perfect", "name": "v3"}, *old]
    firsts = []
    results = arena.run(
        {**spec, "agents": agents}, out="a", resume=True, progress=lambda n, _: firsts.append(n)
    )
    assert min(firsts) >= 40
    assert results.games() == arena.run({**spec, "agents": agents}).games()

    rows = results.compare(baseline="v1", cells="v3", require="better")
    assert rows == command("compare a --baseline v1 --cells v3")
    rows.write("verdict.html")
    assert "v3 is better than v1" in Path("verdict.html").read_text(encoding="utf-8")
    with pytest.raises(RuntimeError, match="v1 is worse than v3"):
        results.compare(baseline="v3", require="not-worse")
    with pytest.raises(ValueError, match="`require` cannot be `best`"):
        results.compare(baseline="v3", require="best")


def test_runs_in_memory_are_told_apart():
    old = arena.run({**MATCH, "agents": [{"type": "random", "name": "mine"}]})
    new = arena.run({**MATCH, "agents": [{"type": "perfect", "name": "mine"}]})
    [finding] = arena.compare(old, new)
    assert finding["verdict"].startswith("mine vs random (new) is better")
    assert os.listdir() == []


def test_a_python_agent_is_reviewed_and_judges():
    flawed = some_agent()
    results = arena.run({**MATCH, "agents": [flawed], "opponents": ["perfect"]}, runs=2)
    review = results.review(judge={"type": flawed, "skill": 1}, opponent="perfect", run=1)
    assert [(row["run"], row["verdict"]) for row in review] == [(1, "mistake")]
    assert "mistake, 1 game" in str(review) and "<iframe" in review._repr_html_()

    review.write("review.html")
    assert "Run 1: mistake" in Path("review.html").read_text("utf-8")


def test_tuning_gives_an_agent_that_can_be_played():
    flawed = some_agent()
    search = {"ranges": {"skill": [0, 1]}}
    spec = {**MATCH, "agents": [{"type": flawed, "skill": 0}], "opponents": ["perfect"]}
    tuned = arena.tune({**spec, "tune": search}, games=40)

    assert (tuned.verdict, tuned.best) == ("gain", {"skill": 1})
    assert "better than the start" in str(tuned) and "<table>" in tuned._repr_html_()
    assert [row["agent"] for row in tuned.results.summary] == ["start", "tuned"]
    assert arena.run({**spec, "agents": [tuned.agent]}).summary[0]["draw_rate"] == 1
    assert os.listdir() == []


def test_tuning_and_grading_a_file_give_the_commands_rows():
    Path("s.toml").write_text(
        'game = "tictactoe"\nruns = 20\nopponents = ["random"]\n'
        'agents = { type = "alphabeta", depth = 1 }\n'
        "tune = { games = 100, ranges = { depth = [1, 4] } }\n"
        'marks = [{ figure = "win_rate", at_least = [0.1, 1] }]\n'
    )
    tuned = arena.tune("s.toml")
    assert tuned == command("tune s.toml")
    assert tuned.agent == {"type": "alphabeta", **tuned.best}
    assert arena.grade("s.toml") == command("grade s.toml")


def test_a_tuned_spec_keeps_a_python_agents_own_key():
    Path("bot.py").write_text("def bot(state, pick):\n    return state.legal()[pick]\n")
    Path("s.toml").write_text(
        'game = "tictactoe"\nruns = 4\nopponents = ["random"]\n'
        'agents = { type = "bot.py:bot", pick = 0 }\n'
        "tune = { games = 40, ranges.params.pick = [0, -1] }\n"
    )
    winner = command("tune s.toml --write best.toml")[1]
    assert command("check best.toml")[0]["params.pick"] == winner["params.pick"]


@pytest.mark.parametrize("keys", ["depth = 1, pick = 0", "params = { depth = 1, pick = 0 }"])
def test_set_changes_a_python_agents_own_key(keys):
    Path("bot.py").write_text("def bot(state, depth, pick):\n    return state.legal()[pick]\n")
    Path("s.toml").write_text(
        'game = "tictactoe"\nruns = 4\nopponents = ["random"]\n'
        f'agents = {{ type = "bot.py:bot", {keys} }}\n'
        "tune = { games = 40, ranges.params.pick = [0, -1] }\n"
    )
    assert [row["params.depth"] for row in command("run s.toml --set agent.depth=[3,4]")] == [3, 4]
    command("tune s.toml --set agent.depth=3 --write best.toml")
    assert command("check best.toml")[0]["params.depth"] == 3


def test_set_gives_a_python_agent_no_key_that_it_lacks():
    Path("bot.py").write_text("def bot(state):\n    return state.legal()[0]\n")
    Path("s.toml").write_text(
        'game = "tictactoe"\nruns = 2\nopponents = ["random"]\nagents = ["bot.py:bot", "alphabeta"]'
    )
    rows = command("run s.toml --set agent.depth=1")
    assert [row["depth"] for row in rows] == [None, 1] and "params.depth" not in rows[0]
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        command("check s.toml --set agent.pick=1")
    assert b"set agent.params.pick" in refusal.value.stderr


def test_set_reaches_a_python_agent_that_a_flag_names():
    Path("bot.py").write_text("def bot(state, pick):\n    return state.legal()[pick]\n")
    words = "-m arena analyze tictactoe --agent bot.py:bot --set agent.pick=-1"
    answer = subprocess.check_output([sys.executable, *words.split()], input=b'{"moves": []}')
    assert json.loads(answer)["move"] == [2, 2]


def test_an_agent_has_one_row_for_all_specs():
    agents = [some_agent(), lambda state: state.game.agent("perfect").choose(state)]
    spec = {**MATCH, "opponents": ["perfect"], "marks": [{"figure": "draw_rate", "at_least": 1}]}
    specs = [{**spec, "name": "q1", "agents": agents}, {**spec, "agents": agents[::-1]}]
    book = arena.grade(specs, runs=2, pages="pages")

    assert [(row["agent"], row["q1"], row["tictactoe"]) for row in book] == [
        ("flawed", 0, 0),
        ("lambda", 1, 1),
    ]
    assert sorted(os.listdir("pages")) == ["flawed.html", "lambda.html"]


def test_what_is_trained_plays_as_the_learner_does():
    learner = {"type": "td", "episodes": 200}
    trained = arena.train({**MATCH, "agents": [some_agent(), learner]}, training_seed=3)
    assert os.listdir() == []
    assert trained.table == command("train tictactoe --episodes 200 --seed 3 -o theirs.json")
    trained.write("own.json")
    assert Path("own.json").read_text() == Path("theirs.json").read_text()

    agents = [{"type": "td", "policy": trained}, {**learner, "training_seed": 3}]
    scores = [row["score"] for row in arena.run({**MATCH, "agents": agents}).games()]
    assert scores[:20] == scores[20:]


def test_tables_are_copied_and_say_what_to_pickle():
    search = {"games": 40, "ranges": {"depth": [1, 2]}}
    tuned = arena.tune({**MATCH, "agents": ["alphabeta"], "tune": search})
    for table, advice in [(tuned.results.table(), r"list\(table\)"), (tuned, "`best`")]:
        for twin in [copy.copy(table), copy.deepcopy(table)]:
            assert (type(twin), twin, str(twin)) == (type(table), table, str(table))
        twin[0].clear()
        assert table[0]
        with pytest.raises(TypeError, match=advice):
            pickle.dumps(table)

    twin = copy.deepcopy(tuned)
    assert twin.best == tuned.best and twin.best is not tuned.best
    assert pickle.loads(pickle.dumps(twin.results)).summary == tuned.results.summary


def test_a_copy_of_what_is_trained_outlives_it():
    trained = arena.train({**MATCH, "agents": ["td"]}, episodes=10)
    with pytest.raises(TypeError, match=r"write\(path\)"):
        pickle.dumps(trained)
    bare = arena.Trained(trained.text, None)
    assert Path(trained).read_text() == Path(bare).read_text()

    twins = [copy.copy(trained), copy.deepcopy(trained), pickle.loads(pickle.dumps(bare))]
    assert twins[1].table == trained.table
    del trained, bare
    assert all(Path(twin).read_text() == twin.text for twin in twins)


def test_training_takes_its_own_settings():
    spec = {"game": "gomoku", "agents": ["expert"]}
    trained = arena.train(spec, rounds=1, games=1, training_budget=1, out="weights.txt")
    assert Path("weights.txt").read_text() == trained.text
    assert "write(path)" in str(trained)


def test_labelled_python_agents_make_one_curve():
    def checkpoint(place):
        return lambda state: state.legal()[place % len(state.legal())]

    agents = [
        {"type": checkpoint(steps + seed), "labels": {"steps": steps, "seed": np.int64(seed)}}
        for steps in (10, 20)
        for seed in (1, 2)
    ]
    results = arena.run({**MATCH, "agents": agents})
    results.check()
    pooled = results.table(over="seed")
    assert [(row["agent"], row["steps"], row["samples"]) for row in pooled] == [
        ("lambda", 10, 2),
        ("lambda", 20, 2),
    ]

    chart = results.plot(x="steps", value="win_rate")
    assert len(str(chart).splitlines()) == 3
    chart.write("curve.svg")
    assert Path("curve.svg").read_text("utf-8") == chart._repr_svg_()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda results: results.rows(by="agnet"), "`by`: there is no column `agnet`"),
        (lambda results: results.rows(by="agent", over="agent"), "`by` keeps `agent` apart and `o"),
        (lambda results: results.rows(ranking=True), "here use `sort`"),
        (lambda results: results.rows(where={"agent": []}), "at least one value"),
        (lambda results: results.table(per_game=True), "`games()`"),
        (lambda results: results.plot(x="agent"), "`x`: a curve takes two numbers"),
        (lambda results: results.plot(per_game=True), "for `per_game` choose"),
        (lambda results: results.write("table.cvs"), "add `format`, or"),
        (lambda results: results.compare("prefect"), "did you mean `perfect`"),
        (lambda results: results.compare(-1), "`baseline` must not be negative"),
        (lambda results: results.compare(value="wins"), "`value`: there is no column"),
        (lambda results: results.compare().write("x.svg"), "for a page write html"),
        (lambda results: results.review(7), "there is no cell 7"),
        (lambda results: results.review(budget=0), "`budget` cannot be `0`"),
        (lambda results: results.review(judge={"type": "mcts", "dept": 1}), "no key `dept`"),
        (lambda results: results.replay("perfect", pick="first-loss"), 'try pick="worst"'),
        (lambda _: arena.run(SPEC, runs=0), "`runs` must be from 1"),
        (lambda _: arena.tune(SPEC), "[tune.ranges]"),
        (lambda _: arena.grade(SPEC), "gives no points"),
        (lambda _: arena.grade([]), "at least one spec"),
        (lambda _: arena.train(SPEC), "an agent of type `td`"),
        (lambda _: arena.train({**MATCH, "agents": ["td"]}, episode=1), "did you mean `episodes`"),
        (lambda _: arena.train({**MATCH, "agents": ["td"]}, episodes=[1, 2]), "with `cell`"),
    ],
)
def test_errors_name_keywords_and_no_flags(call, words):
    with pytest.raises(ValueError, match=re.escape(words)) as raised:
        call(arena.run(SPEC))
    assert not re.search("--[a-z]", str(raised.value))


def test_an_error_quotes_the_users_own_flags_as_they_are():
    with pytest.raises(ValueError, match="no column `my --sort key`"):
        arena.run(SPEC).rows(by="my --sort key")


def test_where_takes_several_values():
    results = arena.run({"game": "snake", "setup": {"size": [4, 5, 6]}, "agents": ["random"]})
    for sizes in ([4, 6], (4, 6), {4, 6}, range(4, 7, 2), np.array([4, 6])):
        rows = results.rows(where={"agent": ["random"], "size": sizes})
        assert [row["size"] for row in rows] == [4, 6]


def test_a_pickle_holds_the_games_and_their_files():
    arena.train({**MATCH, "agents": ["td"]}, episodes=100, out="policy.json")
    agents = [{"type": "td", "policy": "policy.json"}, some_agent(), lambda state: 1 / 0]
    results = arena.run({**MATCH, "agents": agents}, runs=2, cost=True, out="saved")
    pickles = [pickle.dumps(results), pickle.dumps(arena.load("saved"))]
    moves = list(results.moves())
    os.remove("policy.json")
    os.rename("saved", "elsewhere")

    for twin in map(pickle.loads, pickles):
        assert (twin.summary, twin.games()) == (results.summary, results.games())
        assert list(twin.moves()) == moves
        with pytest.raises(RuntimeError, match="lost 2 games"):
            twin.check()


def test_results_that_were_pickled_in_the_first_format_open():
    results, games = pickle.loads((HERE / "results_v1.pickle").read_bytes())
    assert len(games) == 8
    assert [{key: row[key] for key in games[0]} for row in results.games()] == games
    assert len(results.replay("td").moves) == games[0]["steps"]


def press_ctrl_c_at_first_progress(done, total):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.raise_signal(signal.SIGINT)


ENDLESS = {**MATCH, "runs": 10**9, "agents": ["mcts"]}


@pytest.mark.parametrize(
    "task",
    [
        lambda **keys: arena.tune({**ENDLESS, "tune": {"ranges": {"simulations": [1, 9]}}}, **keys),
        lambda **keys: arena.grade({**ENDLESS, "marks": {"figure": "elo", "at_least": 0}}, **keys),
        lambda **keys: arena.train({"game": "doudizhu", "agents": ["expert"]}, **keys),
        lambda **keys: arena.run({"game": "gomoku", "agents": ["random"]}).review(**keys),
    ],
)
def test_ctrl_c_stops_a_task(task):
    with pytest.raises(KeyboardInterrupt):
        task(progress=press_ctrl_c_at_first_progress)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it takes a named pipe")
@pytest.mark.parametrize("rows", ["per_game", "per_move"])
def test_ctrl_c_stops_the_writing_of_rows(rows):
    results = arena.run({**SPEC, "agents": ["random"]}, runs=300_000)
    os.mkfifo("rows.csv")
    heard = threading.Event()
    lines = []

    def interrupt(*_):
        heard.set()
        raise KeyboardInterrupt

    def read():
        with open("rows.csv", "rb") as pipe:
            pipe.readline()
            signal.raise_signal(signal.SIGINT)
            heard.wait()
            lines.extend(pipe)

    previous = signal.signal(signal.SIGINT, interrupt)
    reader = threading.Thread(target=read)
    reader.start()
    with pytest.raises(KeyboardInterrupt):
        results.write("rows.csv", **{rows: True})
    reader.join()
    signal.signal(signal.SIGINT, previous)
    assert len(lines) < 300_000


def test_the_example_notebook_runs():
    notebook = HERE.parents[1] / "examples" / "whole_loop.ipynb"
    assert not any(cell.get("outputs") for cell in json.loads(notebook.read_bytes())["cells"])

    convert = [sys.executable, "-m", "nbconvert", "--execute", "--to", "notebook", "--stdout"]
    executed = subprocess.run([*convert, notebook], stdout=subprocess.PIPE, check=True).stdout
    outputs = [each for cell in json.loads(executed)["cells"] for each in cell.get("outputs", [])]
    shown = [output["data"] for output in outputs if output.get("data")]

    assert "".join(shown[0]["text/plain"]).startswith("tictactoe, 200 games a row")
    assert all("text/html" in data or "image/svg+xml" in data for data in shown)
    printed = ["".join(output["text"]) for output in outputs if "text" in output]
    assert printed == ["gain {'depth': 3}\n"]


def test_one_cell_to_compare_needs_no_list():
    results = arena.run(SPEC)
    assert results.compare(0, cells=1) == results.compare(0, cells=[1]) != []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_a_forked_child_leaves_a_trained_file_alone():
    script = (
        f"import arena, os; trained = arena.train({ {**MATCH, 'agents': ['td']} }, episodes=10)\n"
        "path = os.fspath(trained)\n"
        "if os.fork(): os.wait(); print(os.path.exists(path))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"
