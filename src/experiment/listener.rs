//! Telling how a run is going.

use crate::runner::{Incident, Observer};
use crate::spec::Plan;

/// Hears how a run is going, on the thread that started it.
pub trait Listener {
    /// Something worth knowing.
    fn note(&mut self, _note: &str) {}
    /// Something that went wrong, without ending the run.
    fn warn(&mut self, _warning: &str) {}
    /// The games so far and in all, many times a second. `task` describes a preparation that is
    /// under way, or is empty.
    fn progress(&mut self, _done: u64, _total: u64, _task: &str) {}
}

/// Hears nothing.
impl Listener for () {}

/// Puts the runner's incidents into words.
pub(super) struct Narrator<'a> {
    pub plan: &'a Plan,
    /// The folder, if the run is saved.
    pub place: Option<String>,
    pub listener: &'a mut dyn Listener,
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
