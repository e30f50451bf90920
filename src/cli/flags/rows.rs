//! The flags that choose the rows of a report.

use arena_core::model::Error;
use arena_lab::analysis::{Condition, ConditionError, RowOptions};
use arena_report::output::check_row_options;
use clap::value_parser;

#[derive(clap::Args)]
#[command(next_help_heading = "Rows")]
pub(crate) struct RowArgs {
    /// One row for each game, in place of one for each cell
    #[arg(long)]
    per_game: bool,
    /// One row for each decision, with the position, the legal moves and the move
    #[arg(long)]
    per_move: bool,
    /// One row for each agent of a round robin, with its rating and the cross table
    #[arg(long)]
    ranking: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Sort the rows by a column, best first
    #[arg(long, value_name = "COLUMN")]
    sort: Option<String>,
    /// With --sort, worst first
    #[arg(long)]
    reverse: bool,
    /// Show one figure as a grid over two columns
    #[arg(long, value_name = "DOWN,ACROSS", value_delimiter = ',')]
    pivot: Vec<String>,
    /// The figure of the grid or the chart [default: avg_score]
    #[arg(long, value_name = "COLUMN")]
    value: Option<String>,
    /// The horizontal axis of the chart [default: the swept number with the most values]
    #[arg(long, value_name = "COLUMN")]
    x: Option<String>,
}

impl RowArgs {
    pub fn options(self) -> Result<RowOptions, Error> {
        let Self { per_game, per_move, ranking, selection, sort, reverse, pivot, value, x } = self;
        let options = RowOptions {
            per_game,
            per_move,
            ranking,
            sort,
            reverse,
            pivot,
            value,
            x,
            ..selection.options()
        };
        check_row_options(&options)?;
        Ok(options)
    }
}

/// The flags that pool and select rows, for every command that prints figures.
#[derive(clap::Args)]
#[command(next_help_heading = "Rows")]
pub(crate) struct SelectionArgs {
    /// One row for each value of these columns, such as `agent`, with the games of all its cells
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    by: Vec<String>,
    /// Average over these columns, such as `training_seed`; the intervals then allow for how much
    /// their values differ
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    over: Vec<String>,
    /// Only the rows with this value; also !=, <, <=, >, >= and lists, as in agent=greedy,cycle
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = parse_conditions)]
    conditions: Vec<Conditions>,
    /// Only these columns, in this order
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    columns: Vec<String>,
    /// Only the first N rows, after sorting
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    top: Option<u64>,
}

/// The value of one `--where`.
#[derive(Clone)]
struct Conditions(Vec<Condition>);

fn parse_conditions(text: &str) -> Result<Conditions, ConditionError> {
    Condition::parse_list(text).map(Conditions)
}

impl SelectionArgs {
    pub fn options(self) -> RowOptions {
        let Self { by, over, conditions, columns, top } = self;
        let conditions = conditions.into_iter().flat_map(|typed| typed.0).collect();
        RowOptions { by, over, conditions, columns, top, ..RowOptions::default() }
    }
}
