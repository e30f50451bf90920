//! A beam search for routes to the food, with every arrival time up to a deadline.
//!
//! Routes are ranked by a penalty for the free squares that they border, so the best ones hug walls
//! and the body. Each carries its own cover, and is dropped when that cannot be repaired.

use std::mem::{swap, take};

use arena_core::model::Context;

use super::cover::{Cover, CoverPool};
use super::matching::Matcher;
use crate::snake::agents::expert::candidate::Candidate;
use crate::snake::agents::expert::{NO_SQUARE, Time};
use crate::snake::{Snake, Square};

/// The [`Matcher::max_expansions`]. Most repairs are short; an impossible one uses all of these.
const MAX_EXPANSIONS: usize = 100;

/// One more route is kept for each square as the snake grows by this much.
const LENGTH_PER_ROUTE: usize = 45;

/// On an odd board, routes also differ in which square they leave uncovered, which matters more on
/// small boards. There at least this × length / area² routes are kept for each square.
const ODD_BOARD_ROUTES: usize = 160;

/// How many more routes are kept for the food than for another square.
const EXTRA_ARRIVALS: u16 = 2;

/// The start, goal and time limits of one search.
pub(super) struct Query<'a> {
    pub game: &'a Snake,
    pub cover: &'a Cover,
    pub head: Square,
    pub length: Time,
    pub food: Square,
    /// The least horizon at which the cover holds the body.
    pub horizon: Time,
    /// About how long the quickest route takes.
    pub quickest: Time,
    pub deadline: Time,
}

/// A route, with a cover that holds the snake at its end.
pub(super) struct Route {
    pub cover: Cover,
    pub moves: Time,
    /// Its last move, for [`BeamSearch::squares`].
    pub node: u32,
    /// How much open floor it borders, as opposed to walls and body that will stay.
    penalty: u32,
    /// How many of its candidates are untried. The last one takes the cover instead of copying it.
    children_left: u8,
}

#[derive(Clone, Copy)]
struct Node {
    square: Square,
    parent: u32,
}

/// A count of the routes kept at one depth. It reads as 0 at any other, so it needs no clearing.
#[derive(Clone, Copy, Default)]
struct DepthCount {
    moves: Time,
    kept: u16,
}

impl DepthCount {
    fn at(self, moves: Time) -> u16 {
        if self.moves == moves { self.kept } else { 0 }
    }

    fn add(&mut self, moves: Time) {
        *self = Self { moves, kept: self.at(moves) + 1 };
    }
}

#[derive(Default)]
pub(super) struct BeamSearch {
    /// The most routes of one length that are kept for one distance from the food.
    budget: u16,
    /// By square, the last move that may enter it if the deadline is to be met; 0 if there is none.
    latest: Vec<Time>,
    queue: Vec<Square>,
    nodes: Vec<Node>,
    beam: Vec<Route>,
    next_beam: Vec<Route>,
    candidates: Vec<Candidate>,
    by_square: Vec<DepthCount>,
    /// By distance from the food, so that slow routes with low penalties do not crowd out quick
    /// ones.
    by_distance: Vec<DepthCount>,
}

impl BeamSearch {
    pub fn new(game: &Snake, budget: usize) -> Self {
        Self {
            budget: budget as u16,
            latest: vec![0; game.slots()],
            queue: vec![NO_SQUARE; game.slots()],
            by_square: vec![DepthCount::default(); game.slots()],
            by_distance: vec![DepthCount::default(); game.slots()],
            ..Self::default()
        }
    }

    /// Adds the routes that it finds to `arrivals`.
    pub fn run(
        &mut self,
        query: &Query,
        matcher: &mut Matcher,
        pool: &mut CoverPool,
        arrivals: &mut Vec<Route>,
        context: &mut Context,
    ) {
        self.find_latest_times(query);
        self.by_square.fill(DepthCount::default());
        self.by_distance.fill(DepthCount::default());
        self.nodes.clear();
        self.nodes.push(Node { square: query.head, parent: 0 });
        let cover = pool.copy_of(query.cover);
        self.beam.push(Route { cover, moves: 0, node: 0, penalty: 0, children_left: 0 });
        matcher.max_expansions = MAX_EXPANSIONS;

        let mut moves = 0;
        while !self.beam.is_empty() {
            moves += 1;
            if !context.cancelled() {
                self.list_candidates(query, moves);
                self.keep_best_candidates(query, moves, matcher, pool, arrivals);
            }
            for route in self.beam.drain(..) {
                pool.recycle(route.cover);
            }
            swap(&mut self.beam, &mut self.next_beam);
        }

        context.count(0, self.nodes.len() as u64);
    }

    /// The squares of a route from the last search, last move first.
    pub fn squares(&self, node: u32) -> impl Iterator<Item = Square> {
        let parent = |&node: &u32| Some(self.nodes[node as usize].parent);
        let nodes = std::iter::successors(Some(node), parent);
        nodes.take_while(|&node| node > 0).map(|node| self.nodes[node as usize].square)
    }

    /// A breadth-first search back from the food, for a snake that could stop and wait.
    fn find_latest_times(&mut self, query: &Query) {
        self.latest.fill(0);
        self.latest[query.food.index()] = query.deadline;
        self.queue[0] = query.food;

        let mut expanded = 0;
        let mut queued = 1;
        while expanded < queued {
            let square = self.queue[expanded];
            let time = self.latest[square.index()] - 1;
            for previous in query.game.around(square) {
                let latest = &mut self.latest[previous.index()];
                let is_new = (*latest == 0) & (query.cover[previous].opens_at.max(1) <= time);
                *latest |= time * Time::from(is_new);
                self.queue[queued] = previous;
                queued += usize::from(is_new);
            }
            expanded += 1;
        }
    }

    /// Lists the moves that can still meet the deadline, lowest penalty first.
    fn list_candidates(&mut self, query: &Query, moves: Time) {
        // The tail will have passed the early part of a long route, so that part has no penalty.
        let weight = u32::from(moves + query.length >= query.quickest);
        // Each neighbour adds the number of moves, within this span, for which it is free.
        let span = query.length - query.length / 8;
        let end = moves.max(query.quickest) + span;
        self.candidates.clear();

        for (rank, route) in self.beam.iter_mut().enumerate() {
            let cover = &route.cover;
            let around = |square| query.game.around(square);
            // Which neighbours are open is hard to predict, so they are listed without branching.
            let mut open = [NO_SQUARE; 4];
            let mut count = 0;
            for square in around(self.nodes[route.node as usize].square) {
                open[count % 4] = square;
                let is_on_time = moves <= self.latest[square.index()];
                count += usize::from(is_on_time & (cover[square].opens_at <= moves));
            }

            route.children_left = count as u8;
            for &square in &open[..count] {
                let mut exposure = 0;
                for side in around(square) {
                    exposure += u32::from(end.saturating_sub(cover[side].opens_at).min(span));
                }
                let penalty = route.penalty + weight * exposure;
                self.candidates.push(Candidate::new(penalty, rank, square));
            }
        }

        self.candidates.sort_unstable();
    }

    /// More than one route to a square pays only late in a game, when the beam has room, and
    /// on a board wide enough for them to differ.
    fn routes_per_square(&self, query: &Query) -> u16 {
        let length = usize::from(query.length);
        let budget = usize::from(self.budget);
        let area = query.game.area();
        let for_odd_board = area % 2 * ODD_BOARD_ROUTES * length / (area * area);
        let wanted = for_odd_board.max(length / LENGTH_PER_ROUTE);
        let room = 8 * budget / self.candidates.len().max(1);
        let lanes = query.game.width().min(query.game.height()) - 1;
        wanted.min(room).min(lanes).min(budget / 4).max(1) as u16
    }

    /// Keeps each candidate whose square and distance have room, if its cover can be repaired.
    fn keep_best_candidates(
        &mut self,
        query: &Query,
        moves: Time,
        matcher: &mut Matcher,
        pool: &mut CoverPool,
        arrivals: &mut Vec<Route>,
    ) {
        let &Query { game, food, length, .. } = query;
        let per_square = self.routes_per_square(query);

        for candidate in &self.candidates {
            let square = candidate.square();
            let parent = &mut self.beam[candidate.parent()];
            parent.children_left -= 1;
            let distance = usize::from(query.deadline - self.latest[square.index()]);
            let has_room = if square == food {
                moves >= query.horizon
                    && self.by_distance[0].at(moves) < per_square + EXTRA_ARRIVALS
            } else {
                (self.by_square[square.index()].at(moves) < per_square)
                    & (self.by_distance[distance].at(moves) < self.budget)
            };
            if !has_room {
                continue;
            }

            let is_last = parent.children_left == 0;
            let mut cover =
                if is_last { take(&mut parent.cover) } else { pool.copy_of(&parent.cover) };
            let head = self.nodes[parent.node as usize].square;
            let horizon = query.horizon.max(moves + game.distance(square, food) as Time);
            if !matcher.move_head(game, &mut cover, head, square, moves + length, horizon) {
                pool.recycle(cover);
                continue;
            }

            self.by_square[square.index()].add(moves);
            self.by_distance[distance].add(moves);
            let node = self.nodes.len() as u32;
            let route =
                Route { cover, moves, node, penalty: candidate.penalty(), children_left: 0 };
            self.nodes.push(Node { square, parent: parent.node });
            if square == food {
                arrivals.push(route);
            } else {
                self.next_beam.push(route);
            }
        }
    }
}
