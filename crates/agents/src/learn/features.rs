//! What a learner sees of a position.

use arena_core::model::{Fault, FaultKind, Params, Problem, Scene, Terms, Value};

use super::{COLUMNS, PerMove, StateKey};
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
    pub(super) fn names(&self, simple: &[String]) -> Vec<String> {
        match self {
            Self::Table => Vec::new(),
            Self::Simple => simple.to_vec(),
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

/// [`Features`], ready to be measured. `S` is what measures the simple ones.
pub(super) enum CompiledFeatures<G: Terms, S> {
    Table,
    Simple(S),
    Formulas(FeatureFormulas<G>),
}

impl<G: Terms, S> CompiledFeatures<G, S> {
    /// `simple` compiles the game's simple features.
    pub fn new(
        game: &G,
        features: &Features,
        simple: impl FnOnce() -> Result<Self, Problem>,
    ) -> Result<Self, Problem> {
        match features {
            Features::Table => Ok(Self::Table),
            Features::Simple => simple(),
            Features::Formulas(params) => Self::of_formulas(game, formula_keys(params), params),
        }
    }

    pub fn of_formulas(game: &G, keys: Vec<String>, params: &Params) -> Result<Self, Problem> {
        let formula = Formula::over(game.terms_in_setup(), &keys, params)?;
        Ok(Self::Formulas(FeatureFormulas { formula, keys }))
    }
}

// Deriving it would ask `G` to be `Clone`.
impl<G: Terms, S: Copy> Clone for CompiledFeatures<G, S> {
    fn clone(&self) -> Self {
        match self {
            Self::Table => Self::Table,
            Self::Simple(measure) => Self::Simple(*measure),
            Self::Formulas(FeatureFormulas { formula, keys }) => {
                Self::Formulas(FeatureFormulas { formula: formula.clone(), keys: keys.clone() })
            }
        }
    }
}

/// Features that are formulas, ready to be measured.
pub(super) struct FeatureFormulas<G: Terms> {
    formula: Formula<G>,
    keys: Vec<String>,
}

impl<G: Terms> FeatureFormulas<G> {
    /// Writes the features of one move into its `column`.
    #[inline]
    pub fn measure(
        &mut self,
        scene: &Scene<G>,
        column: usize,
        rows: &mut Vec<PerMove>,
    ) -> Result<(), Fault> {
        rows.resize(self.keys.len(), PerMove::default());
        for (feature, value) in self.formula.values(scene)?.enumerate() {
            if value.is_infinite() {
                return Err(infinite(&self.keys[feature], value));
            }
            rows[feature][column] = value;
        }
        Ok(())
    }
}

/// Up to five moves of a position, as a table or as weights need them.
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

#[cold]
fn infinite(key: &str, value: f64) -> Fault {
    let message = format!(
        "`{key}` is {value} in some position, and a feature must be finite. A distance is inf to \
         something that is not there, and may be 0: 1 / (1 + distance) is safe from both"
    );
    Fault::new(FaultKind::Unusable, message)
}
