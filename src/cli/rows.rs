//! The flags that pool and choose rows, for every command that prints figures.

use arena_lab::analysis::{Condition, RowOptions};
use clap::value_parser;

#[derive(clap::Args)]
#[command(next_help_heading = "Rows")]
pub(super) struct ChoiceArgs {
    /// Pool the cells that agree in these columns, such as `agent`
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    by: Vec<String>,
    /// Pool over these columns and count their values as a sample, such as `training_seed`
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    over: Vec<String>,
    /// Only the rows with this value; also !=, <, <=, >, >= and lists, as in agent=greedy,cycle
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = conditions)]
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

fn conditions(text: &str) -> Result<Conditions, String> {
    Condition::parse_all(text).map(Conditions)
}

impl ChoiceArgs {
    pub fn options(self) -> RowOptions {
        let Self { by, over, conditions, columns, top } = self;
        let conditions = conditions.into_iter().flat_map(|typed| typed.0).collect();
        RowOptions { by, over, conditions, columns, top, ..RowOptions::default() }
    }
}
