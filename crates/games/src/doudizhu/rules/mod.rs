//! The course of a game: the deal, the bidding, the play, and what each seat sees of them.

pub(super) mod auction;
pub(super) mod deal;
pub(super) mod state;
pub(super) mod table;
pub(super) mod view;
