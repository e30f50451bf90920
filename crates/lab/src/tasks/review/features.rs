//! What sets a move apart from the others that were open, by the game's terms.

use std::collections::BTreeSet;

use arena_core::catalogue::{AnyState, Playback};
use arena_core::model::{Extent, Json, digest};

use super::search::Decision;

/// So many of a game's other moves show how the agent plays anyway.
const OTHER_MOVES: usize = 12;

/// A move has it if it leaves the term higher, or lower, than some other legal move does. So what
/// holds whatever is played, such as whose turn it is, is no feature.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Feature {
    pub term: String,
    pub extent: Extent,
}

pub(super) type Features = BTreeSet<Feature>;

/// One mistake.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mistake {
    /// A digest of the position and the move, which is the same whenever the mistake recurs.
    pub identity: String,
    pub played: Features,
    pub better: Features,
}

/// What one game adds to the search for patterns.
pub(super) struct Evidence {
    pub mistake: Mistake,
    /// Of a sample of the agent's other moves.
    pub other_moves: Vec<Features>,
}

impl Evidence {
    /// For a mistake at `decisions[index]`, where the move with the code `better` was called for.
    pub fn new(playback: &dyn Playback, decisions: &[Decision], index: usize, better: u64) -> Self {
        let Decision { step, played } = decisions[index];
        let state = playback.state(step);
        let view = state.view_text(state.turn().unwrap_or(0));
        let identity = digest(format!("{view} {played}").as_bytes());
        let [played, better] = features(&*state, [played, better]);

        let others = decisions.iter().filter(|other| other.step != step);
        let other_moves = others
            .step_by(decisions.len().div_ceil(OTHER_MOVES))
            .flat_map(|other| features(&*playback.state(other.step), [other.played]));
        Self { mistake: Mistake { identity, played, better }, other_moves: other_moves.collect() }
    }
}

/// The features of some legal moves, which are given by their codes.
fn features<const N: usize>(state: &dyn AnyState, codes: [u64; N]) -> [Features; N] {
    let legal = state.legal_codes();
    let terms = state.terms_after_moves();
    codes.map(|code| {
        let own = legal.iter().zip(&terms).find(|(legal, _)| **legal == code);
        let mut features = Features::new();
        for (term, value) in own.into_iter().flat_map(|(_, own)| own) {
            let Some(value) = number(value) else { continue };
            let others = || terms.iter().filter_map(|other| number(other.get(term)?));
            if others().any(|other| value > other) {
                features.insert(Feature { term: term.clone(), extent: Extent::Higher });
            }
            if others().any(|other| value < other) {
                features.insert(Feature { term: term.clone(), extent: Extent::Lower });
            }
        }
        features
    })
}

/// The value of a term that is no list. Infinity is written as a word.
fn number(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}
