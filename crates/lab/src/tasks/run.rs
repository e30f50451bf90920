//! Playing one spec, with or without a folder to save it in.

mod narrator;
mod unwatched;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_core::text::words;
use narrator::Narrator;
use unwatched::warn_of_unwatched;

use super::{Listener, Row, Run, source};
use crate::analysis::{RowOptions, caveats};
use crate::runner::{self, Job, Sink};
use crate::spec::{self, Cell, Options, Override, Plan, Source};
use crate::store::{self, Folder, Reader, Results, Shard, Writer};
use crate::table::{self, Dialect, Report};

/// About how many games can be summed up anew in a third of a second.
pub const QUICKLY_SUMMED: u64 = 100_000;

static NEVER: AtomicBool = AtomicBool::new(false);

/// A spec, and how to play it. It prints nothing, and saves only if told where.
///
/// ```
/// use arena::{Catalogue, Experiment};
///
/// let (catalogue, spec) = (Catalogue::standard(), "game = 'snake'\nagents = ['cycle']");
/// let run = Experiment::from_text(&catalogue, spec).set("runs=20").threads(2).run()?;
/// run.check()?;
/// assert_eq!(run.summary()?[0]["completion_rate"].as_number(), Some(1.0));
/// # Ok::<(), arena::Error>(())
/// ```
#[must_use = "nothing is played until `run`"]
pub struct Experiment<'a> {
    catalogue: &'a Catalogue,
    subject: Subject,
    changes: Vec<String>,
    strict_layouts: bool,
    cost: bool,
    threads: usize,
    shard: Shard,
    destination: Option<Destination>,
    resume: bool,
    /// Takes the games of a run without a folder, and may have some of them.
    journal: Option<Arc<Writer>>,
    keeps_games: bool,
    cancel: &'a AtomicBool,
    listener: Option<&'a mut dyn Listener>,
}

enum Subject {
    File(PathBuf),
    Text(Source),
    Planned(Arc<Plan>),
}

enum Destination {
    Path(PathBuf),
    Locked(Folder),
}

impl<'a> Experiment<'a> {
    /// The spec in a file, or the saved run in a folder, to be played again.
    pub fn from_file(catalogue: &'a Catalogue, path: impl Into<PathBuf>) -> Self {
        Self::new(catalogue, Subject::File(path.into()))
    }

    /// The spec with this text. Paths in it are relative to the working folder.
    pub fn from_text(catalogue: &'a Catalogue, text: impl Into<String>) -> Self {
        Self::new(catalogue, Subject::Text(Source { path: "spec.toml".into(), text: text.into() }))
    }

    /// A plan whose notes have been passed on.
    pub fn of_plan(catalogue: &'a Catalogue, plan: Arc<Plan>) -> Self {
        Self::new(catalogue, Subject::Planned(plan))
    }

    fn new(catalogue: &'a Catalogue, subject: Subject) -> Self {
        Self {
            catalogue,
            subject,
            changes: Vec::new(),
            strict_layouts: false,
            cost: false,
            threads: 0,
            shard: Shard::WHOLE,
            destination: None,
            resume: false,
            journal: None,
            keeps_games: false,
            cancel: &NEVER,
            listener: None,
        }
    }

    /// Changes a key as `--set` does: `runs=1000`, `setup.size=12` or `agent.depth=[2,3]`.
    pub fn set(mut self, change: impl Into<String>) -> Self {
        self.changes.push(change.into());
        self
    }

    /// Refuses to play a stand-in for a maze that is not installed.
    pub fn strict_layouts(self, strict_layouts: bool) -> Self {
        Self { strict_layouts, ..self }
    }

    /// Measures the time and the nodes of each move, as `--cost` does.
    pub fn cost(self, cost: bool) -> Self {
        Self { cost, ..self }
    }

    /// How many threads play. The default, 0, means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Saves the run in this folder. An earlier run there moves to `previous/`.
    pub fn save_to(self, folder: impl Into<PathBuf>) -> Self {
        Self { destination: Some(Destination::Path(folder.into())), keeps_games: true, ..self }
    }

    /// Keeps the folder's saved games, and plays only what is missing.
    pub fn resume(self, resume: bool) -> Self {
        Self { resume, ..self }
    }

    /// Keeps each game of a run that is not saved, for [`Run::for_each_game`].
    pub fn keep_games(self, keeps_games: bool) -> Self {
        Self { keeps_games, ..self }
    }

    /// Ends the run within a second once `flag` is set, with the games so far.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: flag, ..self }
    }

    /// Sends notes, warnings and progress to `listener`.
    pub fn listener(self, listener: &'a mut dyn Listener) -> Self {
        Self { listener: Some(listener), ..self }
    }

    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Like [`Experiment::save_to`], for a folder that was locked ahead of time.
    pub fn save_in(self, folder: Option<Folder>) -> Self {
        Self { destination: folder.map(Destination::Locked), ..self }
    }

    /// Saves the games alone, in a journal that several runs share.
    pub fn append_to(self, journal: Option<Arc<Writer>>) -> Self {
        Self { journal, ..self }
    }

    /// Plays the games. Once any have been played, trouble comes back in the [`Run`] and not in
    /// its place.
    pub fn run(mut self) -> Result<Run, Error> {
        let mut silence = ();
        let listener = self.listener.take().unwrap_or(&mut silence);
        let plan = self.plan(listener)?;
        // Costs are summed from the journal.
        self.keeps_games |= plan.cost;

        let folder = match self.destination.take() {
            Some(Destination::Path(path)) => Some(Folder::lock(&path)?),
            Some(Destination::Locked(folder)) => Some(folder),
            None => None,
        };
        self.play(plan, folder, listener)
    }

    fn plan(&self, listener: &mut dyn Listener) -> Result<Arc<Plan>, Error> {
        let overrides = self.changes.iter().map(|change| Override::parse(change));
        let overrides = overrides.collect::<Result<_, _>>()?;
        let options = Options { overrides, strict_layouts: self.strict_layouts };

        let mut plans = match &self.subject {
            Subject::Planned(plan) => return Ok(plan.clone()),
            Subject::File(path) => {
                source::plan_paths(self.catalogue, std::slice::from_ref(path), &options)?
            }
            Subject::Text(source) => {
                spec::plan_all(self.catalogue, std::slice::from_ref(source), &options)?
            }
        };

        let plan = Plan { cost: self.cost, ..plans.remove(0) };
        plan.notes.iter().for_each(|note| listener.note(note));
        Ok(Arc::new(plan))
    }

    fn play(
        &self,
        mut plan: Arc<Plan>,
        mut folder: Option<Folder>,
        listener: &mut dyn Listener,
    ) -> Result<Run, Error> {
        let game = self.catalogue.game(&plan.game)?;
        // The intervals of ratings take each game.
        let has_rivals = |cell: &Cell| {
            cell.entrants().any(|it| it.label != cell.agent.label || it.params != cell.agent.params)
        };
        let keeps_games = self.keeps_games || plan.round_robin && plan.cells.iter().any(has_rivals);
        let journal = match &mut folder {
            Some(folder) => {
                store::match_saved_cells(&mut plan, folder.path(), game.info(), self.resume);
                let mut note = |note: String| listener.note(&note);
                Some(if self.resume {
                    folder.resume(&plan, game.info(), self.shard, &mut note)?
                } else {
                    folder.begin(&plan, self.shard, &mut note)?
                })
            }
            None => (keeps_games && self.journal.is_none()).then(Writer::temporary).transpose()?,
        };
        let journal = journal.map(Arc::new).or_else(|| self.journal.clone());
        let read_journal = || journal.as_ref().map(|journal| journal.reader()).transpose();

        let before = Results::recover(plan.clone(), self.shard, read_journal()?, self.cancel)?;
        let ahead = before.cells.iter().flat_map(|progress| &progress.ahead);
        let kept = before.game_count() + ahead.map(|window| window.tally.games).sum::<u64>();
        if kept > 0 {
            let games = words::counted(kept, "game");
            listener.note(&format!("resuming with {games} already played"));
        }
        if let Some(since) = before.journal.as_ref().and_then(Reader::modified) {
            warn_of_unwatched(&before, since, listener);
        }

        let job = Job {
            plan: plan.clone(),
            game,
            cells: before.cells,
            preparations: before.preparations.clone(),
            will_replay: self.keeps_games,
            sink: journal.clone().map(|journal| journal as Arc<dyn Sink>),
            threads: self.threads,
            interrupt: self.cancel,
            time_limit: None,
        };
        let mut narrator = Narrator::new(&plan, folder.as_ref().map(Folder::path), listener);
        let finish = runner::run(job, &mut narrator)?;
        narrator.conclude(&finish.cells);

        // Reading many games for their ratings' intervals would delay the end after Ctrl-C.
        let mut results = Results { cells: finish.cells, journal: None, ..before };
        let is_in_haste = self.cancel.load(SeqCst) && results.game_count() > QUICKLY_SUMMED;
        if keeps_games && !is_in_haste {
            results.journal = read_journal()?;
        }
        caveats::of_repeats(&results).inspect(|repeats| listener.note(repeats));

        let failure = match (finish.sink_error, &mut folder, &journal) {
            (Some(cause), ..) => Some(Error::Failed(cause)),
            (None, Some(folder), Some(journal)) => save(&results, folder, journal, listener).err(),
            _ => None,
        };

        let failure = failure.or(finish.lacking.map(|lacking| {
            Error::Failed(format!(
                "the machine has run out of {lacking}, even for one game at a time, so games are \
                 left unplayed; raise that limit, or end other programs"
            ))
        }));

        if self.keeps_games && is_in_haste {
            results.journal = read_journal()?;
        }

        let was_cancelled = self.cancel.load(SeqCst) && !results.is_complete();
        Ok(Run { results, failure: failure.or(was_cancelled.then_some(Error::Interrupted)) })
    }
}

/// Plays the spec with this text on all cores, and returns [`Run::summary`]. A cell that could
/// not be played has the `status` `failed`.
pub fn run_spec(catalogue: &Catalogue, spec: &str) -> Result<Vec<Row>, Error> {
    Experiment::from_text(catalogue, spec).run()?.summary()
}

pub(super) fn save(
    results: &Results,
    folder: &mut Folder,
    journal: &Writer,
    listener: &mut dyn Listener,
) -> Result<(), Error> {
    let report = Report::new(std::slice::from_ref(results), &RowOptions::default())?;
    let mut csv = Vec::new();
    let mut markdown = Vec::new();
    table::csv::write(&report.data, Dialect::default(), &mut csv)?;
    report.write_sections(&table::markdown::write, &mut markdown)?;
    folder.finish(results, journal, [&csv, &markdown], &mut |note| listener.note(&note))
}
