//! `minimax`, `alphabeta` and `expectimax` for any game, on copies of its positions.

use arena_core::model::{
    Agent, AgentType, Context, Ending, Fault, Param, Position, Rng, Scene, Scoring, Seat,
    number_json,
};

use super::{Algorithm, Ties, Tree, Turn};
use crate::Foresight;
use crate::formula::{self, Formula};

const MAX_DEPTH: i64 = 1000;

/// A search of `depth` moves by default, in which every other seat is an opponent.
///
/// A leaf is worth the agent's `formula`. Without one it is worth a solo game's score; in a match
/// 1 for a win and -1 for a loss, the sooner the weightier, and else 0. What is hidden is drawn
/// once for each search, and chance once for each move in it.
pub fn agent_type<G: Foresight>(algorithm: Algorithm, depth: i64) -> AgentType<G> {
    AgentType::prepared(algorithm.name(), algorithm.help(), move |game: &G, params, preparation| {
        let formula = Formula::if_given(game, params)?;
        let scoring = preparation.facts().scoring.clone();
        let depth = params.int("depth") as u32;
        let ties = Ties::of(params);
        Ok(move |_: &G| Searcher {
            algorithm,
            depth,
            ties,
            formula: formula.clone(),
            scoring: scoring.clone(),
            value: 0.0,
        })
    })
    .params([Param::int("depth", 1..=MAX_DEPTH, "Plies to look ahead").default(depth)])
    .params([Ties::First.param()])
    .params(formula::params())
    .resolve(formula::resolve_optional)
    .counters(&["nodes"])
}

struct Searcher<G: Foresight> {
    algorithm: Algorithm,
    depth: u32,
    ties: Ties,
    formula: Option<Formula<G>>,
    scoring: Scoring,
    value: f64,
}

impl<G: Foresight> Agent<G> for Searcher<G> {
    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        let root = Node { state: game.imagine(&view, context.rng()).into_owned(), ply: 0 };
        let seat = game.turn(&root.state).unwrap_or(0);
        // The word is only drawn if chance acts, so that games without any stay exact.
        let chance = Rng::from_seed(context.rng().clone().next_u64());
        let Self { algorithm, ties, .. } = *self;

        let mut tree = StateTree { game, searcher: self, root: &root.state, seat, chance };
        let decision = game.searching(|| algorithm.search(&mut tree, &root, ties, context))?;
        if tree.chance.was_used() {
            context.rng().next_u64();
        }
        if let Some(formula) = &mut self.formula {
            formula.check()?;
        }

        context.count(0, decision.nodes);
        self.value = decision.value;
        if self.formula.is_none() && self.scoring.is_match() {
            self.value = self.value.clamp(-1.0, 1.0);
        }
        Ok(decision.mv)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), number_json(self.value));
    }
}

struct Node<S> {
    state: S,
    ply: u32,
}

struct StateTree<'a, G: Foresight> {
    game: &'a G,
    searcher: &'a mut Searcher<G>,
    root: &'a G::State,
    seat: Seat,
    chance: Rng,
}

impl<G: Foresight> Tree for StateTree<'_, G> {
    type Node = Node<G::State>;
    type Move = G::Move;
    type Moves = Vec<G::Move>;
    type Value = f64;

    fn turn(&self, node: &Self::Node) -> Turn {
        match self.game.turn(&node.state) {
            Some(_) if node.ply == self.searcher.depth => Turn::Leaf,
            Some(seat) if seat == self.seat => Turn::Max,
            Some(_) => Turn::Min,
            None => Turn::Leaf,
        }
    }

    fn moves(&mut self, Node { state, .. }: &Self::Node) -> Vec<G::Move> {
        let seat = self.game.turn(state).unwrap_or(0);
        let mut moves = Vec::new();
        self.game.legal_moves(self.game.view(state, seat), &mut moves);
        self.game.shortlist(state, &mut moves);
        moves
    }

    fn enter(&mut self, node: &Self::Node, mv: G::Move) -> Self::Node {
        let mut state = node.state.clone();
        self.game.play(&mut state, mv, &mut self.chance);
        Node { state, ply: node.ply + 1 }
    }

    fn value(&mut self, Node { state, ply }: &Self::Node) -> f64 {
        let Searcher { algorithm, depth, formula, scoring, .. } = self.searcher;
        if let Some(formula) = formula {
            return formula.rate(&Scene::new(self.game, self.root, state, self.seat));
        }
        if !scoring.is_match() {
            return scoring.score(self.game.outcome(state));
        }
        if self.game.turn(state).is_some() {
            return 0.0;
        }

        // A bonus for speed would distort an average.
        let weight = if *algorithm == Algorithm::Expectimax { 1 } else { 1 + *depth - ply };
        match self.game.outcome_for(state, self.seat).ending {
            Ending::WIN => weight.into(),
            Ending::LOSS => -f64::from(weight),
            _ => 0.0,
        }
    }
}
