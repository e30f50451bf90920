//! One guess at the hidden hands, with what the players remember of the game so far.

use super::features::class;
use crate::doudizhu::cards::play::{Play, Rules};
use crate::doudizhu::cards::{Hand, Rank};
use crate::doudizhu::rules::state::State;
use crate::doudizhu::rules::table::{CardPlay, Hands, MAX_PLAYERS};
use crate::doudizhu::rules::view::View;

#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    pub table: CardPlay,
    /// The landlord's extra cards, if all have seen them.
    pub shown: Hand,
    pub conduct: [Conduct; MAX_PLAYERS],
    /// What the bombs so far have multiplied the stake by.
    pub stake: f32,
}

/// What everyone has seen one seat do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conduct {
    pub played: Hand,
    /// The lowest solo and the lowest pair of an opponent that it has passed on.
    pub passed_on: [Option<Rank>; 2],
    /// A bit for each class of an opponent's play that it has passed on.
    pub declined: u8,
    /// Its latest lead, and its latest turn.
    pub led: Option<Play>,
    pub latest: Play,
}

impl World {
    /// A game before its first lead.
    pub fn new(table: CardPlay, kitty: Hand) -> Self {
        let shown = if table.players() == 3 { kitty } else { Hand::EMPTY };
        let conduct = Conduct {
            played: Hand::EMPTY,
            passed_on: [None; 2],
            declined: 0,
            led: None,
            latest: Play::PASS,
        };
        Self { table, shown, conduct: [conduct; MAX_PLAYERS], stake: 1.0 }
    }

    /// The view's game before its first lead, if the players now hold `hands`. `plays` is the
    /// game so far.
    pub fn rewound(view: View, hands: Hands, plays: &[Play]) -> Self {
        let now = view.imagine(hands);
        let players = view.players();
        let opener = (now.turn() + players - plays.len() % players) % players;
        let mut table = CardPlay::new(players, hands, now.landlord(), opener);
        table.bombs_left = now.bombs_left;

        for (seat, play) in (0..players).cycle().skip(opener).zip(plays) {
            table.hands[seat] += play.cards;
            table.bombs_left[seat] += u8::from(play.is_bomb());
        }
        Self::new(table, view.kitty())
    }

    pub fn after(mut self, plays: &[Play]) -> Self {
        plays.iter().for_each(|&play| self.play(play));
        self
    }

    /// The game that `plays` make of one that is about to start, as other agents need it.
    pub fn state_after(&self, plays: &[Play]) -> State {
        let table = self.table;
        let mut state = State::new(table.players(), table.hands, Hand::EMPTY, table.turn());
        state.table = table;
        state.kitty = self.shown;
        plays.iter().for_each(|&play| state.play(play));
        state
    }

    #[inline]
    pub fn play(&mut self, play: Play) {
        self.stake = self.stake_after(play);
        let last = self.table.last;
        let table = &mut self.table;
        let conduct = &mut self.conduct[table.turn()];
        conduct.played += play.cards;
        conduct.latest = play;
        if last.is_pass() {
            conduct.led = Some(play);
        } else if play.is_pass() && !table.allied(table.turn(), table.holder()) {
            conduct.declined |= 1 << class(last.kind());
            if let Some(lowest) = conduct.passed_on.get_mut(class(last.kind())) {
                *lowest = Some(lowest.map_or(last.rank, |rank| rank.min(last.rank)));
            }
        }

        table.play(play);
    }

    #[inline]
    pub fn stake_after(&self, play: Play) -> f32 {
        let doubles = play.is_bomb() && self.table.rules() == Rules::OneDeck;
        if doubles { 2.0 * self.stake } else { self.stake }
    }

    /// The cards that the seat to move has not seen.
    #[inline]
    pub fn unseen(&self) -> Hand {
        if self.table.players() == 2 {
            return self.table.hands[1 - self.table.turn()];
        }
        let others = self.table.rules().deck() - self.table.hands[self.table.turn()];
        self.conduct.iter().fold(others, |unseen, conduct| unseen - conduct.played)
    }
}
