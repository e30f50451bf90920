//! A checked experiment. It is saved in run.json, so its fields are part of that format.

mod cell;
mod choice;
mod column_names;
mod criteria;
mod deals;
mod figures;
mod forfeits;
mod headed;
mod keys;
mod labels;
mod luck;
mod measures;
mod titles;

use std::ops::RangeInclusive;
use std::sync::Arc;

use arena_core::catalogue::{AnyGame, Catalogue, GameSource};
use arena_core::model::{Ending, InputError, ScoreSum, Scoring};
use arena_core::play::Conditions;
pub use cell::{AgentConfig, Cell};
pub use choice::CellChoice;
pub(crate) use choice::Chosen;
pub(crate) use column_names::{ColumnNames, OWN_COLUMNS};
pub use criteria::{GradingRule, Published, Sprt, Stop};
pub(super) use deals::distinct_starts;
pub use deals::{Repetition, ScoreMultiplier};
pub use figures::{Figure, FigureSource, Measure, MoveCost, Prominence, ReportedNames};
pub use forfeits::{FORFEIT_KINDS, ForfeitKind};
pub use headed::HeadedColumns;
pub(crate) use keys::params_identity;
pub(crate) use luck::{SAMPLE_SIZE, TRAINING_SEED};
pub use measures::{DeclaredMeasure, MeasurePlace};
use serde::{Deserialize, Serialize};

use crate::table::Wording;

/// The most cells in one plan.
pub(super) const MAX_CELLS: usize = 10_000;
/// How many games a cell may have.
pub(super) const RUNS: RangeInclusive<i64> = 1..=1_000_000_000;
/// The seeds that a spec may give.
pub(super) const SEEDS: RangeInclusive<i64> = 0..=i64::MAX;

/// Everything needed to play an experiment, and to report on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The name of its folder in `results/`.
    pub name: String,
    /// The game's name.
    pub game: String,
    /// The revision of the game's rules.
    pub revision: u32,
    /// Whether the game is written in Python.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_python: bool,
    /// What fixes every game.
    pub seed: u64,
    /// Whether the user chose the seed, in the spec or by a flag.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_seed_given: bool,
    /// What the game counts. It is saved, so that results can be reported without the game.
    pub scoring: Scoring,
    /// Whether the agents meet each other, as the spec names no opponents.
    pub round_robin: bool,
    /// The parameters that get a column.
    pub shown: ShownKeys,
    /// The user's own measures, as far as the spec names them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<DeclaredMeasure>,
    /// When a cell may end before its last game.
    pub stop: Option<Stop>,
    /// Other people's figures for some cells.
    pub published: Vec<Published>,
    /// What `arena grade` gives points for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<GradingRule>,
    /// The user's title and headings. They have no bearing on the games.
    #[serde(default, skip_serializing_if = "Wording::is_empty")]
    pub wording: Wording,
    /// The rows of the table, in order.
    pub cells: Vec<Cell>,
    /// The spec as it was written.
    pub text: String,
    /// The `--set`s that were applied to it.
    pub overrides: Vec<String>,
    /// What the user was told before the run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Whether the cost of each move is measured.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cost: bool,
}

/// The keys of the parameters and labels that get a column. They are saved as a list of the three lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[Vec<String>; 3]", into = "[Vec<String>; 3]")]
pub struct ShownKeys {
    /// Those of the set-up.
    pub setup: Vec<String>,
    /// Those of any agent.
    pub agent: Vec<String>,
    /// Those of any opponent.
    pub opponent: Vec<String>,
}

impl From<[Vec<String>; 3]> for ShownKeys {
    fn from([setup, agent, opponent]: [Vec<String>; 3]) -> Self {
        Self { setup, agent, opponent }
    }
}

impl From<ShownKeys> for [Vec<String>; 3] {
    fn from(shown: ShownKeys) -> Self {
        [shown.setup, shown.agent, shown.opponent]
    }
}

impl Plan {
    /// The note on clocks. Tables leave it out, and name the cells that it applies to.
    pub const CLOCK_NOTE: &str = "a clock limits some agents, so this run is not repeatable";

    /// The game that it was planned for.
    pub fn find_game(&self, catalogue: &Catalogue) -> Result<Arc<dyn AnyGame>, InputError> {
        catalogue.game_from(&self.game, GameSource::Played(self.revision))
    }

    /// What the play loop needs to know of a cell.
    pub fn conditions(&self, cell: &Cell) -> Conditions {
        Conditions {
            seed: self.seed,
            seating: cell.seating(),
            memoryless: cell.agents().all(|agent| agent.memoryless),
            keep_moves: self.in_python || cell.agents().any(|agent| agent.keeps_moves),
            timed: self.cost,
            score_sum: match self.scoring.sum {
                Some(ScoreSum::Constant(sum)) if self.round_robin => Some(sum),
                _ => None,
            },
        }
    }

    /// Whether it is a round robin of more than one agent.
    pub fn has_rivals(&self) -> bool {
        let has_two_agents = |cell: &Cell| cell.agents().any(|other| *other != cell.agent);
        self.round_robin && self.cells.iter().any(has_two_agents)
    }

    /// Whether a game that ended in this way was lost, or not completed.
    pub fn is_loss(&self, ending: Ending) -> bool {
        let is_draw = self.scoring.is_match() && ending == Ending::DRAW;
        ending != Ending::WIN && !is_draw
    }

    /// Whether any cell runs a program.
    pub fn is_outside(&self) -> bool {
        self.cells.iter().any(Cell::is_outside)
    }

    /// Says whether the agents that `each` found run in a sandbox.
    pub(super) fn set_sandboxed(&mut self, sandboxed: bool) {
        let agents = self.cells.iter_mut().flat_map(Cell::agents_mut);
        for submission in agents.filter_map(|agent| agent.params.submission.as_mut()) {
            submission.sandboxed = sandboxed;
        }
    }

    /// The same experiment with other cells, and without what refers to its own.
    pub fn with_cells(&self, cells: Vec<Cell>) -> Self {
        Self {
            name: self.name.clone(),
            game: self.game.clone(),
            scoring: self.scoring.clone(),
            shown: self.shown.clone(),
            measures: self.measures.clone(),
            stop: self.stop.clone(),
            published: Vec::new(),
            marks: self.marks.clone(),
            wording: self.wording.clone(),
            cells,
            text: self.text.clone(),
            overrides: self.overrides.clone(),
            notes: Vec::new(),
            ..*self
        }
    }

    /// Whether another plan asks for the very same games, in the same rows.
    pub fn plays_as(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Cell, &Cell)| {
            a.key == b.key && a.runs == b.runs && self.labels(a) == other.labels(b)
        };
        self.stop == other.stop
            && self.cells.len() == other.cells.len()
            && self.cells.iter().zip(&other.cells).all(is_same)
    }
}
