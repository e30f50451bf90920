//! The Gomoku agents.

mod gomocup;

use super::Gomoku;
use crate::model::AgentType;

pub(super) fn all() -> Vec<AgentType<Gomoku>> {
    vec![gomocup::agent_type()]
}
