//! The rules: cards, the plays that they make, the deal, the bidding, and what each seat sees.

mod auction;
mod cards;
mod choices;
mod deal;
mod play;
mod state;
mod table;
mod view;

pub use auction::{Auction, TOP_BID};
#[cfg(test)]
pub(super) use cards::Stock;
#[cfg(test)]
pub(super) use cards::hand;
pub use cards::{ACE, BIG_JOKER, Hand, RANKS, Rank, SMALL_JOKER, TWO};
pub(super) use cards::{FastMap, LETTERS, Ranks, letter};
pub use choices::Choices;
pub(super) use choices::{Playout, classify};
pub(super) use deal::Deal;
pub(super) use play::{Kickers, Shape, Variant};
pub use play::{Kind, Play};
pub use state::{Move, State};
pub use table::{CardPlay, Hands};
pub(super) use table::{MAX_PLAYERS, MOST_BOMBS, NO_LIMIT, turns_between};
pub use view::View;
