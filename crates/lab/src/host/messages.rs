//! What the runner and a host tell each other. Both are of one version, and nothing is stored.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use arena_core::catalogue::FinalMeasures;
use arena_core::model::{Attachment, FaultKind, Json, Params, Record, Seat, Team};
use arena_core::play::{Conditions, Cost};
use arena_core::text::paths;
use serde::{Deserialize, Serialize};

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One of the games that a host has open, by its place from 0.
pub(super) type Lane = usize;

/// A line of JSON to the host. It answers a `Load` and a `Play` with [`Event::Done`].
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Request<'a> {
    Load {
        version: &'a str,
        /// The file of the ring that takes its events.
        ring: String,
        /// What it reports its files under.
        tag: Option<String>,
        cell: &'a CellDescription,
    },
    Play {
        runs: Range<u64>,
        /// Whether its agents are asked about all of them at once.
        together: bool,
    },
    /// An awaited call has taken too long.
    TimeOut { lane: Lane, call: u64, message: String },
}

/// All that a host needs to play a cell.
#[derive(Serialize, Deserialize)]
pub(super) struct CellDescription {
    /// Its name, or what a game in Python is loaded from.
    pub game: String,
    pub setup: FullParams,
    pub conditions: Conditions,
    /// The agent, then any opponent.
    pub teams: Vec<TeamDescription>,
    pub measures: FinalMeasures,
    /// By version, the file of each function among the measures.
    pub functions: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TeamDescription {
    pub kind: String,
    pub params: FullParams,
    /// Set for a Python agent.
    pub guest: Option<Guest>,
}

/// A Python agent.
#[derive(Serialize, Deserialize)]
pub(super) struct Guest {
    /// Those that would follow the worker's command.
    pub arguments: Vec<String>,
    pub start_message: Json,
    pub concurrency: Option<i64>,
}

/// Parameters, with what a saved run keeps apart from them.
#[derive(Serialize, Deserialize)]
pub(super) struct FullParams {
    params: Params,
    texts: BTreeMap<String, String>,
    folder: String,
}

impl FullParams {
    pub fn new(params: &Params) -> Self {
        let text = |(key, file): (&String, &Attachment)| (key.clone(), file.text().to_owned());
        let folder = std::path::absolute(params.folder()).unwrap_or_default();
        Self {
            params: params.clone(),
            texts: params.attachments.iter().map(text).collect(),
            folder: paths::to_text(&folder),
        }
    }

    pub fn to_params(&self) -> Params {
        let mut params = self.params.clone();
        for (key, file) in &mut params.attachments {
            file.text = self.texts[key].as_str().into();
        }
        params.folder = PathBuf::from(paths::from_text(&self.folder));
        params
    }
}

/// How a cell's games are played, which follows from how its agents are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pace {
    /// One after another.
    OneByOne,
    /// So many at once, with one call for all that wait for an agent.
    Batched(u64),
    /// So many at once, each of which awaits its own moves.
    Concurrent(u64),
}

/// The games that share their batches with `run`, when `open` of them are played at once.
///
/// A block's last games leave its batches half empty, so long blocks are faster. The first few are
/// short, so that a small run can use several cores.
pub fn block_of(run: u64, open: u64) -> Range<u64> {
    let long = 8 * open;
    let size = if run < long { open } else { long };
    let start = run - run % size;
    start..start + size
}

/// What an agent is called for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// To get ready for a game.
    Start,
    /// To choose a move.
    Move,
    /// To hear its result.
    End,
}

/// A host's note of what it does.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Event {
    Loaded(Pace),
    Deal {
        lane: Lane,
        run: u64,
    },
    /// An agent's code begins to run.
    Call {
        lane: Lane,
        seat: Seat,
        stage: Stage,
    },
    /// It goes on, after other games have had their turn.
    Resume {
        lane: Lane,
    },
    /// It has returned, with no move.
    Return {
        lane: Lane,
    },
    /// A move is made, which ends any call.
    Move {
        lane: Lane,
        code: u64,
    },
    /// The event loop is free, and since the last tick all open calls have waited for so long.
    Tick(Duration),
    End {
        lane: Lane,
        /// Boxed, as the other events come millions of times a second.
        end: Box<GameEnd>,
    },
    /// A call after the end has returned. It holds JSON with measures, or nothing if it failed.
    Report {
        lane: Lane,
        measures: Option<String>,
    },
    /// The agents of a played game have all heard their results.
    Close {
        lane: Lane,
    },
    /// The game's rules cannot go on, for this reason, and so the host ends.
    BrokenRules(Box<str>),
    /// It has finished a request.
    Done,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum GameEnd {
    Played {
        record: Record,
        costs: [Cost; 2],
        fault: Option<NotedFault>,
    },
    /// The fault is one that loses no game.
    Halted(NotedFault),
    /// An agent did not get ready.
    NotStarted,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct NotedFault {
    pub team: Team,
    pub kind: FaultKind,
    pub message: String,
    /// A Python agent's traceback, which may be empty. Its message then lacks a subject.
    pub traceback: Option<String>,
}
