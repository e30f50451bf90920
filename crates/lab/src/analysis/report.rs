//! The report on some runs.

use arena_core::model::Error;

use super::tables::{self, pivot};
use super::{RowOptions, Summary, arrange, caveats, filter, per_game, summary};
use crate::store::Results;
use crate::table::{self, Report, Sheet};

impl<'a> Report<'a> {
    /// Fails if the view names a column that the runs do not have.
    pub fn new(runs: &'a [Results], options: &RowOptions) -> Result<Self, Error> {
        if options.per_game {
            return Self::of_games(runs, per_game::sheet(runs), options);
        }

        let summaries = arrange::summaries(runs, options)?;
        if !options.pivot.is_empty() {
            let mut report = pivot::report(&summaries, options)?;
            let caveats = table::distinct(summaries.iter().flat_map(Summary::caveats));
            report
                .sections
                .last_mut()
                .into_iter()
                .for_each(|last| last.notes.extend(caveats.clone()));
            return Ok(report);
        }

        let sections = summaries.iter().flat_map(tables::summary::sections).collect();
        Ok(Self { data: summary::sheet(&summaries, options), sections })
    }

    /// The rows that the options choose from a sheet of games or of moves.
    pub fn of_games(
        runs: &[Results],
        sheet: Sheet<'a>,
        options: &RowOptions,
    ) -> Result<Self, Error> {
        arrange::check_labels(runs, options)?;
        let mut report = Self::of_sheet("", filter::narrowed(sheet, options)?);
        report.sections[0].notes = caveats::of_runs(runs);
        Ok(report)
    }
}
