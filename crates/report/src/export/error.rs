//! The ways in which a format can refuse a report.

use arena_core::model::Error;
use itertools::Itertools;

use super::{EXPORTERS, Exporter};

/// Why a format cannot show what was asked for. Each message names one that can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    /// A format with charts is asked for a plain table.
    #[error(
        "{} show the results of `arena run` and `arena report`; here choose {}",
        names(Exporter::has_charts, "and"),
        names(|exporter| !exporter.has_charts(), "or")
    )]
    OnlyForRuns,
    /// A chart alone is asked of a table that comes as a page, with any charts in it.
    #[error("this table has no chart of its own; for a page write html")]
    NoChart,
    /// `--per-move` is asked of a format that is not text.
    #[error("this format has no room for every move; for --per-move choose csv or jsonl")]
    NoRoomForMoves,
    /// `--per-game` is asked of a format with charts.
    #[error("pages and charts sum the games up; for --per-game choose csv, json or xlsx")]
    NoRoomForGames,
    /// `--value` is given, and there is neither a grid nor a chart.
    #[error(
        "--value chooses the figure of a grid or a chart; add --pivot, or write {}",
        names(Exporter::has_charts, "or")
    )]
    UnusedValue,
    /// `--x` is given, and there is no chart.
    #[error("--x chooses the axis of a chart; write {}", names(Exporter::has_charts, "or"))]
    UnusedAxis,
}

impl From<ExportError> for Error {
    fn from(error: ExportError) -> Self {
        Self::Usage(error.to_string())
    }
}

/// Some formats as a list in words, such as `svg, png or pdf`.
fn names(is_listed: fn(&Exporter) -> bool, conjunction: &str) -> String {
    let listed = EXPORTERS.iter().filter(|exporter| is_listed(exporter));
    let mut names = listed.map(|exporter| exporter.name).collect_vec();
    let last = names.pop().unwrap_or_default();
    format!("{} {conjunction} {last}", names.join(", "))
}
