//! `minimax` and `alphabeta`, which try the best few points by their pattern scores.

use std::cmp::Reverse;

use arena_agents::search::{Algorithm, Ties, Tree, Turn};
use arena_core::model::{Agent, AgentType, Context, Fault, Param, Position};

use super::scorer::{self, Points, Scorer};
use crate::gomoku::{Board, Colour, Gomoku, MAX_POINTS, Point};

/// The value of a win, less one for each ply before it. No sum of scores comes near it.
const WIN: i64 = 1_000_000_000_000;

pub(super) fn minimax() -> AgentType<Gomoku> {
    agent_type("minimax", "Searches the points with the best pattern scores", Algorithm::Minimax)
}

pub(super) fn alphabeta() -> AgentType<Gomoku> {
    agent_type("alphabeta", "Plays as minimax does, from fewer nodes", Algorithm::AlphaBeta)
}

fn agent_type(name: &'static str, help: &'static str, algorithm: Algorithm) -> AgentType<Gomoku> {
    AgentType::new(name, help, move |game, params| Searcher {
        algorithm,
        ties: Ties::of(params),
        tree: Lookahead {
            scorer: Scorer::new(game, params, false),
            depth: params.int("depth") as u32,
            width: params.int("width") as usize,
        },
        value: 0,
    })
    .params([
        Param::int("depth", 1..=64, "Plies to look ahead").default(4),
        Param::int("width", 1..=MAX_POINTS as i64, "Moves tried at each node").default(10),
        Ties::First.param(),
    ])
    .params(scorer::params())
    .counters(&["nodes"])
}

struct Searcher {
    algorithm: Algorithm,
    ties: Ties,
    tree: Lookahead,
    value: i64,
}

impl Agent<Gomoku> for Searcher {
    fn choose(&mut self, _: &Gomoku, board: &Board, context: &mut Context) -> Result<Point, Fault> {
        self.tree.scorer.sync_with(board);
        let root = Node { ply: 0, ended: None };
        let decision = self.algorithm.search(&mut self.tree, &root, self.ties, context)?;
        context.count(0, decision.nodes);
        self.value = decision.value as i64;
        Ok(decision.mv)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), self.value.into());
    }
}

struct Lookahead {
    scorer: Scorer,
    depth: u32,
    width: usize,
}

#[derive(Clone, Copy)]
struct Node {
    ply: u32,
    /// If the game is over, its value for the side that would move next.
    ended: Option<i64>,
}

impl Lookahead {
    /// The position's value for the side to move: its scores less the enemy's, over all points.
    fn evaluate(&self, ply: u32) -> i64 {
        let scorer = &self.scorer;
        let own = self.scorer.to_move();
        let points = scorer.near_stones();
        if points.iter().any(|&point| scorer.makes_five(point, own)) {
            return WIN - i64::from(ply + 1);
        }

        // An enemy five is about to be blocked, so it is worth nothing.
        let total_score = |colour: Colour| -> i64 {
            let lasting = points.iter().filter(|&&point| !scorer.makes_five(point, colour));
            lasting.map(|&point| i64::from(scorer.score(point, colour))).sum()
        };
        if points.iter().filter(|&&point| scorer.makes_five(point, own.other())).count() > 1 {
            return i64::from(ply + 2) - WIN;
        }

        // The side to move gets to use its patterns first.
        2 * total_score(own) - total_score(own.other())
    }
}

impl Tree for Lookahead {
    type Node = Node;
    type Move = Point;
    type Moves = Points;
    type Value = i64;

    fn turn(&self, node: &Node) -> Turn {
        if node.ended.is_some() || node.ply == self.depth {
            Turn::Leaf
        } else if node.ply.is_multiple_of(2) {
            Turn::Max
        } else {
            Turn::Min
        }
    }

    fn moves(&mut self, _: &Node) -> Points {
        let scorer = &self.scorer;
        let mut points = scorer.candidates();
        scorer.keep_urgent(&mut points);

        let total = |point| scorer.score(point, Colour::Black) + scorer.score(point, Colour::White);
        let rank = |&point: &Point| (Reverse(total(point)), point);
        if points.len() > self.width {
            points.select_nth_unstable_by_key(self.width, rank);
            points.truncate(self.width);
        }

        points.sort_unstable_by_key(rank);
        points
    }

    fn enter(&mut self, node: &Node, point: Point) -> Node {
        let scorer = &mut self.scorer;
        let ply = node.ply + 1;
        let wins = scorer.makes_five(point, scorer.to_move());
        let loses = scorer.is_forbidden(point);
        scorer.play(point);
        let ended = if wins {
            Some(i64::from(ply) - WIN)
        } else if loses {
            Some(WIN - i64::from(ply))
        } else {
            scorer.is_full().then_some(0)
        };
        Node { ply, ended }
    }

    fn leave(&mut self, _: &Node, _: Point) {
        self.scorer.undo();
    }

    fn value(&mut self, leaf: &Node) -> i64 {
        let value = leaf.ended.unwrap_or_else(|| self.evaluate(leaf.ply));
        if leaf.ply.is_multiple_of(2) { value } else { -value }
    }
}
