//! The table as piles of cards, and the moves that a person types.

use arena_core::model::{
    Drawable, Frame, Game, Gesture, InputError, Legend, MoveWords, Picture, Pile, Place, Seat,
};
use arena_core::text::words::counted;

use super::notation::cards::{read_bid, read_play};
use super::rules::{Auction, Choices, Move, Play, State, View};
use super::{DouDizhu, words};

impl Drawable for DouDizhu {
    const LEGEND: Legend =
        Legend { remark: "T is a ten, B the black joker and R the red", ..Legend::NONE };

    fn frame(&self, state: &State, viewer: Option<Seat>) -> Frame {
        Frame { caption: caption(state), picture: Picture::Cards(piles(state, viewer)) }
    }

    fn mark_move(&self, state: &State, mv: Move) -> Option<Place> {
        // Each seat has two piles, of which its hand is the first.
        let pile = 2 * state.turn()?;
        Some(match mv {
            Move::Play(play) if !play.is_pass() => Place::Cards { pile, cards: play.to_string() },
            _ => Place::Word { pile, word: mv.to_string() },
        })
    }

    fn describe_move(&self, state: &State, seat: Seat, mv: Move) -> MoveWords {
        words::describe(state, seat, mv)
    }

    fn read_gesture(&self, view: View, gesture: Gesture) -> Result<Move, InputError> {
        let Gesture::Text(text) = gesture else {
            return Err("type the cards to play, or `pass`".into());
        };
        if let Some(auction) = view.auction() {
            let bid = read_bid(text).map(Move::Bid).filter(|&bid| self.is_legal(view, bid));
            let raises = ["1, 2 or 3", "2 or 3", "3"][usize::from(auction.to_beat())];
            return bid.ok_or_else(|| format!("type `pass`, or bid {raises}").into());
        }

        let play = read_play(view.variant(), text)?;
        if !view.choices().allows(play) {
            return Err(why_illegal(play, &view.choices()).into());
        }
        Ok(Move::Play(play))
    }
}

fn why_illegal(play: Play, choices: &Choices) -> String {
    if play.is_pass() {
        "you lead, so you may not pass".to_owned()
    } else if !choices.hand.contains(play.cards) {
        format!("your hand lacks {}", play.cards.saturating_sub(choices.hand))
    } else if play.beats(choices.last) {
        "your bid allows no more bombs".to_owned()
    } else {
        format!("{play} does not beat {}", choices.last)
    }
}

/// Each seat's hand and latest turn, and then the stake. Without a `viewer`, every card shows.
fn piles(state: &State, viewer: Option<Seat>) -> Vec<Pile> {
    let table = &state.table;
    let turns = open_turns(state);
    let shows_all = table.players() == 2 || table.winner().is_some();
    let on_table = |label: String, cards: String| Pile { label, cards, ..Pile::default() };

    let mut piles = Vec::new();
    for seat in 0..table.players() {
        let hand = table.hands[seat];
        let cards = match viewer {
            Some(viewer) if viewer != seat && !shows_all => {
                Pile::FACE_DOWN.to_string().repeat(hand.len().into())
            }
            _ => hand.to_string(),
        };
        // The padding keeps the cards in their columns as the hands shrink.
        let size = counted(hand.len().into(), "card");
        let label = format!("seat {seat}, {}{size:>8}", role(state, seat));
        piles.push(Pile { label, cards, is_held: true, is_to_move: state.turn() == Some(seat) });

        piles.push(match turns.iter().rfind(|(by, _)| *by == seat) {
            Some((_, Move::Play(play))) if !play.is_pass() => {
                on_table("played".to_owned(), play.cards.to_string())
            }
            Some((_, other)) => on_table(other.to_string(), String::new()),
            None => Pile::default(),
        });
    }

    let kitty = viewer.map_or(state.kitty, |seat| View::new(state, seat).kitty());
    piles.push(if kitty.is_empty() {
        on_table(format!("stake {}", state.stake()), String::new())
    } else {
        on_table(format!("stake {}, extra cards", state.stake()), kitty.to_string())
    });
    piles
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
        None if seat == state.table.landlord() => "landlord, ",
        None => "peasant,  ",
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
