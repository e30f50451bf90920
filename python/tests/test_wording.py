import pickle
from pathlib import Path

import pytest

import arena

SPEC = {"game": "snake", "runs": 4, "setup": {"size": [4, 6]}, "agents": ["greedy", "cycle"]}
WORDING = {"title": "Rezultati", "headings": {"avg_score": "Poeni"}}
FONT = Path(__file__).parents[2] / "crates/report/src/draw/font/arena-sans.ttf"


def test_keywords_and_the_spec_give_the_same_words():
    plain = arena.run(SPEC)
    worded = pickle.loads(pickle.dumps(arena.run({**SPEC, **WORDING})))

    assert repr(plain.table(**WORDING)) == repr(worded)
    assert repr(worded).startswith("Rezultati\n") and "<th>Poeni</th>" in worded._repr_html_()
    assert plain.plot(**WORDING).svg == worded.plot().svg
    assert ">Rezultati<" in worded.plot().svg and ">Poeni<" in worded.plot().svg
    assert "seed 1" in worded.plot().svg and "seed 1" not in worded.plot(notes=False).svg
    assert worded.summary == plain.summary == plain.table(**WORDING)
    assert "Poeni" in repr(plain.compare(**WORDING))


def test_files_take_the_words_and_a_font():
    results = arena.run(SPEC)
    results.write("a.md", **WORDING)
    results.table().write("b.md", **WORDING)
    assert Path("a.md").read_text().startswith("**Rezultati**")
    assert Path("a.md").read_text() == Path("b.md").read_text()

    chart = results.plot(font=FONT, **WORDING)
    chart.write("chart.svg")
    assert Path("chart.svg").read_text() == chart.svg
    assert "\"'Arena Sans', Helvetica" in chart.svg and "Arena Sans" not in results.plot().svg


def test_pages_take_the_words():
    match = {
        "game": "tictactoe",
        "runs": 10,
        "agents": ["random", "minimax"],
        "opponents": ["perfect"],
    }
    search = {"agents": ["minimax"], "tune": {"ranges": {"depth": [1, 2]}}}
    results = arena.run(match)
    for table, column in (
        (results.review(games=2), "verdict"),
        (results.compare(), "figure"),
        (arena.tune({**match, **search}, games=200), "depth"),
    ):
        table.write("page.html", title="Naslov", headings={column: "Kolona"}, notes=False)
        page = Path("page.html").read_text("utf-8")
        assert "<h1>Naslov</h1>" in page and "<button>Kolona<" in page

    results.compare(title="Naslov").write("page.html", headings={"figure": "Kolona"})
    page = Path("page.html").read_text("utf-8")
    assert "<h1>Naslov</h1>" in page and "<button>Kolona<" in page


def test_mistakes_name_the_keyword():
    results = arena.run(SPEC)
    misspelt = {"headings": {"avg_scor": "x"}}
    for call in (
        lambda: results.table(**misspelt),
        lambda: results.plot(**misspelt),
        lambda: results.compare(**misspelt),
        lambda: results.write("x.md", **misspelt),
        lambda: results.table().write("x.md", **misspelt),
    ):
        with pytest.raises(ValueError, match="`headings`: there is no column `avg_scor`; did you"):
            call()
    with pytest.raises(ValueError, match="`font`: .* cannot be read"):
        results.replay().write("x.gif", font="no.ttf")
    assert not list(Path().glob("x.*"))


def test_a_replay_takes_a_title():
    results = arena.run({"game": "tictactoe", "runs": 2, "agents": ["random"]})
    assert str(results.replay(title="Mine")).startswith("Mine\nKey:")
