//! Tuning an agent: a search for better values, and then a fair test of what it found.

mod breeding;
mod heats;
mod search;
mod stakes;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::catalogue::Catalogue;
use arena_core::model::{Error, Value};
use heats::Heats;
use search::Task;

use super::{Experiment, Listener, Run};
use crate::analysis::SearchRecord;
use crate::spec::{TUNED, Tuning};
use crate::store::{self, Folder};

/// How a spec is tuned.
pub struct Tuner<'a> {
    pub catalogue: &'a Catalogue,
    /// 0 means one for each core.
    pub threads: usize,
    pub resume: bool,
    pub cancel: &'a AtomicBool,
}

/// What came of tuning.
pub struct Tuned {
    pub values: Vec<Value>,
    /// The start's cells and then the winner's, on games that the search never saw.
    pub run: Run,
    pub search: SearchRecord,
}

impl Tuner<'_> {
    pub fn tune(
        &self,
        tuning: &Tuning,
        folder: Option<Folder>,
        listener: &mut dyn Listener,
    ) -> Result<Tuned, Error> {
        let (values, search) = self.search(tuning, folder.as_ref(), listener)?;

        let cells = [tuning.start.cells.clone(), tuning.cells_with(&values, TUNED)?].concat();
        let mut plan = tuning.plan_of(cells, tuning.start.seed);
        plan.name += "-tune";
        let resumes = self.resume && folder.as_ref().is_some_and(store::has_run);
        let run = Experiment::of_plan(self.catalogue, Arc::new(plan))
            .threads(self.threads)
            .save_in(folder)
            .resume(resumes)
            .keep_games(true)
            .cancel_on(self.cancel)
            .listener(listener)
            .run()?;

        Ok(Tuned { values, run, search })
    }

    fn search(
        &self,
        tuning: &Tuning,
        folder: Option<&Folder>,
        listener: &mut dyn Listener,
    ) -> Result<(Vec<Value>, SearchRecord), Error> {
        let open =
            |folder| store::search_journal(folder, self.resume, &mut |note| listener.note(&note));
        let journal = folder.map(open).transpose()?;
        let mut heats = Heats::new(self, tuning, journal, listener);

        let per_deal = tuning.games_per_deal();
        let direction = heats.direction();
        let task = Task {
            keys: &tuning.keys,
            start: tuning.start_values(),
            budget: tuning.games / per_deal,
            is_slow_to_start: tuning.is_slow_to_start(),
            seed: heats.seed,
        };
        let found = search::search(task, &mut |round, deals| heats.play(round, deals))?;
        heats.conclude();

        let course =
            found.course.iter().map(|&(deals, figure)| (deals * per_deal, figure * direction));
        let keys = tuning.keys.iter().map(|tuned| tuned.key.clone());
        let record = SearchRecord {
            figure: tuning.figure.clone(),
            direction,
            games: found.spent * per_deal,
            course: course.collect(),
            stakes: keys.zip(found.stakes).collect(),
        };
        Ok((found.winner, record))
    }
}
