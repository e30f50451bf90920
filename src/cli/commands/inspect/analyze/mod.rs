//! `arena analyze`.

mod input;
mod keys;

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use arena_core::catalogue::{AnyGame, Catalogue, PreparedCell};
use arena_core::model::{Error, Json, Position, Rng};
use arena_core::text::words;
use arena_lab::spec::{AdHocCell, Override};
use keys::Setup;

use crate::cli::console;
use crate::cli::flags::specs::parse_overrides;
use crate::cli::signals::Interrupt;

/// Answer questions about positions: one JSON object a line in, and one out
#[derive(clap::Args)]
#[command(
    after_help = r#"A line that cannot be read is answered with {"error": ...}, and makes the exit code 2.

Examples:
  echo '{"moves":[[1,1],[0,0]]}' | arena analyze tictactoe --agent expert
  echo '{"first":"567","second":"568"}' | arena analyze doudizhu
  arena analyze gomoku --agent alphabeta --set agent.depth=4 < positions.jsonl
  arena analyze gomoku --agent expert < game.psq
  arena report results/mine --per-move --format jsonl | arena analyze snake --agent expert"#
)]
pub(crate) struct Args {
    /// The game that the positions are from
    game: String,
    /// Add this agent's move, and its value if it searches
    #[arg(long, value_name = "TYPE")]
    agent: Option<String>,
    /// Set a parameter, such as agent.depth=3 or setup.rule=renju
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Seeds the agent's random choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

const MAX_WARNINGS: usize = 10;

/// Answers one position after another.
struct Analyzer {
    game: Arc<dyn AnyGame>,
    agent: Option<String>,
    overrides: Vec<Override>,
    rng: Rng,
    /// The warnings that have been given. None is given twice.
    warnings: HashSet<String>,
    /// The keys of the last line. Lines in a row mostly share them, and need only one look for typos.
    last_keys: Vec<String>,
    /// Positions in a row mostly share their set-up, and with it a trained agent.
    prepared: Option<(Setup, Arc<PreparedCell>)>,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let game = catalogue.game(&self.game)?;
        let overrides = parse_overrides(&self.set)?;
        AdHocCell::check_flags(&*game, self.agent.as_deref(), &overrides)?;

        let mut analyzer = Analyzer {
            game: game.clone(),
            agent: self.agent,
            overrides,
            rng: Rng::from_seed(self.seed),
            warnings: HashSet::new(),
            last_keys: Vec::new(),
            prepared: None,
        };
        let mut failures = 0;
        input::for_each_position(&*game, |place, position| {
            let answer =
                position.map_err(Error::from).and_then(|line| analyzer.answer(place, line));
            let answer = match answer {
                Ok(answer) => Json::Object(answer),
                Err(Error::Usage(cause)) => {
                    console::say("error", &format!("{place}: {cause}"));
                    failures += 1;
                    serde_json::json!({ "error": cause })
                }
                Err(error) => return Err(error),
            };
            Ok(io::stdout().write_all(format!("{answer}\n").as_bytes())?)
        })?;

        if failures > 0 {
            let lines = words::counted(failures, "line");
            return Err(Error::Usage(format!("{lines} could not be analysed")));
        }
        Ok(())
    }
}

impl Analyzer {
    fn answer(&mut self, place: &str, line: Position) -> Result<Position, Error> {
        self.warn_of_typos(place, &line);
        let (position, setup) = keys::split_setup(&*self.game, line, &self.overrides)?;
        // An outside program has to be stopped, so an interrupt must not end the process here.
        let interrupt = Interrupt::catch();
        let prepared = match self.prepared.take().filter(|(known, _)| *known == setup) {
            Some((_, prepared)) => prepared,
            None => self.prepare(&setup, &interrupt)?,
        };

        let answer = prepared.analyze(&position, &mut self.rng, interrupt.flag());
        self.prepared = Some((setup, prepared));
        if interrupt.happened() { Err(Error::Interrupted) } else { Ok(answer?) }
    }

    fn warn_of_typos(&mut self, place: &str, line: &Position) {
        if line.keys().eq(&self.last_keys) {
            return;
        }
        self.last_keys = line.keys().cloned().collect();

        for warning in keys::typo_warnings(self.game.info(), line) {
            if self.warnings.len() < MAX_WARNINGS && self.warnings.insert(warning.clone()) {
                console::say("warning", &format!("{place}: {warning}"));
            }
        }
    }

    fn prepare(&self, setup: &Setup, interrupt: &Interrupt) -> Result<Arc<PreparedCell>, Error> {
        let values: Vec<_> =
            setup.iter().map(|(key, value)| (key.as_str(), value.clone())).collect();
        let agent = self.agent.as_deref();
        let cell = AdHocCell::resolve(&*self.game, &values, agent, &self.overrides, true)?;
        cell.prepare(interrupt.flag(), &mut ())
    }
}
