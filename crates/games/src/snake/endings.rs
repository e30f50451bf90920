//! The ways in which a game of Snake ends.

use arena_core::model::Ending;

pub(super) const ENDINGS: [&str; 4] = ["completed", "died", "looped", "starved"];
pub(super) const COMPLETED: Ending = Ending(0);
pub(super) const DIED: Ending = Ending(1);
pub(super) const LOOPED: Ending = Ending(2);
pub(super) const STARVED: Ending = Ending(3);
