//! `team`: a different agent for each role, so that cooperation and bidding can be measured apart.

use arena_core::model::{
    Agent, AgentFactory, AgentType, Attachment, BoxedAgent, Context, Fault, Kind, Lookup, Outcome,
    Param, Params, Position, Preparation, Problem, Seat, Value,
};
use arena_core::text::{input, names};

use crate::doudizhu::DouDizhu;
use crate::doudizhu::rules::state::Move;
use crate::doudizhu::rules::view::View;

/// The seats in the order of play from the landlord, and then the bidder.
const ROLES: [&str; 5] = ["landlord", "peasant1", "peasant2", "peasant3", "bidder"];
const BIDDER: usize = 4;

pub(super) fn agent_type() -> AgentType<DouDizhu> {
    let peasant = |name, help| Param::text(name, help).computed_default("`peasants`");
    // Its play changes whenever a member's does.
    let revision = 1 + member_types().iter().map(|kind| kind.info().revision - 1).sum::<u32>();

    let help = "Seats different agents as landlord, as each peasant and as bidder";
    AgentType::prepared("team", help, |game, params, preparation| {
        let (makers, roles) = prepare(game, params, preparation)?;
        Ok(move |game: &DouDizhu| Team {
            members: makers.iter().map(|make| make(game)).collect(),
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
fn keys<'a>(
    game: &'a DouDizhu,
    team: &'a Params,
) -> impl Iterator<Item = (usize, &'static str)> + 'a {
    let roles = (0..game.players).chain(game.bidding.then_some(BIDDER));
    roles.map(|role| match team.get(ROLES[role]) {
        Some(_) => (role, ROLES[role]),
        None if role == BIDDER => (role, "landlord"),
        None => (role, "peasants"),
    })
}

fn resolve(game: &DouDizhu, team: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    let used: Vec<_> = keys(game, team).map(|(_, key)| key).collect();
    for role in ROLES.into_iter().filter(|role| team.is_given(role) && !used.contains(role)) {
        lookup.note(format!("a set-up has no role `{role}`, so that agent of the team sits out"));
    }

    for key in used {
        let (kind, mut params) = member(team, key)?;
        for param in kind.info().params.iter().filter(|param| matches!(param.kind, Kind::File)) {
            let Some(Value::Text(name)) = params.get(&param.name).cloned() else { continue };
            let text = input::read_text(&team.folder().join(&name));
            let file = Attachment::new(&name, &text.map_err(|cause| Problem::new(key, cause))?);
            team.attach(&format!("{key}.{}", param.name), file.clone());
            params.attach(&param.name, file);
        }
        kind.resolve_params(game, &mut params, lookup)
            .map_err(|it| Problem::new(key, it.message))?;
    }
    Ok(())
}

/// The agent that `key` names, as in `expert budget=0`, with the files that the team holds for it.
fn member(team: &Params, key: &str) -> Result<(AgentType<DouDizhu>, Params), Problem> {
    let fail = |cause: String| Problem::new(key, format!("`{key}`: {cause}"));
    let words = shell_words::split(team.text(key)).map_err(|error| fail(error.to_string()))?;
    let typed = words.first().map_or("", String::as_str);

    let mut types = member_types();
    let known: Vec<_> = types.iter().map(|kind| kind.info().name.clone()).collect();
    let known: Vec<_> = known.iter().map(String::as_str).collect();
    let found = known.iter().position(|name| names::fold(name) == names::fold(typed));
    let kind = types.swap_remove(found.ok_or_else(|| {
        fail(format!("a team cannot seat `{typed}`; {}", names::advice(typed, &known)))
    })?);

    let declared = &kind.info().params;
    let mut params = Params::defaults(declared);
    for word in words.iter().skip(1) {
        let (name, value) = word.split_once('=').ok_or_else(|| {
            fail(format!("`{word}` is not KEY=VALUE; write it as in \"expert budget=0\""))
        })?;
        let param = declared.iter().find(|param| names::fold(&param.name) == names::fold(name));
        let param = param.ok_or_else(|| {
            let valid: Vec<_> = declared.iter().map(|param| param.name.as_str()).collect();
            fail(format!("{typed} has no key `{name}`; {}", names::advice(name, &valid)))
        })?;

        params = params.with(
            &param.name,
            param.kind.convert(name, &value.into()).map_err(|cause| fail(cause.to_string()))?,
        );
        if let Some(file) = team.attachment(&format!("{key}.{}", param.name)) {
            params.attach(&param.name, file.clone());
        }
    }
    Ok((kind, params))
}

/// What builds each distinct member, and which of them holds each of the [`ROLES`].
fn prepare(
    game: &DouDizhu,
    team: &Params,
    preparation: &Preparation,
) -> Result<(Vec<AgentFactory<DouDizhu>>, [usize; ROLES.len()]), Fault> {
    let mut makers = Vec::new();
    let mut texts = Vec::new();
    let mut roles = [0; ROLES.len()];
    for (role, key) in keys(game, team) {
        let text = team.text(key);
        roles[role] = texts.iter().position(|&known| known == text).unwrap_or(texts.len());
        if roles[role] == texts.len() {
            let (kind, mut params) = member(team, key)?;
            kind.resolve_params(game, &mut params, &mut Lookup::default())?;
            makers.push(kind.prepare(game, &params, preparation)?);
            texts.push(text);
        }
    }
    Ok((makers, roles))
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
        self.members.iter_mut().for_each(|member| member.finish(game, outcome));
    }

    fn explain(&self, answer: &mut Position) {
        self.members[self.last].explain(answer);
    }
}
