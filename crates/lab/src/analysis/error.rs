//! The ways in which a request for rows can be wrong.

use arena_core::model::Error;

/// Why the rows that were asked for cannot be given. Each message names the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AnalysisError {
    /// A flag names a column that the table lacks.
    #[error("{flag}: there is no column `{typed}`; {advice}")]
    UnknownColumn {
        /// The flag.
        flag: &'static str,
        /// What it was given.
        typed: String,
        /// The nearest name, and all of them.
        advice: String,
    },
    /// `--where` asks for a value that no cell has.
    #[error("--where: no row has {column} = `{typed}`; {advice}")]
    UnknownValue {
        /// The column, as typed.
        column: String,
        /// The value, as typed.
        typed: String,
        /// The nearest value, and all of them.
        advice: String,
    },
    /// `--by` and `--over` both name this column.
    #[error("--by keeps `{0}` apart and --over pools it; name it in one of them")]
    KeptAndPooled(String),
    /// `--pivot` has too few columns, or too many.
    #[error("--pivot takes two different columns, such as --pivot depth,ghosts")]
    PivotAxes,
    /// `--ranking` is asked of this run, which is no round robin.
    #[error(
        "--ranking rates a round robin, and {0} is none: that is a match without `opponents`; here use --sort"
    )]
    NotRoundRobin(String),
    /// The rows of a ranking are not its agents.
    #[error(
        "--ranking has a row for each agent; keep `agent` apart, and no column of the opponent"
    )]
    RankingWithoutAgents,
    /// The two runs of a comparison are of these games.
    #[error("one run is of {0} and the other of {1}; compare runs of one game")]
    DifferentGames(String, String),
    /// A comparison names a row that the run lacks.
    #[error("there is no {noun} {number}; the {noun}s are 0 to {last}")]
    UnknownRow {
        /// `cell`, or `row` if they are pooled.
        noun: &'static str,
        /// The number that was asked for.
        number: usize,
        /// The highest that there is.
        last: usize,
    },
    /// No row of one run is like a row of the other.
    #[error("the runs have no cell in common; name one of the first with --baseline")]
    NothingInCommon,
    /// A single run has no two rows that can be paired.
    #[error("a comparison takes a second run, or two cells (in a match, with the same `seat`)")]
    NothingToCompare,
    /// Agents are to be compared, and their round robin favours some of them.
    #[error(
        "this round robin plays each pair from one side only, which favours some agents; play it with seat = \"both\", or give cells by number"
    )]
    OneSidedRoundRobin,
    /// `--require` is given for one run, with nothing to measure against.
    #[error("--require needs something to beat; give --baseline, or an earlier run first")]
    NoBaseline,
    /// A comparison has more pairs than this.
    #[error("that is over {0} pairs of cells; narrow it with --cells or --baseline")]
    TooManyPairs(usize),
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        Self::Usage(error.to_string())
    }
}

/// Why the value of a `--where` cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConditionError {
    /// It has no column and operator.
    #[error("write COLUMN=VALUE, as in agent=greedy; or use != < <= > >=")]
    Syntax,
    /// It orders by this text.
    #[error("< and > take a number, and `{0}` is none")]
    NotANumber(String),
}
