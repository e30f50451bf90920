//! An agent's `labels`, and checkpoints of several trainings as one spec.

use crate::common::{Row, Scratch};

const HEAD: &str = "game = 'tictactoe'\nruns = 400\nopponents = ['random']\n";

/// A folder whose `s.toml` has the saved policies of two lengths of training and of three seeds.
fn checkpoints(head: &str) -> Scratch {
    let scratch = Scratch::new();
    let mut spec = format!("{head}[[agents]]\ntype = 'random'\n");
    for steps in [100, 3000] {
        for seed in 1..=3 {
            let file = format!("{steps}-{seed}.json");
            scratch
                .arena(&format!("train tictactoe --episodes {steps} --seed {seed} -o {file}"))
                .ok();
            spec += &format!(
                "[[agents]]\ntype = 'td'\npolicy = '{file}'\n\
                 labels = {{ steps = {steps}, seed = {seed} }}\n"
            );
        }
    }
    scratch.write("s.toml", spec);
    scratch
}

fn texts<'a>(rows: &'a [Row], column: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row.text(column)).collect()
}

#[test]
fn labelled_seeds_count_as_a_learners_own_do() {
    let scratch = checkpoints(HEAD);
    let learner = "{ type = 'td', episodes = [100, 3000], training_seed = [1, 2, 3] }";
    scratch.write("own.toml", format!("{HEAD}agents = ['random', {learner}]"));
    scratch.arena("run s.toml").ok();
    let own = scratch.arena("run own.toml --over training_seed").rows();

    for flags in ["--over seed", "--by agent,steps"] {
        let pooled = scratch.arena(&format!("report results/s {flags}")).rows();
        assert_eq!(texts(&pooled, "steps"), ["", "100", "3000"]);
        for column in ["avg_score", "avg_score_lo", "avg_score_hi", "samples"] {
            assert_eq!(texts(&pooled, column), texts(&own, column), "{flags}: {column}");
        }
    }

    let labelled = scratch.arena("compare results/s").rows();
    let own = scratch.arena("compare results/own").rows();
    assert_eq!(labelled.len(), 3);
    for column in ["difference", "difference_lo", "p_adjusted"] {
        assert_eq!(texts(&labelled, column), texts(&own, column), "{column}");
    }

    let single = scratch.arena("compare results/s --where seed=1").rows();
    assert!(single[0].text("verdict").contains("from one training"));
    assert_eq!(single[0].text("p_value"), "");

    for flags in ["", "--x steps", "--x steps --over seed"] {
        let chart = scratch.arena(&format!("report results/s {flags} --format svg"));
        assert!(chart.ok().contains("td vs random, steps=3000: "), "{flags}");
        assert!(chart.ok().contains("values of seed as a"), "{flags}");
    }
    scratch.arena("report results/s --x agent --format svg").expect(2, &["two numbers"]);
    scratch.arena("report results/s --x stpes --format svg").expect(2, &["did you mean `steps`"]);
    scratch.arena("report results/s --x steps").expect(2, &["axis of a chart"]);
}

#[test]
fn checkpoints_in_a_round_robin_are_pooled_too() {
    let scratch = checkpoints("game = 'tictactoe'\nruns = 40\n");
    let ranking = scratch.arena("run s.toml --ranking --over seed").rows();
    assert_eq!(ranking.len(), 3);

    let findings = scratch.arena("compare results/s --baseline random").rows();
    assert_eq!(texts(&findings, "b"), ["td, steps=100", "td, steps=3000"]);
    assert!(scratch.arena("report results/s --format svg").ok().contains("td, steps=3000: "));
}

#[test]
fn a_sweep_beside_the_labels_is_not_pooled() {
    let agent = |seed| format!("{{ type = 'alphabeta', depth = [1, 2], labels.seed = {seed} }}");
    let scratch = Scratch::with_spec(&format!("{HEAD}agents = [{}, {}]", agent(1), agent(2)));
    assert_eq!(texts(&scratch.arena("run s.toml --over seed").rows(), "depth"), ["1", "2"]);
}

#[test]
fn labels_change_neither_the_games_nor_what_is_resumed() {
    let scratch = Scratch::with_spec(&format!("{HEAD}agents = ['random']"));
    let plain = scratch.arena("run s.toml --per-game").rows();

    let labels = "{ steps = 8192, note = 'a, b', done = true }";
    scratch.write("s.toml", format!("{HEAD}agents = [{{ type = 'random', labels = {labels} }}]"));
    let resumed = scratch.arena("run s.toml --resume");
    resumed.expect(0, &["resuming with 400 games"]);

    let labelled = scratch.arena("report results/s --per-game --where done=true").rows();
    assert_eq!(texts(&labelled, "steps"), texts(&plain, "steps"));
    assert_eq!([labelled[0].text("cell_steps"), labelled[0].text("note")], ["8192", "a, b"]);
    let short = scratch.arena("report results/s --per-game --where steps=5").rows();
    assert!(!short.is_empty() && short.iter().all(|row| row.text("steps") == "5"));
    assert!(scratch.arena("replay results/s --format json").ok().contains("\"cell_steps\": 8192"));
}

#[test]
fn a_label_cannot_take_the_name_of_a_column() {
    let head = format!("{HEAD}setup.seat = 'first'\nstop.width = 0.5\n");
    let others = "{ type = 'alphabeta', depth = 1 }";
    let scratch = Scratch::with_spec(&format!("{head}agents = [{others}]"));
    let table = scratch.arena("run s.toml --cost --format csv");
    let columns = table.ok().lines().next().unwrap().split(',');

    for column in columns.chain(["Avg-Score"]) {
        let agent = format!("{{ type = 'random', labels = {{ {column} = 1 }} }}");
        scratch.write("s.toml", format!("{head}agents = [{others}, {agent}]"));
        scratch.arena("check s.toml").expect(2, &[&format!("`{column}` clashes with the column")]);
    }
}

#[test]
fn bad_labels_are_refused_with_their_cause() {
    let many: Vec<_> = (0..101).map(|number| format!("k{number} = 1")).collect();
    for (labels, cause) in [
        ("3", "must be a table"),
        ("{ steps = [1, 2] }", "a single value"),
        ("{ 'a=b' = 1 }", "cannot name a column"),
        ("{ steps = 1, Steps = 2 }", "clashes with the column `steps`"),
        ("{ episodes = 1 }", "the parameter `episodes` of td"),
        (&format!("{{ note = '{}' }}", "x".repeat(1001)), "limit of 1,000 characters"),
        (&format!("{{ {} }}", many.join(", ")), "limit of 100"),
    ] {
        let spec = format!("{HEAD}agents = [{{ type = 'td', labels = {labels} }}]");
        Scratch::with_spec(&spec).arena("check s.toml").expect(2, &[cause, "s.toml:4"]);
    }
}
