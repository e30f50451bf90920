//! `arena analyze`.

use std::io::{self, BufRead, Cursor, Read, Write};
use std::sync::Arc;

use crate::catalogue::{AnyGame, Catalogue, PreparedCell};
use crate::cli::console;
use crate::cli::signals::Interrupt;
use crate::cli::specs::parse_overrides;
use crate::model::text::input::{self, MAX_FILE_BYTES};
use crate::model::text::words;
use crate::model::{Error, Json, Position, Rng, Value};
use crate::spec::{Override, Single};

/// Answer questions about positions: one JSON object a line in, and one out
#[derive(clap::Args)]
#[command(
    after_help = r#"A line that cannot be read is answered with {"error": ...}, and makes the exit code 2.

Examples:
  echo '{"moves":[[1,1],[0,0]]}' | arena analyze tictactoe --agent expert
  echo '{"first":"567","second":"568"}' | arena analyze doudizhu
  arena analyze gomoku --agent alphabeta --set agent.depth=4 < positions.jsonl"#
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

type Setup = Vec<(&'static str, Value)>;

struct Analyst {
    game: Arc<dyn AnyGame>,
    agent: Option<String>,
    overrides: Vec<Override>,
    rng: Rng,
    /// Positions in a row mostly share their set-up, and with it a trained agent.
    prepared: Option<(Setup, Arc<dyn PreparedCell>)>,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let game = catalogue.game(&self.game).map_err(Error::Usage)?;
        let overrides = parse_overrides(&self.set)?;
        Single::check_flags(&*game, self.agent.as_deref(), &overrides)?;

        let rng = Rng::from_seed(self.seed);
        let mut analyst = Analyst { game, agent: self.agent, overrides, rng, prepared: None };
        let mut input = open_stdin()?;
        let mut failures = 0;
        for number in 1_u64.. {
            let Some(line) = read_line(&mut input, number)? else { break };
            if line.trim().is_empty() {
                continue;
            }

            let answer = match analyst.answer(&line) {
                Ok(answer) => Json::Object(answer),
                Err(Error::Usage(cause)) => {
                    console::say("error", &format!("line {number}: {cause}"));
                    failures += 1;
                    serde_json::json!({ "error": cause })
                }
                Err(error) => return Err(error),
            };
            io::stdout().write_all(format!("{answer}\n").as_bytes())?;
        }

        match failures {
            0 => Ok(()),
            _ => Err(Error::Usage(format!(
                "{} could not be analysed",
                words::counted(failures, "line")
            ))),
        }
    }
}

impl Analyst {
    fn answer(&mut self, line: &str) -> Result<Position, Error> {
        let position = parse(line).map_err(Error::Usage)?;
        let setup = self.setup_of(&position)?;
        // An outside program has to be stopped, so an interrupt must not end the process here.
        let interrupt = Interrupt::catch();
        let prepared = match self.prepared.take().filter(|(known, _)| *known == setup) {
            Some((_, prepared)) => prepared,
            None => {
                let single = Single::resolve(
                    &*self.game,
                    &setup,
                    self.agent.as_deref(),
                    &self.overrides,
                    true,
                )?;
                single.prepare(interrupt.flag(), &|_, _, _| {})?
            }
        };

        let answer = prepared.analyze(&position, &mut self.rng, interrupt.flag());
        self.prepared = Some((setup, prepared));
        if interrupt.happened() { Err(Error::Interrupted) } else { answer.map_err(Error::Usage) }
    }

    fn setup_of(&self, position: &Position) -> Result<Setup, Error> {
        let mut setup = self.game.implied_setup(position);
        // `seat` says whom an experiment's figures are about, and has no meaning for a position.
        for name in
            self.game.info().setup.iter().map(|param| param.name).filter(|&name| name != "seat")
        {
            let Some(json) = position.get(name).filter(|json| !json.is_null()) else { continue };
            let value = serde_json::from_value(json.clone());
            setup.push((
                name,
                value.map_err(|_| {
                    Error::Usage(format!("`{name}` must be a number or a text, not {json}"))
                })?,
            ));
        }

        Ok(setup)
    }
}

/// A position with its keys in lower case.
fn parse(line: &str) -> Result<Position, String> {
    let position: Position = serde_json::from_str(line).map_err(|error| {
        let cause = match line {
            _ if line.contains(['“', '”', '‘', '’', '\'']) => {
                "JSON takes straight double quotes".to_owned()
            }
            _ => format!("{error}").replace(" line 1", ""),
        };
        format!("this is not a JSON object ({cause}); write each position on one line")
    })?;
    Ok(position.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value)).collect())
}

/// Standard input as UTF-8. It is read as it comes, so that a program can ask and wait.
fn open_stdin() -> Result<Box<dyn BufRead>, Error> {
    let mut stdin = io::stdin().lock();
    if !matches!(stdin.fill_buf().map_err(unreadable)?, [0 | 0xFE | 0xFF, ..] | [_, 0, ..]) {
        return Ok(Box::new(stdin));
    }

    let mut bytes = Vec::new();
    stdin.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::Usage(format!(
            "UTF-16 input is limited to {} MiB; save it as UTF-8",
            MAX_FILE_BYTES >> 20
        )));
    }

    let text =
        input::decode(&bytes).map_err(|cause| Error::Usage(format!("standard input: {cause}")))?;
    Ok(Box::new(Cursor::new(text)))
}

fn read_line(input: &mut dyn BufRead, number: u64) -> Result<Option<String>, Error> {
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES + 1).read_until(b'\n', &mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Error::Usage(format!(
            "line {number} is over the limit of {limit} MiB; write one position a line"
        )));
    }

    let line = String::from_utf8_lossy(&bytes);
    Ok((!bytes.is_empty())
        .then(|| line.trim_matches(['\u{feff}', '\u{1a}', '\r', '\n']).to_owned()))
}

fn unreadable(error: io::Error) -> Error {
    Error::Usage(format!("cannot read standard input: {error}"))
}
