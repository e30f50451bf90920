//! The table as piles of cards.

use arena_core::model::{Frame, Legend, Picture, Pile, Seat};

use super::rules::auction::Auction;
use super::rules::state::{Move, State};
use super::rules::view::View;

pub(super) const LEGEND: Legend =
    Legend { remark: "T is a ten, B the black joker and R the red", ..Legend::NONE };

/// Draws the game for `viewer`, or with every card showing for `None`.
pub(super) fn draw(state: &State, viewer: Option<Seat>) -> Frame {
    let table = &state.table;
    let turns = open_turns(state);
    let shows_all = table.players() == 2 || table.winner().is_some();
    let laid = |label: String, cards: String| Pile { label, cards, ..Pile::default() };

    let mut piles = Vec::new();
    for seat in 0..table.players() {
        let hand = table.hands[seat];
        let cards = match viewer {
            Some(viewer) if viewer != seat && !shows_all => {
                Pile::FACE_DOWN.to_string().repeat(hand.len().into())
            }
            _ => hand.to_string(),
        };
        let label = format!("seat {seat} {:8} {:2}", role(state, seat), hand.len());
        piles.push(Pile { label, cards, is_held: true, is_to_move: state.turn() == Some(seat) });

        piles.push(match turns.iter().rfind(|(by, _)| *by == seat) {
            Some((_, Move::Play(play))) if !play.is_pass() => {
                laid("played".to_owned(), play.cards.to_string())
            }
            Some((_, other)) => laid(other.to_string(), String::new()),
            None => Pile::default(),
        });
    }

    let kitty = viewer.map_or(state.kitty, |seat| View::new(state, seat).kitty());
    piles.push(if kitty.is_empty() {
        laid(format!("stake {}", state.stake()), String::new())
    } else {
        laid(format!("stake {}, extra cards", state.stake()), kitty.to_string())
    });
    Frame { caption: caption(state), picture: Picture::Cards(piles) }
}

/// The bids of an auction that is still open, or the plays of the trick that is.
fn open_turns(state: &State) -> Vec<(Seat, Move)> {
    if state.bidder.is_some() {
        let bids = state.auction.iter().flat_map(Auction::bids);
        return bids.map(|(seat, bid)| (seat, Move::Bid(bid))).collect();
    }

    let mut trick = Vec::new();
    let mut passes = 0;
    for (seat, play) in state.plays() {
        trick.push((seat, Move::Play(play)));
        passes = if play.is_pass() { passes + 1 } else { 0 };
        if passes == state.table.players() - 1 {
            trick.clear();
        }
    }
    trick
}

fn role(state: &State, seat: Seat) -> &'static str {
    match state.bidder {
        Some(_) => "",
        None if seat == state.table.landlord() => "landlord",
        None => "peasant",
    }
}

fn caption(state: &State) -> String {
    let table = &state.table;
    if let (Some(seat), Some(auction)) = (state.bidder, &state.auction) {
        return format!("Seat {seat} to pass or bid {} or more", auction.to_beat() + 1);
    }

    match table.winner() {
        Some(seat) if seat == table.landlord() => "The landlord wins".to_owned(),
        Some(_) if table.players() == 2 => "The peasant wins".to_owned(),
        Some(_) => "The peasants win".to_owned(),
        None if table.last.is_pass() => format!("Seat {} to lead", table.turn()),
        None => {
            format!("Seat {} to beat {} from seat {}", table.turn(), table.last, table.holder())
        }
    }
}
