//! Setting two agents of a round robin against the same rivals.

use std::collections::{BTreeMap, HashSet};

use arena_core::model::Team;
use arena_core::play::Seating;

use super::Comparison;
use crate::analysis::pool::Member;
use crate::spec::AgentConfig;
use crate::store::Results;

/// Whom an agent met in a cell, and from which side.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Meeting {
    /// None stands for the two agents that are compared, so that their own match is a pair too.
    rival: Option<String>,
    /// None if each deal is played from both sides.
    moves_first: Option<bool>,
}

/// The members of two players whose rivals both have met, in one order of those rivals. Else a
/// weaker field, or more games against a weak rival, would pass for strength.
pub(super) fn in_common(sides: &Comparison, members: [Vec<Member>; 2]) -> [Vec<Member>; 2] {
    let mut compared = HashSet::new();
    for side in sides {
        let agents = side.group.members.iter().map(|it| agent(side.results, *it, Team::Agent));
        compared.extend(agents.map(identity));
    }

    let mut by_meeting: BTreeMap<Meeting, [Vec<Member>; 2]> = BTreeMap::new();
    for (place, members) in members.into_iter().enumerate() {
        let results = sides[place].results;
        for member in members {
            let rival = identity(agent(results, member, Team::Opponent));
            let meeting = Meeting {
                rival: Some(rival).filter(|rival| !compared.contains(rival)),
                moves_first: moves_first(results, member),
            };
            by_meeting.entry(meeting).or_default()[place].push(member);
        }
    }

    by_meeting.retain(|_, of_sides| of_sides.iter().all(|members| !members.is_empty()));
    [0, 1].map(|place| by_meeting.values().flat_map(|it| &it[place]).copied().collect())
}

/// One of a row's teams.
fn agent(results: &Results, member: Member, team: Team) -> &AgentConfig {
    let cell = member.cell(results);
    cell.agents().nth(member.map_team(team).index()).unwrap_or(&cell.agent)
}

/// What the spec says of an agent, by which another run's is known too.
fn identity(agent: &AgentConfig) -> String {
    let given = agent.params.given.iter().map(|key| (key, agent.params.get(key)));
    format!("{:?}", (&agent.label, &agent.kind, &agent.labels, Vec::from_iter(given)))
}

fn moves_first(results: &Results, member: Member) -> Option<bool> {
    let seating = member.cell(results).seating();
    let agent_moves_first = matches!(seating, Seating::First | Seating::Only(0));
    (seating.games_per_deal() == 1).then_some(agent_moves_first != member.as_opponent)
}
