//! One guess at the hidden hands, with what the players remember of the game so far.

use crate::games::doudizhu::cards::play::{Kind, Play};
use crate::games::doudizhu::cards::{Hand, Rank};
use crate::games::doudizhu::rules::table::{CardPlay, Hands, MAX_PLAYERS};
use crate::games::doudizhu::rules::view::View;

#[derive(Clone, Copy, Debug)]
pub(super) struct World {
    pub table: CardPlay,
    /// The landlord's extra cards, if all have seen them.
    pub shown: Hand,
    pub conduct: [Conduct; MAX_PLAYERS],
}

/// What everyone has seen one seat do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Conduct {
    pub played: Hand,
    /// The lowest solo and the lowest pair of an opponent that it has passed on.
    pub passed_on: [Option<Rank>; 2],
    /// Its latest lead.
    pub led: Option<Kind>,
}

impl World {
    /// A game before its first lead.
    pub fn new(table: CardPlay, kitty: Hand) -> Self {
        let shown = if table.players() == 3 { kitty } else { Hand::EMPTY };
        Self { table, shown, conduct: Default::default() }
    }

    /// The view's game before its first lead, if the players now hold `hands`. `plays` is the
    /// game so far.
    pub fn rewound(view: View, hands: Hands, plays: &[Play]) -> Self {
        let (now, players) = (view.imagine(hands), view.players());
        let opener = (now.turn() + players - plays.len() % players) % players;
        let mut table = CardPlay::new(players, hands, now.landlord(), opener);
        table.bombs_left = now.bombs_left;

        for (seat, play) in (0..players).cycle().skip(opener).zip(plays) {
            table.hands[seat] += play.cards;
            table.bombs_left[seat] += u8::from(play.is_bomb());
        }
        Self::new(table, view.kitty())
    }

    /// The view's game as it stands, if the players hold `hands`.
    pub fn now(view: View, hands: Hands) -> Self {
        let plays: Vec<Play> = view.plays().map(|(_, play)| play).collect();
        let mut world = Self::rewound(view, hands, &plays);
        plays.into_iter().for_each(|play| world.play(play));
        world
    }

    #[inline]
    pub fn play(&mut self, play: Play) {
        let (last, table) = (self.table.last, &mut self.table);
        let conduct = &mut self.conduct[table.turn()];
        conduct.played += play.cards;
        if last.is_pass() {
            conduct.led = Some(play.kind());
        } else if play.is_pass()
            && matches!(last.kind(), Kind::Solo | Kind::Pair)
            && !table.allied(table.turn(), table.holder())
        {
            let lowest = &mut conduct.passed_on[usize::from(last.kind() == Kind::Pair)];
            *lowest = Some(lowest.map_or(last.rank, |rank| rank.min(last.rank)));
        }

        table.play(play);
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
