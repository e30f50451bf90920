//! `--cost`: what a move takes, and `move_time`.

use crate::common::{Row, Scratch, rows};

const DEPTHS: &str = "game = 'tictactoe'\nruns = 20\nopponents = ['random']\n\
                      agents = [{ type = 'alphabeta', depth = [1, 4] }]";
const COLUMNS: [&str; 3] = ["ms_per_move", "max_ms_per_move", "nodes_per_move"];

fn without_costs(mut rows: Vec<Row>) -> Vec<Row> {
    rows.iter_mut().for_each(|row| row.0.retain(|column, _| !column.ends_with("_per_move")));
    rows
}

#[test]
fn the_flag_adds_its_columns_and_changes_no_game() {
    for spec in [
        DEPTHS,
        "game = 'snake'\nruns = 5\nsetup.size = 4\nagents = ['random', 'greedy']",
        "game = 'gomoku'\nruns = 4\nsetup.size = 7\nagents = ['random']",
        "game = 'doudizhu'\nruns = 4\nagents = ['random']\nopponents = ['fsm']",
    ] {
        let scratch = Scratch::with_spec(spec);
        let plain = scratch.arena("run s.toml --out plain");
        assert!(
            !plain.ok().contains("per_move")
                && !scratch.read("plain/run.json").contains("\"cost\"")
        );

        let measured = scratch.arena("run s.toml --no-save --cost").rows();
        for row in &measured {
            assert!(0.0 < row.number("ms_per_move"), "{row:?}");
            assert!(row.number("ms_per_move") <= row.number("max_ms_per_move"));
        }
        assert_eq!(without_costs(measured), plain.rows());
    }
}

#[test]
fn tuning_and_marks_take_the_flag() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 4\nopponents = ['random']\nagents = ['alphabeta']\n\
         tune = { games = 40, ranges.depth = [1, 2] }\n\
         marks = [{ figure = 'nodes_per_move', at_most = [0.5, 1e9] }]",
    );
    let tuned = scratch.arena("tune s.toml --no-save --cost --set agent.depth=1").rows();
    assert!(tuned.iter().all(|row| row.number("nodes_per_move") > 0.0));
    let marks = scratch.arena("grade s.toml --no-save --cost --set agent.depth=1").rows();
    assert_eq!(marks[0].number("total"), 1.0);
}

#[test]
fn nodes_are_divided_by_the_agents_own_moves() {
    let scratch = Scratch::with_spec(DEPTHS);
    let summary = scratch.arena("run s.toml --cost --out r").rows();
    let moves = scratch.arena("report r --per-move").rows();
    let own = |row: &&Row| row.number("seat") == row.number("run") % 2.0;
    let nodes = |row: &Row| row.number("avg_nodes") * row.number("runs");

    for row in &summary {
        let count =
            moves.iter().filter(own).filter(|it| it.text("cell") == row.text("cell")).count();
        assert!((row.number("nodes_per_move") - nodes(row) / count as f64).abs() < 1e-4, "{row:?}");
        assert_eq!(row.text("opponent_nodes_per_move"), "");
    }

    let pooled = &scratch.arena("report r --by agent").rows()[0];
    let expected = summary.iter().map(nodes).sum::<f64>() / moves.iter().filter(own).count() as f64;
    assert!((pooled.number("nodes_per_move") - expected).abs() < 1e-4);
    let slowest =
        |rows: &[Row]| rows.iter().map(|row| row.number("max_ms_per_move")).fold(0.0, f64::max);
    assert_eq!(pooled.number("max_ms_per_move"), slowest(&summary));
    assert_eq!(slowest(&scratch.arena("report r --per-game").rows()), slowest(&summary));
}

#[test]
fn costs_are_saved_resumed_and_merged() {
    let scratch = Scratch::with_spec(DEPTHS);
    let first = scratch.arena("run s.toml --cost --out r");
    for again in ["report r", "report r --cost", "run s.toml --cost --out r --resume"] {
        assert_eq!(scratch.arena(again).ok(), first.ok(), "{again}");
    }

    for shard in 0..2 {
        scratch.arena(&format!("run s.toml --cost --shard {shard}/2 --out s{shard}")).ok();
    }
    let merged = scratch.arena("merge s0 s1 --out m").rows();
    for (merged, whole) in merged.iter().zip(rows(first.ok())) {
        assert_eq!(merged.text("nodes_per_move"), whole.text("nodes_per_move"));
    }
}

#[test]
fn games_that_were_not_measured_are_named() {
    let scratch = Scratch::with_spec(DEPTHS);
    scratch.arena("run s.toml --out r").ok();
    scratch.arena("report r --cost").expect(2, &["played without --cost"]);

    let resumed = scratch.arena("run s.toml --out r --resume --runs 30 --cost --format table");
    assert!(resumed.ok().contains("leave out 40 games"), "{}", resumed.stdout);
}

#[test]
fn the_main_chart_is_strength_against_cost() {
    let scratch = Scratch::with_spec(DEPTHS);
    for format in ["svg", "html"] {
        let chart = scratch.arena(&format!("run s.toml --cost --no-save --format {format}"));
        assert!(chart.ok().contains("milliseconds a move") && chart.ok().contains("depth 4"));
    }
}

#[cfg(unix)]
#[test]
fn an_outside_agent_is_timed_and_reports_its_nodes() {
    let script = r#"while read -r line; do case $line in
        *'"start"'*) echo '{"ready":true}' ;;
        *'"legal"'*) sleep 0.02; legal=${line#*'"legal":['}; echo "{\"move\":${legal%%]*}],\"nodes\":$1}" ;;
    esac; done"#;
    let agent = |nodes| format!("{{ type = 'command', command = 'sh bot.sh {nodes}' }}");
    let agents = [agent("7"), agent("null")].join(", ");
    let scratch = Scratch::with_spec(&format!(
        "game = 'tictactoe'\nruns = 2\nopponents = ['random']\nagents = [{agents}]"
    ));
    scratch.write("bot.sh", script);

    let rows = scratch.arena("run s.toml --cost").rows();
    assert!(rows[0].number("ms_per_move") >= 20.0);
    assert_eq!([rows[0].text("nodes_per_move"), rows[1].text("nodes_per_move")], ["7", ""]);
    assert!(!scratch.arena("run s.toml").ok().contains("nodes"));
}

#[test]
fn mcts_thinks_for_its_move_time() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 2\nopponents = ['random']\n\
         agents = [{ type = 'mcts', move_time = 0.02 }, { type = 'mcts', move_time = 60, simulations = 5 }]",
    );
    let rows = scratch.arena("run s.toml --cost --out r").rows();
    assert!(rows[0].number("ms_per_move") >= 20.0);
    assert!(rows[1].number("nodes_per_move") <= 5.0);
    assert_eq!(rows[0].text("repeatable"), "false");
    scratch.arena("replay r --run 1").ok();
}

#[test]
fn the_saved_sample_keeps_its_costs() {
    let folder = crate::common::project("tests/fixtures/costs_v1");
    let printed = Scratch::new().arena(&format!("report '{}'", folder.display())).rows();
    let saved = rows(&std::fs::read_to_string(folder.join("summary.csv")).unwrap());
    for (printed, saved) in printed.iter().zip(&saved) {
        assert_eq!(
            COLUMNS.map(|column| printed.number(column)),
            COLUMNS.map(|column| saved.number(column))
        );
    }
    assert_eq!(printed.len(), 2);
}
