//! Setting two agents of a round robin against the same rivals.

use std::collections::{BTreeMap, HashSet};

use arena_core::model::{Team, Value};
use arena_core::play::Seating;
use itertools::Itertools;

use super::Comparison;
use crate::analysis::pool::Member;
use crate::spec::AgentConfig;
use crate::store::Results;
use crate::table::group_in_order;

/// Whom an agent met in a cell, and from which side.
#[derive(PartialEq, Eq, Hash)]
struct Meeting<'a> {
    /// None stands for the two agents that are compared, so that their own match is a pair too.
    rival: Option<Identity<'a>>,
    /// None if each deal is played from both sides.
    moves_first: Option<bool>,
}

/// What the spec says of an agent, by which another run's is known too.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    label: &'a str,
    kind: &'a str,
    labels: &'a BTreeMap<String, Value>,
    given: Vec<(&'a String, Option<&'a Value>)>,
}

impl<'a> Identity<'a> {
    fn of(agent: &'a AgentConfig) -> Self {
        let given = agent.params.given.iter().map(|key| (key, agent.params.get(key))).collect();
        Self { label: &agent.label, kind: &agent.kind, labels: &agent.labels, given }
    }
}

/// The members of two players whose rivals both have met, in one order of those rivals. Else a
/// weaker field, or more games against a weak rival, would pass for strength.
pub(super) fn in_common(sides: &Comparison, members: [Vec<Member>; 2]) -> [Vec<Member>; 2] {
    let mut compared = HashSet::new();
    for side in sides {
        let agents = side.group.members.iter().filter_map(|it| it.agent(side.results, Team::Agent));
        compared.extend(agents.map(Identity::of));
    }

    let meeting = |side: usize, member: Member| {
        let results = sides[side].results;
        let rival = member.agent(results, Team::Opponent).map(Identity::of);
        Meeting {
            rival: rival.filter(|rival| !compared.contains(rival)),
            moves_first: moves_first(results, member),
        }
    };
    let [first, second] = members;
    let mut of_second = second.into_iter().into_group_map_by(|&member| meeting(1, member));
    let mut common = [Vec::new(), Vec::new()];
    for own in group_in_order(first, |&member| meeting(0, member)) {
        if let Some(others) = of_second.remove(&meeting(0, own[0])) {
            common[0].extend(own);
            common[1].extend(others);
        }
    }
    common
}

fn moves_first(results: &Results, member: Member) -> Option<bool> {
    let seating = member.cell(results).seating();
    let agent_moves_first = matches!(seating, Seating::First | Seating::Only(0));
    (seating.games_per_deal() == 1).then_some(agent_moves_first != member.as_opponent)
}
