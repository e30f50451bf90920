//! The `train` task: makes the file that a learning agent plays from.

mod trained;
mod trainee;

use std::collections::BTreeMap;
use std::path::PathBuf;

use arena_core::catalogue::AnyGame;
use arena_core::model::{CheckpointStore, Error, Json, Listener, Param, Params};
use serde_json::json;

use super::{CellChoice, SpecOptions, SpecSource, TaskContext};
use crate::store::CheckpointFile;

pub use trained::TrainedAgent;
use trainee::Trainee;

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
