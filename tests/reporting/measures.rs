//! `[measures]`, and the numbers that a program reports.

#[cfg(unix)]
mod reported;

use crate::common::{Row, Scratch};

const HEAD: &str = "game = 'pacman'\nruns = 60\nagents = ['random', 'reflex']\n";

fn with_measures(measures: &str) -> Scratch {
    Scratch::with_spec(&format!("{HEAD}[measures]\n{measures}\n"))
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-5 * expected.abs().max(1.0), "{found} is not {expected}");
}

/// Checks that `avg_eighth` is an eighth of `avg_score`, with its interval.
#[track_caller]
fn assert_eighth_of_score(rows: &[Row]) {
    assert!(!rows.is_empty());
    for row in rows {
        for end in ["", "_lo", "_hi"] {
            let score = row.number(&format!("avg_score{end}"));
            assert_close(row.number(&format!("avg_eighth{end}")), score / 8.0);
        }
    }
}

#[test]
fn a_formula_is_a_figure_like_the_score() {
    let scratch = with_measures("eighth = 'score / 8'\n[setup]\nghosts = [1, 2]");
    assert_eighth_of_score(&scratch.arena("run s.toml").rows());
    for flags in ["", "--by agent", "--over ghosts", "--where avg_eighth>0 --sort avg_eighth"] {
        assert_eighth_of_score(&scratch.arena(&format!("report results/s {flags}")).rows());
    }
    for game in scratch.arena("report results/s --per-game").rows() {
        assert_eq!(game.number("eighth"), game.number("score") / 8.0);
    }

    let compare = |figure| format!("compare results/s --by agent --value {figure}");
    let score = &scratch.arena(&compare("avg_score")).rows()[0];
    let eighth = &scratch.arena(&compare("avg_eighth")).rows()[0];
    for column in ["difference", "difference_lo", "difference_hi"] {
        assert_close(eighth.number(column), score.number(column) / 8.0);
    }
    assert!(eighth.text("verdict").ends_with("has the higher avg eighth."));
}

#[test]
fn every_format_has_it() {
    let scratch = with_measures("eighth = 'score / 8'");
    scratch.arena("run s.toml --runs 4").ok();
    for format in ["table", "markdown", "json", "latex", "html"] {
        let table = scratch.arena(&format!("report results/s --format {format}"));
        assert!(table.ok().contains("eighth"), "{format}");
    }
    scratch.arena("report results/s --value avg_eighth -o chart.svg").ok();
    assert!(scratch.read("chart.svg").contains("average eighth"));
}

#[test]
fn before_is_the_first_position() {
    let measures = "eaten = 'before(score) + 10 * (before(food_left) - food_left) - steps'\n";
    let scratch = with_measures(&format!("{measures}[setup]\nghosts = 0\nmax_steps = 9"));
    for game in scratch.arena("run s.toml --per-game").rows() {
        assert_eq!(game.number("eaten"), game.number("score"));
    }
}

#[test]
fn it_does_not_disturb_the_games_or_the_counters() {
    let head = "game = 'snake'\nruns = 6\nagents = ['random', 'expert']\nsetup.size = 4\n";
    let plain = crate::common::summary(head);
    let measured = crate::common::summary(&format!("{head}measures.eighth = 'score / 8'"));
    for (plain, measured) in plain.iter().zip(&measured) {
        assert!(plain.0.iter().all(|(column, value)| measured.text(column) == value));
        assert_close(measured.number("avg_eighth"), plain.number("avg_score") / 8.0);
    }
}

#[test]
fn threads_shards_and_resuming_change_nothing() {
    let scratch = with_measures("ratio = 'score / (steps + 0.7)'");
    let whole = scratch.arena("run s.toml --no-save -j 1").ok().to_owned();
    assert_eq!(scratch.arena("run s.toml --no-save -j 3").ok(), whole);

    scratch.arena("run s.toml --runs 25 --out part").ok();
    let resumed = scratch.arena("run s.toml --resume --out part");
    assert_eq!(resumed.expect(0, &["resuming with 50 games"]).stdout, whole);

    for shard in 0..2 {
        scratch.arena(&format!("run s.toml --shard {shard}/2")).ok();
    }
    assert_eq!(scratch.arena("merge results/s --out merged").ok(), whole);
    assert_eq!(scratch.arena("run part --no-save").ok(), whole);
}

#[test]
fn games_of_another_formula_are_never_used() {
    let scratch = with_measures("eighth = 'steps'");
    scratch.arena("run s.toml --out old").ok();
    scratch.arena("run s.toml --out changed").ok();
    scratch.arena("run s.toml --shard 0/2").ok();

    scratch.write("s.toml", format!("{HEAD}measures.eighth = 'score / 8'"));
    let resumed = scratch.arena("run s.toml --resume --out changed");
    assert_eighth_of_score(&resumed.expect(0, &["the measure `eighth` changed"]).rows());
    scratch.arena("run s.toml --shard 1/2").ok();
    scratch.arena("merge results/s --out merged").expect(1, &["`eighth` changed"]);
    scratch.arena("compare old changed --value avg_eighth").expect(2, &["`eighth` alike"]);

    scratch.write("s.toml", format!("{HEAD}measures.part = ' score  / 8  # as before'"));
    let renamed = scratch.arena("run s.toml --resume --out changed");
    let row = &renamed.expect(0, &["resuming with 120 games"]).rows()[0];
    assert_close(row.number("avg_part"), row.number("avg_score") / 8.0);
}

#[test]
fn a_spec_can_stop_by_it_mark_it_and_publish_it() {
    let head = "game = 'pacman'\nruns = 5000\nagents = ['random']\nmeasures.eighth = 'score / 8'\n";
    let stop = |rule| crate::common::summary(&format!("{head}stop = {{ {rule} }}")).remove(0);
    let by_measure = stop("figure = 'avg_eighth', width = 2");
    assert_eq!(by_measure.text("stopped_by"), "width");
    assert_eq!(by_measure.text("runs"), stop("figure = 'avg_score', width = 16").text("runs"));

    let mean = by_measure.number("avg_eighth");
    let marks = format!("marks = [{{ figure = 'avg_eighth', at_least = [{}, 0] }}]", mean - 9.0);
    let scratch = Scratch::with_spec(&format!("{head}{marks}\npublished = [{{ avg_eighth = 5 }}]"));
    assert_eq!(scratch.arena("grade s.toml --runs 50").rows()[0].number("total"), 1.0);
    assert!(
        scratch.arena("run s.toml --no-save --runs 50 --format table").ok().contains("differs")
    );
}

#[test]
fn a_search_goes_the_way_that_is_better() {
    let tuned_weight = |measure: &str, words: &[&str]| {
        let scratch = Scratch::with_spec(&format!(
            "game = 'pacman'\nruns = 20\nsetup = {{ ghosts = 0, max_steps = 20 }}\n\
             agents = [{{ type = 'formula', formula = 'w * score', params.w = 0 }}]\n\
             measures.left = {measure}\n\
             tune = {{ games = 200, figure = 'avg_left', ranges.params.w = [-1, 1] }}"
        ));
        scratch.arena("tune s.toml").expect(0, words).rows()[1].number("params.w")
    };
    assert_eq!(tuned_weight("'food_left'", &["makes `left` as high as it can"]), -1.0);
    assert_eq!(tuned_weight("{ formula = 'food_left', better = 'lower' }", &[]), 1.0);
}

#[test]
fn a_bad_measure_is_refused_at_its_line() {
    let cases = [
        ("score = '1'", "`score` clashes with the column `score`"),
        ("Steps_all = '1'", "clashes with the column `avg_steps_all`"),
        ("ms_per_move = '1'", "clashes with the column `ms_per_move`"),
        ("ghosts = '1'\n[setup]\nghosts = 1", "clashes with the column `ghosts`"),
        ("a = '1'\na_lo = '1'", "clashes with the column `avg_a_lo`"),
        ("'a,b' = '1'", "cannot be called `a,b`"),
        ("a = 'capsuls_left'", "did you mean `capsules_left`?"),
        ("a = ['1', '2']", "takes a single value"),
        ("a = { formula = '1', better = 'less' }", "higher"),
        ("a = { function = 'f' }", "only a dict in Python"),
    ];
    for (measures, words) in cases {
        with_measures(measures).arena("check s.toml").expect(2, &[words, "s.toml:"]);
    }

    let misspelt = with_measures("a = '1'\n[stop]\nwidth = 1\nfigure = 'avg_tokens'");
    misspelt.arena("check s.toml").expect(2, &["there is no figure `avg_tokens`", "avg_a"]);
}

#[test]
fn a_value_that_is_no_number_fails_the_cell_and_loses_no_game() {
    let cases = [
        ("1 / (score - score)", "the measure `a` is inf, but must be a finite number"),
        ("(score - score) / 0", "in `measures.a` is NaN"),
        ("steps * 1e10", "but the limit is 10^9"),
    ];
    for (formula, words) in cases {
        let output = with_measures(&format!("a = '{formula}'")).arena("run s.toml");
        let row = &crate::common::rows(&output.expect(1, &["in run ", words]).stdout)[0];
        assert_eq!((row.text("status"), row.number("runs")), ("failed", 0.0));
    }
}
