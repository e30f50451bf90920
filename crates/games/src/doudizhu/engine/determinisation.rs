//! A game with a guess in place of each hidden hand, and what all players have seen of it so far.

use crate::doudizhu::rules::{
    CardPlay, Hand, Hands, Kind, MAX_PLAYERS, Play, Rank, State, Variant, View,
};

/// The number of groups that [`play_class`] sorts plays into, with one more for kickers.
pub(crate) const CLASSES: usize = 8;
pub(crate) const KICKER: usize = CLASSES - 1;

/// A coarser grouping than [`Kind`], in which rare kinds go together.
#[inline(always)]
pub(crate) fn play_class(kind: Kind) -> usize {
    match kind {
        Kind::Pass | Kind::Solo => 0,
        Kind::Pair => 1,
        Kind::Trio | Kind::TrioSolo | Kind::TrioPair => 2,
        Kind::SoloChain => 3,
        Kind::PairChain => 4,
        Kind::Plane | Kind::PlaneSolos | Kind::PlanePairs | Kind::FourSolos | Kind::FourPairs => 5,
        Kind::Bomb | Kind::Rocket => 6,
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Determinisation {
    pub table: CardPlay,
    /// The landlord's extra cards, if all have seen them.
    pub shown: Hand,
    pub history: [SeatHistory; MAX_PLAYERS],
    /// What the bombs so far have multiplied the stake by.
    pub stake: f32,
}

/// What everyone has seen one seat do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeatHistory {
    pub played: Hand,
    /// The lowest solo and the lowest pair of an opponent that it has passed on.
    pub passed_on: [Option<Rank>; 2],
    /// A bit for each class of an opponent's play that it has passed on.
    pub declined: u8,
    /// Its latest lead, and its latest turn.
    pub led: Option<Play>,
    pub latest: Play,
}

impl Determinisation {
    /// A game before its first lead.
    pub fn new(table: CardPlay, kitty: Hand) -> Self {
        let shown = if table.players() == 3 { kitty } else { Hand::EMPTY };
        let history = SeatHistory {
            played: Hand::EMPTY,
            passed_on: [None; 2],
            declined: 0,
            led: None,
            latest: Play::PASS,
        };
        Self { table, shown, history: [history; MAX_PLAYERS], stake: 1.0 }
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
        for &play in plays {
            self.play(play);
        }
        self
    }

    /// The same game after `plays`, as the [`State`] from which other agents get their views. It
    /// must be before its first lead.
    pub fn state_after(&self, plays: &[Play]) -> State {
        let table = self.table;
        let mut state = State::new(table.players(), table.hands, Hand::EMPTY, table.turn());
        state.table = table;
        state.kitty = self.shown;
        for &play in plays {
            state.play(play);
        }
        state
    }

    #[inline]
    pub fn play(&mut self, play: Play) {
        self.stake = self.stake_after(play);
        let last = self.table.last;
        let table = &mut self.table;
        let history = &mut self.history[table.turn()];
        history.played += play.cards;
        history.latest = play;
        if last.is_pass() {
            history.led = Some(play);
        } else if play.is_pass() && !table.allied(table.turn(), table.holder()) {
            history.declined |= 1 << play_class(last.kind());
            if let Some(lowest) = history.passed_on.get_mut(play_class(last.kind())) {
                *lowest = Some(lowest.map_or(last.rank, |rank| rank.min(last.rank)));
            }
        }

        table.play(play);
    }

    #[inline]
    pub fn stake_after(&self, play: Play) -> f32 {
        let doubles = play.is_bomb() && self.table.variant() == Variant::OneDeck;
        if doubles { 2.0 * self.stake } else { self.stake }
    }

    /// The cards that the seat to move has not seen.
    #[inline]
    pub fn unseen(&self) -> Hand {
        if self.table.players() == 2 {
            return self.table.hands[1 - self.table.turn()];
        }
        let others = self.table.variant().deck() - self.table.hands[self.table.turn()];
        self.history.iter().fold(others, |unseen, history| unseen - history.played)
    }
}
