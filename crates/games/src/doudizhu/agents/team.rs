//! `team`: a different agent for each role, so that cooperation and bidding can be measured apart.

use arena_core::model::{
    Agent, AgentFactory, AgentType, Attachment, BoxedAgent, Context, Fault, Kind, Lookup, Outcome,
    Param, Params, Position, Preparation, Problem, Seat, Value,
};
use arena_core::text::{InputError, input, names};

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

    for key in used {
        let (agent, mut params) = member(team, key)?;
        for param in agent.info().params.iter().filter(|param| matches!(param.kind, Kind::File)) {
            let Some(Value::Text(name)) = params.get(&param.name).cloned() else { continue };
            let text = input::read_text(&team.folder().join(&name));
            let file = Attachment::new(&name, &text.map_err(|cause| Problem::new(key, cause))?);
            team.attach(&format!("{key}.{}", param.name), file.clone());
            params.attach(&param.name, file);
        }
        agent
            .resolve_params(game, &mut params, lookup)
            .map_err(|problem| Problem::new(key, problem.message))?;
    }
    Ok(())
}

/// The agent that `key` names, as in `expert budget=0`, with the files that the team holds for it.
fn member(team: &Params, key: &str) -> Result<(AgentType<DouDizhu>, Params), Problem> {
    let (agent, mut params) = read_agent(team.text(key))
        .map_err(|cause| Problem::new(key, cause.at(format!("`{key}`"))))?;
    for param in &agent.info().params {
        if let Some(file) = team.attachment(&format!("{key}.{}", param.name)) {
            params.attach(&param.name, file.clone());
        }
    }
    Ok((agent, params))
}

/// Reads an agent's type, and then its parameters as `KEY=VALUE`.
fn read_agent(text: &str) -> Result<(AgentType<DouDizhu>, Params), InputError> {
    let words = shell_words::split(text).map_err(|error| error.to_string())?;
    let typed = words.first().map_or("", String::as_str);

    let mut types = member_types();
    let known: Vec<_> = types.iter().map(|agent| agent.info().name.as_str()).collect();
    let Some(index) = known.iter().position(|name| names::fold(name) == names::fold(typed)) else {
        return Err(
            format!("a team cannot seat `{typed}`; {}", names::advice(typed, &known)).into()
        );
    };
    let agent = types.swap_remove(index);

    let declared = &agent.info().params;
    let mut params = Params::defaults(declared);
    for word in words.iter().skip(1) {
        let Some((name, value)) = word.split_once('=') else {
            return Err(
                format!("`{word}` is not KEY=VALUE; write it as in \"expert budget=0\"").into()
            );
        };
        let Some(param) =
            declared.iter().find(|param| names::fold(&param.name) == names::fold(name))
        else {
            let valid: Vec<_> = declared.iter().map(|param| param.name.as_str()).collect();
            return Err(
                format!("{typed} has no key `{name}`; {}", names::advice(name, &valid)).into()
            );
        };
        params = params.with(&param.name, param.kind.convert(name, &value.into())?);
    }
    Ok((agent, params))
}

/// What builds each distinct member, and which of them holds each of the [`ROLES`].
fn prepare(
    game: &DouDizhu,
    team: &Params,
    preparation: &Preparation,
) -> Result<(Vec<AgentFactory<DouDizhu>>, [usize; ROLES.len()]), Fault> {
    let mut factories = Vec::new();
    let mut texts = Vec::new();
    let mut roles = [0; ROLES.len()];
    for (role, key) in keys(game, team) {
        let text = team.text(key);
        if let Some(known) = texts.iter().position(|&known| known == text) {
            roles[role] = known;
            continue;
        }

        let (agent, mut params) = member(team, key)?;
        agent.resolve_params(game, &mut params, &mut Lookup::default())?;
        roles[role] = factories.len();
        factories.push(agent.prepare(game, &params, preparation)?);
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
        let after = |landlord| (view.seat() + view.players() - landlord) % view.players();
        self.last = self.roles[view.landlord().map_or(BIDDER, after)];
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
