//! What a reader must know before trusting a row. Every table, chart and page takes it from here.
//!
//! A new kind is one entry of [`KINDS`]: programs then get its tag in the column `caveats`, and
//! people get its sentence below the table.

use std::collections::BTreeSet;

use arena_core::model::Ending;
use arena_core::text::words;

use super::pool::Pooling;
use super::summary::Row;
use crate::runner::{CellProgress, Status};
use crate::spec::{Cell, Plan};
use crate::stats::Decision;
use crate::store::Results;

/// The endings that a limit on steps brings about, and not the rules.
const CUT_SHORT: [&str; 2] = ["capped", "starved"];

struct Kind {
    tag: &'static str,
    /// How many of a cell's games it touches.
    games: fn(&Plan, &Cell, &CellProgress) -> u64,
    /// From the games in words, such as `12 games`, and the cells, such as `cells 0, 2`.
    sentence: fn(&str, &str) -> String,
}

const REPEATS: Kind = Kind {
    tag: "repeats",
    games: |_, _, progress| progress.tally.distinct().unwrap_or(0),
    sentence: |games, cells| {
        let games = games.replace("game", "distinct game");
        format!("A game played again adds no evidence, which leaves {games}: {cells}.")
    },
};

const KINDS: &[Kind] = &[
    Kind {
        tag: "stand_in",
        games: |_, cell, _| cell.stand_in.into(),
        sentence: |_, cells| {
            format!("Played on a stand-in maze, so not comparable with published figures: {cells}.")
        },
    },
    REPEATS,
    Kind {
        tag: "capped",
        games: |plan, _, progress| {
            let endings = plan.scoring.endings.iter().zip((0..).map(Ending));
            let cut = endings.filter(|(name, _)| CUT_SHORT.contains(&name.as_str()));
            cut.map(|(_, ending)| progress.tally.count(ending)).sum()
        },
        sentence: |games, cells| format!("A limit on steps cut {games} short: {cells}."),
    },
    Kind {
        tag: "clock",
        games: |_, cell, _| cell.is_clocked().into(),
        sentence: |_, cells| format!("Limited by a clock, and so not repeatable: {cells}."),
    },
    Kind {
        tag: "unrepeatable",
        games: |_, cell, progress| {
            (progress.unrepeatable || !cell.is_repeatable() && !cell.is_clocked()).into()
        },
        sentence: |_, cells| format!("Not decided by the seed, and so not repeatable: {cells}."),
    },
    Kind {
        tag: "faults",
        games: |_, _, progress| progress.tally.fault_count(),
        sentence: |games, cells| {
            format!("A crash, a time-out or an illegal move decided {games}: {cells}.")
        },
    },
    Kind {
        tag: "failed",
        games: |_, _, progress| {
            (progress.status() == Status::Failed && !progress.is_given_up()).into()
        },
        sentence: |_, cells| format!("Could not be played: {cells}."),
    },
    Kind {
        tag: "given_up",
        games: |_, _, progress| progress.is_given_up().into(),
        sentence: |_, cells| format!("Given up on, as every game ran out of time: {cells}."),
    },
    Kind {
        tag: "sequential",
        games: |_, _, progress| {
            matches!(progress.decision, Some(Decision::H0 | Decision::H1)).into()
        },
        sentence: |_, cells| {
            format!("Stopped by a sequential test, so the figures lean to its verdict: {cells}.")
        },
    },
];

impl Kind {
    fn games_in(&self, results: &Results, cell: usize) -> u64 {
        (self.games)(&results.plan, &results.plan.cells[cell], &results.cells[cell])
    }

    fn in_words(&self, results: &Results, cells: impl Iterator<Item = usize>) -> Option<String> {
        let touched = cells.map(|cell| (cell, self.games_in(results, cell)));
        let (cells, games): (Vec<_>, Vec<_>) = touched.filter(|&(_, games)| games > 0).unzip();
        let games = words::counted(games.iter().sum(), "game");
        let named = match cells.len() {
            0 => return None,
            count if count > 2 && count == results.cells.len() => "all cells".to_owned(),
            _ => words::numbered("cell", &cells),
        };
        Some((self.sentence)(&games, &named))
    }
}

/// A word for each caveat that any of the cells has.
pub fn tags(results: &Results, cells: &BTreeSet<usize>) -> Vec<String> {
    let applies = |kind: &&Kind| cells.iter().any(|&cell| kind.games_in(results, cell) > 0);
    KINDS.iter().filter(applies).map(|kind| kind.tag.to_owned()).collect()
}

/// A sentence for each caveat that any of the cells has, then what the planner had to say.
pub fn sentences(results: &Results, cells: &BTreeSet<usize>) -> Vec<String> {
    let own = KINDS.iter().filter_map(|kind| kind.in_words(results, cells.iter().copied()));
    let notes = results.plan.notes.iter().filter(|note| *note != Plan::CLOCK_NOTE);
    own.chain(notes.map(|note| format!("Note: {note}.")))
        .chain(unmeasured(results, cells))
        .collect()
}

/// A run that was resumed with `--cost` knows nothing of the cost of its earlier games.
fn unmeasured(results: &Results, cells: &BTreeSet<usize>) -> Option<String> {
    let of_cell = |&cell: &usize| {
        results.cells[cell].tally.games.saturating_sub(super::cost::total(results, cell).1)
    };
    let games = results.plan.cost.then(|| cells.iter().map(of_cell).sum())?;
    (games > 0).then(|| {
        let games = words::counted(games, "game");
        format!(
            "The costs leave out {games} played without --cost; a run without --resume has all."
        )
    })
}

/// The repeats that only playing could show, for whoever sees no table.
pub fn of_repeats(results: &Results) -> Option<String> {
    let cells = (0..results.cells.len()).filter(|&cell| !results.cells[cell].tally.is_exact());
    REPEATS.in_words(results, cells)
}

/// The sentences for all cells, led by the run's name if there are several.
pub fn of_runs(runs: &[Results]) -> Vec<String> {
    let of_run = |results: &Results| {
        let lead = if runs.len() > 1 { format!("{}: ", results.plan.name) } else { String::new() };
        let all = sentences(results, &(0..results.cells.len()).collect());
        all.into_iter().map(move |sentence| format!("{lead}{sentence}"))
    };
    runs.iter().flat_map(of_run).collect()
}

/// What the intervals of pooled rows cover, and what they do not.
pub(super) fn of_pooling(pooling: &Pooling, rows: &[Row]) -> Vec<String> {
    let sampled = |column: &String| {
        let splits = rows.iter().flat_map(|row| &row.group.splits);
        let counts = splits.filter(|split| split.column == *column).map(|split| split.parts.len());
        let counts: BTreeSet<_> = counts.collect();
        let count = match (counts.first()?, counts.last()?) {
            (fewest, most) if fewest == most => fewest.to_string(),
            (fewest, most) => format!("{fewest} to {most}"),
        };
        Some(format!("The intervals count the {count} values of {column} as a sample."))
    };

    let mut sentences: Vec<_> = pooling.sampled.iter().filter_map(sampled).collect();
    if !pooling.fixed.is_empty() {
        sentences.push(format!(
            "The intervals treat the pooled values of {} as fixed; --over counts them as a sample.",
            pooling.fixed.join(", ")
        ));
    }

    sentences
}
