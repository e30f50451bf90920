//! A beam: partial routes of one length, each with a cover of its own.

use std::mem::swap;

use super::cover::Cover;
use super::matching::{Matcher, RepairLimits};
use super::{NO_SQUARE, Step, Time};
use crate::snake::{Snake, Square};

/// A route, with a cover that holds the snake at its end.
pub(super) struct Route {
    pub cover: Cover,
    pub head: Square,
    /// How many of its steps are untried. The last one takes the cover instead of copying it.
    steps_left: u16,
    /// What a search for routes to the food keeps of it.
    pub trail: Trail,
}

/// How a route came to its head.
#[derive(Clone, Copy, Default)]
pub(super) struct Trail {
    /// Its last move, in the search's tree.
    pub node: u32,
    /// How much open floor it borders, as opposed to walls and body that will stay.
    pub penalty: u32,
}

/// The routes past `len` are spare, and keep their covers so that a search need not allocate.
#[derive(Default)]
pub(super) struct Beam {
    routes: Vec<Route>,
    len: usize,
}

impl Beam {
    /// Leaves only the route of no moves.
    pub fn start(&mut self, cover: &Cover, head: Square) {
        self.clear();
        let route = self.spare(cover);
        route.cover.clone_from(cover);
        route.head = head;
        route.trail = Trail::default();
        self.len = 1;
    }

    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub fn routes(&self) -> &[Route] {
        &self.routes[..self.len]
    }

    #[inline]
    pub fn routes_mut(&mut self) -> &mut [Route] {
        &mut self.routes[..self.len]
    }

    /// Lists in `buffer` the steps into squares that are open at move `moves` and `is_wanted`.
    #[inline(always)]
    pub fn steps<'a>(
        &mut self,
        game: &Snake,
        moves: Time,
        buffer: &'a mut Vec<Step>,
        is_wanted: impl Fn(Square) -> bool,
    ) -> &'a mut [Step] {
        buffer.resize(buffer.len().max(4 * self.len), Step::default());
        let buffer = &mut buffer[..];

        let mut count = 0;
        for (index, route) in self.routes_mut().iter_mut().enumerate() {
            let before = count;
            // Which neighbours are open is hard to predict, so they are listed without branching.
            let is_step = |square| is_wanted(square) & (route.cover[square].opens_at <= moves);
            for (square, is_step) in game.around(route.head).map(|side| (side, is_step(side))) {
                buffer[count] = Step::new(index, square);
                count += usize::from(is_step);
            }
            route.steps_left = (count - before) as u16;
        }
        &mut buffer[..count]
    }

    /// Adds `parent` extended to a square, if its cover can be repaired.
    #[inline(always)]
    pub fn try_push(
        &mut self,
        game: &Snake,
        matcher: &mut Matcher,
        parent: &mut Route,
        to: Square,
        opens_at: Time,
        limits: RepairLimits,
    ) -> Option<&mut Route> {
        let route = self.spare(&parent.cover);
        if parent.steps_left == 0 {
            swap(&mut route.cover, &mut parent.cover);
        } else {
            route.cover.clone_from(&parent.cover);
        }

        if !matcher.move_head(game, &mut route.cover, parent.head, to, opens_at, limits) {
            return None;
        }

        route.head = to;
        self.len += 1;
        self.routes.get_mut(self.len - 1)
    }

    #[inline(always)]
    fn spare(&mut self, like: &Cover) -> &mut Route {
        if self.len >= self.routes.len() {
            self.grow(like);
        }
        &mut self.routes[self.len]
    }

    #[cold]
    fn grow(&mut self, like: &Cover) {
        let cover = like.clone();
        self.routes.push(Route { cover, head: NO_SQUARE, steps_left: 0, trail: Trail::default() });
    }
}

/// The route that a step extends. Each step of [`Beam::steps`] must ask once, used or not.
#[inline(always)]
pub(super) fn take_parent(routes: &mut [Route], step: Step) -> &mut Route {
    let parent = &mut routes[step.route()];
    parent.steps_left -= 1;
    parent
}
