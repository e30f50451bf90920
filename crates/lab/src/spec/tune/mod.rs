//! `[tune]`: what `arena tune` may change in a spec's agent, and the plans of its candidates.

mod range;
mod rewrite;
mod template;

use arena_core::catalogue::{Catalogue, GameInfo};
use arena_core::model::{AgentInfo, Error, Value};
use arena_core::text::names;
pub use range::TunedKey;
use template::Template;

use super::checked::section::ParamSection;
use super::checked::{self, value};
use super::error::{Checked, Place, SpecError};
use super::node::{Data, Entry, Keys, Node};
use super::overrides::{Override, Scope};
use super::{Cell, Entrant, MAX_RUNS, Options, Plan, Source, plan_all, planner};

/// The labels of the two rows.
pub const START: &str = "start";
pub const TUNED: &str = "tuned";

const DEFAULT_GAMES: u64 = 10_000;
const MAX_KEYS: usize = 40;
/// A search needs a few candidates to meet a few deals each.
const MIN_DEALS: u64 = 20;
/// The one key that the agent may sweep: a learner is then tuned over several trainings.
const MAY_SWEEP: &str = "training_seed";
/// The key by which a learner is known.
const TRAINING_GAMES: &str = "episodes";

/// A spec with a checked `[tune]`.
pub struct Tuning<'a> {
    source: Source,
    options: Options,
    template: Template<'a>,
    /// The agent as the spec has it, in all of its cells.
    pub start: Plan,
    pub games: u64,
    pub figure: String,
    pub keys: Vec<TunedKey>,
}

impl<'a> Tuning<'a> {
    /// `budget` stands in place of the spec's `games`.
    pub fn read(
        catalogue: &'a Catalogue,
        source: Source,
        options: Options,
        budget: Option<u64>,
    ) -> Result<Self, Error> {
        let start = plan_all(catalogue, std::slice::from_ref(&source), &options)?.remove(0);
        let game = catalogue.game(&start.game)?;
        let info = catalogue.games().find(|info| info.facts.name == start.game);
        let info = info.expect("the catalogue has the plan's game");
        let template = Template::read(&*game, info, &source, &options.overrides, &start.cells)
            .map_err(|error| in_file(error, &source))?;

        let games = DEFAULT_GAMES;
        let figure = "avg_score".to_owned();
        let keys = Vec::new();
        let mut tuning = Self { source, options, template, start, games, figure, keys };
        tuning.read_table(info, budget).map_err(|error| in_file(error, &tuning.source))?;
        Ok(tuning)
    }

    /// Whether a spec's text has a `[tune]`.
    pub fn is_in(source: &Source) -> bool {
        Node::parse(&source.text).is_ok_and(|root| find(&root, "tune").is_some())
    }

    fn read_table(&mut self, game: &GameInfo, budget: Option<u64>) -> Checked<()> {
        let root = Node::parse(&self.source.text)?;
        let example = "such as depth = { from = 1, to = 4 }";
        let no_ranges = format!("nothing is to be tuned; add [tune.ranges], and keys {example}");
        let Some(table) = find(&root, "tune") else { return Err(root.place.error(no_ranges)) };
        let keys =
            Keys::check(table.node.table("tune")?, &["games", "figure", "ranges"], "[tune]")?;

        let ranges = keys.get("ranges").map(|node| node.table("tune.ranges")).transpose()?;
        let ranges = dotted(ranges.unwrap_or_default());
        if ranges.is_empty() {
            return Err(table.place.error(no_ranges));
        }
        if let Some(extra) = ranges.get(MAX_KEYS) {
            return Err(extra.place.error(format!("at most {MAX_KEYS} keys are tuned at a time")));
        }

        let agents = find(&root, "agents").map_or(&root.place, |entry| &entry.place);
        self.check_one_agent(agents)?;
        self.settle_start();
        let kind = &self.start.cells[0].agent.kind;
        let agent = game.agent(kind).map_err(|cause| agents.error(cause))?;
        ranges.iter().try_for_each(|entry| self.add_key(game, agent, entry))?;

        if let Some(node) = keys.get("figure") {
            self.figure = self.read_figure(node)?;
        }
        if let Some(node) = keys.get("games") {
            self.games = value::count("games", 1..=MAX_RUNS, node)?;
        }
        self.games = budget.unwrap_or(self.games);
        let least = MIN_DEALS * self.games_per_deal();
        if self.games < least {
            let place = keys.get("games").map_or(&table.place, |node| &node.place);
            return Err(place.error(format!("a search here needs `games` of at least {least}")));
        }
        Ok(())
    }

    fn check_one_agent(&self, place: &Place) -> Checked<()> {
        let bare = |entrant: &Entrant| {
            let mut values = entrant.params.values.clone();
            values.remove(MAY_SWEEP);
            (entrant.label.clone(), values)
        };
        let first = &self.start.cells[0];
        let is_first = |entrant: &Entrant| bare(entrant) == bare(&first.agent);
        let is_alone = |cell: &Cell| {
            let mut own = cell.entrants().take(if self.start.round_robin { 2 } else { 1 });
            cell.setup != first.setup || own.all(is_first)
        };

        if self.start.cells.iter().all(is_alone) {
            Ok(())
        } else {
            Err(place.error(
                "one agent is tuned at a time; keep one, give each of its keys a single value to \
                 start from, and put the values to try under [tune.ranges]",
            ))
        }
    }

    /// Without `[[opponents]]`, every candidate meets the agent as it is at the start.
    fn settle_start(&mut self) {
        let plan = &mut self.start;
        plan.stop = None;
        plan.published = Vec::new();
        for cell in &mut plan.cells {
            cell.agent.label = START.to_owned();
            if let Some(opponent) = cell.opponent.as_mut().filter(|_| plan.round_robin) {
                opponent.label = START.to_owned();
                plan.shown.opponent.clear();
            }
        }
    }

    fn add_key(&mut self, game: &GameInfo, agent: &AgentInfo, entry: &Entry) -> Checked<()> {
        let declared = ParamSection::new(&agent.params, &entry.place).declaration(&entry.key);
        let unknown = || entry.place.error(checked::unknown_agent_key(game, agent, &entry.key));
        let (key, kind) = declared.ok_or_else(unknown)?;
        if self.keys.iter().any(|other| other.key == key) {
            return Err(entry.place.error(format!("`{key}` is set twice; remove one")));
        }
        if key == MAY_SWEEP {
            let message =
                "tuning a seed would only pick a lucky one; sweep it in the agent instead";
            return Err(entry.place.error(message));
        }

        // A formula has a value for each name in it, so it cannot be using any other.
        let params = &self.start.cells[0].agent.params;
        let start = params.get(&key);
        if key.starts_with("params.") && start.is_none() && !agent.outside {
            let known = params.values.keys().filter(|key| key.starts_with("params."));
            let advice = names::advice(&key, &known.map(String::as_str).collect::<Vec<_>>());
            return Err(entry.place.error(format!("the agent does not use `{key}`; {advice}")));
        }

        // A program may need a whole number where it is given one. A formula never does.
        let takes_fractions = !agent.outside || matches!(start, Some(Value::Float(_)));
        self.keys.push(TunedKey::read(&key, kind, &entry.node, takes_fractions)?);
        if !self.start.shown.agent.contains(&key) {
            self.start.shown.agent.push(key);
        }
        Ok(())
    }

    fn read_figure(&self, node: &Node) -> Checked<String> {
        let typed = value::text("figure", node)?;
        let figures = crate::spec::figure_names(&self.start.scoring);
        let figures: Vec<_> = figures.iter().map(String::as_str).collect();

        let found = names::find(&typed, figures.iter().copied()).map(str::to_owned);
        let advice = || names::advice(&typed, &figures);
        found
            .ok_or_else(|| node.place.error(format!("`{typed}` cannot be tuned for; {}", advice())))
    }

    /// The games in which one candidate meets one deal.
    pub fn games_per_deal(&self) -> u64 {
        self.start.cells.iter().map(Cell::games_per_deal).sum()
    }

    /// Whether each candidate needs a training, or a program of its own, before its first game.
    pub fn is_slow_to_start(&self) -> bool {
        let cells = &self.start.cells;
        cells[0].agent.params.get(TRAINING_GAMES).is_some() || cells.iter().any(Cell::is_outside)
    }

    /// The values of the tuned keys at the start, if all of them have one.
    pub fn start_values(&self) -> Option<Vec<Value>> {
        let params = &self.start.cells[0].agent.params;
        self.keys.iter().map(|tuned| params.get(&tuned.key).cloned()).collect()
    }

    /// The cells of the agent with these values. Fails if the agent refuses them.
    pub fn cells_with(&self, values: &[Value], label: &str) -> Result<Vec<Cell>, Error> {
        let cells = self.template.cells(&self.start.cells, &self.changes(values), label);
        cells.map_err(|error| in_file(error, &self.source))
    }

    /// A plan like the start's, with other cells and another seed.
    pub fn plan_of(&self, cells: Vec<Cell>, seed: u64) -> Plan {
        let mut plan = Plan { cells, seed, round_robin: false, ..self.start.clone() };
        planner::assign_keys(&mut plan);
        plan
    }

    fn changes(&self, values: &[Value]) -> Vec<Override> {
        let change = |(TunedKey { key, place, .. }, value): (&TunedKey, &Value)| Override {
            scope: Scope::Agent,
            entry: Entry {
                key: key.clone(),
                place: place.clone(),
                node: Node::scalar(value.clone(), place),
            },
            text: format!("agent.{key}={value}"),
        };
        self.keys.iter().zip(values).map(change).collect()
    }

    /// The spec's text with its overrides and the tuned values written in.
    pub fn spec_with(&self, values: &[Value]) -> Result<String, Error> {
        let changes = [self.options.overrides.clone(), self.changes(values)].concat();
        rewrite::apply(&self.source.text, &changes).map_err(|cause| {
            Error::Usage(format!("{} cannot be rewritten: {cause}", self.source.path.display()))
        })
    }
}

fn in_file(error: SpecError, source: &Source) -> Error {
    error.in_file(&source.path.display().to_string(), &source.text)
}

fn find<'n>(root: &'n Node, key: &str) -> Option<&'n Entry> {
    root.table("the spec").ok()?.iter().find(|entry| names::fold(&entry.key) == key)
}

/// Turns `params.hunt = ...`, which TOML reads as a table in a table, into one key.
fn dotted(entries: &[Entry]) -> Vec<Entry> {
    let is_group = |inner: &[Entry]| {
        !inner.is_empty() && inner.iter().all(|entry| !matches!(entry.node.data, Data::Scalar(_)))
    };

    let mut flat = Vec::new();
    for entry in entries {
        match &entry.node.data {
            Data::Table(inner) if is_group(inner) => flat.extend(inner.iter().map(|inner| Entry {
                key: format!("{}.{}", entry.key, inner.key),
                ..inner.clone()
            })),
            _ => flat.push(entry.clone()),
        }
    }

    flat
}
