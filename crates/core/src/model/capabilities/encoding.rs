//! A game as arrays and numbers for learners, and as states that a search can step through.

use crate::model::{Ending, Game, InputError, Position, Rng, Seat};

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

/// The type of an observation's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// `u8`, up to the highest value of its layer.
    Byte,
    /// `f32`, in the machine's byte order.
    Float,
}

/// The sizes of a game's arrays under one set-up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spaces {
    /// How many seats there are.
    pub seats: usize,
    /// How many actions there are.
    pub actions: usize,
    /// The type of an observation's numbers.
    pub element: Element,
    /// The layers of an observation of bytes.
    pub layers: Vec<Layer>,
    /// An observation's sides, starting with the number of layers.
    pub shape: Vec<usize>,
}

impl Spaces {
    /// For observations of any real numbers.
    pub fn of_floats(seats: usize, actions: usize, shape: Vec<usize>) -> Self {
        Self { seats, actions, element: Element::Float, layers: Vec::new(), shape }
    }

    /// The bytes in one observation.
    pub fn observation_size(&self) -> usize {
        let bytes = match self.element {
            Element::Byte => 1,
            Element::Float => size_of::<f32>(),
        };
        bytes * self.shape.iter().product::<usize>()
    }
}

/// What environments, data sets and searches in other languages need of a game besides its rules.
pub trait Encoding: Game {
    /// The endings that come from a limit on length, and not from the rules.
    const CUT_SHORT: &'static [Ending] = &[];

    /// The layers of an observation.
    fn layers(&self) -> Vec<Layer>;

    /// The sides of each layer, such as the board's height and width.
    fn layer_shape(&self) -> Vec<usize>;

    /// The sizes of the arrays. By default they follow from the layers.
    fn spaces(&self) -> Result<Spaces, InputError> {
        let layers = self.layers();
        let shape = [vec![layers.len()], self.layer_shape()].concat();
        let actions = self.action_count();
        Ok(Spaces { seats: self.seats(), actions, element: Element::Byte, layers, shape })
    }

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

    /// A game of which [`Game::view_json`] writes this view. Whatever the view hides is made up,
    /// unless the keys of [`Encoding::beyond_view`] are there too.
    fn read_view(&self, view: &Position) -> Result<Self::State, InputError>;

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

type Chances<G> =
    fn(&G, &<G as Game>::State, <G as Game>::Move) -> Option<Vec<(f64, <G as Game>::State)>>;

/// The items of [`Encoding`]. Those that take a view there take the state and a seat here.
pub(crate) struct EncodingTable<G: Game> {
    pub cut_short: &'static [Ending],
    pub spaces: fn(&G) -> Result<Spaces, InputError>,
    pub action_count: fn(&G) -> usize,
    pub observe: fn(&G, &G::State, Seat, &mut [u8]),
    pub mask: fn(&G, &G::State, Seat, &mut [u8]),
    pub action: fn(&G, &G::State, Seat, G::Move) -> usize,
    pub action_move: fn(&G, &G::State, Seat, usize) -> G::Move,
    pub read_view: fn(&G, &Position) -> Result<G::State, InputError>,
    pub beyond_view: fn(&G, &G::State) -> Position,
    pub identify: fn(&G, &G::State, &mut Vec<u8>),
    pub chances: Chances<G>,
}

impl<G: Encoding> EncodingTable<G> {
    pub fn of_game() -> Self {
        Self {
            cut_short: G::CUT_SHORT,
            spaces: G::spaces,
            action_count: G::action_count,
            observe: |game, state, seat, bytes| game.observe(game.view(state, seat), seat, bytes),
            mask: |game, state, seat, mask| game.mask(game.view(state, seat), mask),
            action: |game, state, seat, mv| game.action(game.view(state, seat), mv),
            action_move: |game, state, seat, action| {
                game.action_move(game.view(state, seat), action)
            },
            read_view: G::read_view,
            beyond_view: G::beyond_view,
            identify: G::identify,
            chances: G::chances,
        }
    }
}

impl<G: Game> Clone for EncodingTable<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for EncodingTable<G> {}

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
