//! Values the moves of a position by a policy, and plays the best.

use std::sync::Arc;

use arena_core::model::{Agent, Context, Fault, Params, Position, Problem, Scene};

use super::{GeneralLearnable, MeasureMoves, SimpleFeatures};
use crate::foresight::Candidates;
use crate::learn::features::{self, CompiledFeatures, FeatureValues};
use crate::learn::{COLUMNS, Features, PerMove, Policy};
use crate::search::Ties;

/// A game's simple features may be formulas too.
pub(super) fn compile<G: GeneralLearnable>(
    game: &G,
    features: &Features,
) -> Result<CompiledFeatures<G, MeasureMoves<G>>, Problem> {
    CompiledFeatures::new(game, features, || match game.simple_features() {
        SimpleFeatures::Native(_, measure) => Ok(CompiledFeatures::Simple(measure)),
        SimpleFeatures::Formulas(formulas) => {
            let mut params = Params::default();
            let mut keys = Vec::new();
            for (name, formula) in formulas {
                let key = format!("{}.{name}", features::KEY);
                params.set(&key, formula);
                keys.push(key);
            }
            CompiledFeatures::of_formulas(game, keys, &params)
        }
    })
}

/// Finds the features and the values of the moves of one position.
pub(super) struct MoveEvaluator<G: GeneralLearnable> {
    pub candidates: Candidates<G::Move>,
    /// The candidates in fives. Any beyond them are left from other positions.
    pub rows: Vec<FeatureValues>,
    features: CompiledFeatures<G, MeasureMoves<G>>,
    after: Option<G::State>,
    simple_values: Vec<f64>,
}

impl<G: GeneralLearnable> MoveEvaluator<G> {
    pub fn new(features: CompiledFeatures<G, MeasureMoves<G>>) -> Self {
        Self {
            candidates: Candidates::default(),
            rows: Vec::new(),
            features,
            after: None,
            simple_values: Vec::new(),
        }
    }

    /// Measures the features of the candidates, which have been listed.
    pub fn measure(&mut self, game: &G, state: &G::State) -> Result<(), Fault> {
        let moves = &self.candidates.moves;
        let count = moves.len().div_ceil(COLUMNS);
        self.rows.resize_with(self.rows.len().max(count), FeatureValues::default);
        for (row, moves) in self.rows.iter_mut().zip(moves.chunks(COLUMNS)) {
            row.legal = (1 << moves.len()) - 1;
        }

        match &mut self.features {
            CompiledFeatures::Table => {
                for (number, row) in (0..).zip(&mut self.rows[..count]) {
                    row.key.rewrite(|key| {
                        game.table_key(state, key);
                        key.push(number, 32);
                    });
                }
            }
            CompiledFeatures::Simple(measure) => {
                self.simple_values.clear();
                measure(game, state, moves, &mut self.simple_values);
                let width = self.simple_values.len() / moves.len();
                for (place, values) in self.simple_values.chunks(width).enumerate() {
                    let features = &mut self.rows[place / COLUMNS].features;
                    features.resize(width, PerMove::default());
                    for (feature, &value) in features.iter_mut().zip(values) {
                        feature[place % COLUMNS] = value;
                    }
                }
            }
            CompiledFeatures::Formulas(formulas) => {
                let seat = game.turn(state).unwrap_or(0);
                let after = self.after.get_or_insert_with(|| state.clone());
                for (place, &mv) in moves.iter().enumerate() {
                    game.preview(state, mv, after);
                    let features = &mut self.rows[place / COLUMNS].features;
                    let scene = Scene::new(game, state, after, seat);
                    formulas.measure(&scene, place % COLUMNS, features)?;
                }
            }
        }
        Ok(())
    }

    /// Gives the candidates, which have been measured, their values under a policy.
    pub fn rate(&mut self, policy: &Policy) {
        let Candidates { moves, values, .. } = &mut self.candidates;
        values.clear();
        for (row, moves) in self.rows.iter_mut().zip(moves.chunks(COLUMNS)) {
            policy.values.look_up(row);
            values.extend(&policy.values.q_values(row)[..moves.len()]);
        }
    }
}

pub(super) struct Greedy<G: GeneralLearnable> {
    pub policy: Arc<Policy>,
    pub evaluator: MoveEvaluator<G>,
}

impl<G: GeneralLearnable> Agent<G> for Greedy<G> {
    fn choose(
        &mut self,
        game: &G,
        view: G::View<'_>,
        context: &mut Context,
    ) -> Result<G::Move, Fault> {
        let state = &*game.imagine(&view, context.rng());
        self.evaluator.candidates.list(game, state);
        self.evaluator.measure(game, state)?;
        self.evaluator.rate(&self.policy);

        let candidates = &self.evaluator.candidates;
        Ok(candidates.moves[candidates.best(Ties::Random, context.rng())])
    }

    fn explain(&self, answer: &mut Position) {
        self.evaluator.candidates.explain(answer);
        self.policy.explain(answer);
    }
}
