//! Where a task's result goes, and in which format. Every file that a user names is opened here,
//! for the command line and for Python alike.
//!
//! A place is opened before the work starts, so that a bad path or format costs no games.

mod destination;
mod game;
mod headings;
mod report;
mod rows;
mod student_pages;
mod tuned_spec;

pub use destination::Destination;
pub use game::{GameOutput, check_speed};
pub use headings::{check_headings, check_report_headings};
pub use report::{Output, OutputOptions, parse_delimiter};
pub use rows::{check_report, check_row_options, report_on_runs};
pub use student_pages::StudentPages;
pub use tuned_spec::TunedSpecFile;
