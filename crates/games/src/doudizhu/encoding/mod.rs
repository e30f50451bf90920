//! Dou Dizhu as arrays. A layer has a value for each rank, and is read off the seat's view alone.

mod actions;

use actions::Actions;
use arena_core::model::{Encoding, InputError, Layer, Position, Seat};
use serde_json::json;

use super::rules::{Hand, MOST_BOMBS, Move, RANKS, State, Variant, View};
use super::{DouDizhu, notation};

/// The layers before those of the seats.
const SHARED_LAYERS: [&str; 4] = ["hand", "unseen", "to_beat", "kitty"];
/// Each seat's layers of cards, which its layer of facts follows.
const SEAT_LAYERS: [&str; 3] = ["played", "latest", "known"];

impl DouDizhu {
    #[inline]
    fn actions(&self) -> &'static Actions {
        Actions::of(Variant::for_players(self.players))
    }
}

impl Encoding for DouDizhu {
    fn layers(&self) -> Vec<Layer> {
        let variant = Variant::for_players(self.players);
        let cards = |name: String| Layer::new(name, 4 * variant.decks());

        let mut layers: Vec<_> = SHARED_LAYERS.map(|name| cards(name.to_owned())).into();
        for offset in 0..self.players {
            layers.extend(SEAT_LAYERS.map(|name| cards(format!("{name}_{offset}"))));
            layers.push(Layer::new(format!("facts_{offset}"), u8::MAX));
        }
        layers
    }

    fn layer_shape(&self) -> Vec<usize> {
        vec![RANKS]
    }

    #[inline]
    fn observe(&self, view: View, seat: Seat, observation: &mut [u8]) {
        let (layers, _) = observation.as_chunks_mut::<RANKS>();
        let (shared, seats) = layers.split_at_mut(SHARED_LAYERS.len());
        let counts = |hand: Hand| std::array::from_fn(|rank| hand.count(rank as u8));
        let table = view.imagine(Default::default());
        let shared_cards = [view.hand(), view.unseen(), table.last.cards, view.kitty()];
        shared.copy_from_slice(&shared_cards.map(counts));

        let played = view.played();
        let latest = view.latest();
        let known = view.known();
        let stake = view.stake().min(u8::MAX.into()) as u8;
        let is_auction = view.auction().is_some();
        for (offset, layers) in seats.chunks_exact_mut(SEAT_LAYERS.len() + 1).enumerate() {
            let other = (seat + offset) % self.players;
            let facts = [
                view.cards_held(other),
                u8::from(!is_auction && table.landlord() == other),
                u8::from(!table.last.is_pass() && table.holder() == other),
                view.bids().filter(|&(by, _)| by == other).last().map_or(0, |(_, bid)| bid + 1),
                table.bombs_left[other].min(MOST_BOMBS),
                stake,
                u8::from(is_auction),
            ];
            let (cards, rest) = layers.split_at_mut(SEAT_LAYERS.len());
            cards.copy_from_slice(&[played[other], latest[other], known[other]].map(counts));
            rest[0][..facts.len()].copy_from_slice(&facts);
        }
    }

    fn action_count(&self) -> usize {
        self.actions().count()
    }

    #[inline]
    fn action(&self, _view: View, mv: Move) -> usize {
        self.actions().action_of(mv)
    }

    #[inline]
    fn action_move(&self, view: View, action: usize) -> Move {
        self.actions().move_of(action, view.auction().is_some())
    }

    #[inline]
    fn mask(&self, view: View, mask: &mut [u8]) {
        let actions = self.actions();
        view.for_each_move(|mv| mask[actions.action_of(mv)] = 1);
    }

    fn read_view(&self, view: &Position) -> Result<State, InputError> {
        notation::view::read(self, view)
    }

    fn beyond_view(&self, state: &State) -> Position {
        let hands = state.table.hands[..self.players].iter().map(Hand::to_string).collect();
        let entries = [
            ("hands", hands),
            ("kitty", json!(state.kitty.to_string())),
            ("first_bidder", json!(state.auction.as_ref().map(|auction| auction.first()))),
            ("deals", json!(state.deals())),
        ];
        entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// What was played matters to what the seats know, and to the stake.
    fn identify(&self, state: &State, bytes: &mut Vec<u8>) {
        bytes.push(state.turn().map_or(u8::MAX, |seat| seat as u8));
        for (seat, bid) in state.auction.iter().flat_map(|auction| auction.bids()) {
            bytes.extend([seat as u8, bid]);
        }

        let turns = state.turns().map(|(_, cards)| cards);
        let cards = state.table.hands.into_iter().chain([state.kitty]).chain(turns);
        bytes.extend(cards.flat_map(|cards| cards.bits().to_le_bytes()));
    }
}
