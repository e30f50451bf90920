//! `--where`, `--columns` and `--top`, through the real binary.

use crate::common::Scratch;

const SPEC: &str =
    "game = 'snake'\nruns = 20\nsetup = { size = [4, 6] }\nagents = ['random', 'greedy', 'cycle']";

fn played() -> Scratch {
    let scratch = Scratch::with_spec(SPEC);
    scratch.arena("run s.toml").ok();
    scratch
}

#[test]
fn conditions_choose_rows() {
    let scratch = played();
    for (flags, cells) in [
        ("--where agent=greedy", "1 4"),
        ("--where agent=greedy,cycle --where size=6", "4 5"),
        ("--where agent=greedy --where agent=random", "0 1 3 4"),
        ("--where size=4,agent!=random", "1 2"),
        ("--where size>4", "3 4 5"),
        ("--where completion_rate<=10%", "0 3"),
        ("--sort avg_score --top 1", "5"),
        ("--where status=failed", ""),
    ] {
        let output = scratch.arena(&format!("report results/s {flags} --columns cell"));
        let lines: Vec<_> = output.ok().lines().collect();
        assert_eq!((lines[0], &*lines[1..].join(" ")), ("cell", cells), "{flags}");
    }

    // A column that is pooled away chooses the cells first.
    let pooled = scratch.arena("report results/s --by agent --where size=4").rows();
    assert!(pooled.len() == 3 && pooled.iter().all(|row| row.text("runs") == "20"));
}

#[test]
fn every_format_shows_only_what_is_chosen() {
    let scratch = played();
    for format in ["table", "csv", "json", "jsonl", "markdown", "latex", "html", "svg"] {
        let flags = "--where size=6 --sort avg_score --top 2 --columns agent,avg_score";
        let output = scratch.arena(&format!("report results/s {flags} --format {format}"));
        let shown = output.ok().split("<h2>Spec").next().unwrap();
        let shown = shown.split("<h2>Charts").next().unwrap().rsplit("</style>").next().unwrap();
        assert!(shown.contains("greedy") && shown.contains("cycle"), "{format}");
        assert!(!shown.contains("random") && !shown.contains("completion"), "{format}: {shown}");
    }
    scratch.arena("report results/s --where status=failed -o none.html").ok();
}

#[test]
fn games_moves_and_findings_are_chosen_too() {
    let scratch = played();
    let games = scratch.arena("report results/s --per-game --where agent=cycle --where run>=18 --top 3 --columns size,run");
    assert_eq!(games.ok(), "size,run\n4,18\n4,19\n6,18\n");

    let moves =
        scratch.arena("report results/s --per-move --where cell=5 --top 2 --columns cell,step");
    assert_eq!(moves.rows().iter().map(|row| row.text("cell")).collect::<Vec<_>>(), ["5", "5"]);

    let findings = scratch.arena("compare results/s --where size=6 --top 1 --columns a,b");
    assert_eq!(findings.ok().lines().nth(1), Some("\"random, size=6\",\"greedy, size=6\""));
}

#[test]
fn a_slip_is_named_before_any_game() {
    let scratch = Scratch::with_spec(SPEC);
    for (flags, words) in [
        ("--where agnet=greedy", "`agent`"),
        ("--where agent=gredy", "`greedy`"),
        ("--where agent", "COLUMN=VALUE"),
        ("--where size>big", "number"),
        ("--columns agent,avg_scor", "`avg_score`"),
        ("--per-game --columns avg_score", "--columns"),
        ("--per-move --columns stat", "`state`"),
        ("--top 0", "--top"),
    ] {
        scratch.arena(&format!("run s.toml {flags}")).expect(2, &[words]);
        assert!(!scratch.path("results").exists(), "{flags}");
    }
}
