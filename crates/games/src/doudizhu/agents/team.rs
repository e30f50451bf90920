//! `team`: a different agent for each role, so that cooperation and bidding can be measured apart.

use arena_agents::named::NamedAgent;
use arena_core::model::{
    Agent, AgentFactory, AgentType, BoxedAgent, Context, Fault, Lookup, Outcome, Param, Params,
    Position, Preparation, Problem, Seat,
};

use crate::doudizhu::DouDizhu;
use crate::doudizhu::rules::{Move, View};

/// The seats in the order of play from the landlord, and then the bidder.
const ROLES: [&str; 5] = ["landlord", "peasant1", "peasant2", "peasant3", "bidder"];
const BIDDER: usize = 4;

pub(super) fn agent_type() -> AgentType<DouDizhu> {
    let peasant = |name, help| Param::text(name, help).computed_default("`peasants`");
    // Its play changes whenever a member's does.
    let revision = 1 + member_types().iter().map(|agent| agent.info().revision - 1).sum::<u32>();

    let help = "Seats different agents as landlord, as each peasant and as bidder";
    AgentType::prepared("team", help, |game, params, preparation| {
        let (factories, roles) = prepare(game, params, preparation)?;
        Ok(move |game: &DouDizhu| Team {
            members: factories.iter().map(|make| make(game)).collect(),
            roles,
            last: 0,
        })
    })
    .params([
        Param::text("landlord", "An agent's type and any parameters, such as \"expert budget=0\"")
            .default("expert"),
        Param::text("peasants", "The agent of every peasant").default("expert"),
        peasant("peasant1", "The peasant who plays right after the landlord"),
        peasant("peasant2", "The next peasant"),
        peasant("peasant3", "The last peasant of four players"),
        Param::text("bidder", "The agent that bids").computed_default("`landlord`"),
    ])
    .resolve(resolve)
    .counters(&["nodes"])
    .keeps_moves()
    .revision(revision)
}

fn member_types() -> Vec<AgentType<DouDizhu>> {
    let mut types = super::single_agents();
    types.push(AgentType::random());
    types
}

/// Each role that the game has, with the key that names its agent.
fn keys(game: &DouDizhu, team: &Params) -> Vec<(usize, &'static str)> {
    let key = |role: usize| match team.get(ROLES[role]) {
        Some(_) => ROLES[role],
        None if role == BIDDER => "landlord",
        None => "peasants",
    };
    let roles = (0..game.players).chain(game.bidding.then_some(BIDDER));
    roles.map(|role| (role, key(role))).collect()
}

fn resolve(game: &DouDizhu, team: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    let used: Vec<_> = keys(game, team).into_iter().map(|(_, key)| key).collect();
    for role in ROLES.into_iter().filter(|role| team.is_given(role) && !used.contains(role)) {
        lookup.note(format!("a set-up has no role `{role}`, so that agent of the team sits out"));
    }

    let types = member_types();
    for key in used {
        let text = team.text(key).to_owned();
        member(&types, key, &text).resolve(game, team, lookup)?;
    }
    Ok(())
}

fn member<'a>(
    types: &'a [AgentType<DouDizhu>],
    key: &'a str,
    text: &'a str,
) -> NamedAgent<'a, DouDizhu> {
    NamedAgent { types, refusal: "a team cannot seat", key, prefix: key, text }
}

/// What builds each distinct member, and which of them holds each of the [`ROLES`].
fn prepare(
    game: &DouDizhu,
    team: &Params,
    preparation: &Preparation,
) -> Result<(Vec<AgentFactory<DouDizhu>>, [usize; ROLES.len()]), Fault> {
    let types = member_types();
    let mut factories = Vec::new();
    let mut texts = Vec::new();
    let mut roles = [0; ROLES.len()];
    for (role, key) in keys(game, team) {
        let text = team.text(key);
        if let Some(known) = texts.iter().position(|&known| known == text) {
            roles[role] = known;
            continue;
        }

        roles[role] = factories.len();
        factories.push(member(&types, key, text).prepare(game, team, preparation)?);
        texts.push(text);
    }
    Ok((factories, roles))
}

/// One seat's copies of the members. With bidding, its role is known only after the auction.
struct Team {
    members: Vec<BoxedAgent<DouDizhu>>,
    roles: [usize; ROLES.len()],
    /// The member that moved last.
    last: usize,
}

impl Agent<DouDizhu> for Team {
    fn start(&mut self, game: &DouDizhu, seat: Seat, context: &mut Context) -> Result<(), Fault> {
        self.members.iter_mut().try_for_each(|member| member.start(game, seat, context))
    }

    fn choose(
        &mut self,
        game: &DouDizhu,
        view: View,
        context: &mut Context,
    ) -> Result<Move, Fault> {
        self.last = self.roles[view.role().unwrap_or(BIDDER)];
        self.members[self.last].choose(game, view, context)
    }

    fn finish(&mut self, game: &DouDizhu, outcome: Outcome) {
        for member in &mut self.members {
            member.finish(game, outcome);
        }
    }

    fn explain(&self, answer: &mut Position) {
        self.members[self.last].explain(answer);
    }
}
