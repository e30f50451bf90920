//! The table as lines of text.

use super::cards::Hand;
use super::rules::auction::Auction;
use super::rules::state::{Move, State};
use super::rules::view::View;
use crate::model::{Frame, Picture, Seat};

/// Draws the game for `viewer`, or with every card showing for `None`.
pub(super) fn draw(state: &State, viewer: Option<Seat>) -> Frame {
    let table = &state.table;
    let bids =
        state.auction.iter().flat_map(Auction::bids).map(|(seat, bid)| (seat, Move::Bid(bid)));
    let turns: Vec<_> =
        bids.chain(state.plays().map(|(seat, play)| (seat, Move::Play(play)))).collect();
    let shows_all = table.players() == 2 || table.winner().is_some();

    let mut lines = Vec::new();
    for seat in 0..table.players() {
        let hand = table.hands[seat];
        let cards = match viewer {
            Some(viewer) if viewer != seat && !shows_all => "#".repeat(hand.len().into()),
            _ => hand.to_string(),
        };
        let mark = if state.turn() == Some(seat) { '>' } else { ' ' };
        lines.push(format!("{mark} seat {seat} {:8} {:2}  {cards}", role(state, seat), hand.len()));
        let latest = turns.iter().rfind(|(by, _)| *by == seat);
        lines.push(latest.map_or(String::new(), |(_, mv)| format!("{:22}last: {mv}", "")));
    }

    let kitty = viewer.map_or(state.kitty, |seat| View::new(state, seat).kitty());
    lines.push(String::new());
    lines.push(footer(state, kitty));
    Frame { caption: caption(state), picture: Picture::Text(lines) }
}

fn role(state: &State, seat: Seat) -> &'static str {
    match state.bidder {
        Some(_) => "",
        None if seat == state.table.landlord() => "landlord",
        None => "peasant",
    }
}

fn footer(state: &State, kitty: Hand) -> String {
    let stake = format!("  stake {}", state.stake());
    if kitty.is_empty() { stake } else { format!("{stake}, the landlord's extra cards {kitty}") }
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
