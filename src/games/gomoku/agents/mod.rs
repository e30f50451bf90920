//! The Gomoku agents.

use super::Gomoku;
use crate::model::AgentType;

pub(super) fn all() -> Vec<AgentType<Gomoku>> {
    vec![]
}
