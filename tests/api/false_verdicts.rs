//! How often `tune` and `compare` claim a gain where there is none. The agents of each case play
//! differently, and are equally good.
//!
//! cargo test --test api false_verdicts -- --ignored --nocapture

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use arena::Catalogue;
use arena::games::doudizhu::DouDizhu;
use arena::games::gomoku::Gomoku;
use arena::games::tictactoe::TicTacToe;
use arena::model::{Agent, AgentType, Context, Fault, Game, Param, Params, Rng, Seat};
use arena::tasks::{
    self, CellChoice, CompareOptions, GameUse, RunOptions, SpecOptions, SpecSource, TaskContext,
    TuneOptions,
};
use arena_lab::analysis::compare::Conclusion;
use itertools::Itertools;

const SEEDS: u64 = 100;
const MAX_FALSE_GAINS: u64 = SEEDS / 20;

/// Plays at random, but always alike from one start. So every salt is as good as any other, and
/// yet some do far better on a given list of starts.
struct Salted {
    salt: i64,
    rng: Option<Rng>,
}

impl<G: Game> Agent<G> for Salted {
    fn start(&mut self, _: &G, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.rng = None;
        Ok(())
    }

    fn choose(&mut self, game: &G, view: G::View<'_>, _: &mut Context) -> Result<G::Move, Fault> {
        let rng = self.rng.get_or_insert_with(|| {
            let mut hasher = DefaultHasher::new();
            (self.salt, game.view_json(view).to_string()).hash(&mut hasher);
            Rng::from_seed(hasher.finish())
        });
        Ok(game.random_move(view, rng))
    }
}

fn salted<G: Game>() -> AgentType<G> {
    let make = |_: &G, params: &Params| Salted { salt: params.int("salt"), rng: None };
    AgentType::new("salted", "", make).params([Param::int("salt", 0..=1000, "").default(0)])
}

/// A spec whose agent has a key that makes no difference to its strength.
struct Case {
    /// All but the agent.
    head: String,
    /// The agent, without that key.
    agent: &'static str,
    key: &'static str,
    /// The value to start from, and the one that it is compared with.
    values: [&'static str; 2],
    range: &'static str,
    /// What the agent sweeps besides, when it is compared.
    sweep: String,
}

impl Case {
    fn spec(&self, seed: u64, rest: &str) -> SpecSource {
        let Self { head, agent, .. } = self;
        SpecSource::Text(format!("seed = {seed}\n{head}\n[[agents]]\n{agent}\n{rest}"))
    }

    fn tune_finds_a_gain(&self, seed: u64, context: &mut TaskContext) -> bool {
        let Self { key, values: [start, _], range, .. } = self;
        let rest = format!("{key} = {start}\n[tune]\ngames = 200\nranges.{key} = {range}");
        let source = self.spec(seed, &rest);
        let options = SpecOptions::default();
        let tuning = tasks::plan_tuning(context.catalogue, &source, &options, None, &mut ());
        let tuned = tasks::tune(&tuning.unwrap(), &TuneOptions::default(), context).unwrap();
        tuned.gain().unwrap().is_significant()
    }

    fn compare(&self, seed: u64, context: &mut TaskContext) -> Conclusion {
        let Self { key, values: [start, other], sweep, .. } = self;
        let source = self.spec(seed, &format!("{key} = [{start}, {other}]\n{sweep}"));
        let specs = tasks::plan(&[source], &SpecOptions::default(), context).unwrap();
        let options = RunOptions { game_use: GameUse::Sum, ..RunOptions::default() };
        let runs = tasks::run(&specs, &options, context).unwrap().runs;

        let figures = vec!["avg_score".to_owned()];
        let options = CompareOptions { figures, ..CompareOptions::default() };
        let findings = tasks::compare(&runs, &options, context).unwrap().findings;
        let [finding] = &findings[..] else { panic!("{} findings", findings.len()) };
        assert!(finding.adjusted.is_some(), "{}", finding.verdict());
        finding.conclusion.clone()
    }
}

/// Makes a case for each seed, with a folder for its files, and counts the false verdicts.
fn simulate(name: &str, case: impl Fn(u64, &Path) -> Case) {
    let catalogue =
        Catalogue::standard().with_agent(salted::<Gomoku>()).with_agent(salted::<DouDizhu>());
    let mut listener = ();
    let mut context = TaskContext { threads: 1, ..TaskContext::new(&catalogue, &mut listener) };
    let folder = tempfile::tempdir().unwrap();

    let mut tuned_better = 0;
    let mut compared_better = 0;
    let mut compared_worse = 0;
    for seed in 1..=SEEDS {
        let case = case(seed, folder.path());
        tuned_better += u64::from(case.tune_finds_a_gain(seed, &mut context));
        match case.compare(seed, &mut context) {
            Conclusion::Leads(1) => compared_better += 1,
            Conclusion::Leads(_) => compared_worse += 1,
            _ => {}
        }
    }

    println!(
        "{name}, of {SEEDS}: tune finds {tuned_better} gains; compare finds {compared_better} \
         gains and {compared_worse} losses"
    );
    assert!(tuned_better <= MAX_FALSE_GAINS && compared_better <= MAX_FALSE_GAINS);
}

fn salted_case(head: String) -> Case {
    Case {
        head: format!("{head}\nopponents = ['salted']"),
        agent: "type = 'salted'",
        key: "salt",
        values: ["1", "2"],
        range: "{ from = 1, to = 1000 }",
        sweep: String::new(),
    }
}

#[test]
#[ignore = "a simulation"]
fn a_formula() {
    // It breaks ties upwards or downwards, on a board that is the same upside down.
    simulate("a formula", |_, _| Case {
        head: "game = 'snake'\nruns = 50\nsetup.size = 5".to_owned(),
        agent: "type = 'formula'\nformula = 'lean * y - food_distance'",
        key: "params.lean",
        values: ["0.1", "-0.1"],
        range: "[-0.3, -0.2, -0.1, 0.1, 0.2, 0.3]",
        sweep: String::new(),
    });
}

#[test]
#[ignore = "a simulation"]
fn a_learner() {
    simulate("a learner", |seed, _| Case {
        head: "game = 'tictactoe'\nruns = 200\nopponents = ['random']".to_owned(),
        agent: "type = 'td'\nepisodes = 200",
        key: "exploration",
        values: ["0.3", "0.302"],
        range: "{ from = 0.298, to = 0.302 }",
        sweep: format!("training_seed = {{ from = {seed}0, to = {seed}9 }}"),
    });
}

#[test]
#[ignore = "a simulation"]
fn a_file_of_openings() {
    simulate("a file of openings", |seed, folder| {
        let mut rng = Rng::from_seed(seed);
        let mut points = (-3..=3).cartesian_product(-3..=3).collect_vec();
        let mut text = String::new();
        for _ in 0..40 {
            rng.shuffle(&mut points);
            text += &points[..4].iter().map(|(x, y)| format!("{x},{y}")).join(", ");
            text.push('\n');
        }

        let file = folder.join("openings.txt");
        std::fs::write(&file, text).unwrap();
        let setup = format!("setup = {{ size = 7, openings = '{}' }}", file.display());
        salted_case(format!("game = 'gomoku'\nruns = 160\n{setup}"))
    });
}

#[test]
#[ignore = "a simulation"]
fn a_list_of_deals() {
    simulate("a list of deals", |seed, _| {
        let mut rng = Rng::from_seed(seed);
        let mut deck = "3456789TJQKA2".repeat(4).chars().collect_vec();
        let mut deals = Vec::new();
        for _ in 0..40 {
            rng.shuffle(&mut deck);
            deals.push(deck[..16].chunks(8).map(String::from_iter).join(" "));
        }
        salted_case(format!("game = 'doudizhu'\nruns = 2\nsetup.deal = {deals:?}"))
    });
}

/// Plays at random, with other luck for each salt.
struct Lucky(i64);

impl<G: Game> Agent<G> for Lucky {
    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        let mut rng = Rng::from_seed(context.rng().next_u64() ^ self.0 as u64);
        Ok(game.random_move(view, &mut rng))
    }
}

/// Counts the round robins in which any of the `equals` is called better than another of them.
fn simulate_round_robin(name: &str, equals: &[&str], spec: impl Fn(u64) -> String) {
    let make = |_: &TicTacToe, params: &Params| Lucky(params.int("salt"));
    let lucky =
        AgentType::new("lucky", "", make).params([Param::int("salt", 0..=9, "").default(0)]);
    let catalogue = Catalogue::standard().with_agent(lucky);
    let mut listener = ();
    let mut context = TaskContext { threads: 1, ..TaskContext::new(&catalogue, &mut listener) };
    let cells = equals.iter().map(|&name| CellChoice::Name(name.to_owned())).collect();
    let options = CompareOptions { cells, ..CompareOptions::default() };

    let mut false_verdicts = 0;
    for seed in 1..=SEEDS {
        let source = SpecSource::Text(format!("game = 'tictactoe'\nseed = {seed}\n{}", spec(seed)));
        let specs = tasks::plan(&[source], &SpecOptions::default(), &mut context).unwrap();
        let runs = tasks::run(&specs, &RunOptions::default(), &mut context).unwrap().runs;
        let findings = tasks::compare(&runs, &options, &mut context).unwrap().findings;
        assert!(findings.iter().all(|finding| finding.adjusted.is_some()));
        let leads = findings.iter().any(|it| matches!(it.conclusion, Conclusion::Leads(_)));
        false_verdicts += u64::from(leads);
    }

    println!("{name}, of {SEEDS}: compare gives a false verdict in {false_verdicts}");
    // Either side may lead, and a true 5% stays within two standard errors.
    let expected = SEEDS as f64 * 0.05;
    assert!(false_verdicts as f64 <= expected + 2.0 * expected.sqrt());
}

#[test]
#[ignore = "a simulation"]
fn a_round_robin_of_equals() {
    for (name, salts) in [("two equals", "[1, 2]"), ("six equals", "{ from = 1, to = 6 }")] {
        simulate_round_robin(name, &["lucky"], |_| {
            format!("runs = 100\nagents = [{{ type = 'lucky', salt = {salts} }}]")
        });
    }
}

#[test]
#[ignore = "a simulation"]
fn a_round_robin_that_stops_early() {
    simulate_round_robin("equals among stronger agents, with [stop]", &["lucky"], |_| {
        "runs = 1000\nagents = [{ type = 'lucky', salt = 1 }, { type = 'alphabeta', depth = [1, 2] }, \
         { type = 'lucky', salt = [2, 3] }]\n[stop]\nfigure = 'avg_score'\nwidth = 0.12"
            .to_owned()
    });
}

#[test]
#[ignore = "a simulation"]
fn a_round_robin_of_learners() {
    simulate_round_robin("two learners", &["a", "b"], |seed| {
        let learner = |name: &str, first: u64| {
            let seeds = format!("{{ from = {first}, to = {} }}", first + 4);
            format!("{{ type = 'td', name = '{name}', episodes = 200, training_seed = {seeds} }}")
        };
        format!(
            "runs = 20\nagents = [{}, {}]",
            learner("a", seed * 10),
            learner("b", seed * 10 + 5)
        )
    });
}
