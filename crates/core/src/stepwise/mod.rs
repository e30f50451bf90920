//! Games that a caller steps through a move at a time: states, built-in players and environments.

mod environments;
mod open_game;
mod player;
mod saved;
mod state;

pub use environments::{Environments, Seeds};
pub use open_game::OpenGame;
pub use player::Player;
pub use state::State;

use crate::catalogue::Rules;
pub use crate::model::Spaces;
use crate::play::Seating;
pub use crate::play::{Arrays, Autoreset, ReplacedGame, Step};

/// Whether both are the same game under the same set-up. `seat` only says who sits where.
fn is_same_game(one: &dyn Rules, other: &dyn Rules) -> bool {
    if std::ptr::addr_eq(one, other) {
        return true;
    }

    let is_rule = |(key, _): &(&String, _)| *key != Seating::KEY;
    let ones = one.setup().values.iter().filter(is_rule);
    let others = other.setup().values.iter().filter(is_rule);
    one.facts().name == other.facts().name
        && ones.eq(others)
        && one.setup().attachments == other.setup().attachments
}
