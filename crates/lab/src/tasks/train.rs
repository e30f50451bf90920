//! The `train` task: makes the file that a learning agent plays from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use arena_core::catalogue::{AnyGame, Rules};
use arena_core::model::{
    CheckpointStore, Error, Json, Listener, Param, Params, Statistic, Trained, Value,
};
use arena_core::text::{names, words};
use serde_json::json;

use super::{CellChoice, SpecOptions, SpecSource, TaskContext, plan};
use crate::spec::AdHocCell;
use crate::store::CheckpointFile;
use crate::table::{Column, Report, Section, Table};

/// Which agent to train, and how.
#[derive(Clone, Debug, Default)]
pub struct TrainOptions {
    /// The game's name.
    pub game: String,
    /// The agent's type.
    pub agent: String,
    /// Gives the set-up and the agent's parameters. Without it they are the defaults.
    pub spec: Option<SpecSource>,
    /// Which of the spec's cells to train, if the agent plays in several.
    pub cell: Option<CellChoice>,
    /// Changes to the set-up and to the agent's parameters.
    pub changes: SpecOptions,
    /// Values of the agent's settings that only training has.
    pub settings: Params,
    /// A file that keeps the work so far: every minute, and when the task is cancelled. Remove it
    /// once what was learned is saved.
    pub checkpoint: Option<PathBuf>,
    /// Goes on from `checkpoint`, to the same result as an unbroken training.
    pub resume: bool,
}

/// What an agent has learned.
pub struct TrainedAgent(Trained);

impl TrainedAgent {
    /// The text of the file that it plays from.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// What it has learned as a table, if its type has one.
    pub fn report(&self) -> Option<Report<'static>> {
        let summary = self.0.summary.as_ref()?;
        let first_row = summary.rows.first()?;
        let columns: Vec<_> = std::iter::zip(&summary.columns, first_row).map(column).collect();
        let table = |value: fn(&Statistic) -> Value| {
            let rows = summary.rows.iter().map(|row| row.iter().map(value).map(Some).collect());
            Table::from_rows(columns.clone(), rows.collect())
        };

        let mut section = Section::new(&summary.title, table(readable_value));
        section.notes.clone_from(&summary.notes);
        Some(Report { data: table(exact_value), sections: vec![section] })
    }
}

fn column((&name, example): (&&str, &Statistic)) -> Column {
    match example {
        Statistic::Label(_) => Column::text(name),
        Statistic::Count(_) | Statistic::Weight(_) | Statistic::Chance(_) => Column::number(name),
        Statistic::Flag(_) => Column::flag(name),
    }
}

fn exact_value(statistic: &Statistic) -> Value {
    match *statistic {
        Statistic::Label(ref label) => label.as_str().into(),
        Statistic::Count(count) => Value::Int(count as i64),
        Statistic::Weight(number) | Statistic::Chance(number) => Value::Float(number),
        Statistic::Flag(flag) => Value::Bool(flag),
    }
}

fn readable_value(statistic: &Statistic) -> Value {
    match *statistic {
        Statistic::Weight(weight) => format!("{weight:.2}").into(),
        Statistic::Chance(chance) => format!("{:.2}%", 100.0 * chance).into(),
        Statistic::Flag(flag) => if flag { "yes" } else { "no" }.into(),
        Statistic::Label(_) | Statistic::Count(_) => exact_value(statistic),
    }
}

/// Trains an agent from nothing, or on from a checkpoint.
pub fn train(options: &TrainOptions, context: &mut TaskContext) -> Result<TrainedAgent, Error> {
    let Trainee { game, rules, mut params, notes } = match &options.spec {
        Some(spec) => Trainee::from_spec(spec, options, context)?,
        None => Trainee::from_defaults(context.catalogue.game(&options.game)?, options)?,
    };
    if params.is_given("policy") {
        return Err(Error::Usage("training starts from nothing; leave `policy` out".to_owned()));
    }
    for note in &notes {
        context.listener.note(note);
    }
    params.values.extend(options.settings.values.clone());
    params.attachments.extend(options.settings.attachments.clone());

    let settings = decisive_settings(&*game, &options.agent, rules.setup(), &params)?;
    let declared = &game.info().agent(&options.agent)?.params;
    let defaults = Params::defaults(declared).values.into_iter();
    let defaults = defaults.map(|(key, value)| (format!("agent.{key}"), json!(value))).collect();
    let open =
        |path| CheckpointFile::open(path, settings, &defaults, options.resume, context.listener);
    let mut checkpoints = options.checkpoint.as_deref().map(open).transpose()?;
    let checkpoints = checkpoints.as_mut().map(|file| file as &mut dyn CheckpointStore);

    let mut listener = TrainingListener { listener: context.listener, has_begun: false };
    let trained = rules.train(&options.agent, &params, context.cancel, &mut listener, checkpoints);
    let has_begun = listener.has_begun;
    context.listener.progress_ended();

    match trained {
        Ok(trained) => Ok(TrainedAgent(trained)),
        Err(_) if context.is_cancelled() => Err(Error::Interrupted),
        Err(fault) if has_begun => Err(Error::Failed(fault.to_string())),
        // Before the first game, only its settings can be at fault.
        Err(fault) => Err(Error::Usage(fault.to_string())),
    }
}

/// All that decides what a training learns, by name. A file counts by its contents.
fn decisive_settings(
    game: &dyn AnyGame,
    agent: &str,
    setup: &Params,
    params: &Params,
) -> Result<BTreeMap<String, Json>, Error> {
    let game = game.info();
    let agent = game.agent(agent)?;
    let mut settings = BTreeMap::from([
        ("game".to_owned(), json!(game.facts.name)),
        ("game.revision".to_owned(), json!(game.facts.revision)),
        ("agent".to_owned(), json!(agent.name)),
        ("agent.revision".to_owned(), json!(agent.revision)),
    ]);

    let mut add = |table: &str, params: &Params, declared: &[Param]| {
        let is_cosmetic = |key| declared.iter().any(|param| param.cosmetic && param.name == key);
        for (key, value) in params.values.iter().filter(|(key, _)| !is_cosmetic(key.as_str())) {
            settings.insert(format!("{table}.{key}"), json!(value));
        }
        for (key, file) in &params.attachments {
            settings.insert(
                format!("{table}.{key}"),
                json!(format!("a file with digest {}", file.digest)),
            );
        }
    };
    add("setup", setup, &game.setup);
    add("agent", params, &agent.params);
    Ok(settings)
}

/// The agent to train, with the rules that it trains under.
struct Trainee {
    game: Arc<dyn AnyGame>,
    rules: Arc<dyn Rules>,
    params: Params,
    notes: Vec<String>,
}

impl Trainee {
    fn from_defaults(game: Arc<dyn AnyGame>, options: &TrainOptions) -> Result<Self, Error> {
        let SpecOptions { overrides, strict_layouts, .. } = &options.changes;
        let cell =
            AdHocCell::resolve(&*game, &[], Some(&options.agent), overrides, *strict_layouts)?;
        let params = cell.agent.expect("an agent was named").params;
        Ok(Self { game, rules: cell.rules, params, notes: cell.notes })
    }

    fn from_spec(
        source: &SpecSource,
        options: &TrainOptions,
        context: &TaskContext,
    ) -> Result<Self, Error> {
        let sources = std::slice::from_ref(source);
        let mut silence = ();
        let mut quiet = TaskContext::new(context.catalogue, &mut silence);
        let spec = plan(sources, &options.changes, &mut quiet)?.remove(0);
        let plan = &spec.plan;

        let refuse = |cause: String| Err(Error::Usage(format!("{}: {cause}", spec.path.display())));
        if names::fold(&plan.game) != names::fold(&options.game) {
            return refuse(format!("its game is {0}; run `arena train {0}`", plan.game));
        }

        let agent = &options.agent;
        let cells: Vec<_> =
            (0..plan.cells.len()).filter(|&cell| plan.cells[cell].agent.kind == *agent).collect();
        let chosen = options.cell.as_ref().map(|choice| plan.find_cell(choice)).transpose()?;
        let cell = match (chosen, &cells[..]) {
            (_, []) => return refuse(format!("it has no agent of type `{agent}`; add one")),
            (None, &[only]) => &plan.cells[only],
            (Some(cell), _) if cells.contains(&cell) => &plan.cells[cell],
            _ => {
                let cells = words::numbered("cell", &cells);
                return refuse(format!("`{agent}` plays in {cells}; choose one with --cell"));
            }
        };

        let game = plan.find_game(context.catalogue)?;
        let rules = game.rules(&cell.setup).map_err(|problem| Error::Usage(problem.message))?;
        Ok(Self { game, rules, params: cell.agent.params.clone(), notes: plan.notes.clone() })
    }
}

/// Notices whether a training has begun.
struct TrainingListener<'a> {
    listener: &'a mut dyn Listener,
    has_begun: bool,
}

impl Listener for TrainingListener<'_> {
    fn note(&mut self, note: &str) {
        self.listener.note(note);
    }

    fn warn(&mut self, warning: &str) {
        self.listener.warn(warning);
    }

    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.has_begun = true;
        self.listener.progress(done, total, task);
    }
}
