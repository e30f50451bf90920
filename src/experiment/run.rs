//! Playing one plan, with or without a folder to save it in.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::analysis::RowOptions;
use crate::catalogue::Catalogue;
use crate::model::Error;
use crate::model::text::words;
use crate::report::{Dialect, Format, Report};
use crate::runner::{self, Incident, Job, Observer, Sink, Status};
use crate::spec::Plan;
use crate::store::{Folder, Results, Shard, Writer};

/// Hears how a run is going.
pub(crate) trait Listener {
    /// Something worth knowing.
    fn note(&mut self, _note: &str) {}
    /// Something that went wrong, without ending the run.
    fn warn(&mut self, _warning: &str) {}
    /// `task` describes a preparation that is under way, or is empty.
    fn progress(&mut self, _done: u64, _total: u64, _task: &str) {}
}

/// Hears nothing.
impl Listener for () {}

/// How plans are played.
pub(crate) struct Experiment<'a> {
    pub catalogue: &'a Catalogue,
    /// 0 means one for each core.
    pub threads: usize,
    pub shard: Shard,
    pub resume: bool,
    /// Whether the results must hold each game, even if they are not saved.
    pub needs_games: bool,
    pub interrupt: &'a AtomicBool,
}

impl Experiment<'_> {
    /// Plays a plan. Once games have been played, a failure to save them comes back beside the
    /// results and not in their place.
    pub fn run(
        &self,
        plan: Arc<Plan>,
        mut folder: Option<&mut Folder>,
        listener: &mut dyn Listener,
    ) -> Result<(Results, Option<Error>), Error> {
        let game = self.catalogue.game(&plan.game).map_err(Error::Usage)?;
        let journal = match &mut folder {
            Some(folder) => Some(
                folder.begin(&plan, self.shard, self.resume, &mut |note| listener.note(&note))?,
            ),
            None => self.needs_games.then(Writer::temporary).transpose()?,
        };

        let journal = journal.map(Arc::new);
        let saved = journal.as_ref().map(|journal| journal.reader()).transpose()?;
        let before = Results::recover(plan.clone(), self.shard, saved)?;
        let kept = before.cells.iter().map(|progress| progress.tally.games).sum();
        if kept > 0 {
            listener
                .note(&format!("resuming with {} already played", words::counted(kept, "game")));
        }

        let job = Job {
            plan: plan.clone(),
            game,
            cells: before.cells,
            sink: journal.clone().map(|journal| journal as Arc<dyn Sink>),
            threads: self.threads,
            interrupt: self.interrupt,
            time_limit: None,
        };

        let place = folder.as_ref().map(|folder| folder.path().to_string_lossy().into_owned());
        let finish = runner::run(job, &mut Narrator { plan: &plan, place, listener })?;
        let reader = journal.as_ref().filter(|_| self.needs_games).map(|journal| journal.reader());
        let results = Results { cells: finish.cells, journal: reader.transpose()?, ..before };
        let failure = match (finish.sink_error, folder, &journal) {
            (Some(cause), ..) => Some(Error::Failed(cause)),
            (None, Some(folder), Some(journal)) => save(&results, folder, journal, listener).err(),
            _ => None,
        };
        Ok((results, failure))
    }
}

pub(super) fn save(
    results: &Results,
    folder: &mut Folder,
    journal: &Writer,
    listener: &mut dyn Listener,
) -> Result<(), Error> {
    let report = Report::new(std::slice::from_ref(results), &RowOptions::default())?;
    let (mut csv, mut markdown) = (Vec::new(), Vec::new());
    report.write(Format::Csv, Dialect::default(), &mut csv)?;
    report.write(Format::Markdown, Dialect::default(), &mut markdown)?;
    folder.finish(results, journal, [&csv, &markdown], &mut |note| listener.note(&note))
}

/// What went wrong in runs that were not interrupted, if anything did.
pub(crate) fn troubles(runs: &[Results]) -> Result<(), Error> {
    let mut troubles = Vec::new();
    for results in runs {
        let name = &results.plan.name;
        for (status, trouble) in
            [(Status::Failed, "could not be played"), (Status::Partial, "lost games to a panic")]
        {
            let cells = results.cells_that_are(status);
            troubles.extend(
                (!cells.is_empty())
                    .then(|| format!("{name}: {} {trouble}", words::numbered("cell", &cells))),
            );
        }

        let faults = results.cells.iter().map(|progress| progress.tally.fault_count()).sum();
        troubles.extend((faults > 0).then(|| {
            format!("{name}: agents lost {} through faults", words::counted(faults, "game"))
        }));
    }

    if troubles.is_empty() { Ok(()) } else { Err(Error::Failed(troubles.join("; "))) }
}

/// Puts the runner's incidents into words.
struct Narrator<'a> {
    plan: &'a Plan,
    /// The folder, if the run is saved.
    place: Option<String>,
    listener: &'a mut dyn Listener,
}

impl Observer for Narrator<'_> {
    fn progress(&mut self, done: u64, total: u64, task: &str) {
        self.listener.progress(done, total, task);
    }

    fn incident(&mut self, cell: usize, incident: Incident) {
        let title = self.plan.full_title(&self.plan.cells[cell]);
        let subject = format!("cell {cell} ({title})");
        self.listener.warn(&match incident {
            Incident::Forfeit { run, by_opponent, message } => {
                let loser = self.plan.cells[cell]
                    .entrants()
                    .nth(by_opponent.into())
                    .map_or("", |entrant| &entrant.label);
                let replay = self.place.as_ref().map_or(String::new(), |place| {
                    format!(
                        "\n  to see it: arena replay {} --cell {cell} --run {run}",
                        shell_words::quote(place)
                    )
                });
                format!("{subject}, run {run}: {loser} lost the game: {message}{replay}")
            }
            Incident::Panic { run, message } => {
                format!("{subject}, run {run}: the game panicked and is left out: {message}")
            }
            Incident::Failure(message) => format!("{subject} failed: {message}"),
            Incident::NoHeadway => format!(
                "{subject} is making no headway: no game has ended for several seconds. If that is \
                 not intended, check its parameters; Ctrl-C keeps the finished games"
            ),
        });
    }
}
