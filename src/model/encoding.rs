//! A game as arrays and numbers for learners, and as states that a search can step through.

use super::{Ending, Game, Json, Position, Rng, Seat};

/// One slice of an observation along its first axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// What it shows.
    pub name: String,
    /// The highest value that it can hold. The lowest is 0.
    pub highest: u8,
}

impl Layer {
    /// A layer with values from 0 to `highest`.
    pub fn new(name: impl Into<String>, highest: u8) -> Self {
        Self { name: name.into(), highest }
    }
}

/// What environments, data sets and searches in other languages need of a game besides its rules.
pub trait Encoding: Game<State: Sync> {
    /// The endings that come from a limit on length, and not from the rules.
    const CUT_SHORT: &'static [Ending] = &[];

    /// The layers of an observation.
    fn layers(&self) -> Vec<Layer>;

    /// The sides of each layer, such as the board's height and width.
    fn layer_shape(&self) -> Vec<usize>;

    /// Writes what `seat` sees into `observation`, which arrives full of zeros.
    fn observe(&self, view: Self::View<'_>, seat: Seat, observation: &mut [u8]);

    /// How many actions there are. An action is a move's number, from 0.
    fn action_count(&self) -> usize;

    /// The action of a legal move.
    fn action(&self, view: Self::View<'_>, mv: Self::Move) -> usize;

    /// The move, legal or not, of an action below [`Encoding::action_count`].
    fn action_move(&self, view: Self::View<'_>, action: usize) -> Self::Move;

    /// Writes a 1 for each legal action into `mask`, which arrives full of zeros.
    fn mask(&self, view: Self::View<'_>, mask: &mut [u8]);

    /// The move, legal or not, that [`Game::move_json`] writes in this way.
    fn read_move(&self, view: Self::View<'_>, json: &Json) -> Option<Self::Move>;

    /// A game of which [`Game::view_json`] writes this view. Whatever the view hides is made up,
    /// unless the keys of [`Encoding::beyond_view`] are there too.
    fn read_view(&self, view: &Position) -> Result<Self::State, String>;

    /// The keys that complete seat 0's view to the whole state.
    fn beyond_view(&self, _state: &Self::State) -> Position {
        Position::new()
    }

    /// Appends bytes that tell a position from every other, whichever moves led to it.
    fn identify(&self, state: &Self::State, bytes: &mut Vec<u8>);

    /// The states that a legal move can lead to, with their probabilities, or `None` if there are
    /// too many to list. A state may come more than once.
    fn chances(&self, state: &Self::State, mv: Self::Move) -> Option<Vec<(f64, Self::State)>> {
        let (mut next, mut world) = (state.clone(), Rng::from_seed(0));
        self.play(&mut next, mv, &mut world);
        (!world.was_used()).then(|| vec![(1.0, next)])
    }
}

/// Writes the low bits of `bits` into `bytes`, one each. There are at most 128.
#[inline]
pub(crate) fn spread_bits(mut bits: u128, bytes: &mut [u8]) {
    let mut eights = bytes.chunks_exact_mut(8);
    for eight in &mut eights {
        // Each byte gets a copy of the eight bits and keeps its own, which a carry then moves up.
        let own = (u64::from(bits as u8) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
        let ones = (own + 0x7F7F_7F7F_7F7F_7F7F) >> 7 & 0x0101_0101_0101_0101;
        eight.copy_from_slice(&ones.to_le_bytes());
        bits >>= 8;
    }
    for (place, byte) in eights.into_remainder().iter_mut().enumerate() {
        *byte = bits as u8 >> place & 1;
    }
}
