//! Pooling and sorting the rows of runs, as the options ask.

use super::summary::{find_column, sheet};
use super::{RowOptions, Summary, pool};
use crate::model::Error;
use crate::store::Results;

/// The summary of each run, pooled and sorted as the view asks.
pub(crate) fn summaries<'a>(
    runs: &'a [Results],
    options: &RowOptions,
) -> Result<Vec<Summary<'a>>, Error> {
    let mut summaries: Vec<_> = runs.iter().map(Summary::new).collect();
    if !options.by.is_empty() {
        summaries = summaries
            .into_iter()
            .map(|summary| pool::by(summary, &options.by))
            .collect::<Result<_, _>>()?;
    }
    if let Some(typed) = &options.sort {
        find_column("--sort", typed, &sheet(&summaries, &RowOptions::default()).columns)?;
        summaries.iter_mut().for_each(|summary| summary.sort(options));
    }

    Ok(summaries)
}
