//! How often a cell's games had each ending, score and number of steps.

use std::collections::BTreeMap;

use arena_core::model::Error;

use super::per_game::outcome_name;
use crate::store::Results;

/// How often each value occurred.
pub type Counts = BTreeMap<i64, u64>;

/// The distributions of one cell's games.
#[derive(Default)]
pub struct Histograms {
    /// By the place of the ending's name.
    pub endings: Counts,
    /// By score, in the unit of the records.
    pub scores: Counts,
    /// By length.
    pub steps: Counts,
}

impl Histograms {
    /// An ending counts under its place in `names`, which gains those that it lacks.
    pub fn of<'a>(
        results: &'a Results,
        cell: usize,
        names: &mut Vec<&'a str>,
    ) -> Result<Self, Error> {
        let mut histograms = Self::default();
        results.for_each_game(cell, &mut |_, record, _| {
            let name = outcome_name(&results.plan, record);
            let ending = names.iter().position(|&known| known == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            });

            *histograms.endings.entry(ending as i64).or_default() += 1;
            *histograms.scores.entry(record.outcome.score).or_default() += 1;
            *histograms.steps.entry(record.outcome.steps.into()).or_default() += 1;
            Ok(())
        })?;

        Ok(histograms)
    }
}

/// The lower of the middle values.
pub fn median(counts: &Counts) -> i64 {
    let half = counts.values().sum::<u64>().div_ceil(2);
    let mut seen = 0;
    for (&value, count) in counts {
        seen += count;
        if seen >= half {
            return value;
        }
    }
    0
}
