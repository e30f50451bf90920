//! The distances from a target over open squares, on a board that fits a bitboard.

use crate::snake::rules::square_set::{beside, bit};
use crate::snake::{Snake, Square};

pub(super) struct Layers {
    /// The open squares at each distance from the target.
    layers: [u128; 128],
    /// The last region in which the target was out of reach, and the squares around it. While those
    /// stay closed, no fill is needed.
    enclosure: u128,
    boundary: u128,
}

impl Layers {
    pub fn new() -> Self {
        Self { layers: [0; _], enclosure: 0, boundary: 0 }
    }

    /// Fills the layers up to the head, and gives its distance.
    #[inline]
    pub fn fill(
        &mut self,
        game: &Snake,
        open: u128,
        head: Square,
        target: Square,
    ) -> Option<usize> {
        let target = bit(target);
        let may_be_open = bit(head) & (self.enclosure | self.boundary) | open & self.boundary != 0;
        if (target & self.enclosure != 0) & !may_be_open {
            return None;
        }

        let beside_head = game.beside(head);
        let mut layer = target;
        let mut unseen = open ^ target;
        for distance in 0..self.layers.len() {
            self.layers[distance] = layer;
            if layer & beside_head != 0 {
                return Some(distance + 1);
            }

            layer = beside(layer, game.stride()) & unseen;
            unseen ^= layer;
            if layer == 0 {
                break;
            }
        }

        self.enclosure = open ^ unseen;
        self.boundary = beside(self.enclosure, game.stride()) & !self.enclosure;
        None
    }

    /// The squares at a distance that is less than the head's.
    #[inline]
    pub fn at(&self, distance: usize) -> u128 {
        self.layers[distance]
    }

    /// The layers that a shortest route of this length passes, in its order.
    #[inline]
    pub fn along_route(&self, length: usize) -> impl Iterator<Item = u128> {
        self.layers[..length].iter().rev().copied()
    }
}
