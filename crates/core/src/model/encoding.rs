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
        let mut next = state.clone();
        let mut world = Rng::from_seed(0);
        self.play(&mut next, mv, &mut world);
        (!world.was_used()).then(|| vec![(1.0, next)])
    }
}

/// For each byte, its bits as eight bytes, lowest first.
static SPREAD: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut place = 0;
    while place < 256 * 8 {
        table[place / 8][place % 8] = ((place / 8) >> (place % 8)) as u8 & 1;
        place += 1;
    }
    table
};

/// Writes the low bits of `bits` into `bytes`, one each. There are at most 128.
#[inline(always)]
pub fn spread_bits(bits: u128, bytes: &mut [u8]) {
    let Some(last_start) = bytes.len().checked_sub(8) else {
        bytes.copy_from_slice(&SPREAD[usize::from(bits as u8)][..bytes.len()]);
        return;
    };

    for (eight, byte) in bytes.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
        *eight = SPREAD[usize::from(byte)];
    }
    // The last eight overlap the others, which is faster than a loop over the rest.
    bytes[last_start..].copy_from_slice(&SPREAD[usize::from((bits >> last_start) as u8)]);
}
