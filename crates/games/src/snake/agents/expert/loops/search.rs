//! The search for tidy routes to the food, for every time of arrival up to a deadline.

use std::mem::{swap, take};

use arena_core::model::Context;

use super::cover::{Cover, Pool};
use super::mender::Mender;
use crate::snake::agents::expert::{NOWHERE, Time};
use crate::snake::{Snake, Square};

/// The [`Mender::reach`]. Most repairs are short, and one that cannot be made costs all of this.
const REACH: usize = 100;

/// One more route is kept for each square as the snake grows by this much.
const LENGTH_PER_ROUTE: usize = 45;

/// On a board with a spare, routes also differ in where they leave that, which matters more the
/// smaller the board. There the number kept is at least this, times the length, over the area².
const ROUTES_FOR_SPARE: usize = 160;

/// How many more routes are kept for the food than for another square.
const EXTRA_ARRIVALS: u16 = 2;

/// What routes are sought for.
pub(super) struct Trip<'a> {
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
    /// Its last move, for [`Search::squares`].
    pub node: u32,
    /// How much open floor it borders, as opposed to walls and body that will stay.
    mess: u32,
    /// How many of its steps have not yet been tried. The last may have the cover itself.
    untried: u8,
}

#[derive(Clone, Copy)]
struct Node {
    square: Square,
    parent: u32,
}

/// A route one move longer than the one that has this `rank` in the beam. They sort best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step(u64);

impl Step {
    fn new(mess: u32, rank: usize, square: Square) -> Self {
        Self(u64::from(mess) << 32 | (rank as u64) << 16 | u64::from(square.0))
    }

    fn parts(self) -> (u32, usize, Square) {
        ((self.0 >> 32) as u32, usize::from((self.0 >> 16) as u16), Square(self.0 as u16))
    }
}

/// How many routes of the latest length have been kept in some class.
#[derive(Clone, Copy, Default)]
struct Tally {
    moves: Time,
    kept: u16,
}

impl Tally {
    fn at(self, moves: Time) -> u16 {
        if self.moves == moves { self.kept } else { 0 }
    }

    fn add(&mut self, moves: Time) {
        *self = Self { moves, kept: self.at(moves) + 1 };
    }
}

#[derive(Default)]
pub(super) struct Search {
    /// The most routes of one length that are kept for one distance from the food.
    budget: u16,
    /// By square, the last move that may enter it if the deadline is to be met; 0 if there is none.
    latest: Vec<Time>,
    queue: Vec<Square>,
    nodes: Vec<Node>,
    beam: Vec<Route>,
    next_beam: Vec<Route>,
    steps: Vec<Step>,
    by_square: Vec<Tally>,
    /// By distance from the food, so that a tidy route that lingers does not crowd out a quick one.
    by_distance: Vec<Tally>,
}

impl Search {
    pub fn new(game: &Snake, budget: usize) -> Self {
        let tallies = vec![Tally::default(); game.slots()];
        Self {
            budget: budget as u16,
            latest: vec![0; game.slots()],
            queue: vec![NOWHERE; game.slots()],
            by_distance: tallies.clone(),
            by_square: tallies,
            ..Self::default()
        }
    }

    /// Adds the routes that it finds to `arrivals`.
    pub fn run(
        &mut self,
        trip: &Trip,
        mender: &mut Mender,
        pool: &mut Pool,
        arrivals: &mut Vec<Route>,
        context: &mut Context,
    ) {
        self.find_latest(trip);
        self.by_square.fill(Tally::default());
        self.by_distance.fill(Tally::default());
        self.nodes.clear();
        self.nodes.push(Node { square: trip.head, parent: 0 });
        let cover = pool.copy_of(trip.cover);
        self.beam.push(Route { cover, moves: 0, node: 0, mess: 0, untried: 0 });
        mender.reach = REACH;

        let mut moves = 0;
        while !self.beam.is_empty() {
            moves += 1;
            if !context.cancelled() {
                self.list_steps(trip, moves);
                self.take_best_steps(trip, moves, mender, pool, arrivals);
            }
            self.beam.drain(..).for_each(|route| pool.give(route.cover));
            swap(&mut self.beam, &mut self.next_beam);
        }

        context.count(0, self.nodes.len() as u64);
    }

    /// The squares of a route from the last search, last move first.
    pub fn squares(&self, node: u32) -> impl Iterator<Item = Square> {
        let nodes = std::iter::successors(Some(node), |&at| Some(self.nodes[at as usize].parent));
        nodes.take_while(|&node| node > 0).map(|node| self.nodes[node as usize].square)
    }

    /// A breadth-first search back from the food, for a snake that could stop and wait.
    fn find_latest(&mut self, trip: &Trip) {
        self.latest.fill(0);
        self.latest[trip.food.index()] = trip.deadline;
        self.queue[0] = trip.food;

        let mut done = 0;
        let mut queued = 1;
        while done < queued {
            let square = self.queue[done];
            let time = self.latest[square.index()] - 1;
            for before in trip.game.around(square) {
                let latest = &mut self.latest[before.index()];
                let is_new = (*latest == 0) & (trip.cover[before].opens.max(1) <= time);
                *latest |= time * Time::from(is_new);
                self.queue[queued] = before;
                queued += usize::from(is_new);
            }
            done += 1;
        }
    }

    /// Lists the moves that can still meet the deadline, tidiest route first.
    fn list_steps(&mut self, trip: &Trip, moves: Time) {
        // The tail will have passed the early part of a long route, so that makes no mess.
        let stays = u32::from(moves + trip.length >= trip.quickest);
        // A side is bare for as much of the span as the square beside it is free.
        let span = trip.length - trip.length / 8;
        let end = moves.max(trip.quickest) + span;
        self.steps.clear();

        for (rank, route) in self.beam.iter_mut().enumerate() {
            let cover = &route.cover;
            let around = |square| trip.game.around(square);
            let mut open = [NOWHERE; 4];
            let mut count = 0;
            for square in around(self.nodes[route.node as usize].square) {
                open[count % 4] = square;
                let is_on_time = moves <= self.latest[square.index()];
                count += usize::from(is_on_time & (cover[square].opens <= moves));
            }

            route.untried = count as u8;
            for &square in &open[..count] {
                let mut mess = 0;
                for side in around(square) {
                    mess += u32::from(end.saturating_sub(cover[side].opens).min(span));
                }
                self.steps.push(Step::new(route.mess + stays * mess, rank, square));
            }
        }

        self.steps.sort_unstable();
    }

    /// More than one route to a square pays only late in a game, when the beam has room, and
    /// on a board wide enough for them to differ.
    fn routes_per_square(&self, trip: &Trip) -> u16 {
        let length = usize::from(trip.length);
        let budget = usize::from(self.budget);
        let area = trip.game.area();
        let for_spare = area % 2 * ROUTES_FOR_SPARE * length / (area * area);
        let wanted = for_spare.max(length / LENGTH_PER_ROUTE);
        let room = 8 * budget / self.steps.len().max(1);
        let lanes = trip.game.width().min(trip.game.height()) - 1;
        wanted.min(room).min(lanes).min(budget / 4).max(1) as u16
    }

    /// Keeps the steps that leave a cover, for as long as their square and distance have room.
    fn take_best_steps(
        &mut self,
        trip: &Trip,
        moves: Time,
        mender: &mut Mender,
        pool: &mut Pool,
        arrivals: &mut Vec<Route>,
    ) {
        let &Trip { game, food, length, .. } = trip;
        let per_square = self.routes_per_square(trip);

        for (mess, rank, square) in self.steps.iter().map(|step| step.parts()) {
            let parent = &mut self.beam[rank];
            parent.untried -= 1;
            let distance = usize::from(trip.deadline - self.latest[square.index()]);
            let is_wanted = if square == food {
                moves >= trip.horizon && self.by_distance[0].at(moves) < per_square + EXTRA_ARRIVALS
            } else {
                (self.by_square[square.index()].at(moves) < per_square)
                    & (self.by_distance[distance].at(moves) < self.budget)
            };
            if !is_wanted {
                continue;
            }

            let mut cover = match parent.untried {
                0 => take(&mut parent.cover),
                _ => pool.copy_of(&parent.cover),
            };
            let head = self.nodes[parent.node as usize].square;
            let horizon = trip.horizon.max(moves + game.distance(square, food) as Time);
            if !mender.step(game, &mut cover, [head, square], moves + length, horizon) {
                pool.give(cover);
                continue;
            }

            self.by_square[square.index()].add(moves);
            self.by_distance[distance].add(moves);
            let route = Route { cover, moves, node: self.nodes.len() as u32, mess, untried: 0 };
            self.nodes.push(Node { square, parent: parent.node });
            if square == food { arrivals.push(route) } else { self.next_beam.push(route) }
        }
    }
}
