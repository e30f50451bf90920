//! What a learner sees of a position.

use arena_core::model::{Fault, FaultKind, Params, Problem, Scene, Value};

use super::{COLUMNS, Learnable, PerMove, StateKey};
use crate::formula::Formula;

/// The parameter that chooses or lists the features.
pub(super) const KEY: &str = "features";

/// What that parameter shows when it is a table of formulas.
pub(super) const FORMULAS: &str = "formulas";

/// What a learner tells positions apart by.
#[derive(Clone, Debug)]
pub enum Features {
    /// Whole positions, each with a row in a table.
    Table,
    /// The game's built-in features.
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

    pub(super) fn name(&self) -> &'static str {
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

/// [`Features`], ready to be measured.
enum CompiledFeatures<G: Learnable> {
    Table,
    Simple,
    /// With the formulas' keys.
    Formulas(Formula<G>, Vec<String>),
}

impl<G: Learnable> CompiledFeatures<G> {
    fn new(features: &Features) -> Result<Self, Problem> {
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

/// A position, as a table or as weights need it.
#[derive(Clone, Debug, Default)]
pub(super) struct FeatureValues {
    /// A bit for the column of each legal move.
    pub legal: u8,
    pub key: StateKey,
    /// The key's row, if the table has one.
    pub row: Option<usize>,
    /// A row for each feature.
    pub features: Vec<PerMove>,
}

/// The columns whose bits are set.
#[inline]
pub fn columns(bits: u8) -> impl Iterator<Item = usize> {
    (0..COLUMNS).filter(move |column| bits >> column & 1 == 1)
}

/// Turns positions into [`FeatureValues`].
pub(super) struct FeatureExtractor<G: Learnable> {
    features: CompiledFeatures<G>,
    spare: Option<G::State>,
}

impl<G: Learnable> FeatureExtractor<G> {
    pub fn new(features: &Features) -> Result<Self, Problem> {
        Ok(Self { features: CompiledFeatures::new(features)?, spare: None })
    }

    /// Another one for the same features, with working memory of its own.
    pub fn duplicate(&self) -> Self {
        let features = match &self.features {
            CompiledFeatures::Table => CompiledFeatures::Table,
            CompiledFeatures::Simple => CompiledFeatures::Simple,
            CompiledFeatures::Formulas(formula, keys) => {
                CompiledFeatures::Formulas(formula.clone(), keys.clone())
            }
        };
        Self { features, spare: None }
    }

    #[inline]
    pub fn extract(
        &mut self,
        game: &G,
        state: &G::State,
        observed: &mut FeatureValues,
    ) -> Result<(), Fault> {
        observed.legal = game.legal_columns(state);
        let spare = self.spare.get_or_insert_with(|| state.clone());
        match &mut self.features {
            CompiledFeatures::Table => observed.key.rewrite(|key| game.table_key(state, key)),
            CompiledFeatures::Simple => {
                observed.features.resize(G::SIMPLE.len(), PerMove::default());
                game.simple_features(state, spare, &mut observed.features);
            }
            CompiledFeatures::Formulas(formula, keys) => {
                observed.features.resize(keys.len(), PerMove::default());
                for column in columns(observed.legal) {
                    game.preview(state, game.move_in(state, column), spare);
                    let scene = Scene::new(game, state, spare, 0);
                    for (feature, value) in formula.values(&scene)?.enumerate() {
                        if value.is_infinite() {
                            return Err(infinite(&keys[feature], value));
                        }
                        observed.features[feature][column] = value;
                    }
                }
            }
        }

        Ok(())
    }
}

#[cold]
fn infinite(key: &str, value: f64) -> Fault {
    let message = format!(
        "`{key}` is {value} in some position, and a feature must be finite. A distance is inf to \
         something that is not there, and may be 0: 1 / (1 + distance) is safe from both"
    );
    Fault::new(FaultKind::Unusable, message)
}
