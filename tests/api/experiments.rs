//! What needs the inside of a run: agents that panic, and damaged input by the thousand.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use arena::Catalogue;
use arena::games::snake::Snake;
use arena::model::{Agent, AgentType, Context, Error, Fault, Game, Rng};
use arena_core::catalogue;
use arena_lab::analysis::RowOptions;
use arena_lab::runner::Status;
use arena_lab::spec::{self, Plan, SpecFile, SpecOptions};
use arena_lab::store::Results;
use arena_lab::table::{Dialect, Report};
use arena_lab::tasks::{
    self, GameChoice, Listener, PlannedSpec, ReplayOptions, ReplayStart, RunOptions, SaveTo,
    TaskContext, check_faults,
};
use arena_report::export;

const RICH_SPEC: &str = r#"name = "试验"
game = "gomoku"
runs = 4
seed = 3
[[setup]]
size = [9, 11]
rule = "renju"
[[agents]]
type = ["pattern", "alphabeta"]
scores = { five = { from = 100, to = 300, step = 100 } }
[[opponents]]
type = "command"
command = "bot --fast"
params = { x = [0.5, true] }
[[published]]
where = { type = "pattern", size = 9, "scores.five" = 100, "opponent_params.x" = 0.5 }
win_rate = 0.5
[stop]
elo0 = 0
elo1 = 10
"#;

#[derive(Default)]
struct Transcript(Vec<String>);

impl Listener for Transcript {
    fn note(&mut self, note: &str) {
        self.0.push(note.to_owned());
    }

    fn warn(&mut self, warning: &str) {
        self.0.push(warning.to_owned());
    }
}

fn plan(catalogue: &catalogue::Catalogue, text: &str) -> Result<Arc<Plan>, Error> {
    let source = SpecFile { path: "s.toml".into(), text: text.to_owned() };
    Ok(Arc::new(spec::plan_all(catalogue, &[source], &SpecOptions::default())?.remove(0)))
}

/// Resumes the run in `folder`, and returns it with all that was said.
fn resume(catalogue: &catalogue::Catalogue, text: &str, folder: &Path) -> (Results, Vec<String>) {
    let mut said = Transcript::default();
    let spec = PlannedSpec { path: "s.toml".into(), plan: plan(catalogue, text).unwrap() };
    let save_to = SaveTo::Folder(folder.to_owned());
    let options = RunOptions {
        save_to,
        resume: true,
        game_use: tasks::GameUse::Sum,
        ..RunOptions::default()
    };
    let mut context = TaskContext { threads: 2, ..TaskContext::new(catalogue, &mut said) };
    let run = tasks::run(&[spec], &options, &mut context).unwrap().into_first();
    assert!(run.failure.is_none());
    (run.results, said.0)
}

/// Cuts, repeats or overwrites a few places.
fn damage(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let pieces: [&[u8]; 12] = [
        b"[",
        b"]",
        b"{",
        b"\"",
        b"=",
        b"\n",
        b"-",
        b"0",
        b"99999999999",
        b".",
        "蛇".as_bytes(),
        b"\xff",
    ];

    let mut bytes = bytes.to_vec();
    for _ in 0..1 + rng.below(3) {
        let start = rng.below(bytes.len() as u32 + 1) as usize;
        let end = bytes.len().min(start + rng.below(12) as usize);
        let replacement = match rng.below(4) {
            0 => Vec::new(),
            1 => bytes[start..end].repeat(2),
            2 => [rng.pick(&pieces), &bytes[start..end]].concat(),
            _ => rng.pick(&pieces).to_vec(),
        };
        bytes.splice(start..end, replacement);
    }

    bytes
}

/// Plays at random, but panics in one game out of `one_in`.
struct Brittle {
    one_in: u32,
}

impl Agent<Snake> for Brittle {
    fn start(&mut self, _: &Snake, _: usize, context: &mut Context) -> Result<(), Fault> {
        assert!(context.rng().below(self.one_in) > 0, "out of luck");
        Ok(())
    }

    fn choose(
        &mut self,
        game: &Snake,
        options: <Snake as Game>::View<'_>,
        context: &mut Context,
    ) -> Result<<Snake as Game>::Move, Fault> {
        Ok(game.random_move(options, context.rng()))
    }
}

fn brittle(name: &'static str, one_in: u32) -> AgentType<Snake> {
    AgentType::new(name, "", move |_, _| Brittle { one_in })
}

#[test]
fn a_panic_costs_only_its_game() {
    let catalogue =
        Catalogue::standard().with_agent(brittle("rare", 25)).with_agent(brittle("always", 1));
    let folder = tempfile::tempdir().unwrap();
    let (results, said) = resume(
        &catalogue,
        "game = 'snake'\nsetup.size = 4\nagents = ['rare', 'always', 'cycle']",
        folder.path(),
    );

    let statuses: Vec<_> = results.cells.iter().map(|progress| progress.status()).collect();
    assert_eq!(statuses, [Status::Partial, Status::Failed, Status::Done]);
    let lost: Vec<_> = (0..100).filter(|&run| results.game(0, run).unwrap().is_none()).collect();
    assert_eq!(results.cells[0].tally.games, 100 - lost.len() as u64);

    let report = |run| format!("run {run}: the game panicked and is left out: out of luck");
    let log = std::fs::read_to_string(folder.path().join("faults.log")).unwrap();
    assert!(lost.iter().all(|&run| log.contains(&report(run))), "{log}");
    let is_told = |&run: &u64| said.contains(&format!("cell 0 (rare, size=4), {}", report(run)));
    assert_eq!(lost.iter().filter(|run| is_told(run)).count(), 1, "{said:?}");

    assert!(check_faults(&[results]).is_err());
}

#[test]
fn a_new_revision_replays_only_its_agent() {
    let (folder, spec) = (
        tempfile::tempdir().unwrap(),
        "game = 'snake'\nsetup.size = 4\nagents = ['cycle', 'mine']",
    );
    let catalogue =
        |revision| Catalogue::standard().with_agent(brittle("mine", u32::MAX).revision(revision));
    resume(&catalogue(1), spec, folder.path());

    let (_, said) = resume(&catalogue(2), spec, folder.path());
    assert_eq!(said[0], "the revision of mine changed from 1 to 2; playing anew: cell 1");
    assert_eq!(said[2], "resuming with 100 games already played");
}

#[test]
fn an_agent_without_a_revision_is_played_anew_in_another_build() {
    let folder = tempfile::tempdir().unwrap();
    let spec = "game = 'snake'\nsetup.size = 4\nagents = ['cycle', 'mine', 'revised']";
    let agents = || [brittle("mine", u32::MAX), brittle("revised", u32::MAX).revision(1)];
    let this_build = agents().into_iter().fold(Catalogue::standard(), Catalogue::with_agent);
    resume(&this_build, spec, folder.path());
    let (_, said) = resume(&this_build, spec, folder.path());
    assert_eq!(said[0], "resuming with 300 games already played");

    let rebuilt = agents().map(|agent| agent.in_build("another"));
    let rebuilt =
        rebuilt.into_iter().fold(arena_games::catalogue(), |all, one| all.with_agent(one));
    let (_, said) = resume(&rebuilt, spec, folder.path());
    assert_eq!(said[0], "the program of mine changed; playing anew: cell 1");
    assert_eq!(said[2], "resuming with 200 games already played");

    let saved = [tasks::SpecSource::Path(folder.path().to_owned())];
    let mut said = Transcript::default();
    tasks::plan(&saved, &Default::default(), &mut TaskContext::new(&this_build, &mut said))
        .unwrap();
    assert_eq!(said.0, ["mine is from another build, so its games may differ"]);
}

#[test]
fn a_damaged_spec_is_planned_or_refused() {
    let (catalogue, mut rng) = (Catalogue::standard(), Rng::from_seed(8));
    assert_eq!(plan(&catalogue, RICH_SPEC).unwrap().cells.len(), 24);
    let mut refused = 0;
    for _ in 0..3000 {
        let text = String::from_utf8_lossy(&damage(RICH_SPEC.as_bytes(), &mut rng)).into_owned();
        if let Err(error) = plan(&catalogue, &text) {
            assert!(error.to_string().contains("s.toml:"), "{error}");
            refused += 1;
        }
    }

    assert!((1500..3000).contains(&refused), "{refused}");
}

#[test]
fn a_damaged_run_never_yields_a_wrong_game() {
    let (catalogue, folder) = (Catalogue::standard(), tempfile::tempdir().unwrap());
    let (whole, _) = resume(
        &catalogue,
        "game = 'tictactoe'\nruns = 40\nagents = ['random', 'expert', 'alphabeta']",
        folder.path(),
    );

    let games = |results: &Results| {
        (0..120).map(|game| results.game(game / 40, game as u64 % 40).unwrap()).collect::<Vec<_>>()
    };
    let (truth, mut rng, mut opened) = (games(&whole), Rng::from_seed(9), 0);

    for name in ["journal.bin", "run.json"] {
        let path = folder.path().join(name);
        let sound = std::fs::read(&path).unwrap();
        for _ in 0..200 {
            std::fs::write(&path, damage(&sound, &mut rng)).unwrap();
            let Ok(results) = Results::load(folder.path()) else { continue };

            assert!(
                games(&results)
                    .iter()
                    .zip(&truth)
                    .all(|(found, truth)| found.is_none() || found == truth)
            );
            let game = ReplayOptions {
                cell: 0.into(),
                game: GameChoice::Run(7),
                start: ReplayStart::Deal,
            };
            assert_eq!(
                tasks::replay(&results, &game, &mut TaskContext::new(&catalogue, &mut ())).is_ok(),
                results.game(0, 7).unwrap().is_some()
            );

            let runs = [results];
            let report = Report::new(&runs, &RowOptions::default()).unwrap();
            export::TEXT.write_report(&report, Dialect::default(), &mut Vec::new()).unwrap();
            opened += 1;
        }

        std::fs::write(&path, sound).unwrap();
    }

    assert!(opened >= 200);
}

#[test]
fn no_two_parameters_would_share_a_column() {
    for game in Catalogue::standard().games() {
        for agent in &game.agents {
            let keys: Vec<_> =
                game.setup.iter().chain(&agent.params).map(|param| param.name.as_str()).collect();
            assert_eq!(keys.iter().collect::<BTreeSet<_>>().len(), keys.len(), "{}", agent.name);
        }
    }
}
