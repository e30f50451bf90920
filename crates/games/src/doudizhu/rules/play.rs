//! The categories of play, and which play beats which.

use std::fmt;

use super::{Hand, Rank, Ranks, SMALL_JOKER};

/// The variant of the game, which decides the deck and which plays exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    /// Two or three players: RLCard's 27,472 plays.
    OneDeck,
    /// Four players: larger bombs, and no solo kickers or four with two.
    TwoDecks,
}

impl Variant {
    #[inline]
    pub fn for_players(players: usize) -> Self {
        if players == 4 { Self::TwoDecks } else { Self::OneDeck }
    }

    #[inline]
    pub fn decks(self) -> u8 {
        if self == Self::OneDeck { 1 } else { 2 }
    }

    #[inline]
    pub fn deck(self) -> Hand {
        Hand::decks(self.decks())
    }

    /// The landlord's hand, which is the largest.
    #[inline]
    pub fn largest_hand(self) -> u8 {
        self.dealt() + self.kitty_size()
    }

    /// The landlord's extra cards.
    #[inline]
    pub fn kitty_size(self) -> u8 {
        if self == Self::OneDeck { 3 } else { 8 }
    }

    /// The cards that each player is dealt.
    #[inline]
    pub fn dealt(self) -> u8 {
        if self == Self::OneDeck { 17 } else { 25 }
    }

    /// All the jokers, which beat everything.
    #[inline]
    pub fn rocket(self) -> Play {
        let cards = Ranks::span(SMALL_JOKER, 2).times(self.decks());
        Play { cards, shape: Shape::single(Kind::Rocket), rank: SMALL_JOKER }
    }
}

/// A category of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// No cards.
    Pass,
    /// `5`
    Solo,
    /// `55`
    Pair,
    /// `555`
    Trio,
    /// `5556`
    TrioSolo,
    /// `55566`
    TrioPair,
    /// `34567`, or longer.
    SoloChain,
    /// `334455`, or longer.
    PairChain,
    /// `333444`, or longer.
    Plane,
    /// `33344479`
    PlaneSolos,
    /// `3334447799`
    PlanePairs,
    /// `555579`
    FourSolos,
    /// `55557799`
    FourPairs,
    /// `5555`, or with two decks up to eight of a rank.
    Bomb,
    /// All the jokers.
    Rocket,
}

/// What an answer must match: a category, and the ranks in the body or the cards in a bomb.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub kind: Kind,
    pub length: u8,
}

/// The solos or pairs that a play's body takes along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Kickers {
    pub count: u8,
    /// The cards in each.
    pub width: u8,
}

impl Shape {
    #[inline]
    pub const fn new(kind: Kind, length: u8) -> Self {
        Self { kind, length }
    }

    /// A shape whose body has one rank.
    #[inline]
    pub const fn single(kind: Kind) -> Self {
        Self::new(kind, 1)
    }

    /// The cards of each rank in the body.
    #[inline]
    pub fn width(self) -> u8 {
        match self.kind {
            Kind::Pass => 0,
            Kind::Solo | Kind::SoloChain | Kind::Rocket => 1,
            Kind::Pair | Kind::PairChain => 2,
            Kind::Trio | Kind::TrioSolo | Kind::TrioPair => 3,
            Kind::Plane | Kind::PlaneSolos | Kind::PlanePairs => 3,
            Kind::FourSolos | Kind::FourPairs => 4,
            Kind::Bomb => self.length,
        }
    }

    /// How many ranks the body has.
    #[inline]
    pub fn span(self) -> u8 {
        if self.kind == Kind::Bomb { 1 } else { self.length }
    }

    #[inline]
    pub fn kickers(self) -> Kickers {
        match self.kind {
            Kind::TrioSolo | Kind::PlaneSolos => Kickers { count: self.length, width: 1 },
            Kind::TrioPair | Kind::PlanePairs => Kickers { count: self.length, width: 2 },
            Kind::FourSolos => Kickers { count: 2, width: 1 },
            Kind::FourPairs => Kickers { count: 2, width: 2 },
            _ => Kickers { count: 0, width: 0 },
        }
    }

    #[inline]
    pub fn has_kickers(self) -> bool {
        self.kickers().count > 0
    }

    /// How many cards a play of this shape has, unless it is the rocket.
    #[inline]
    pub fn card_count(self) -> u8 {
        let kickers = self.kickers();
        self.span() * self.width() + kickers.count * kickers.width
    }

    /// The ranks at which a body of this shape starts in `hand`.
    #[inline]
    pub fn starts(self, hand: Hand) -> Ranks {
        hand.at_least(self.width()).runs(self.span())
    }

    /// The play of this shape whose body starts at `rank`. The kickers are not checked.
    #[inline]
    pub fn at(self, rank: Rank, kickers: Hand) -> Play {
        let body = Ranks::span(rank, self.span()).times(self.width());
        Play { cards: body + kickers, shape: self, rank }
    }
}

/// Cards that may be played together, or a pass.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Play {
    pub(crate) cards: Hand,
    pub(crate) shape: Shape,
    /// The lowest rank of the body.
    pub(crate) rank: Rank,
}

impl Play {
    /// A pass, and also what a leader has to beat.
    pub const PASS: Self = Self { cards: Hand::EMPTY, shape: Shape::single(Kind::Pass), rank: 0 };

    /// Its cards, with the kickers.
    #[inline]
    pub fn cards(self) -> Hand {
        self.cards
    }

    /// The lowest rank of the body, by which plays of one shape compare.
    #[inline]
    pub fn rank(self) -> Rank {
        self.rank
    }

    /// Its category.
    #[inline]
    pub fn kind(self) -> Kind {
        self.shape.kind
    }

    /// Whether it is a pass.
    #[inline]
    pub fn is_pass(self) -> bool {
        self.kind() == Kind::Pass
    }

    /// Whether it is a bomb or the rocket.
    #[inline]
    pub fn is_bomb(self) -> bool {
        matches!(self.kind(), Kind::Bomb | Kind::Rocket)
    }

    /// Whether this may be played on `last`.
    #[inline]
    pub fn beats(self, last: Self) -> bool {
        match (self.kind(), last.kind()) {
            (Kind::Pass, _) | (_, Kind::Rocket) => false,
            (_, Kind::Pass) | (Kind::Rocket, _) => true,
            (Kind::Bomb, Kind::Bomb) => {
                (self.shape.length, self.rank) > (last.shape.length, last.rank)
            }
            (Kind::Bomb, _) => true,
            _ => self.shape == last.shape && self.rank > last.rank,
        }
    }

    /// The ranks at which `cards` hold a higher body of the same shape.
    #[inline]
    pub(crate) fn higher_in(self, cards: Hand) -> Ranks {
        if self.kind() == Kind::Rocket {
            return Ranks::NONE;
        }
        self.shape.starts(cards).above(self.rank)
    }
}

impl fmt::Display for Play {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_pass() { out.write_str("pass") } else { self.cards.fmt(out) }
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
