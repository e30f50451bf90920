//! What a reader must know before trusting a row. Every table, chart and page takes it from here:
//! programs get a caveat's tag in the column `caveats`, and people its sentence below the table.

use std::collections::BTreeSet;
use std::fmt;

use arena_core::model::Ending;
use arena_core::text::words;
use itertools::Itertools;

use super::cost::Measured;
use super::pool::{Group, Member, Pooling};
use crate::runner::FailureKind;
use crate::spec::{Plan, Scoring};
use crate::stats::Decision;
use crate::store::Results;
use crate::table::{Column, Section};

/// The endings that a limit on steps brings about, and the set-up's key for each.
const STEP_LIMITS: [(&str, &str); 2] = [("capped", "max_steps"), ("starved", "max_hungry_steps")];

/// Something that a reader must know. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// `--where` or `--top` leaves rows out.
    HiddenRows {
        /// How many rows are shown.
        shown: usize,
        /// How many there are.
        total: usize,
    },
    /// The intervals count a pooled column's values as a sample.
    Sampled {
        /// The column's name.
        column: String,
        /// The fewest values behind a row.
        fewest: usize,
        /// The most.
        most: usize,
    },
    /// The intervals hold only for the pooled values of these columns.
    Fixed(Vec<String>),
    /// Something is true of some cells.
    Cells {
        /// What is true of them.
        kind: CellCaveat,
        /// Their numbers.
        cells: Vec<usize>,
        /// How many cells the run has.
        total: usize,
        /// How many of their games it concerns, where its sentence counts them.
        games: u64,
    },
    /// What the user was told before the run.
    PlanNote(String),
    /// So many games were played without `--cost`, before the run was resumed with it.
    Unmeasured(u64),
    /// The spec expects a measure of this name from the agents, and none has reported it.
    Unreported(String),
}

/// What a reader must know about a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellCaveat {
    /// It was played on a substitute for the maze that it names.
    StandIn,
    /// Some of its games only repeat others.
    Repeats,
    /// A limit on steps ended some games.
    Capped,
    /// A clock limits an agent.
    Clock,
    /// Something other than the seed or a clock decides its games.
    Unrepeatable,
    /// Faults decided some games.
    Faults,
    /// It could not be played.
    Failed,
    /// It could not be played, through no fault of the row's own agent.
    RivalFailed,
    /// Every game ran out of time.
    GivenUp,
    /// A sequential test stopped it.
    Sequential,
}

impl CellCaveat {
    /// In the order in which they are reported.
    const ALL: [Self; 10] = [
        Self::StandIn,
        Self::Repeats,
        Self::Capped,
        Self::Clock,
        Self::Unrepeatable,
        Self::Faults,
        Self::Failed,
        Self::RivalFailed,
        Self::GivenUp,
        Self::Sequential,
    ];

    /// Its word in the column `caveats`.
    pub fn tag(self) -> &'static str {
        match self {
            Self::StandIn => "stand_in",
            Self::Repeats => "repeats",
            Self::Capped => "capped",
            Self::Clock => "clock",
            Self::Unrepeatable => "unrepeatable",
            Self::Faults => "faults",
            Self::Failed => "failed",
            Self::RivalFailed => "rival_failed",
            Self::GivenUp => "given_up",
            Self::Sequential => "sequential",
        }
    }

    /// Its sentence, up to the list of cells.
    fn statement(self, games: u64) -> String {
        let counted = |noun| words::counted(games, noun);
        match self {
            Self::StandIn => {
                "Played on a stand-in maze, so not comparable with published figures".to_owned()
            }
            Self::Repeats => format!(
                "A game played again adds no evidence, which leaves {}",
                counted("distinct game")
            ),
            Self::Capped => format!("A limit on steps cut {} short", counted("game")),
            Self::Clock => "Limited by a clock, and so not repeatable".to_owned(),
            Self::Unrepeatable => "Not decided by the seed, and so not repeatable".to_owned(),
            Self::Faults => {
                format!("A crash, a time-out or an illegal move decided {}", counted("game"))
            }
            Self::Failed | Self::RivalFailed => "Could not be played".to_owned(),
            Self::GivenUp => "Given up on, as every game ran out of time".to_owned(),
            Self::Sequential => {
                "Stopped by a sequential test, so the figures lean to its verdict".to_owned()
            }
        }
    }

    /// How many of a cell's games it concerns; or 1 if it is true of the cell as a whole.
    fn count_in(self, results: &Results, index: usize) -> u64 {
        let cell = &results.plan.cells[index];
        let progress = &results.cells[index];
        let tally = &progress.tally;
        let failure = progress.failure().map(|failure| failure.kind);
        match self {
            Self::StandIn => cell.stand_in.into(),
            Self::Repeats => tally.distinct().unwrap_or(0),
            Self::Capped => {
                step_limits(&results.plan.scoring).map(|limit| tally.count(limit.ending)).sum()
            }
            Self::Clock => cell.is_clocked().into(),
            Self::Unrepeatable => {
                (progress.unrepeatable || !cell.is_repeatable() && !cell.is_clocked()).into()
            }
            Self::Faults => tally.fault_count(),
            Self::Failed => failure.is_some_and(|kind| kind != FailureKind::GivenUp).into(),
            Self::RivalFailed => failure.is_some().into(),
            Self::GivenUp => (failure == Some(FailureKind::GivenUp)).into(),
            Self::Sequential => {
                matches!(progress.decision, Some(Decision::H0 | Decision::H1)).into()
            }
        }
    }

    /// The caveat for those of the cells of which it is true, if there are any.
    fn among(self, results: &Results, candidates: &BTreeSet<usize>) -> Option<Caveat> {
        let mut cells = Vec::new();
        let mut games = 0;
        for &cell in candidates {
            let count = self.count_in(results, cell);
            if count > 0 {
                cells.push(cell);
                games += count;
            }
        }

        let total = results.cells.len();
        (!cells.is_empty()).then_some(Caveat::Cells { kind: self, cells, total, games })
    }
}

impl Caveat {
    /// Its words in the column `caveats`. One that is about the whole table has none.
    pub fn tags(&self) -> Vec<String> {
        match self {
            Self::Cells { kind, .. } => vec![kind.tag().to_owned()],
            Self::Fixed(columns) => columns.iter().map(|name| format!("fixed:{name}")).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is only for whoever runs arena, and says nothing on what the figures mean.
    fn is_advice(&self) -> bool {
        matches!(self, Self::PlanNote(_) | Self::Unreported(_))
    }

    /// What the user could do about it.
    fn remedy(&self) -> Option<&'static str> {
        match self {
            Self::Fixed(_) => Some("--over counts pooled values as a sample."),
            Self::Unmeasured(_) => Some("A run without --resume has all the costs."),
            _ => None,
        }
    }
}

/// The sentences of some caveats.
#[derive(Default)]
pub struct Sentences {
    /// What the figures mean.
    pub notes: Vec<String>,
    /// What only the user of arena needs.
    pub advice: Vec<String>,
}

impl Sentences {
    /// Each sentence once.
    pub fn of(caveats: impl IntoIterator<Item = Caveat>) -> Self {
        let mut sentences = Self::default();
        sentences.add("", caveats);
        sentences
    }

    fn add(&mut self, lead: &str, caveats: impl IntoIterator<Item = Caveat>) {
        for caveat in caveats.into_iter().unique_by(Caveat::to_string) {
            let list = if caveat.is_advice() { &mut self.advice } else { &mut self.notes };
            list.push(format!("{lead}{caveat}"));
            self.advice.extend(caveat.remedy().map(|remedy| format!("{lead}{remedy}")));
        }
    }

    /// Puts them below the last of some sections.
    pub fn add_to(self, sections: &mut [Section]) {
        if let Some(last) = sections.last_mut() {
            last.notes.extend(self.notes);
            last.advice.extend(self.advice);
        }
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::HiddenRows { shown, total } => write!(out, "This shows {shown} of {total} rows."),
            Self::Sampled { column, fewest, most } => {
                let count = [fewest, most].into_iter().dedup().join(" to ");
                write!(out, "The intervals count the {count} values of {column} as a sample.")
            }
            Self::Fixed(columns) => write!(
                out,
                "The intervals treat the pooled values of {} as fixed.",
                columns.join(", ")
            ),
            Self::Cells { kind, cells, total, games } => {
                let is_all = cells.len() > 2 && cells.len() == *total;
                let cells = if is_all { "all cells" } else { &words::numbered("cell", cells) };
                write!(out, "{}: {cells}.", kind.statement(*games))
            }
            Self::PlanNote(note) => write!(out, "Note: {note}."),
            Self::Unreported(name) => {
                write!(out, "No agent has reported the measure `{name}`, which the spec names.")
            }
            Self::Unmeasured(games) => write!(
                out,
                "The costs leave out {} played before they were measured.",
                words::counted(*games, "game")
            ),
        }
    }
}

/// An ending that a limit on steps brings about, and not the rules.
pub(super) struct StepLimit {
    pub ending: Ending,
    /// The key of the set-up that sets the limit.
    pub key: &'static str,
}

pub(super) fn step_limits(scoring: &Scoring) -> impl Iterator<Item = StepLimit> {
    scoring.endings.iter().zip((0..).map(Ending)).filter_map(|(name, ending)| {
        let &(_, key) = STEP_LIMITS.iter().find(|(limited, _)| limited == name)?;
        Some(StepLimit { ending, key })
    })
}

/// The caveats of one row.
pub(super) fn of_group(results: &Results, group: &Group, pooling: Option<&Pooling>) -> Vec<Caveat> {
    // A row that names its opponent, as each cell's does, stands for both teams and has no rival.
    let has_rivals = pooling.is_some_and(|it| !it.kept.iter().any(Column::is_of_opponent));
    let is_excused = |member: &&Member| has_rivals && member.is_excused(results);
    let all = group.cells().collect();
    let own = group.members.iter().filter(|member| !is_excused(member));
    let own: BTreeSet<_> = own.map(|member| member.cell).collect();
    let has_failed = own.iter().any(|&cell| results.cells[cell].failure().is_some());

    let caveat = |kind: CellCaveat| match kind {
        CellCaveat::Failed | CellCaveat::GivenUp => kind.among(results, &own),
        CellCaveat::RivalFailed if has_failed => None,
        _ => kind.among(results, &all),
    };
    let mut caveats = CellCaveat::ALL.into_iter().filter_map(caveat).collect_vec();
    if group.members.len() > 1 {
        caveats.extend(pooling.and_then(of_fixed_columns));
    }
    caveats
}

/// The caveats of a table that shows some cells.
pub(super) fn of_cells(results: &Results, cells: &BTreeSet<usize>) -> Vec<Caveat> {
    // Only a row has a rival.
    let kinds = CellCaveat::ALL.into_iter().filter(|&kind| kind != CellCaveat::RivalFailed);
    let mut caveats = kinds.filter_map(|kind| kind.among(results, cells)).collect_vec();

    let notes = results.plan.notes.iter().filter(|note| *note != Plan::CLOCK_NOTE);
    caveats.extend(notes.cloned().map(Caveat::PlanNote));

    let expected = results.plan.measures.iter().filter(|measure| measure.source.is_none());
    let missing = expected.filter(|it| results.game_count() > 0 && !results.is_reported(&it.name));
    caveats.extend(missing.map(|measure| Caveat::Unreported(measure.name.clone())));

    if results.plan.cost {
        let unmeasured = |&cell: &usize| {
            results.cells[cell].tally.games.saturating_sub(Measured::of_cell(results, cell).games)
        };
        let games = cells.iter().map(unmeasured).sum();
        if games > 0 {
            caveats.push(Caveat::Unmeasured(games));
        }
    }
    caveats
}

/// What the intervals of pooled rows cover, and what they do not.
pub(super) fn of_pooling(pooling: &Pooling, groups: &[&Group]) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for column in &pooling.sampled {
        let splits = groups.iter().filter_map(|group| group.split(&column.name));
        if let Some((fewest, most)) = splits.map(|split| split.parts.len()).minmax().into_option() {
            caveats.push(Caveat::Sampled { column: column.name.clone(), fewest, most });
        }
    }

    caveats.extend(of_fixed_columns(pooling));
    caveats
}

fn of_fixed_columns(pooling: &Pooling) -> Option<Caveat> {
    let names = pooling.fixed.iter().map(|column| column.name.clone()).collect_vec();
    (!names.is_empty()).then_some(Caveat::Fixed(names))
}

/// The sentence on repeats that only playing could show, for whoever sees no table.
pub fn of_repeats(results: &Results) -> Option<String> {
    let cells = results.cells.iter().positions(|progress| !progress.tally.is_exact()).collect();
    CellCaveat::Repeats.among(results, &cells).map(|caveat| caveat.to_string())
}

/// The sentences for all cells, led by the run's name if there are several.
pub fn of_runs(runs: &[Results]) -> Sentences {
    let mut sentences = Sentences::default();
    for results in runs {
        let lead = if runs.len() > 1 { format!("{}: ", results.plan.name) } else { String::new() };
        sentences.add(&lead, of_cells(results, &(0..results.cells.len()).collect()));
    }
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caveat_has_tags_and_a_sentence() {
        let repeats =
            Caveat::Cells { kind: CellCaveat::Repeats, cells: vec![2], total: 3, games: 1 };
        assert_eq!(repeats.tags(), ["repeats"]);
        assert_eq!(
            repeats.to_string(),
            "A game played again adds no evidence, which leaves 1 distinct game: cell 2."
        );

        let fixed = Caveat::Fixed(vec!["size".to_owned(), "depth".to_owned()]);
        assert_eq!(fixed.tags(), ["fixed:size", "fixed:depth"]);
    }
}
