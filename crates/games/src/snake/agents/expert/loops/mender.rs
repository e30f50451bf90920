//! Changes the loops of a cover so that they follow the snake.
//!
//! A cover matches each square with the one that it leads to. A new link leaves one square without
//! a successor and one without a predecessor, and an augmenting path makes the matching whole.

use std::mem::{replace, swap};

use super::cover::{Cover, Pool, Slot};
use crate::snake::agents::expert::{NEVER, NOWHERE, Time};
use crate::snake::{Snake, Square, State};

/// How many squares are tried as the new spare.
const SPARES_TRIED: usize = 16;

/// A square that needs a successor if it has `lost` its own to the one at `thief` in the queue.
#[derive(Clone, Copy, Default)]
struct Claim {
    square: Square,
    lost: Square,
    thief: u16,
}

pub(super) struct Mender {
    /// The most squares that a search for one augmenting path may expand.
    pub reach: usize,
    queue: Vec<Claim>,
    /// The length of the queue after a search that failed.
    queued: usize,
    /// The queue of the search for a new spare, during the searches that try its finds.
    spares: Vec<Claim>,
    /// By square, the last search that claimed it.
    claimed: Vec<u64>,
    search: u64,
}

impl Mender {
    pub fn new(game: &Snake) -> Self {
        let queue = vec![Claim::default(); game.slots()];
        let claimed = vec![0; game.slots()];
        Self { reach: 0, spares: queue.clone(), queue, queued: 0, claimed, search: 0 }
    }

    /// Lays a snake on a cover, from the head back for as long as its links fit. Returns the least
    /// horizon at which all the fixed links are in place, which is 1 if the whole body is.
    pub fn lay(&mut self, game: &Snake, pool: &mut Pool, cover: &mut Cover, state: &State) -> Time {
        cover.advance(NEVER);

        // A snake of one square has no link to put it on a loop.
        let head = state.head();
        if head == cover.spare {
            game.neighbours(head).any(|to| self.try_link(game, pool, cover, [head, to]));
        }

        let mut horizon = 1;
        let links = state.body().skip(1).zip(state.body());
        for ((from, to), opens) in links.zip((2..=state.length() as Time).rev()) {
            cover[to].opens = opens;
            if cover[to].before != from && !self.try_link(game, pool, cover, [from, to]) {
                horizon = opens;
                break;
            }
        }

        state.body().rev().zip(1..).for_each(|(square, opens)| cover[square].opens = opens);
        horizon
    }

    /// Makes one square lead to another and keeps the whole body in place, or else changes nothing.
    pub fn try_link(
        &mut self,
        game: &Snake,
        pool: &mut Pool,
        cover: &mut Cover,
        [from, to]: [Square; 2],
    ) -> bool {
        self.reach = game.area();
        let mut trial = pool.copy_of(cover);
        let fits = self.step(game, &mut trial, [from, to], NEVER, 1);
        if fits {
            trial[to].opens = cover[to].opens;
            swap(cover, &mut trial);
        }

        pool.give(trial);
        fits
    }

    /// Moves the head to a square that will open at `opens`. If that leaves no cover, this returns
    /// false, and the cover is spoilt.
    #[inline]
    pub fn step(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        [head, to]: [Square; 2],
        opens: Time,
        horizon: Time,
    ) -> bool {
        cover[to].opens = opens;
        opens <= horizon || cover[to].before == head || self.link(game, cover, head, to, horizon)
    }

    /// Makes `from` lead to `to`, which opens after the horizon. That leaves one square `unleft`,
    /// with no successor, and one `unentered`, with no predecessor.
    fn link(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        from: Square,
        to: Square,
        horizon: Time,
    ) -> bool {
        let unentered = cover.after(game, from);
        let unleft = replace(&mut cover[to].before, from);
        cover[unentered].before = NOWHERE;

        let spare = cover.spare;
        if from != spare && to != spare && self.augment(game, cover, unleft, unentered, horizon) {
            return true;
        }
        if spare == NOWHERE {
            return false;
        }

        // The spare can stand in for whichever of the two has its colour.
        if game.distance(from, spare).is_multiple_of(2) {
            (from == spare || self.augment(game, cover, spare, unentered, horizon))
                && self.choose_spare(game, cover, unleft, spare, horizon)
        } else {
            (to == spare || self.augment(game, cover, unleft, spare, horizon))
                && self.choose_spare(game, cover, spare, unentered, horizon)
        }
    }

    /// Passes on the lack of a successor and that of a predecessor, until one square lacks both.
    fn choose_spare(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        unleft: Square,
        unentered: Square,
        horizon: Time,
    ) -> bool {
        self.find_path(game, cover, unleft, NOWHERE, horizon);
        swap(&mut self.queue, &mut self.spares);

        for place in 0..self.queued.min(SPARES_TRIED) {
            let spare = self.spares[place].square;
            if cover[spare].opens > horizon {
                continue;
            }
            let before = replace(&mut cover[spare].before, NOWHERE);
            if spare == unentered || self.augment(game, cover, before, unentered, horizon) {
                grant(&self.spares, place, cover);
                cover.spare = spare;
                return true;
            }
            cover[spare].before = before;
        }

        false
    }

    /// Gives `unleft` a successor and `unentered` a predecessor, or else changes nothing.
    #[inline]
    fn augment(
        &mut self,
        game: &Snake,
        cover: &mut Cover,
        unleft: Square,
        unentered: Square,
        horizon: Time,
    ) -> bool {
        if game.are_adjacent(unleft, unentered) {
            cover[unentered].before = unleft;
            return true;
        }

        let Some(place) = self.find_path(game, cover, unleft, unentered, horizon) else {
            return false;
        };
        cover[unentered].before = self.queue[place].square;
        grant(&self.queue, place, cover);
        true
    }

    /// A breadth-first search for a claim from a neighbour of `goal`. Returns its place.
    fn find_path(
        &mut self,
        game: &Snake,
        cover: &Cover,
        start: Square,
        goal: Square,
        horizon: Time,
    ) -> Option<usize> {
        self.search += 1;
        let queue = &mut self.queue[..];
        let claimed = &mut self.claimed[..];
        let slots = &*cover.slots;
        queue[0].square = start;

        let mut done = 0;
        let mut queued = 1;
        while done < queued.min(self.reach) {
            let square = queue[done].square;
            if game.are_adjacent(square, goal) & (goal != NOWHERE) {
                return Some(done);
            }
            // Whether a neighbour is new is hard to predict, so this does not branch on it.
            for lost in game.around(square) {
                let Slot { opens, before } = slots[lost.index()];
                let is_new = replace(&mut claimed[lost.index()], self.search) != self.search;
                queue[queued] = Claim { square: before, lost, thief: done as u16 };
                queued += usize::from(is_new & (opens <= horizon) & (before != NOWHERE));
            }
            done += 1;
        }

        self.queued = queued;
        None
    }
}

/// Grants each claim on the way from the start of a search to `place`.
fn grant(queue: &[Claim], mut place: usize, cover: &mut Cover) {
    while place > 0 {
        let claim = queue[place];
        place = claim.thief.into();
        cover[claim.lost].before = queue[place].square;
    }
}
