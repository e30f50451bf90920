//! The parts that pages are made of.

mod charts;
mod distributions;
mod heat_maps;
mod replays;
mod table;
mod text;

pub use charts::charts;
pub use distributions::distributions;
pub use heat_maps::heat_maps;
pub use replays::{ShownCell, replays};
pub use table::{answer_and_tables, cross_table, table, worded};
pub use text::{answer, code, headline, note, warning};
