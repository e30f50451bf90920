//! What a learner sees of a position.

use arrayvec::ArrayVec;

use super::{Key, Learnable, MAX_MOVES};
use crate::formula::Formula;
use crate::model::{Fault, FaultKind, Params, Problem, Scene, Value};

/// The parameter that chooses or lists the features.
pub(super) const KEY: &str = "features";

/// What that parameter shows when it is a table of formulas.
pub(super) const FORMULAS: &str = "formulas";

#[derive(Clone, Debug)]
pub(crate) enum Features {
    Table,
    Simple,
    /// Holds `features.*`, `params.*` and `distance`.
    Formulas(Params),
}

impl Features {
    /// Reads resolved parameters.
    pub(super) fn of(params: &Params) -> Self {
        match params.text(KEY) {
            "table" => Self::Table,
            FORMULAS => Self::Formulas(params.clone()),
            _ => Self::Simple,
        }
    }

    pub(super) fn word(&self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Simple => "simple",
            Self::Formulas(_) => FORMULAS,
        }
    }

    /// The name of each weight, in order.
    pub(super) fn names(&self, simple: &[&str]) -> Vec<String> {
        match self {
            Self::Table => Vec::new(),
            Self::Simple => simple.iter().map(|&name| name.to_owned()).collect(),
            Self::Formulas(params) => params.table(KEY).map(|(name, _)| name.to_owned()).collect(),
        }
    }

    /// The formula of a feature, if it has one.
    pub fn formula(&self, name: &str) -> Option<&Value> {
        let Self::Formulas(params) = self else { return None };
        params.get(&format!("{KEY}.{name}"))
    }
}

/// The keys that hold the features' formulas.
pub(super) fn formula_keys(params: &Params) -> Vec<String> {
    params.table(KEY).map(|(name, _)| format!("{KEY}.{name}")).collect()
}

/// A position's legal moves, as a table or as weights need them.
#[derive(Clone, Debug, Default)]
pub(super) struct Sight {
    pub key: Key,
    /// The key's row, if the table has one.
    pub row: Option<usize>,
    pub columns: ArrayVec<u8, MAX_MOVES>,
    /// The features of the first move, then of the second, and so on.
    pub features: Vec<f64>,
}

/// [`Features`], ready to be measured.
pub(super) enum Lens<G: Learnable> {
    Table,
    Simple,
    /// With the formulas' keys.
    Formulas(Formula<G>, Vec<String>),
}

impl<G: Learnable> Lens<G> {
    pub fn new(features: &Features) -> Result<Self, Problem> {
        Ok(match features {
            Features::Table => Self::Table,
            Features::Simple => Self::Simple,
            Features::Formulas(params) => {
                let keys = formula_keys(params);
                Self::Formulas(Formula::of_keys(&keys, params)?, keys)
            }
        })
    }
}

impl<G: Learnable> Clone for Lens<G> {
    fn clone(&self) -> Self {
        match self {
            Self::Table => Self::Table,
            Self::Simple => Self::Simple,
            Self::Formulas(formula, keys) => Self::Formulas(formula.clone(), keys.clone()),
        }
    }
}

/// Turns positions into [`Sight`]s.
pub(super) struct Observer<G: Learnable> {
    lens: Lens<G>,
    /// The legal moves of the last position.
    pub moves: Vec<G::Move>,
    spare: Option<G::State>,
}

impl<G: Learnable> Observer<G> {
    pub fn new(lens: Lens<G>) -> Self {
        Self { lens, moves: Vec::new(), spare: None }
    }

    #[inline]
    pub fn observe(&mut self, game: &G, state: &G::State, sight: &mut Sight) -> Result<(), Fault> {
        self.moves.clear();
        sight.features.clear();
        game.legal_moves(state, &mut self.moves);

        let spare = self.spare.get_or_insert_with(|| state.clone());
        match &mut self.lens {
            Lens::Table => {
                sight.key.rewrite(|key| game.table_key(state, key));
                sight.columns.clear();
                sight
                    .columns
                    .extend(self.moves.iter().map(|&mv| game.table_column(state, mv) as u8));
            }
            Lens::Simple => game.simple_features(state, &self.moves, spare, &mut sight.features),
            Lens::Formulas(formula, keys) => {
                for &mv in &self.moves {
                    game.preview(state, mv, spare);
                    sight.features.extend(formula.values(&Scene::new(game, state, spare, 0))?);
                }
                check_finite(&sight.features, keys)?;
            }
        }

        Ok(())
    }
}

fn check_finite(features: &[f64], keys: &[String]) -> Result<(), Fault> {
    let Some(index) = features.iter().position(|value| value.is_infinite()) else { return Ok(()) };
    let (key, value) = (&keys[index % keys.len()], features[index]);
    let message = format!(
        "`{key}` is {value} in some position, and a feature must be finite. A distance is inf to \
         something that is not there, and may be 0: 1 / (1 + distance) is safe from both"
    );
    Err(Fault::new(FaultKind::Unusable, message))
}
