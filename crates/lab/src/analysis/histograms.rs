//! How often a cell's games had each ending, score and number of steps.

use std::collections::BTreeMap;

use arena_core::model::Error;

use super::outcome_name;
use crate::store::Results;

/// How often each value occurred.
pub type Counts = BTreeMap<i64, u64>;

#[derive(Default)]
pub struct Histograms {
    pub endings: Counts,
    pub scores: Counts,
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
            *histograms.scores.entry(record.outcome.score.into()).or_default() += 1;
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
    let middle = counts.iter().find(|(_, count)| {
        seen += *count;
        seen >= half
    });
    middle.map_or(0, |(value, _)| *value)
}
