//! The verdicts of `arena tune` and `arena compare` cover the luck of trainings, openings and
//! starts, and do not reward dying.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::common::{Row, Scratch};

const LEARNER: &str = "game = 'tictactoe'\nruns = 400\nopponents = ['random']\n\
                       [[agents]]\ntype = 'td'\n";

/// With little fear it takes the short way, and often dies.
const RECKLESS: &str = "game = 'pacman'\nruns = 300\n[[agents]]\ntype = 'formula'\n\
    distance = 'maze'\nformula = 'score + 10 / nearest_food - fear / (nearest_ghost + 0.5)'\n";

/// It logs what it hears, and plays its first legal move.
#[cfg(unix)]
const LOGGER: &str = r#"while read -r line; do printf '%s\n' "$line" >>"heard.$$"; case $line in
    '{"type":"start"'*) echo '{"ready":true}';;
    '{"type":"move"'*) move=${line##*'"legal":['}; echo "{\"move\":${move%%]*}]}";;
    esac; done"#;

fn values(rows: &[Row], column: &str) -> BTreeSet<String> {
    rows.iter().map(|row| row.text(column).to_owned()).collect()
}

/// Different openings of two stones for a board of 7. White's lies on no axis, so no two are
/// symmetric.
fn openings(count: usize) -> String {
    let points = (-3..=3).cartesian_product(1..=3);
    points
        .cycle()
        .zip(0..count)
        .map(|((x, y), n)| format!("{x},{y}, {},-1\n", 2 + n / 21))
        .collect()
}

/// Different deals of three cards each.
fn deals(count: usize) -> Vec<String> {
    let hands = "3456789TJQKA".chars().combinations(3).map(String::from_iter).collect_vec();
    (0..count).map(|deal| format!("{} {}", hands[7 * deal], hands[200 - 5 * deal])).collect()
}

/// The messages that [`LOGGER`] heard, for each of its processes.
#[cfg(unix)]
fn heard(scratch: &Scratch) -> Vec<Vec<serde_json::Value>> {
    let names =
        std::fs::read_dir(scratch.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    names
        .filter(|name| name.starts_with("heard."))
        .map(|name| crate::common::json_lines(&scratch.read(&name)))
        .collect()
}

/// How many different seeds or openings the test met, and how many the search did. Each comes
/// with whether the start met it, which lies outside the range and so plays only in the test.
#[cfg(unix)]
fn count_held_out(met: impl IntoIterator<Item = (String, bool)>) -> (usize, usize) {
    let groups = met.into_iter().into_group_map().into_values();
    let (tested, searched): (Vec<_>, Vec<_>) = groups.partition(|group| group.contains(&true));
    assert!(tested.iter().all(|group| group.len() == 2), "only the start and the winner meet it");
    (tested.len(), searched.len())
}

#[test]
fn a_learner_is_tested_over_ten_trainings() {
    let scratch = Scratch::with_spec(&format!(
        "{LEARNER}episodes = 100\n[tune]\ngames = 400\nranges.exploration = {{ from = 0.29, to = 0.31 }}"
    ));
    let output = scratch.arena("tune s.toml");
    let tuned = &output.expect(0, &["10 trainings that the search never saw"]).rows()[1];
    assert_eq!([tuned.text("samples"), tuned.text("verdict")], ["10", "no gain"]);

    let cells = scratch.arena("report results/s-tune").rows();
    let seeds = (10..20).map(|seed| seed.to_string()).collect();
    assert_eq!(values(&cells, "training_seed"), seeds);
    let score = |cell: usize| cells[cell].number("avg_score");
    let gains = (0..10).map(|seed| score(10 + seed) - score(seed)).collect_vec();
    let mean = gains.iter().sum::<f64>() / 10.0;
    let variance = gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f64>() / 9.0;
    assert!((tuned.number("gain") - mean).abs() < 1e-5);
    assert!(tuned.number("gain_hi") - mean > 0.95 * 2.262 * (variance / 10.0).sqrt(), "{tuned:?}");
}

#[test]
fn a_learner_s_real_gain_is_found_with_the_seeds_that_it_sweeps() {
    let scratch = Scratch::with_spec(&format!(
        "{LEARNER}episodes = 10\ntraining_seed = {{ from = 1, to = 6 }}\n\
         [tune]\ngames = 600\nranges.episodes = [10, 3000]"
    ));
    let tuned = &scratch.arena("tune s.toml --no-save").rows()[1];
    let found = ["episodes", "samples", "verdict"].map(|column| tuned.text(column));
    assert_eq!(found, ["3000", "6", "gain"]);
}

#[cfg(unix)]
#[test]
fn a_program_s_trainings_in_the_search_are_not_those_of_the_test() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 2\nopponents = ['random']\n[[agents]]\ntype = 'command'\n\
         command = 'sh bot.sh'\nrecheck = false\nepisodes = 1\nparams.k = 0\n\
         [tune]\ngames = 60\nranges.params.k = [1, 2]",
    );
    scratch.write("bot.sh", LOGGER);
    scratch.arena("tune s.toml --no-save").ok();

    let trainings = heard(&scratch).into_iter().map(|messages| {
        let start = &messages[0];
        (start["seed"].to_string(), start["params"]["k"] == 0)
    });
    let (tested, searched) = count_held_out(trainings);
    assert_eq!(tested, 10);
    assert!(searched > 2);
}

#[test]
fn one_training_gives_no_verdict_and_several_are_a_sample() {
    let scratch = Scratch::with_spec(&format!("{LEARNER}episodes = [10, 3000]"));
    scratch.arena("run s.toml").ok();
    let finding = &scratch.arena("compare results/s").rows()[0];
    assert!(finding.text("verdict").starts_with("No verdict on avg score from one training"));
    assert_eq!([finding.text("p_value"), finding.text("difference_lo")], ["", ""]);

    scratch.arena("run s.toml --set agent.training_seed=[1,2,3,4,5,6]").ok();
    let pooled = scratch.arena("compare results/s --over training_seed").rows();
    assert!(pooled[0].text("verdict").contains("episodes=3000 is better"), "{pooled:?}");
    for flags in ["", "--baseline 1", "--cells 2,9"] {
        assert_eq!(scratch.arena(&format!("compare results/s {flags}")).rows(), pooled);
    }
}

#[test]
fn a_saved_policy_and_a_shared_opponent_are_fixed_agents() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 200\nagents = ['random', { type = 'td', policy = 'p.json' }]\n\
         opponents = [{ type = 'td', episodes = 100 }]",
    );
    scratch.arena("train tictactoe --episodes 5000 -o p.json").ok();
    scratch.arena("run s.toml").ok();
    assert!(scratch.arena("compare results/s").rows()[0].text("verdict").contains("is better"));
}

#[cfg(unix)]
#[test]
fn the_test_s_openings_are_held_out_from_the_search() {
    let scratch = Scratch::with_spec(
        "game = 'gomoku'\nruns = 100\nsetup = { size = 7, openings = 'o.txt', seat = 'first' }\n\
         opponents = ['pattern']\n[[agents]]\ntype = 'command'\ncommand = 'sh bot.sh'\n\
         recheck = false\nparams.k = 0\n[tune]\ngames = 120\nranges.params.k = [1, 2]",
    );
    scratch.write("bot.sh", LOGGER);
    // The first five come again at the end.
    scratch.write("o.txt", openings(22) + &openings(5));
    let output = scratch.arena("tune s.toml --no-save");
    output.expect(0, &["`runs` is cut to 11", "11 openings that the search never saw"]);
    assert!(!output.stderr.contains("start again"));

    let mut starts = Vec::new();
    for messages in heard(&scratch) {
        for (start, first) in messages.iter().tuple_windows() {
            if start["type"] == "start" {
                starts.push((first["state"].to_string(), start["params"]["k"] == 0));
            }
        }
    }
    assert_eq!(count_held_out(starts), (11, 11));

    scratch.write("o.txt", openings(19) + &openings(5));
    scratch.arena("tune s.toml").expect(2, &["s.toml:3", "takes 20", "has 19", "arena openings"]);
}

#[test]
fn the_games_from_one_opening_are_one_observation() {
    let scratch = Scratch::with_spec(
        "game = 'gomoku'\nruns = 200\nsetup = { size = 7, openings = 'o.txt' }\n\
         agents = ['random', 'pattern']\nopponents = ['random']",
    );
    // 200 independent games would give a width of about 0.14.
    for (count, widths) in [(2, 0.5..2.0), (20, 0.1..0.25)] {
        scratch.write("o.txt", openings(count));
        scratch.arena("run s.toml").ok();
        let finding = &scratch.arena("compare results/s").rows()[0];
        let width = finding.number("difference_hi") - finding.number("difference_lo");
        assert!(widths.contains(&width), "{finding:?}");
    }
}

#[test]
fn the_test_s_deals_are_held_out_and_a_few_are_an_error() {
    let spec = |count, tune: &str| {
        Scratch::with_spec(&format!(
            "game = 'doudizhu'\nruns = 2\nsetup.deal = {:?}\nagents = ['split']\n\
             opponents = ['fsm']\n[tune]\ngames = 200\n{tune}\nranges.solo = {{ from = 0, to = 9 }}",
            deals(count)
        ))
    };
    let scratch = spec(20, "");
    let output = scratch.arena("tune s.toml");
    output.expect(0, &["10 values of deal that the search never saw"]);
    assert_eq!(output.rows()[1].text("samples"), "10");
    let tested = values(&scratch.arena("report results/s-tune").rows(), "deal");
    assert_eq!(tested, deals(20).into_iter().step_by(2).collect());

    spec(19, "").arena("tune s.toml").expect(2, &["`deal`", "takes 20", "has 19", "over = []"]);
    let fixed = spec(3, "over = []").arena("tune s.toml").rows();
    assert_eq!([fixed[1].text("runs"), fixed[1].text("caveats")], ["6", "fixed:deal"]);
    spec(3, "over = 'dael'").arena("tune s.toml").expect(2, &["s.toml:8", "`dael`"]);
}

#[test]
fn many_mazes_are_a_sample() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\nruns = 4\nsetup = { layout = 'm/*.lay', max_steps = 60 }\n\
         agents = ['random', 'reflex']",
    );
    scratch.arena("mazes make m --count 10").ok();
    scratch.arena("run s.toml").ok();
    let findings = scratch.arena("compare results/s --value avg_score").rows();
    assert_eq!(findings, scratch.arena("compare results/s --value avg_score --over layout").rows());
    assert_eq!(findings.len(), 1);
}

#[test]
fn without_chance_a_test_on_the_search_s_own_games_shows_no_gain() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 20\nagents = [{ type = 'alphabeta', depth = 1 }]\n\
         opponents = [{ type = 'alphabeta', depth = 1 }]\n[tune]\ngames = 200\nranges.depth = [1, 9]",
    );
    let output = scratch.arena("tune s.toml --no-save");
    let tuned = &output.expect(0, &["only repeats the search's games"]).rows()[1];
    assert_eq!([tuned.text("verdict"), tuned.text("gain_lo")], ["no gain", ""]);
}

#[test]
fn the_quicker_agent_is_not_the_better_if_it_dies_more() {
    let scratch = Scratch::with_spec(&format!("{RECKLESS}params.fear = [1, 30]"));
    let cells = scratch.arena("run s.toml --runs 2000").rows();
    assert!(cells[0].number("completion_rate") < cells[1].number("completion_rate"));
    let finding = &scratch.arena("compare results/s --value avg_steps").rows()[0];
    assert!(finding.number("difference_hi") < 0.0);
    assert!(finding.text("verdict").contains("fear=1 takes fewer steps, but"), "{finding:?}");
}

#[test]
fn tuning_for_steps_does_not_reward_dying_and_the_rows_differ_by_the_gain() {
    let tune = |figure: &str, range: &str| {
        let rest =
            format!("[tune]\ngames = 600\nfigure = '{figure}'\nranges.params.fear = {range}");
        let scratch = Scratch::with_spec(&format!("{RECKLESS}params.fear = 30\n{rest}"));
        scratch.arena("tune s.toml --no-save --runs 2000")
    };
    assert_eq!(tune("avg_steps", "[1, 30]").rows()[1].text("params.fear"), "30");

    let output = tune("avg_steps", "[0.5, 1]");
    let [start, tuned] = &output.rows()[..] else { panic!() };
    assert_eq!(tuned.text("verdict"), "completes fewer");
    let change = tuned.number("avg_steps") - start.number("avg_steps");
    assert!((tuned.number("gain") + change).abs() < 1e-4);
    output.expect(0, &[&format!("No gain: {change:.1} in avg steps"), "completes fewer games"]);

    tune("avg_steps_all", "[1, 30]").expect(2, &["quickest loser", "`avg_steps`"]);
}

#[test]
fn a_winner_at_the_end_of_its_range_is_pointed_out() {
    let tune = |range: &str| {
        let scratch = Scratch::with_spec(&format!(
            "game = 'snake'\nruns = 20\nsetup.size = 6\n\
             agents = [{{ type = 'cycle', shortcut_limit = 0 }}]\n\
             [tune]\ngames = 300\nfigure = 'avg_steps'\nranges.shortcut_limit = {range}"
        ));
        scratch.arena("tune s.toml --no-save").stderr
    };
    let at_end = "shortcut_limit is at the upper end of its range";
    assert!(tune("{ from = 0, to = 0.2, step = 0.1 }").contains(at_end));
    assert!(!tune("{ from = 0, to = 1, step = 0.1 }").contains("end of its range"));
}

#[test]
fn verdict_p_and_interval_agree() {
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nopponents = ['random']\n\
         agents = [{ type = 'alphabeta', depth = [1, 2, 3, 4], ties = 'random' }]",
    );
    let mut outcomes = BTreeSet::new();
    for runs in [10, 20, 40, 80] {
        scratch.arena(&format!("run s.toml --runs {runs}")).ok();
        for flags in ["--value avg_score,win_rate", "--cells 0,3"] {
            for row in scratch.arena(&format!("compare results/s {flags}")).rows() {
                let is_clear = row.number("p_adjusted") < 0.05;
                let has_zero = row.number("difference_lo") * row.number("difference_hi") <= 0.0;
                assert_eq!(is_clear, !has_zero, "{row:?}");
                assert_eq!(is_clear, row.text("verdict").contains("is better"), "{row:?}");
                outcomes.insert(is_clear);
            }
        }
    }
    assert_eq!(outcomes.len(), 2);
}
