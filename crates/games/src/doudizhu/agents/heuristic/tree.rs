//! `tree`: deals the unseen cards a few times, grows a pruned tree level by level for each deal,
//! weighs its leaves by the state machine's states, and backs them up by minimax.

use std::ops::Range;

use arena_core::model::{AgentType, Context, Param, Params, Rng, Seat};
use arrayvec::ArrayVec;

use super::fsm::reply_cost;
use super::{Heuristic, Strategy};
use crate::doudizhu::DouDizhu;
use crate::doudizhu::evaluation::{CategoryWeights, Split};
use crate::doudizhu::rules::{CardPlay, FastMap, Hand, MOST_BOMBS, Play, View};

// The weights of a leaf, in units of R.
const WON: f64 = 100.0;
const ACTIVE: f64 = 0.5;
const PER_PIECE: f64 = 0.2;

/// How many replies are kept besides the pieces of the split.
const SPARE_REPLIES: usize = 2;
/// How many random paths estimate the size of a tree without pruning.
const PROBES: u32 = 16;

pub(crate) fn agent_type() -> AgentType<DouDizhu> {
    let help = "Searches a pruned breadth-first tree over a few deals of the unseen cards";
    AgentType::new("tree", help, |_, params: &Params| {
        let deals = params.int("deals") as usize;
        let nodes_per_deal = params.int("budget") as usize / deals;
        Heuristic(Tree { deals, nodes_per_deal, nodes: Vec::new(), splits: SplitCache::default() })
    })
    .params([
        Param::int("budget", 1..=2_000_000, "Nodes for each move, over all deals").default(100_000),
        Param::int("deals", 1..=1000, "How many times the unseen cards are dealt").default(4),
    ])
    .counters(&["nodes", "unpruned_nodes"])
}

struct Tree {
    deals: usize,
    nodes_per_deal: usize,
    /// Level after level, from the root.
    nodes: Vec<Node>,
    splits: SplitCache,
}

struct Node {
    table: CardPlay,
    children: Range<u32>,
    value: f64,
}

impl Node {
    fn new(table: CardPlay) -> Self {
        Self { table, children: 0..0, value: 0.0 }
    }
}

impl Strategy for Tree {
    fn play(&mut self, view: View, context: &mut Context) -> Play {
        // The plays kept at the root depend on the seat's own hand alone.
        let plays = self.splits.kept_plays(&view.imagine(view.known()));
        let mut totals = vec![0.0; plays.len()];
        let deals = if view.open_table().is_some() { 1 } else { self.deals };
        for _ in 0..deals {
            self.splits.0.clear();
            let root = view.imagine(view.guess_hands(context.rng()));
            let Some(depth) = self.grow(root, context) else { break };
            self.back_up(view.seat(), context);
            for (total, child) in totals.iter_mut().zip(&self.nodes[1..]) {
                *total += child.value;
            }
            let unpruned = unpruned_size(root, depth, context.rng());
            context.count(0, self.nodes.len() as u64);
            context.count(1, unpruned);
        }

        let best = plays.iter().zip(totals).rev().max_by(|a, b| a.1.total_cmp(&b.1));
        *best.expect("a lead has a piece, and an answer has the pass").0
    }
}

impl Tree {
    /// Adds whole levels while they fit in the budget, and always the first. Returns the depth, or
    /// `None` if the game was cancelled.
    fn grow(&mut self, root: CardPlay, context: &Context) -> Option<u32> {
        self.nodes.clear();
        self.nodes.push(Node::new(root));
        let mut level = 0..1;
        let mut depth = 0;
        loop {
            for index in level.clone() {
                let table = self.nodes[index].table;
                if context.cancelled() {
                    return None;
                }
                if table.winner().is_some() {
                    continue;
                }

                let first = self.nodes.len() as u32;
                let plays = self.splits.kept_plays(&table);
                self.nodes.extend(plays.iter().map(|&play| Node::new(table.after(play))));
                self.nodes[index].children = first..self.nodes.len() as u32;
                if depth > 0 && self.nodes.len() > self.nodes_per_deal {
                    self.nodes.truncate(level.end);
                    for leaf in &mut self.nodes[level] {
                        leaf.children = 0..0;
                    }
                    return Some(depth);
                }
            }

            level = level.end..self.nodes.len();
            if level.is_empty() {
                return Some(depth);
            }

            depth += 1;
        }
    }

    /// Minimax, from the last level up.
    fn back_up(&mut self, seat: Seat, context: &Context) {
        for index in (1..self.nodes.len()).rev().take_while(|_| !context.cancelled()) {
            let Node { table, children, .. } = &self.nodes[index];
            let values = children.clone().map(|child| self.nodes[child as usize].value);
            let is_max = table.allied(seat, table.turn());
            let best = if is_max { values.reduce(f64::max) } else { values.reduce(f64::min) };
            self.nodes[index].value = best.unwrap_or_else(|| self.splits.evaluate(table, seat));
        }
    }
}

/// The split of each hand met in one tree, by the hand and the bombs that it may play.
#[derive(Default)]
struct SplitCache(FastMap<(Hand, u64), Box<Split>>);

impl SplitCache {
    fn of(&mut self, table: &CardPlay, seat: Seat) -> &Split {
        let hand = table.hands[seat];
        let bombs = table.bombs_left[seat].min(MOST_BOMBS);
        let split =
            || Box::new(Split::new(table.variant(), hand, &CategoryWeights::STANDARD, bombs));
        self.0.entry((hand, bombs.into())).or_insert_with(split)
    }

    /// A play that goes out; or else the pieces of the split, the cheapest other replies and the
    /// pass.
    fn kept_plays(&mut self, table: &CardPlay) -> ArrayVec<Play, 36> {
        let choices = table.choices();
        let seat = table.turn();
        if let Some(play) = choices.whole_hand() {
            return [play].into_iter().collect();
        }

        let pieces = &self.of(table, seat).pieces;
        let before = pieces.len();
        let mut kept: ArrayVec<_, 36> =
            pieces.iter().copied().filter(|&p| choices.allows(p)).collect();
        if choices.is_lead() {
            return kept;
        }

        let mut spare = ArrayVec::<(f64, Play), { SPARE_REPLIES + 1 }>::new();
        choices.for_each(|play| {
            if !play.is_pass() && !kept.contains(&play) {
                let after = self.of(&table.after(play), seat).pieces.len();
                let cost = reply_cost(&choices, play, before, after);
                spare.insert(spare.partition_point(|&(other, _)| other <= cost), (cost, play));
                spare.truncate(SPARE_REPLIES);
            }
        });
        kept.extend(spare.iter().map(|&(_, play)| play).chain([Play::PASS]));
        kept
    }

    /// What a leaf is worth to `seat`: whether its side is active, and its side's best hand.
    fn evaluate(&mut self, table: &CardPlay, seat: Seat) -> f64 {
        let active = table.allied(seat, table.holder());
        if table.winner().is_some() {
            return if active { WON } else { -WON };
        }

        let against = table.opponents(seat).map(|other| table.hands[other]).sum();
        let worth = |ally| {
            let split = self.of(table, ally);
            let bombs = split.pieces.iter().filter(|piece| piece.is_bomb()).count();
            split.resource(against) + bombs as f64 - PER_PIECE * split.pieces.len() as f64
        };
        let allies = (0..table.players()).filter(|&other| table.allied(seat, other));
        ACTIVE * f64::from(active) + allies.map(worth).fold(f64::MIN, f64::max)
    }
}

/// Knuth's unbiased estimate of the nodes that the whole tree has down to `depth`: along a random
/// path, each level counts as the product of the numbers of legal plays above it.
fn unpruned_size(root: CardPlay, depth: u32, rng: &mut Rng) -> u64 {
    let mut total = 0.0;
    for _ in 0..PROBES {
        let mut table = root;
        let mut width = 1.0;
        total += width;
        for _ in 0..depth {
            if table.winner().is_some() {
                break;
            }
            width *= f64::from(table.choices().count());
            total += width;
            table.play(table.choices().random(rng));
        }
    }

    // The cap keeps a game's sum within a counter.
    (total / f64::from(PROBES)).min(1e12) as u64
}
