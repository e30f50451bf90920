//! Monte Carlo tree search with the UCT rule (Kocsis and Szepesvári, 2006), for games whose view
//! is the whole state.
//!
//! A node stands for a sequence of moves, and its position is rebuilt in each simulation. Chance
//! inside [`Game::play`] therefore needs no nodes of its own: it is drawn afresh each time, from
//! the agent's stream, and averages out.
//!
//! [`ismcts`](super::ismcts) serves any game, but must list the legal moves at each node that it
//! passes. Here they are listed once, so the children lie side by side and selection is vectorised.

#[cfg(test)]
mod tests;
mod tree;

use std::time::{Duration, Instant};

use arena_core::model::{
    Agent, AgentType, Context, Fault, Game, Lookup, Param, Params, Position, Rng, Seat, Side,
};
use tree::{ROOT, Tree};

/// The search's counters: nodes added to its trees, and simulations.
pub const COUNTERS: &[&str] = &["nodes", "simulations"];

const MAX_SIMULATIONS: i64 = 1_000_000_000;

/// The parameters that [`Mcts::new`] reads, with the defaults that suit a game.
pub fn params(simulations: i64, exploration: f64) -> [Param; 2] {
    [
        Param::int("simulations", 1..=MAX_SIMULATIONS, "Simulated games for each move")
            .default(simulations),
        Param::float("exploration", 0.0..=1000.0, "The UCT constant, for results scaled to 0 to 1")
            .default(exploration),
    ]
}

/// The parameter that limits the search by the clock. An agent that has it calls [`resolve_clock`].
pub fn clock_param() -> Param {
    let help = "Seconds for each move, in place of the default `simulations`; results then vary";
    Param::float("move_time", 0.0001..=86_400.0, help)
}

/// With a `move_time`, marks the cell as clocked and lifts the default limit on simulations.
pub fn resolve_clock(params: &mut Params, lookup: &mut Lookup) {
    if params.get("move_time").is_some() {
        params.set_default("simulations", MAX_SIMULATIONS);
        lookup.mark_clocked();
    }
}

/// How long the search for one move goes on.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    simulations: u32,
    move_time: Option<Duration>,
}

impl Budget {
    pub fn new(params: &Params) -> Self {
        Self {
            simulations: params.int("simulations") as u32,
            move_time: params.optional_float("move_time").map(Duration::from_secs_f64),
        }
    }

    /// Starts the clock, and returns a test of whether another simulation may follow so many. The
    /// first always may, as it takes one to have a move.
    #[inline]
    pub fn start(self) -> impl Fn(u32) -> bool {
        let deadline = self.move_time.map(|time| Instant::now() + time);
        let is_in_time = move || deadline.is_none_or(|deadline| Instant::now() < deadline);
        move |done| done == 0 || done < self.simulations && is_in_time()
    }
}

/// The `mcts` agent of a match for points, which plays uniformly random games to their end.
pub fn agent_type<G>(simulations: i64) -> AgentType<G>
where
    G: for<'a> Game<View<'a> = &'a <G as Game>::State>,
{
    let make = |_: &G, params: &Params| Mcts::new(params, play_out::<G>);
    declare(make, simulations, std::f64::consts::SQRT_2)
}

/// An agent `mcts` that `make` builds, with these defaults.
pub(super) fn declare<G: Game, A: Agent<G> + 'static>(
    make: impl Fn(&G, &Params) -> A + Clone + Send + Sync + 'static,
    simulations: i64,
    exploration: f64,
) -> AgentType<G> {
    AgentType::new("mcts", "Monte Carlo tree search (UCT) with random games", make)
        .params(params(simulations, exploration))
        .params([clock_param()])
        .resolve(|_, params, lookup| {
            resolve_clock(params, lookup);
            Ok(())
        })
        .counters(COUNTERS)
}

/// Finishes a match for points at random, and returns the first side's 1, ½ or 0.
pub fn play_out<G: Game>(game: &G, state: &mut G::State, rng: &mut Rng) -> f64 {
    play_at_random(game, state, u32::MAX, rng);
    game.outcome(state).score as f64 / 2.0
}

/// Makes up to `depth` uniformly random moves.
#[inline]
pub fn play_at_random<G: Game>(game: &G, state: &mut G::State, depth: u32, rng: &mut Rng) {
    for _ in 0..depth {
        let Some(seat) = game.turn(state) else { break };
        let mv = game.random_move(game.view(state, seat), rng);
        game.play(state, mv, rng);
    }
}

/// The search, which is also an agent.
///
/// `rollout` judges a position at the tree's edge, finished or not, and may play on from it. In
/// a match it returns the first side's score from 0 to 1. In a solo game any finite scale will
/// do, as exploration is scaled by the range of the results seen.
pub struct Mcts<G: Game, R> {
    search: Uct<G>,
    rollout: R,
}

impl<G: Game, R: FnMut(&G, &mut G::State, &mut Rng) -> f64> Mcts<G, R> {
    /// A search with the values of [`params`].
    pub fn new(params: &Params, rollout: R) -> Self {
        Self { search: Uct::new(params), rollout }
    }

    /// The move tried most often from an unfinished position.
    pub fn search(
        &mut self,
        game: &G,
        root: &G::State,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        self.search.search(game, root, context, &mut self.rollout)
    }
}

/// The search alone, which is given its rollout for each move.
pub struct Uct<G: Game> {
    budget: Budget,
    exploration: f64,
    tree: Tree<G::Move>,
    /// The nodes of the current simulation, each with the seat that moved there.
    path: Vec<(usize, Seat)>,
    /// The mean result of the last move chosen, for the side that made it.
    value: f64,
}

impl<G: Game> Uct<G> {
    /// A search with the values of [`params`].
    pub fn new(params: &Params) -> Self {
        Self {
            budget: Budget::new(params),
            exploration: params.float("exploration"),
            tree: Tree::new(),
            path: Vec::new(),
            value: 0.0,
        }
    }

    /// The move tried most often from an unfinished position.
    pub fn search(
        &mut self,
        game: &G,
        root: &G::State,
        context: &mut Context,
        mut rollout: impl FnMut(&G, &mut G::State, &mut Rng) -> f64,
    ) -> Result<G::Move, Fault> {
        let is_match = game.seats() > 1;
        let (mut lowest, mut highest) = if is_match { (0.0, 1.0) } else { (f64::MAX, f64::MIN) };
        let mut state = root.clone();
        self.tree.clear();

        let may_go_on = self.budget.start();
        let mut simulations = 0;
        while may_go_on(simulations) {
            simulations += 1;
            if context.cancelled() {
                return Err(Fault::cancelled());
            }
            state.clone_from(root);
            let weight = self.exploration * (highest - lowest).max(0.0);
            self.descend(game, &mut state, weight, context.rng());
            let result = rollout(game, &mut state, context.rng());
            lowest = lowest.min(result);
            highest = highest.max(result);
            for &(node, seat) in &self.path {
                let is_first = Side::of(seat) == Side::First;
                self.tree.record(node, if is_first { result } else { 1.0 - result });
            }
        }

        context.count(0, self.tree.nodes_tried());
        context.count(1, simulations.into());
        let (mv, value) = self.tree.most_visited();
        self.value = value;
        Ok(mv)
    }

    /// Adds the mean result of the last move chosen to an answer of `arena analyze`.
    pub fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), self.value.into());
    }

    /// Plays down the tree until it reaches a new node or the end of the game.
    fn descend(&mut self, game: &G, state: &mut G::State, weight: f64, rng: &mut Rng) {
        let mut node = ROOT;
        self.path.clear();
        self.path.push((ROOT, 0));

        while let Some(seat) = game.turn(state) {
            let view = game.view(state, seat);
            if !self.tree.expand(node, |moves| game.legal_moves(view, moves)) {
                break;
            }

            node = self.tree.select(node, weight, rng);
            let mv = self.tree.move_to(node);
            // Chance may have led somewhere else than when these moves were listed.
            if !game.is_legal(view, mv) {
                break;
            }

            game.play(state, mv, rng);
            self.path.push((node, seat));
            if self.tree.is_new(node) {
                break;
            }
        }
    }
}

impl<G, R> Agent<G> for Mcts<G, R>
where
    G: for<'a> Game<View<'a> = &'a <G as Game>::State>,
    R: FnMut(&G, &mut G::State, &mut Rng) -> f64 + Send,
{
    fn choose(
        &mut self,
        game: &G,
        state: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        self.search(game, state, context)
    }

    fn explain(&self, answer: &mut Position) {
        self.search.explain(answer);
    }
}
