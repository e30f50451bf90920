//! Reading the `[tune]` table.

use arena_core::catalogue::GameInfo;
use arena_core::model::{AgentInfo, Params, Value};
use arena_core::text::names;
use itertools::Itertools;

use super::TunedKey;
use crate::spec::grid::{ParamGrid, unknown_key};
use crate::spec::plan::{AgentConfig, Figure, Measure, Plan, RUNS, TRAINING_SEED};
use crate::spec::sections::figure;
use crate::spec::syntax::{Data, Entry, Keys, Node, Place, SpecResult, value};

const DEFAULT_GAMES: u64 = 10_000;
const MAX_KEYS: usize = 40;
/// A search needs a few candidates to meet a few deals each.
const MIN_DEALS: u64 = 20;

const NO_RANGES: &str =
    "nothing is to be tuned; add [tune.ranges], and keys such as depth = { from = 1, to = 4 }";

pub(super) struct Settings {
    pub games: u64,
    games_place: Place,
    pub figure: String,
    /// The keys of the set-up whose values are a sample.
    pub over: Vec<String>,
    pub keys: Vec<TunedKey>,
}

impl Settings {
    /// `root` is the spec from which `plan` was made. `budget` replaces its `games`.
    pub fn read(
        root: &Node,
        game: &GameInfo,
        plan: &Plan,
        budget: Option<u64>,
    ) -> SpecResult<Self> {
        let Some(table) = root.find("tune") else { return Err(root.place.error(NO_RANGES)) };
        let valid = ["games", "figure", "over", "ranges"];
        let keys = Keys::check(table.node.table("tune")?, &valid, "[tune]")?;

        let ranges = keys.get("ranges").map(|node| node.table("tune.ranges")).transpose()?;
        let ranges = flatten(ranges.unwrap_or_default());
        if ranges.is_empty() {
            return Err(table.place.error(NO_RANGES));
        }
        if let Some(extra) = ranges.get(MAX_KEYS) {
            return Err(extra.place.error(format!("at most {MAX_KEYS} keys are tuned at a time")));
        }

        let agents = root.find("agents").map_or(&root.place, |entry| &entry.place);
        if !has_one_agent(plan) {
            return Err(agents.error(
                "one agent is tuned at a time; keep one, give each of its keys a single value to \
                 start from, and put the values to try under [tune.ranges]",
            ));
        }
        let start = &plan.cells[0].agent;
        let agent = game.agent(&start.kind).map_err(|error| agents.error(error))?;
        let mut tuned = Vec::new();
        for entry in &ranges {
            tuned.push(read_key(entry, game, agent, &start.params, &tuned)?);
        }

        let figure = match keys.get("figure") {
            Some(node) => read_figure(node, plan)?,
            None => Figure::DEFAULT.to_owned(),
        };
        let over = match keys.get("over") {
            Some(node) => read_over(node, plan)?,
            None => plan.start_keys(game),
        };
        let games = budget.or(keys.count("games", RUNS)?).unwrap_or(DEFAULT_GAMES);
        let games_place = keys.get("games").map_or(&table.place, |node| &node.place).clone();
        Ok(Self { games, games_place, figure, over, keys: tuned })
    }

    /// Fails if the budget is too small for a search whose deals take so many games each.
    pub fn check_budget(&self, games_per_deal: u64) -> SpecResult<()> {
        let least = MIN_DEALS * games_per_deal;
        if self.games < least {
            let message = format!("a search here needs `games` of at least {least}");
            return Err(self.games_place.error(message));
        }
        Ok(())
    }
}

fn read_figure(node: &Node, plan: &Plan) -> SpecResult<String> {
    let refusal = |typed: &str| format!("`{typed}` cannot be tuned for");
    let name = figure::find(node, &figure::measured_columns(plan), refusal)?.name.clone();
    let measure = plan.mean(&name).and_then(|figure| figure.measure());
    if measure == Some(Measure::Steps) {
        let instead = if plan.scoring.is_match() { "win_rate" } else { "avg_steps" };
        return Err(node.place.error(format!(
            "`{name}` counts lost games too, so the quickest loser would be the best; tune for \
             `{instead}`"
        )));
    }
    Ok(name)
}

fn read_over(node: &Node, plan: &Plan) -> SpecResult<Vec<String>> {
    let valid = plan.shown.setup.iter().map(String::as_str).collect_vec();
    let mut over = Vec::new();
    for item in node.items() {
        let typed = value::text("over", item)?;
        let Some(key) = names::find(&typed, valid.iter().copied()) else {
            let message = format!("`over` takes keys that [setup] sweeps, and `{typed}` is none");
            return Err(item.place.error(message));
        };
        over.push(key.to_owned());
    }
    Ok(over)
}

/// Whether the agents under the first set-up differ in nothing but their training seeds.
fn has_one_agent(plan: &Plan) -> bool {
    let first = &plan.cells[0];
    let values = |agent: &AgentConfig| {
        let mut values = agent.params.values.clone();
        values.remove(TRAINING_SEED);
        values
    };
    let is_first = |agent: &AgentConfig| {
        agent.label == first.agent.label
            && agent.labels == first.agent.labels
            && values(agent) == values(&first.agent)
    };

    // In a round robin the opponents are agents of the spec too.
    let sides = if plan.round_robin { 2 } else { 1 };
    let cells = plan.cells.iter().filter(|cell| cell.setup == first.setup);
    cells.flat_map(|cell| cell.agents().take(sides)).all(is_first)
}

/// One entry of `[tune.ranges]`, for an agent whose parameters are `start`.
fn read_key(
    entry: &Entry,
    game: &GameInfo,
    agent: &AgentInfo,
    start: &Params,
    earlier: &[TunedKey],
) -> SpecResult<TunedKey> {
    let place = &entry.place;
    let Some((key, kind)) = ParamGrid::new(&agent.params, place).declaration(&entry.key) else {
        return Err(place.error(unknown_key::of_agent(game, agent, &entry.key)));
    };
    if earlier.iter().any(|other| other.key == key) {
        return Err(place.error(format!("`{key}` is set twice; remove one")));
    }
    if key == TRAINING_SEED {
        let message = "tuning a seed would only pick a lucky one; sweep it in the agent instead";
        return Err(place.error(message));
    }

    // A formula has a value for each name in it, so it cannot be using any other.
    let is_own_param = |key: &str| key.starts_with("params.");
    if is_own_param(&key) && start.get(&key).is_none() && !agent.outside {
        let keys = start.values.keys().map(String::as_str);
        let known: Vec<_> = keys.filter(|key| is_own_param(key)).collect();
        let advice = names::advice(&key, &known);
        return Err(place.error(format!("the agent does not use `{key}`; {advice}")));
    }

    // A program may need a whole number where it is given one. A formula never does.
    let takes_fractions = !agent.outside || matches!(start.get(&key), Some(Value::Float(_)));
    TunedKey::read(&key, kind, &entry.node, takes_fractions)
}

/// Turns `params.hunt = ...`, which TOML reads as a table in a table, into one key.
fn flatten(entries: &[Entry]) -> Vec<Entry> {
    // The members of a range, `from` and `to`, are single values.
    let is_group = |members: &[Entry]| {
        let has_scalar = members.iter().any(|member| matches!(member.node.data, Data::Scalar(_)));
        !members.is_empty() && !has_scalar
    };

    let mut flat = Vec::new();
    for entry in entries {
        match &entry.node.data {
            Data::Table(members) if is_group(members) => {
                flat.extend(members.iter().map(|member| member.qualified(&entry.key)));
            }
            _ => flat.push(entry.clone()),
        }
    }
    flat
}
