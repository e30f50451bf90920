//! The guarantee: a walk from the head that joins all the loops of a cover into one.
//!
//! The walk follows the snake's own loop. Where another loop runs alongside the link ahead, it goes
//! round that one first:
//!
//! ```text
//! a → b        a   b
//!         ⇒    ↓   ↑
//! d ← c        d   c
//! ```
//!
//! The snake can take this walk whatever it eats: its body always lies along one loop, so the
//! square ahead is free or the tail's. A cover is *sound* if the walk passes every square. Any part
//! of the walk leaves it sound, as the next walk goes on in the same way. So a snake on a sound cover
//! can reach any food and be on a sound cover again.
//!
//! The spare of an odd board needs a *twin*: a square that it can replace in the finished loop.

use std::mem::swap;

use super::cover::{Cover, Pool};
use super::mender::Mender;
use crate::snake::agents::expert::NOWHERE;
use crate::snake::{Snake, Square};

/// How often the loops that a walk misses are redrawn before a cover is given up.
const REDRAWS: usize = 4;

#[derive(Clone, Copy, Default)]
struct Stop {
    before: Square,
    after: Square,
    /// Whether a walk is on its loop, or has been.
    is_joined: bool,
}

pub(super) struct Tour {
    stops: Vec<Stop>,
}

impl Tour {
    pub fn new(game: &Snake) -> Self {
        Self { stops: vec![Stop::default(); game.slots()] }
    }

    /// Tries to make a cover sound without moving the snake. A sound one stays as it is.
    pub fn make_sound(
        &mut self,
        game: &Snake,
        mender: &mut Mender,
        pool: &mut Pool,
        cover: &mut Cover,
        head: Square,
    ) -> bool {
        if self.is_sound(game, cover, head) {
            return true;
        }

        for attempt in 0..=REDRAWS {
            self.join_free_loops(game, cover, head);
            if self.is_sound(game, cover, head) {
                return true;
            }
            if !self.redraw(game, mender, pool, cover, attempt) {
                break;
            }
        }

        false
    }

    pub fn is_sound(&mut self, game: &Snake, cover: &Cover, head: Square) -> bool {
        self.load(cover, head);
        let mut square = self.step(game, head);
        let mut length = 1;
        while square != head {
            square = self.step(game, square);
            length += 1;
        }

        match cover.spare {
            NOWHERE => length == game.area(),
            spare => {
                length + 1 == game.area()
                    && game.neighbours(spare).any(|fork| self.leads_to_twin(game, fork, spare))
            }
        }
    }

    /// Walks a sound cover up to the food, and leaves it as it then is. The route is written last
    /// move first. The food must not be the last.
    pub fn walk(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        [head, food]: [Square; 2],
        route: &mut Vec<Square>,
    ) {
        self.load(cover, head);
        let mut square = head;
        while square != food {
            // After a whole lap all free squares lie ahead, so the twin is not the tail's.
            let has_lapped = route.len() + 1 >= game.area();
            if has_lapped && self.leads_to_twin(game, square, food) {
                let twin = self.stops[square.index()].after;
                self.link(food, self.stops[twin.index()].after);
                self.link(square, food);
                self.stops[twin.index()].before = NOWHERE;
                cover.spare = twin;
            }
            square = self.step(game, square);
            route.push(square);
        }

        route.reverse();
        self.store(cover);
    }

    fn leads_to_twin(&self, game: &Snake, fork: Square, spare: Square) -> bool {
        let twin = self.stops[fork.index()].after;
        game.are_adjacent(fork, spare) && game.are_adjacent(self.stops[twin.index()].after, spare)
    }

    /// Joins the other loops to each other, which gives them more links to be joined by.
    fn join_free_loops(&mut self, game: &Snake, cover: &mut Cover, head: Square) {
        self.load(cover, head);
        for start in (0..game.slots() as u16).map(Square) {
            if !self.stops[start.index()].is_joined {
                self.join(start, false);
                let mut square = self.step(game, start);
                while square != start {
                    square = self.step(game, square);
                }
            }
        }

        self.store(cover);
    }

    /// Gives a square that the last walk missed another successor, if it can. Each attempt starts
    /// with a different one.
    fn redraw(
        &self,
        game: &Snake,
        mender: &mut Mender,
        pool: &mut Pool,
        cover: &mut Cover,
        attempt: usize,
    ) -> bool {
        let squares = (0..game.slots() as u16).map(Square);
        let missed = squares.filter(|square| !self.stops[square.index()].is_joined);
        let links = missed.flat_map(|from| game.around(from).map(|to| [from, to]));
        let is_new = |&[from, to]: &[Square; 2]| {
            cover[to].opens <= 1 && cover[to].before != from && cover[from].before != to
        };
        let links: Vec<_> = links.filter(is_new).collect();

        let mut links = links.iter().cycle().skip(attempt).take(links.len());
        links.any(|&link| mender.try_link(game, pool, cover, link))
    }

    /// One move of a walk. The squares are named as in the picture above.
    #[inline]
    fn step(&mut self, game: &Snake, a: Square) -> Square {
        let b = self.stops[a.index()].after;
        let side = if a.0.abs_diff(b.0) == 1 { game.stride() as u16 } else { 1 };

        for [d, c] in [[a.0 + side, b.0 + side], [a.0 - side, b.0 - side]].map(|s| s.map(Square)) {
            let beside = self.stops[d.index()];
            if !beside.is_joined & ((beside.before == c) | (beside.after == c)) {
                self.join(d, beside.before != c);
                self.link(a, d);
                self.link(c, b);
                return d;
            }
        }

        b
    }

    /// Marks the loop through a square, and may turn it round.
    fn join(&mut self, mut square: Square, reverse: bool) {
        while let stop @ Stop { is_joined: false, .. } = &mut self.stops[square.index()] {
            stop.is_joined = true;
            if reverse {
                swap(&mut stop.before, &mut stop.after);
            }
            square = stop.after;
        }
    }

    fn link(&mut self, from: Square, to: Square) {
        self.stops[from.index()].after = to;
        self.stops[to.index()].before = from;
    }

    fn load(&mut self, cover: &Cover, head: Square) {
        for (index, slot) in cover.slots.iter().enumerate() {
            self.link(slot.before, Square(index as u16));
            self.stops[index].is_joined = slot.before == NOWHERE;
        }

        self.join(head, false);
    }

    fn store(&self, cover: &mut Cover) {
        for (slot, stop) in cover.slots.iter_mut().zip(&self.stops) {
            slot.before = stop.before;
        }
    }
}
