//! A checked experiment. It is saved with the results, so its fields are part of that format.

use std::collections::HashMap;
use std::sync::Arc;

use arena_core::model::{AgentInfo, Params, Scoring, Value, digest};
use arena_core::play::{Conditions, Seating};
use serde::{Deserialize, Serialize};

use super::{Mark, Published, Stop};

/// Everything needed to play an experiment, and to report on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub game: String,
    pub revision: u32,
    pub seed: u64,
    pub scoring: Scoring,
    pub round_robin: bool,
    pub shown: Shown,
    pub stop: Option<Stop>,
    pub published: Vec<Published>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    pub cells: Vec<Cell>,
    /// The spec as written, and the `--set`s applied to it.
    pub text: String,
    pub overrides: Vec<String>,
    /// What the user was told before the run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// False for a run that arena 0.1.0 began, whose `[stop]` goes by the widths of that release.
    #[serde(default)]
    pub stops_by_printed_widths: bool,
    /// Whether the cost of each move is measured.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cost: bool,
}

/// The parameters that get a column. They are saved as a list of the three lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[Vec<String>; 3]", into = "[Vec<String>; 3]")]
pub struct Shown {
    pub setup: Vec<String>,
    pub agent: Vec<String>,
    pub opponent: Vec<String>,
}

impl From<[Vec<String>; 3]> for Shown {
    fn from([setup, agent, opponent]: [Vec<String>; 3]) -> Self {
        Self { setup, agent, opponent }
    }
}

impl From<Shown> for [Vec<String>; 3] {
    fn from(shown: Shown) -> Self {
        [shown.setup, shown.agent, shown.opponent]
    }
}

/// A row of the table: a set-up and its agents, with a single value for every key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The fingerprint of all that decides its games. Labels and `runs` are not part of it.
    pub key: String,
    pub runs: u64,
    pub setup: Params,
    pub agent: Entrant,
    pub opponent: Option<Entrant>,
    pub stand_in: bool,
    /// See [`DealCycle::length`](arena_core::model::DealCycle::length).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub starts: Option<u64>,
    /// See [`DealCycle::first_alike`](arena_core::model::DealCycle::first_alike), if any are alike.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_alike: Option<Arc<[u64]>>,
    /// The deals before this one are passed over. It is 0 in every run that is saved.
    #[serde(skip)]
    pub first_deal: u64,
}

/// An agent with one value for each parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub label: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub revision: u32,
    pub params: Params,
    pub counters: Vec<String>,
    pub memoryless: bool,
    pub keeps_moves: bool,
    pub outside: bool,
    pub clocked: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unseeded: bool,
}

/// The names of the figures that have intervals, in the order of their columns.
pub fn figure_names(scoring: &Scoring) -> Vec<String> {
    let Some(roles) = &scoring.roles else {
        let names = ["completion_rate", "avg_score", "avg_steps", "avg_steps_all"];
        return names.map(str::to_owned).to_vec();
    };

    let names = ["win_rate", "draw_rate", "loss_rate", "avg_score", "avg_steps"];
    let mut names = names.map(str::to_owned).to_vec();
    names.extend(roles.iter().map(|role| format!("win_rate_{role}")));
    names.extend(roles.iter().filter(|_| !scoring.points).map(|role| format!("avg_score_{role}")));
    names
}

impl Entrant {
    /// Which of its counters holds nodes. An outside agent declares none, and may report them.
    pub fn nodes_counter(&self) -> Option<usize> {
        self.counters.iter().position(|name| name == "nodes").or(self.outside.then_some(0))
    }

    pub(super) fn new(info: &AgentInfo, label: &str, params: Params, clocked: bool) -> Self {
        Self {
            label: label.to_owned(),
            kind: info.name.to_owned(),
            revision: info.revision,
            params,
            counters: info.counters.clone(),
            memoryless: info.memoryless,
            keeps_moves: info.keeps_moves || clocked,
            outside: info.outside,
            clocked,
            unseeded: info.unseeded,
        }
    }

    /// The uncounted games that it plays first, if it is an outside agent that learns.
    pub fn episodes(&self) -> Option<u64> {
        self.whole("episodes").filter(|_| self.outside)
    }

    pub fn training_seed(&self) -> Option<u64> {
        self.episodes().and(self.whole("training_seed"))
    }

    fn whole(&self, key: &str) -> Option<u64> {
        match self.params.get(key) {
            Some(&Value::Int(number)) => number.try_into().ok(),
            _ => None,
        }
    }
}

impl Cell {
    /// The agent, then the opponent if there is one.
    pub fn entrants(&self) -> impl Iterator<Item = &Entrant> {
        std::iter::once(&self.agent).chain(&self.opponent)
    }

    /// The labels of the entrants.
    pub fn names(&self) -> Vec<&str> {
        self.entrants().map(|entrant| &*entrant.label).collect()
    }

    /// The set-up's parameters, the agent's, then any opponent's.
    pub fn params(&self) -> impl Iterator<Item = &Params> {
        std::iter::once(&self.setup).chain(self.entrants().map(|entrant| &entrant.params))
    }

    pub fn seating(&self) -> Seating {
        if self.opponent.is_some() { Seating::of(&self.setup) } else { Seating::First }
    }

    pub fn games_per_deal(&self) -> u64 {
        self.seating().games_per_deal()
    }

    /// The same match with the agent and the opponent exchanged, for its labels.
    pub fn swapped(&self) -> Option<Self> {
        Some(Self {
            agent: self.opponent.clone()?,
            opponent: Some(self.agent.clone()),
            ..self.clone()
        })
    }

    pub fn is_outside(&self) -> bool {
        self.entrants().any(|entrant| entrant.outside)
    }

    /// Whether its games build on each other, so that one set of players has to play them in order.
    pub fn is_sequential(&self) -> bool {
        self.entrants().any(|entrant| entrant.episodes().is_some())
    }

    pub fn is_clocked(&self) -> bool {
        self.entrants().any(|entrant| entrant.clocked)
    }

    /// Whether the seed decides its games, as far as the plan can tell.
    pub fn is_repeatable(&self) -> bool {
        self.entrants().all(|entrant| !entrant.clocked && !entrant.unseeded)
    }

    /// The key as the journal holds it.
    pub fn journal_key(&self) -> u64 {
        u64::from_str_radix(&self.key, 16).unwrap_or_default()
    }

    /// The fingerprint, given the plan's game, revision and seed.
    pub(super) fn fingerprint(&self, game: &str, revision: u32, seed: u64) -> String {
        let agents: Vec<_> = self.entrants().map(|agent| (&agent.kind, agent.revision)).collect();
        let params = self.params().map(|params| {
            let files = params.attachments.iter().map(|(key, file)| (key, &file.digest));
            (&params.values, files.collect::<Vec<_>>(), &params.watched)
        });
        let all = serde_json::json!([game, revision, seed, agents, params.collect::<Vec<_>>()]);
        digest(all.to_string().as_bytes())
    }
}

impl Plan {
    /// The note that tables word for themselves, with the cells that it touches.
    pub const CLOCK_NOTE: &str = "a clock limits some agents, so this run is not repeatable";

    pub fn conditions(&self, cell: &Cell) -> Conditions {
        Conditions {
            seed: self.seed,
            seating: cell.seating(),
            memoryless: cell.entrants().all(|entrant| entrant.memoryless),
            keep_moves: cell.entrants().any(|entrant| entrant.keeps_moves),
            timed: self.cost,
        }
    }

    /// Whether another plan asks for the very same games, in the same rows.
    pub fn plays_as(&self, other: &Self) -> bool {
        let same = |(a, b): (&Cell, &Cell)| {
            a.key == b.key && a.runs == b.runs && self.labels(a) == other.labels(b)
        };
        self.stop == other.stop
            && self.cells.len() == other.cells.len()
            && self.cells.iter().zip(&other.cells).all(same)
    }

    /// The columns that say what a cell is: `agent`, `opponent` in matches, and the parameters.
    pub fn label_columns(&self) -> Vec<String> {
        let Shown { setup, agent, opponent } = &self.shown;
        let mut columns = vec!["agent".to_owned()];
        columns.extend(self.scoring.is_match().then(|| "opponent".to_owned()));
        columns.extend(setup.iter().cloned());

        let distinct =
            |key: &String| if setup.contains(key) { format!("agent_{key}") } else { key.clone() };
        columns.extend(agent.iter().map(distinct));
        columns.extend(opponent.iter().map(|key| format!("opponent_{key}")));
        columns
    }

    /// A cell's values in the [`Plan::label_columns`].
    pub fn labels(&self, cell: &Cell) -> Vec<Option<Value>> {
        let names = cell.entrants().map(|entrant| Some(Value::from(&*entrant.label)));
        let Shown { setup, agent, opponent } = &self.shown;
        let values = [setup, agent, opponent].into_iter().zip(cell.params());
        names
            .chain(
                values.flat_map(|(keys, params)| keys.iter().map(|key| params.used(key).cloned())),
            )
            .collect()
    }

    /// For each of the [`Plan::label_columns`], whether two cells have different values in it.
    pub fn varying(&self) -> Vec<bool> {
        self.varying_among(&self.cells)
    }

    fn varying_among<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> Vec<bool> {
        let mut first: Vec<Option<Value>> = vec![None; self.label_columns().len()];
        let mut varying = vec![false; first.len()];
        for cell in cells {
            for (column, value) in self.labels(cell).into_iter().enumerate() {
                let Some(value) = value else { continue };
                varying[column] |= *first[column].get_or_insert_with(|| value.clone()) != value;
            }
        }

        varying
    }

    /// Each cell by its names and what tells it from its namesakes: `alphabeta vs pattern, depth=4`.
    pub fn titles(&self) -> Vec<String> {
        let mut namesakes: HashMap<_, Vec<&Cell>> = HashMap::new();
        self.cells.iter().for_each(|cell| namesakes.entry(cell.names()).or_default().push(cell));
        let varying: HashMap<_, _> = namesakes
            .into_iter()
            .map(|(names, cells)| (names, self.varying_among(cells)))
            .collect();

        self.cells
            .iter()
            .map(|cell| self.title(cell, |column| varying[&cell.names()][column]))
            .collect()
    }

    /// A cell by its names and all the parameters that the spec sets.
    pub fn full_title(&self, cell: &Cell) -> String {
        self.title(cell, |_| true)
    }

    fn title(&self, cell: &Cell, includes: impl Fn(usize) -> bool) -> String {
        let names = cell.names();
        let labels =
            self.label_columns().into_iter().zip(self.labels(cell)).enumerate().skip(names.len());
        let included = labels.filter(|(column, _)| includes(*column));
        let values = included.filter_map(|(_, (name, value))| Some(format!(", {name}={}", value?)));
        names.join(" vs ") + &values.collect::<String>()
    }
}
