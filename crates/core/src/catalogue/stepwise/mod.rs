//! Games that a caller steps through a move at a time: states, built-in players and environments.
//!
//! The code here that is generic over a game is compiled only into programs that call
//! [`Catalogue::with_encoding`], so the command line does not pay for it.

mod environments;
mod player;
mod position;
mod state;
mod tables;

use std::any::Any;
use std::sync::Arc;

pub use environments::{Arrays, Autoreset, Environments, Step};
pub use player::Player;
use player::{AnyPlayer, PlayerOf};
use position::{AnyPosition, PositionOf};
pub use state::State;
use tables::{AnyTables, TablesOf};

use super::rules::PreparedCellOf;
use super::{Catalogue, PreparedCell};
use crate::model::play::Conditions;
use crate::model::{Encoding, Error, Layer, Position, Rng};

/// Finds the encoding of a prepared game, if it is of the right type.
pub(super) type Encoder = fn(Arc<dyn PreparedCell>) -> Option<Arc<dyn Encoded>>;

impl Catalogue {
    /// Lets a game of this catalogue be opened as `stepwise::Rules`.
    pub fn with_encoding<G: Encoding>(mut self) -> Self {
        self.encoders.push(|cell| {
            let cell: Arc<dyn Any + Send + Sync> = cell;
            Some(cell.downcast::<PreparedCellOf<G>>().ok()?)
        });
        self
    }

    pub fn encode(&self, cell: Arc<dyn PreparedCell>) -> Result<Arc<dyn Encoded>, Error> {
        let missing = "this game has no encoding; add one with `Catalogue::with_encoding`";
        let found = self.encoders.iter().find_map(|encoder| encoder(cell.clone()));
        found.ok_or_else(|| Error::Usage(missing.to_owned()))
    }
}

/// The sizes of a game's arrays under one set-up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spaces {
    /// How many seats there are.
    pub seats: usize,
    /// How many actions there are.
    pub actions: usize,
    /// An observation's layers.
    pub layers: Vec<Layer>,
    /// An observation's sides, starting with the number of layers.
    pub shape: Vec<usize>,
}

impl Spaces {
    /// The bytes in one observation.
    pub fn observation_size(&self) -> usize {
        self.shape.iter().product()
    }
}

/// A game under one set-up, with its encoding and at most one prepared agent.
pub trait Encoded: Send + Sync {
    fn spaces(&self) -> Spaces;
    fn deal(&self, conditions: Conditions, run: u64) -> (Box<dyn AnyPosition>, Rng);
    fn read_view(&self, view: &Position) -> Result<Box<dyn AnyPosition>, String>;
    fn player(&self) -> Box<dyn AnyPlayer>;
    /// Tables at which the agent, if there is one, is the opponent.
    fn tables(&self, count: usize, conditions: Conditions) -> Box<dyn AnyTables>;
}

impl<G: Encoding> Encoded for PreparedCellOf<G> {
    fn spaces(&self) -> Spaces {
        let game = &self.rules.game;
        let layers = game.layers();
        let shape = [vec![layers.len()], game.layer_shape()].concat();
        Spaces { seats: game.seats(), actions: game.action_count(), layers, shape }
    }

    fn deal(&self, conditions: Conditions, run: u64) -> (Box<dyn AnyPosition>, Rng) {
        let (state, world) = conditions.deal(&self.rules.game, run);
        (Box::new(PositionOf { rules: self.rules.clone(), state }), world)
    }

    fn read_view(&self, view: &Position) -> Result<Box<dyn AnyPosition>, String> {
        let state = self.rules.game.read_view(view)?;
        Ok(Box::new(PositionOf { rules: self.rules.clone(), state }))
    }

    fn player(&self) -> Box<dyn AnyPlayer> {
        Box::new(PlayerOf::new(self.rules.clone(), self.makers.first()))
    }

    fn tables(&self, count: usize, conditions: Conditions) -> Box<dyn AnyTables> {
        Box::new(TablesOf::new(self.rules.clone(), self.makers.first(), count, conditions))
    }
}
