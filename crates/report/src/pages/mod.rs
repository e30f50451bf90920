//! HTML pages, each one file that needs no other and no network.
//!
//! Everything but sorting and the player is plain markup. maud escapes every text, and no text of
//! a user's ever enters a script.

mod comparison;
mod game;
mod page;
mod parts;
mod player;
mod replayer;
mod review;
mod runs;
mod student;
mod tuning;

pub use comparison::comparison_page;
pub(crate) use game::game_page;
pub use page::Page;
pub use replayer::Replayer;
pub use review::review_page;
pub use runs::runs_page;
pub use student::{is_student_page, student_page};
pub use tuning::tuning_page;
