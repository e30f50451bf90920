//! `--by`, `--over` and the ratings of a round robin, through the real binary.

use crate::common::{Row, Scratch, rows};

const LEARNERS: &str = "game = 'tictactoe'\nruns = 2000\nsetup = { seat = 'second' }\nopponents = ['random']\n\
    agents = [{ type = 'td', episodes = [100, 130], training_seed = { from = 1, to = 5 } }, 'random']";
const LEAGUE: &str = "game = 'tictactoe'\nruns = 400\nagents = ['random', 'perfect', \
    { type = 'alphabeta', depth = 2, ties = 'random' }]";

fn margin(row: &Row, figure: &str) -> f64 {
    (row.number(&format!("{figure}_hi")) - row.number(&format!("{figure}_lo"))) / 2.0
}

/// The mean of five values, and the margin of its t interval.
fn t_interval(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values: Vec<_> = values.collect();
    let mean = values.iter().sum::<f64>() / 5.0;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 4.0;
    (mean, 2.7764 * (variance / 5.0).sqrt())
}

#[test]
fn the_luck_of_training_is_in_the_interval() {
    let scratch = Scratch::with_spec(LEARNERS);
    let cells = scratch.arena("run s.toml").rows();
    let (mean, of_seeds) = t_interval(cells[..5].iter().map(|cell| cell.number("avg_score")));

    for flags in ["--over training_seed", "--by agent,episodes"] {
        let pooled = scratch.arena(&format!("report results/s {flags}")).rows();
        assert!((pooled[0].number("avg_score") - mean).abs() < 1e-5);
        let ratio = margin(&pooled[0], "avg_score") / of_seeds;
        assert!((0.99..1.15).contains(&ratio), "{ratio}");
        assert_eq!([pooled[0].text("samples"), pooled[2].text("samples")], ["5", ""]);
        assert_eq!(pooled[2].text("avg_score_lo"), cells[10].text("avg_score_lo"));
    }

    for format in ["table", "svg", "html"] {
        let text =
            scratch.arena(&format!("report results/s --over training_seed --format {format}"));
        assert!(text.ok().contains("training_seed as a"), "{format}");
    }
    scratch.arena("report results/s --over seed").expect(2, &["--over", "training_seed"]);
    scratch.arena("report results/s --over episodes --by episodes").expect(2, &["one of them"]);
}

#[test]
fn methods_are_compared_across_seeds() {
    let scratch = Scratch::with_spec(LEARNERS);
    let cells = scratch.arena("run s.toml").rows();
    let score = |cell: usize| cells[cell].number("avg_score");
    let found = scratch.arena("compare results/s --over training_seed").rows();
    assert_eq!(found[0].text("a"), "td vs random, episodes=100");

    // The two learners share their seeds, and the baseline has none.
    let paired = t_interval((0..5).map(|seed| score(seed) - score(5 + seed)));
    let alone = t_interval((0..5).map(|seed| score(seed) - score(10)));
    for (row, (gap, of_seeds)) in found.iter().zip([paired, alone]) {
        assert!((row.number("difference") - gap).abs() < 1e-5);
        assert!((0.99..1.3).contains(&(margin(row, "difference") / of_seeds)), "{row:?}");
    }
}

#[test]
fn mazes_are_fixed_unless_they_are_called_a_sample() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 60\nagents = ['reflex']\n\
         setup = { layout = ['courtyard', 'closet', 'pincer', 'cellar', 'standoff'] }",
    );
    let cells = scratch.arena("run s.toml").rows();
    let (_, of_mazes) = t_interval(cells.iter().map(|cell| cell.number("avg_score")));

    // The mazes have different numbers of ghosts, which must not split the sample.
    let over = scratch.arena("report results/s --over layout").rows();
    assert!(over.len() == 1 && (0.99..1.05).contains(&(margin(&over[0], "avg_score") / of_mazes)));

    let by = scratch.arena("report results/s --by agent").rows();
    assert!(
        margin(&by[0], "avg_score") < of_mazes / 2.0
            && by[0].text("caveats").contains("fixed:layout")
    );
    assert!(scratch.arena("report results/s --by agent --format md").ok().contains("as fixed"));
}

#[test]
fn cells_that_play_alike_gain_nothing_by_pooling() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 40\nopponents = ['random']\n\
         agents = [{ type = 'minimax', depth = 2 }, { type = 'alphabeta', depth = 2 }]",
    );
    let cell = &scratch.arena("run s.toml").rows()[0];
    let pooled = &scratch.arena("report results/s --by opponent").rows()[0];
    for column in ["win_rate_lo", "win_rate_hi", "avg_score_lo", "avg_steps_hi"] {
        assert_eq!(pooled.text(column), cell.text(column));
    }
}

#[test]
fn an_agent_has_one_rating_in_every_view() {
    let scratch = Scratch::with_spec(LEAGUE);
    let table = scratch.arena("run s.toml --no-save --format table");
    scratch.arena("run s.toml").ok();
    assert_eq!(scratch.arena("report results/s --format table").ok(), table.ok());

    let ranking = scratch.arena("report results/s --ranking").rows();
    let pooled = scratch.arena("report results/s --by agent").rows();
    assert_eq!([ranking[0].text("rank"), ranking[0].text("agent")], ["1", "perfect"]);
    for row in &ranking {
        let same = pooled.iter().find(|other| other.text("agent") == row.text("agent")).unwrap();
        assert!(["elo", "elo_lo", "elo_hi"].iter().all(|name| row.text(name) == same.text(name)));
        let shown = format!("{:+.0}", row.number("elo"));
        assert!(
            table.ok().contains(&shown) && scratch.read("results/s/summary.md").contains(&shown)
        );
        assert!((5.0..60.0).contains(&margin(row, "elo")));
    }

    let cells = rows(&scratch.read("results/s/summary.csv"));
    assert_eq!(ranking[2].text("vs_perfect"), cells[0].text("avg_score"));
    let json = scratch.arena("report results/s --ranking --format json");
    assert!(json.ok().contains("\"elo_lo\":") && json.ok().contains("\"vs_random\":"));
}

#[test]
fn two_players_are_rated_as_their_match_implies() {
    let scratch =
        Scratch::with_spec("game = 'tictactoe'\nruns = 4000\nagents = ['perfect', 'random']");
    let cell = &scratch.arena("run s.toml").rows()[0];
    let first = &scratch.arena("report results/s --ranking").rows()[0];
    assert!((2.0 * first.number("elo") - cell.number("elo")).abs() < 1.0);
    assert!((2.0 * margin(first, "elo") / margin(cell, "elo") - 1.0).abs() < 0.02);
}

#[test]
fn equal_agents_share_a_rank() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 50\n\
         agents = [{ type = 'minimax', depth = 4 }, { type = 'alphabeta', depth = 4 }, { type = 'minimax', depth = 1 }]",
    );
    let ranking = scratch.arena("run s.toml --ranking").rows();
    assert_eq!(ranking.iter().map(|row| row.text("rank")).collect::<Vec<_>>(), ["1", "1", "3"]);
    scratch.write("t.toml", "game = 'snake'\nagents = ['cycle']");
    scratch.arena("run t.toml --ranking").expect(2, &["round robin"]);
}

#[cfg(unix)]
#[test]
fn only_the_broken_bot_fails() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 10\n\
         agents = ['random', { type = 'command', name = 'broken', command = 'false' }, 'perfect']",
    );
    scratch.arena("run s.toml").expect(1, &["broken"]);
    for flags in ["--by agent", "--ranking"] {
        for row in scratch.arena(&format!("report results/s {flags}")).rows() {
            let is_broken = row.text("agent") == "broken";
            assert_eq!(
                [row.text("status") == "failed", row.text("elo").is_empty()],
                [is_broken; 2]
            );
            assert_eq!(row.text("caveats").contains("rival_failed"), !is_broken);
        }
    }
}

#[test]
fn seeds_that_play_alike_add_no_doubt_to_a_rare_win() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 400\nsetup.layout = 'standoff'\n[[agents]]\ntype = 'qlearning'\n\
         episodes = 0\ntraining_seed = { from = 1, to = 5 }",
    );
    let alone = &scratch.arena("run s.toml").rows()[0];
    let over = &scratch.arena("report results/s --over training_seed").rows()[0];
    let rate = alone.number("completion_rate");
    assert!(0.0 < rate && rate < 0.2, "{rate}");
    assert!(over.number("completion_rate_hi") < 1.25 * alone.number("completion_rate_hi"));
}
