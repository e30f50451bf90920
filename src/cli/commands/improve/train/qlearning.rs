//! `arena train pacman` and `arena train snake`.

use std::path::{Path, PathBuf};

use arena_agents::learn::{AGENT, Learnable, Learner, Policy, QFunction};
use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Fault, Params, Problem, Value};
use arena_core::text::input::MAX_FILE_BYTES;
use arena_core::text::words;
use arena_lab::spec::{Override, Single};
use arena_lab::store::AtomicFile;
use arena_lab::table::{Report, Section, Sheet};
use arena_lab::tasks::{self, Listener, SpecOptions, SpecSource, TaskContext};
use arena_report::export::Format;

use crate::cli::console::Console;
use crate::cli::flags::output::text_format;
use crate::cli::flags::specs::parse_overrides;
use crate::cli::signals::Interrupt;
use crate::cli::stdout::print_report;

pub(super) const EXAMPLES: &str = "\
Examples:
  arena train pacman --set setup.layout=mediumClassic --episodes 50
  arena train snake --episodes 5000 -o policy.json
  arena train pacman mine.toml -o policy.json        Features that a spec gives as formulas";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// Take the set-up and the `qlearning` agent from this spec
    spec: Option<PathBuf>,
    /// Which of the spec's cells to train, if it has several; `arena check` numbers them
    #[arg(long, value_name = "N", requires = "spec")]
    cell: Option<usize>,
    /// Save the policy here. An existing file stays as it is until the new one is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Games to learn from [default: 1000]
    #[arg(long, value_name = "N")]
    episodes: Option<String>,
    /// What it sees: `table` or `simple`
    #[arg(long)]
    features: Option<String>,
    /// Seeds the training games [default: 1]
    #[arg(long, visible_alias = "seed", value_name = "N")]
    training_seed: Option<String>,
    /// Set any parameter, such as agent.learning_rate=0.1 or setup.layout=smallGrid
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Refuse to train on a stand-in for a maze that is not installed
    #[arg(long)]
    strict_layouts: bool,
    /// How to print what was learned [default: a table on a terminal, and CSV in a pipe]
    #[arg(long, ignore_case = true, value_parser = text_format())]
    format: Option<Format>,
    /// Show no progress or notes
    #[arg(short, long)]
    quiet: bool,
}

/// What is to be trained, resolved.
struct Task {
    setup: Params,
    agent: Params,
    notes: Vec<String>,
}

impl Args {
    pub fn execute<G: Learnable + arena_core::model::Defined>(
        self,
        catalogue: &Catalogue,
    ) -> Result<(), Error> {
        let mut console = Console::new(self.quiet);
        let task = self.task(catalogue, G::NAME)?;
        task.notes.iter().for_each(|note| console.note(note));

        let refused = |problem: Problem| Error::Usage(problem.message);
        let game = G::definition().build(&task.setup).map_err(refused)?;
        let mut learner = Learner::<G>::new(&task.agent).map_err(refused)?;
        let interrupt = Interrupt::catch();
        let file = self.output.as_deref().map(AtomicFile::create).transpose()?;

        let episodes = learner.training.episodes;
        let trained = learner.train_to(&game, episodes, &mut |done| {
            console.progress(done, episodes, "training");
            if interrupt.happened() { Err(Fault::cancelled()) } else { Ok(()) }
        });
        console.clear();
        trained.map_err(|fault| {
            if interrupt.happened() { Error::Interrupted } else { Error::Failed(fault.to_string()) }
        })?;

        match file.zip(self.output.as_deref()) {
            Some((file, path)) => save(file, path, &learner.to_text(&game), &mut console)?,
            None => console.note("the policy is not saved; -o FILE saves it"),
        }
        print_report(&learned(&learner.policy, episodes, learner.moves), self.format)
    }

    fn task(&self, catalogue: &Catalogue, game: &str) -> Result<Task, Error> {
        let mut overrides = parse_overrides(&self.set)?;
        overrides.extend(super::agent_flags(&[
            ("episodes", &self.episodes),
            ("features", &self.features),
            ("training_seed", &self.training_seed),
        ])?);

        let task = match &self.spec {
            Some(path) => self.task_in_spec(catalogue, game, path, overrides)?,
            None => {
                let game = catalogue.game(game)?;
                let Single { setup, agent, notes, .. } =
                    Single::resolve(&*game, &[], Some(AGENT), &overrides, self.strict_layouts)?;
                Task { setup, agent: agent.expect("an agent was named").params, notes }
            }
        };

        if task.agent.is_given("policy") {
            Err(Error::Usage("training starts from nothing; leave `policy` out".to_owned()))
        } else {
            Ok(task)
        }
    }

    fn task_in_spec(
        &self,
        catalogue: &Catalogue,
        game: &str,
        path: &Path,
        overrides: Vec<Override>,
    ) -> Result<Task, Error> {
        let options = SpecOptions { overrides, strict_layouts: self.strict_layouts, cost: false };
        let source = SpecSource::Path(path.to_owned());
        let plan = tasks::plan(&[source], &options, &mut TaskContext::new(catalogue, &mut ()))?
            .remove(0)
            .plan;
        let refuse = |cause: String| Err(Error::Usage(format!("{}: {cause}", path.display())));
        if plan.game != game {
            return refuse(format!("its game is {0}; run `arena train {0}`", plan.game));
        }

        let learners: Vec<_> =
            (0..plan.cells.len()).filter(|&cell| plan.cells[cell].agent.kind == AGENT).collect();
        let cell = match (self.cell, &learners[..]) {
            (_, []) => return refuse(format!("it has no agent of type `{AGENT}`; add one")),
            (None, &[only]) => only,
            (Some(cell), _) if learners.contains(&cell) => cell,
            _ => {
                let cells = words::numbered("cell", &learners);
                return refuse(format!("`{AGENT}` plays in {cells}; choose one with --cell"));
            }
        };

        let cell = plan.cells[cell].clone();
        Ok(Task { setup: cell.setup, agent: cell.agent.params, notes: plan.notes.clone() })
    }
}

fn save(file: AtomicFile, path: &Path, text: &str, console: &mut Console) -> Result<(), Error> {
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::Failed(format!(
            "the table would take {} MiB, and a policy file may have {}; train fewer episodes, or \
             give a spec these settings, so that it trains before it plays",
            text.len().div_ceil(1 << 20),
            MAX_FILE_BYTES >> 20
        )));
    }

    file.write(|out| Ok(out.write_all(text.as_bytes())?))?;
    let path = path.display();
    console.note(&format!("saved the policy to {path}; `{AGENT}` plays it with policy = '{path}'"));
    Ok(())
}

/// The weights by name, or the size of a table.
fn learned(policy: &Policy, episodes: u64, moves: u64) -> Report<'static> {
    let sheet = |number: fn(f64) -> Value| match &policy.values {
        QFunction::Table(table) => {
            let counts = [episodes, moves, table.positions() as u64];
            let row = counts.map(|count| Some(Value::Int(count as i64)));
            Sheet::new(
                ["episodes", "moves", "positions"].map(str::to_owned).to_vec(),
                vec![row.to_vec()],
            )
        }
        QFunction::Weights(_) => {
            let row = |(name, weight): (&str, f64)| {
                let formula = policy.features.formula(name).cloned();
                [name.into(), number(weight)]
                    .into_iter()
                    .chain(formula)
                    .map(Some)
                    .collect::<Vec<_>>()
            };
            let rows: Vec<_> = policy.weights().map(row).collect();
            let columns =
                ["feature", "weight", "formula"].map(str::to_owned)[..rows[0].len()].to_vec();
            Sheet::new(columns, rows)
        }
    };

    let episodes = words::counted(episodes, "episode");
    let moves = words::counted(moves, "move");
    let reading = sheet(|weight| format!("{weight:.2}").into());
    let section = Section::new(&format!("Learned from {episodes}, with {moves}"), reading);
    Report { data: sheet(Value::Float), sections: vec![section] }
}
