//! `arena compare` and `[stop]`, through the real binary.

use crate::common::Scratch;

const SNAKE: &str = "game = 'snake'\nruns = 120\nsetup = { size = 6 }\nagents = ['greedy', { type = 'cycle', shortcut_limit = [0.5, 0.55] }]\n";

#[test]
fn differences_are_paired_by_game() {
    let scratch = Scratch::with_spec(SNAKE);
    let games = scratch.arena("run s.toml --per-game").rows();
    let steps = |cell: usize| games[120 * cell..][..120].iter().map(|game| game.number("steps"));
    let gaps: Vec<_> = steps(1).zip(steps(2)).map(|(a, b)| a - b).collect();
    let mean = gaps.iter().sum::<f64>() / 120.0;
    let error = (gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>() / 119.0 / 120.0).sqrt();
    let row = &scratch.arena("compare results/s --cells 1,2 --value avg_steps").rows()[0];
    assert!((row.number("difference") - mean).abs() < 1e-5);
    assert!((row.number("difference_hi") - mean - 1.9801 * error).abs() < 1e-3);
    assert_eq!(row.text("p_value"), row.text("p_adjusted"));
}

#[test]
fn a_sentence_names_the_better_side_or_the_runs_needed() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 200\nagents = ['random', 'perfect']\nopponents = ['random']",
    );
    scratch.arena("run s.toml --out a").ok();

    let row = &scratch.arena("compare a").rows()[0];
    assert_eq!(row.text("verdict"), "perfect vs random is better, with the higher avg score.");
    scratch.arena("run s.toml --out b --seed 2").ok();

    let between = scratch.arena("compare a b");
    let rows = between.expect(0, &["different seeds"]).rows();
    assert_eq!(
        [rows[0].text("a"), rows[0].text("b")],
        ["random vs random in a", "random vs random in b"]
    );
    assert!(rows.iter().all(|row| row.number("p_adjusted") >= row.number("p_value")));
    assert!(rows.iter().any(|row| row.text("verdict").ends_with("runs would tell.")), "{rows:?}");
    assert!(
        scratch.arena("compare a a").rows().iter().all(|row| row.text("verdict").contains("level"))
    );
    scratch.write(
        "t.toml",
        "game = 'tictactoe'\nagents = ['expert', 'perfect']\nopponents = ['random']",
    );
    scratch.arena("run t.toml --out c").ok();
    assert_eq!(
        scratch.arena("compare a c").expect(0, &["cell 0 of a", "cell 0 of c"]).rows().len(),
        1
    );
    scratch.arena("compare a --cells 0,7").expect(2, &["no cell 7"]);
}

#[test]
fn a_cell_stops_at_its_width_whatever_the_threads_and_after_a_resume() {
    let scratch = Scratch::with_spec(&format!("{SNAKE}[stop]\nfigure = 'avg_steps'\nwidth = 8\n"));
    let whole = scratch.arena("run s.toml --runs 100000 --no-save -j 1");
    for row in whole.rows() {
        assert!(
            row.number("avg_steps_hi") - row.number("avg_steps_lo") <= 8.0
                && row.number("runs") < 10_000.0
        );
        assert_eq!([row.text("stopped_by"), row.text("status")], ["width", "done"]);
    }

    assert_eq!(scratch.arena("run s.toml --runs 100000 --no-save -j 8").ok(), whole.ok());
    let capped = scratch.arena("run s.toml --runs 77").rows();
    assert_eq!([capped[0].text("runs"), capped[0].text("stopped_by")], ["77", "cap"]);
    assert_eq!(scratch.arena("run s.toml --runs 100000 --resume").ok(), whole.ok());
    assert_eq!(scratch.arena("report results/s").ok(), whole.ok());

    for flags in ["--shard 0/2", "--slurm 2"] {
        scratch.arena(&format!("run s.toml {flags}")).expect(2, &["[stop]"]);
    }
}

#[test]
fn sprt_accepts_the_true_hypothesis() {
    let spec = "game = 'tictactoe'\nruns = 1e6\nagents = ['perfect', 'random']\nopponents = ['random']\n\
                [stop]\nelo0 = 0\nelo1 = 30\nalpha = 0.001\nbeta = 0.001";
    let rows = crate::common::summary(spec);
    assert_eq!(
        [rows[0].text("stopped_by"), rows[0].text("runs"), rows[1].text("stopped_by")],
        ["H1", "100", "H0"]
    );
}
