//! A beam search for routes to the food, with every arrival time up to a deadline.
//!
//! Routes are ranked by a penalty for the free squares that they border, so the best ones hug walls
//! and the body. A route is dropped when its cover cannot be repaired.

use std::mem::swap;

use arena_core::model::Context;

use super::beam::{Beam, Route, Trail, take_parent};
use super::cover::Cover;
use super::matching::{Matcher, RepairLimits};
use super::{NO_SQUARE, Step, Time, heuristics};
use crate::snake::{Snake, Square};

/// The [`RepairLimits::max_expansions`]. Most repairs are short; an impossible one uses them all.
const MAX_EXPANSIONS: u16 = 90;

/// How many more routes are kept for the food than for another square.
const EXTRA_ARRIVALS: u16 = 2;

/// The start, goal and limits of one search.
#[derive(Clone, Copy)]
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
    /// The most routes of one length that are kept for one square.
    pub routes_per_square: u16,
    /// How many squares of the tail may lie off the cover after the meal.
    pub loose_tail: Time,
}

#[derive(Clone, Copy)]
struct Node {
    square: Square,
    parent: u32,
}

#[derive(Default)]
pub(super) struct RouteSearch {
    /// The routes that the last search found.
    pub arrivals: Beam,
    /// The most routes of one length that are kept for one distance from the food.
    budget: u16,
    /// By square, the last move that may enter it if the deadline is to be met; 0 if there is none.
    latest: Vec<Time>,
    queue: Vec<Square>,
    nodes: Vec<Node>,
    beam: Beam,
    next_beam: Beam,
    steps: Vec<Step>,
    kept_by_square: Vec<u16>,
    /// By distance from the food, so that slow routes with low penalties do not crowd out quick
    /// ones.
    kept_by_distance: Vec<u16>,
}

impl RouteSearch {
    pub fn new(game: &Snake, budget: usize) -> Self {
        Self {
            budget: budget as u16,
            latest: vec![0; game.slots()],
            queue: vec![NO_SQUARE; game.slots()],
            kept_by_square: vec![0; game.slots()],
            kept_by_distance: vec![0; game.slots()],
            ..Self::default()
        }
    }

    pub fn run(&mut self, query: &Query, matcher: &mut Matcher, context: &mut Context) {
        self.find_latest_times(query);
        self.nodes.clear();
        self.nodes.push(Node { square: query.head, parent: 0 });
        self.arrivals.clear();
        self.beam.start(query.cover, query.head);

        let mut moves = 0;
        while !self.beam.routes().is_empty() && !context.cancelled() {
            moves += 1;
            self.extend(query, moves, matcher);
            swap(&mut self.beam, &mut self.next_beam);
        }

        context.count(0, self.nodes.len() as u64);
    }

    /// The squares of a route from the last search, last move first.
    pub fn squares(&self, trail: Trail) -> impl Iterator<Item = Square> {
        let parent = |&node: &u32| Some(self.nodes[node as usize].parent);
        let nodes = std::iter::successors(Some(trail.node), parent);
        nodes.take_while(|&node| node > 0).map(|node| self.nodes[node as usize].square)
    }

    /// A breadth-first search back from the food, for a snake that could stop and wait.
    fn find_latest_times(&mut self, query: &Query) {
        let &Query { game, cover, head, food, .. } = query;
        let latest = &mut self.latest[..];
        let queue = &mut self.queue[..];
        latest.fill(0);
        latest[food.index()] = query.deadline;
        queue[0] = food;

        let mut expanded = 0;
        let mut queued = 1;
        while expanded < queued {
            let square = queue[expanded];
            expanded += 1;
            let time = latest[square.index()] - 1;
            if time == 0 || usize::from(time) + 1 < game.distance(head, square) {
                continue;
            }
            let is_new =
                |side: Square| (latest[side.index()] == 0) & (cover[side].opens_at <= time);
            for (previous, is_new) in game.around(square).map(|side| (side, is_new(side))) {
                latest[previous.index()] |= time * Time::from(is_new);
                queue[queued] = previous;
                queued += usize::from(is_new);
            }
        }
    }

    /// Tries the steps that can still meet the deadline, lowest penalty first, while their square
    /// and their distance have room.
    #[inline(never)]
    fn extend(&mut self, query: &Query, moves: Time, matcher: &mut Matcher) {
        let &Query { game, food, deadline, routes_per_square, loose_tail, .. } = query;
        let latest = &self.latest[..];
        let by_square = &mut self.kept_by_square[..latest.len()];
        let by_distance = &mut self.kept_by_distance[..latest.len().min(deadline.into())];

        let is_on_time = |square: Square| moves <= latest[square.index()];
        let steps = self.beam.steps(game, moves, &mut self.steps, is_on_time);
        let routes = self.beam.routes_mut();
        let penalty = penalty_at(query, moves);
        for step in steps.iter_mut() {
            *step = step.with_penalty(penalty(&routes[step.route()], step.square()));
        }
        steps.sort_unstable();

        by_square.fill(0);
        by_distance.fill(0);
        self.next_beam.clear();
        for &step in &*steps {
            let square = step.square();
            let parent = take_parent(routes, step);
            let distance = usize::from(deadline - latest[square.index()]);
            let on_square = &mut by_square[square.index()];
            let at_distance = &mut by_distance[distance];
            let (beam, has_room) = if square == food {
                let has_room = *on_square < routes_per_square + EXTRA_ARRIVALS;
                (&mut self.arrivals, has_room && moves + loose_tail >= query.horizon)
            } else {
                let has_room = (*on_square < routes_per_square) & (*at_distance < self.budget);
                (&mut self.next_beam, has_room)
            };
            if !has_room {
                continue;
            }

            let meal = moves + distance as Time;
            let horizon = query.horizon.max(meal + loose_tail);
            let limits = RepairLimits { horizon, max_expansions: MAX_EXPANSIONS };
            let opens_at = moves + query.length;
            if let Some(route) = beam.try_push(game, matcher, parent, square, opens_at, limits) {
                *on_square += 1;
                *at_distance += 1;
                route.trail = Trail { node: self.nodes.len() as u32, penalty: step.penalty() };
                self.nodes.push(Node { square, parent: parent.trail.node });
            }
        }
    }
}

/// The penalty of a route once move `moves` has taken it to a square. Each neighbour of that square
/// adds the time for which it will be free. A little is added for leaving the cover's own cycle.
#[inline(always)]
fn penalty_at(query: &Query, moves: Time) -> impl Fn(&Route, Square) -> u32 {
    // The tail will have passed the early part of a long route, so that part has no penalty.
    let stays = moves + query.length >= query.quickest;
    let window = if stays { heuristics::window(query.length) } else { 0 };
    let end = moves.max(query.quickest) + window;

    move |route, square| {
        let needs_repair = route.cover[square].predecessor != route.head;
        let mut penalty = route.trail.penalty + u32::from(window / 8) * u32::from(needs_repair);
        for side in query.game.around(square) {
            penalty += u32::from(end.saturating_sub(route.cover[side].opens_at).min(window));
        }
        penalty
    }
}
