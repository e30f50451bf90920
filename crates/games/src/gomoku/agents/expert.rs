//! `expert`: plays by the [engine](crate::gomoku::engine), an alpha-beta search with a neural
//! network, within a budget of nodes or a clock.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use arena_core::model::maths::rounded;
use arena_core::model::{Agent, AgentType, Context, Fault, Param, Params, Position, Problem, Seat};

use crate::gomoku::engine::{Engine, Limits, Network, TranspositionTable, Weights};
use crate::gomoku::{Board, Gomoku, Point, training};

const DEFAULT_BUDGET: i64 = 400_000;
const MAX_BUDGET: i64 = 1_000_000_000_000;
/// About what the engine searches, which sizes its table under a clock.
const NODES_PER_SECOND: f64 = 1.5e6;

static BUNDLED: LazyLock<Arc<Network>> =
    LazyLock::new(|| Arc::new(Network::new(&Weights::bundled())));

pub(super) fn agent_type() -> AgentType<Gomoku> {
    let help = "Searches threats and likely moves deeply, with a fitted evaluation";
    AgentType::prepared("expert", help, |_, params, _| {
        let weights = own_weights(params)?;
        let network = weights.map_or_else(|| BUNDLED.clone(), |own| Arc::new(Network::new(&own)));
        let budget = params.optional_int("budget").unwrap_or(MAX_BUDGET) as u64;
        let move_time = params.optional_float("move_time");
        let memory = params.optional_int("memory").map(|mib| (mib as u64) << 20);
        let nodes = table_nodes(budget, move_time, memory);
        Ok(move |game: &Gomoku| Expert {
            engine: Engine::new(game.size(), game.rule(), nodes),
            network: network.clone(),
            budget,
            move_time: move_time.map(Duration::from_secs_f64),
            value: 0.0,
            win_in: None,
        })
    })
    .params([
        Param::int("budget", 1..=MAX_BUDGET, "Nodes to search for each move")
            .computed_default("400000; no limit with `move_time`"),
        Param::float("move_time", 0.001..=86_400.0, "Seconds for each move; results then vary"),
        Param::file("weights", "A file from `arena train gomoku`, instead of the bundled one"),
        Param::int("memory", 1..=1 << 20, "The most MiB for its table of positions")
            .computed_default("what the search needs, up to 64"),
    ])
    .trained_by(training::settings(), |_, params, preparation| training::train(params, preparation))
    .resolve(|_, params, lookup| {
        match params.get("move_time") {
            Some(_) => lookup.mark_clocked(),
            None => params.set_default("budget", DEFAULT_BUDGET),
        }
        own_weights(params).map(drop)
    })
    .revision(2)
    .counters(&["nodes"])
    .keeps_moves()
}

/// The nodes for which the transposition table is sized.
fn table_nodes(budget: u64, move_time: Option<f64>, memory: Option<u64>) -> u64 {
    let mut nodes = budget;
    if let Some(seconds) = move_time {
        nodes = nodes.min((seconds * NODES_PER_SECOND) as u64);
    }
    if let Some(bytes) = memory {
        nodes = nodes.min(TranspositionTable::nodes_within(bytes));
    }
    nodes
}

fn own_weights(params: &Params) -> Result<Option<Weights>, Problem> {
    let Some(file) = params.attachment("weights") else { return Ok(None) };
    let unreadable = |cause| Problem::new("weights", format!("{}: {cause}", file.name()));
    Weights::parse(file.text()).map(Some).map_err(unreadable)
}

struct Expert {
    engine: Engine,
    network: Arc<Network>,
    budget: u64,
    move_time: Option<Duration>,
    /// What the last search found.
    value: f32,
    win_in: Option<usize>,
}

impl Agent<Gomoku> for Expert {
    fn start(&mut self, _: &Gomoku, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.engine.reset();
        Ok(())
    }

    fn choose(&mut self, _: &Gomoku, board: &Board, context: &mut Context) -> Result<Point, Fault> {
        let deadline = self.move_time.map(|time| Instant::now() + time);
        let limits = Limits { nodes: self.budget, deadline, cancel: context.cancel_flag() };
        let found = self.engine.search(board, &self.network, limits);
        context.count(0, found.nodes);
        self.value = found.expected_score();
        self.win_in = found.win_in(board);
        Ok(found.best)
    }

    fn explain(&self, answer: &mut Position) {
        answer.insert("value".to_owned(), rounded(self.value.into(), 4).into());
        if let Some(plies) = self.win_in {
            answer.insert("win_in".to_owned(), plies.into());
        }
    }
}
