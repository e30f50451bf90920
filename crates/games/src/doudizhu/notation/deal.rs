//! The set-up's `deal`: a name, or the hands themselves.

use arena_core::text::{InputError, names};
use itertools::Itertools;

use super::cards::read_hands;
use crate::doudizhu::rules::Deal;

const FULL: &str = "full";
const THREE_SINGLES: &str = "three-singles";
const NAMES: [&str; 2] = [FULL, THREE_SINGLES];

pub(crate) fn read(text: &str) -> Result<Deal, InputError> {
    match names::find(text, NAMES) {
        Some(FULL) => Ok(Deal::Full),
        Some(_) => Ok(Deal::ThreeSingles),
        None => read_hands(text).map(Deal::Given).map_err(|cause| with_advice(text, &cause)),
    }
}

fn with_advice(text: &str, cause: &InputError) -> InputError {
    InputError::new(match names::nearest(text, &NAMES) {
        Some(name) => format!("there is no such deal; did you mean `{name}`?"),
        None => {
            format!("{cause}. A deal is `{FULL}`, `{THREE_SINGLES}`, or hands such as \"567 568\"")
        }
    })
}

/// The one spelling that is saved.
pub(crate) fn write(deal: &Deal) -> String {
    match deal {
        Deal::Full => FULL.to_owned(),
        Deal::ThreeSingles => THREE_SINGLES.to_owned(),
        Deal::Given(hands) => hands.iter().join(" "),
    }
}
