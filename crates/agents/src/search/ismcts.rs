//! Monte Carlo tree search for any game: any number of seats with scores of their own, chance, and
//! hidden information.
//!
//! It is single-observer information set MCTS (Cowling, Powley and Whitehouse, 2012). Each
//! simulation guesses what is hidden anew, and goes down the moves that are legal in that guess.
//! Where nothing is hidden and no chance acts, it also proves results, as MCTS-Solver does (Winands,
//! Björnsson and Saito, 2008).

use arena_core::model::{Agent, AgentType, Context, Ending, Fault, Outcome, Params, Rng, Seat};

use super::mcts;
use crate::Foresight;

const ROOT: usize = 0;
/// The tree stops growing at this size. Later simulations refine the nodes that it has.
const MAX_NODES: usize = 1 << 21;
/// The default of `exploration`, for scores that are scaled to lie between 0 and 1.
const EXPLORATION: f64 = 0.7;
/// Once so many wins have all had the same score, no other win is expected to be better.
const ENOUGH_WINS: u32 = 16;

/// The agent `mcts`, which plays uniformly random games to their end.
pub fn agent_type<G: Foresight>(simulations: i64) -> AgentType<G> {
    mcts::declare(|_, params| Search::<G>::new(params), simulations, EXPLORATION)
}

struct Node<M> {
    /// The seat whose move leads here, which is the one that `total` is about.
    seat: Seat,
    /// Each move that has been tried, and its node.
    children: Vec<(M, usize)>,
    total: f64,
    visits: u32,
    /// How often its move was legal when its parent was visited.
    availability: u32,
    /// How many moves it has, if it is always the same position.
    move_count: Option<usize>,
    /// Each seat's result under best play, once that is known.
    proof: Option<Vec<Outcome>>,
}

impl<M> Node<M> {
    fn new(seat: Seat) -> Self {
        Self {
            seat,
            children: Vec::new(),
            total: 0.0,
            visits: 0,
            availability: 1,
            move_count: None,
            proof: None,
        }
    }

    /// The score that its seat can expect.
    fn value(&self) -> f64 {
        match &self.proof {
            Some(outcomes) => outcomes[self.seat].score as f64,
            None => self.total / f64::from(self.visits),
        }
    }

    fn is_proven(&self, ending: Ending) -> bool {
        self.proof.as_ref().is_some_and(|outcomes| outcomes[self.seat].ending == ending)
    }
}

struct Search<G: Foresight> {
    budget: mcts::Budget,
    exploration: f64,
    nodes: Vec<Node<G::Move>>,
    /// The nodes of the current simulation, from the root.
    path: Vec<usize>,
    /// Room for the legal moves.
    moves: Vec<G::Move>,
    /// The lowest and the highest score of any seat in this search.
    lowest: f64,
    highest: f64,
    /// How many wins in a match it has seen, and the lowest score of one.
    wins: u32,
    lowest_win: f64,
}

impl<G: Foresight> Search<G> {
    fn new(params: &Params) -> Self {
        Self {
            budget: mcts::Budget::new(params),
            exploration: params.float("exploration"),
            nodes: Vec::new(),
            path: Vec::new(),
            moves: Vec::new(),
            lowest: 0.0,
            highest: 0.0,
            wins: 0,
            lowest_win: 0.0,
        }
    }

    fn simulate(&mut self, game: &G, view: &G::View<'_>, rng: &mut Rng) {
        // A stream of its own shows whether any chance has acted.
        let mut chance = Rng::from_seed(rng.next_u64());
        let mut state = game.imagine(view, &mut chance).into_owned();
        self.descend(game, &mut state, &mut chance, rng);

        let leaf = self.path[self.path.len() - 1];
        let is_end = game.turn(&state).is_none() || self.nodes[leaf].proof.is_some();
        let is_certain_end = is_end && !chance.was_used();
        let outcomes = self.nodes[leaf].proof.clone().unwrap_or_else(|| {
            mcts::play_at_random(game, &mut state, u32::MAX, rng);
            (0..game.seats()).map(|seat| game.outcome_for(&state, seat)).collect()
        });
        self.record(&outcomes);
        if is_certain_end {
            self.nodes[leaf].proof = Some(outcomes);
            self.pass_proofs_up();
        }
    }

    /// Plays down the tree until it reaches a new node, a proven one or the end of the game.
    fn descend(&mut self, game: &G, state: &mut G::State, chance: &mut Rng, rng: &mut Rng) {
        let mut node = ROOT;
        self.path.clear();
        self.path.push(ROOT);
        while let Some(seat) = game.turn(state)
            && self.nodes[node].proof.is_none()
        {
            self.moves.clear();
            game.legal_moves(game.view(state, seat), &mut self.moves);
            self.nodes[node].move_count = (!chance.was_used()).then_some(self.moves.len());

            let best = self.best_child(node, seat);
            let is_new = !self.moves.is_empty() && self.nodes.len() < MAX_NODES;
            let Some((mv, child)) =
                (if is_new { Some(self.add_child(node, seat, rng)) } else { best })
            else {
                return;
            };
            game.play(state, mv, chance);
            self.path.push(child);
            node = child;
            if is_new {
                return;
            }
        }
    }

    /// The tried move with the highest upper bound. It leaves the untried ones in `self.moves`.
    fn best_child(&mut self, parent: usize, seat: Seat) -> Option<(G::Move, usize)> {
        let weight = self.exploration * (self.highest - self.lowest).max(f64::MIN_POSITIVE);
        let mut best = None;
        let mut highest_bound = f64::NEG_INFINITY;
        for index in 0..self.nodes[parent].children.len() {
            let (mv, number) = self.nodes[parent].children[index];
            let child = &mut self.nodes[number];
            let place = self.moves.iter().position(|&legal| legal == mv);
            let Some(place) = place.filter(|_| child.seat == seat) else { continue };
            self.moves.swap_remove(place);

            child.availability += 1;
            let uncertainty =
                (libm::log(child.availability.into()) / f64::from(child.visits)).sqrt();
            let bound =
                child.value() + if child.proof.is_some() { 0.0 } else { weight * uncertainty };
            // With equal values, what is not yet proven has more to show.
            if bound > highest_bound || bound == highest_bound && child.proof.is_none() {
                best = Some((mv, number));
                highest_bound = bound;
            }
        }
        best
    }

    fn add_child(&mut self, parent: usize, seat: Seat, rng: &mut Rng) -> (G::Move, usize) {
        let child = (rng.pick(&self.moves), self.nodes.len());
        self.nodes.push(Node::new(seat));
        self.nodes[parent].children.push(child);
        child
    }

    fn record(&mut self, outcomes: &[Outcome]) {
        for outcome in outcomes {
            self.lowest = self.lowest.min(outcome.score as f64);
            self.highest = self.highest.max(outcome.score as f64);
            if outcome.ending == Ending::WIN && outcomes.len() > 1 {
                self.wins += 1;
                self.lowest_win = self.lowest_win.min(outcome.score as f64);
            }
        }
        for &number in &self.path {
            let node = &mut self.nodes[number];
            node.total += outcomes[node.seat].score as f64;
            node.visits += 1;
        }
    }

    /// Whether a move is known to win a match, with the highest score yet.
    fn is_best_win(&self, node: &Node<G::Move>) -> bool {
        self.wins > 0 && node.is_proven(Ending::WIN) && node.value() >= self.highest
    }

    /// A position is proven once all its moves are, or one wins where no win is better than another.
    fn pass_proofs_up(&mut self) {
        for &parent in self.path.iter().rev().skip(1) {
            let Node { children, move_count, .. } = &self.nodes[parent];
            let children = children.iter().map(|&(_, child)| &self.nodes[child]);
            let proven = children.filter(|child| child.proof.is_some());
            let is_complete = Some(proven.clone().count()) == *move_count;
            let Some(best) = proven.max_by(|a, b| a.value().total_cmp(&b.value())) else { return };

            let are_wins_alike = self.wins >= ENOUGH_WINS && self.lowest_win >= self.highest;
            let is_decisive = are_wins_alike && self.is_best_win(best);
            if !is_complete && !is_decisive {
                return;
            }
            self.nodes[parent].proof = best.proof.clone();
        }
    }

    /// The proven best move, or else the one tried most often that is not known to lose.
    fn choice(&self) -> G::Move {
        let root = &self.nodes[ROOT];
        let merit = |child: &Node<G::Move>| match &root.proof {
            Some(_) => (child.proof.is_some(), 0, child.value()),
            None if self.is_best_win(child) => (true, u32::MAX, child.value()),
            None => (!child.is_proven(Ending::LOSS), child.visits, child.value()),
        };
        let children = root.children.iter().map(|&(mv, child)| (mv, &self.nodes[child]));
        let best =
            children.max_by(|a, b| merit(a.1).partial_cmp(&merit(b.1)).expect("no value is NaN"));
        best.expect("one simulation tries a move").0
    }
}

impl<G: Foresight> Agent<G> for Search<G> {
    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        self.nodes.clear();
        self.nodes.push(Node::new(0));
        self.lowest = f64::INFINITY;
        self.highest = f64::NEG_INFINITY;
        self.wins = 0;
        self.lowest_win = f64::INFINITY;

        let may_go_on = self.budget.start();
        let mut simulations = 0;
        while may_go_on(simulations) && self.nodes[ROOT].proof.is_none() {
            if context.cancelled() {
                return Err(Fault::cancelled());
            }
            game.searching(|| self.simulate(game, &view, context.rng()));
            simulations += 1;
        }

        context.count(0, self.nodes.len() as u64 - 1);
        context.count(1, simulations.into());
        Ok(self.choice())
    }
}
