//! The ways in which a game of Snake ends.

use arena_core::model::Ending;

pub(crate) const ENDINGS: [&str; 4] = ["completed", "died", "looped", "starved"];
pub(crate) const COMPLETED: Ending = Ending(0);
pub(crate) const DIED: Ending = Ending(1);
pub(crate) const LOOPED: Ending = Ending(2);
pub(crate) const STARVED: Ending = Ending(3);
