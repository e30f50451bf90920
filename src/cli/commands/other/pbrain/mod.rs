//! `arena pbrain`: the engine's side of the Gomocup protocol.

mod filler;
mod limits;
mod stones;

use std::ffi::OsString;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use arena_core::catalogue::{AnyGame, Catalogue};
use arena_core::model::{Error, Position, Rng, Value};
use arena_lab::spec::{Entrant, Override, Single};
use limits::Limits;
use stones::{Stones, numbers};

use crate::cli::flags::specs::parse_overrides;

/// What is kept of a line. No command is longer, except `INFO folder`, which is not used.
const MAX_LINE_BYTES: usize = 256;

/// Offer a Gomoku agent to a Gomocup manager, such as piskvork or c-gomoku-cli
#[derive(clap::Args)]
#[command(after_help = "\
The manager's clock and its limits on nodes, depth and memory apply where the agent has
`move_time`, `budget`, `depth` or `memory`. A copy of this program named pbrain-* acts as
`arena pbrain`.

Examples:
  arena pbrain
  arena pbrain --agent alphabeta --set agent.depth=6")]
pub(crate) struct Args {
    /// The agent that plays
    #[arg(long, value_name = "TYPE", default_value = "expert")]
    agent: String,
    /// Set a parameter, such as agent.budget=20000
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Seeds the agent's random choices, anew in each game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let game = catalogue.game("gomoku")?;
        let overrides = parse_overrides(&self.set)?;
        let agent = Single::resolve(&*game, &[], Some(&self.agent), &overrides, true)?.agent;
        let mut engine = Engine {
            game,
            agent: agent.expect("an agent is named"),
            overrides,
            seed: self.seed,
            rng: Rng::from_seed(self.seed),
            size: None,
            rule: None,
            stones: Stones::default(),
            limits: Limits::default(),
        };
        engine.serve(io::stdin().lock(), io::stdout().lock())
    }
}

/// A command line, with `pbrain` put in if the program's name implies it. Some managers start only
/// programs named so, and pass no arguments.
pub(crate) fn implied(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let name = arguments.first().and_then(|program| Path::new(program).file_name());
    if name.is_some_and(|name| name.as_encoded_bytes().starts_with(b"pbrain-")) {
        arguments.insert(1, "pbrain".into());
    }
    arguments
}

struct Engine {
    game: Arc<dyn AnyGame>,
    /// The agent as the flags give it, before the manager's limits.
    agent: Entrant,
    overrides: Vec<Override>,
    seed: u64,
    rng: Rng,
    size: Option<i64>,
    /// The bits of `INFO rule`.
    rule: Option<i64>,
    stones: Stones,
    limits: Limits,
}

impl Engine {
    fn serve(&mut self, input: impl BufRead, mut output: impl Write) -> Result<(), Error> {
        let mut lines = lines(input);
        while let Some(line) = lines.next() {
            let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            let answer = match command {
                "END" => break,
                "INFO" => {
                    self.note(rest);
                    continue;
                }
                "ABOUT" => {
                    let agent = &self.agent.kind;
                    let version = env!("CARGO_PKG_VERSION");
                    Ok(format!("name=\"arena {agent}\", version=\"{version}\""))
                }
                "START" => numbers(rest).and_then(|[size]| self.start(size)),
                "RECTSTART" => numbers(rest).and_then(|[width, height]| {
                    if width == height {
                        self.start(width)
                    } else {
                        Err("the board must be square".to_owned())
                    }
                }),
                "RESTART" => self.size().and_then(|size| self.start(size)),
                "BEGIN" => self.play(Stones::default()),
                "TURN" => numbers(rest).and_then(|point| self.play(self.stones.with_enemy(point))),
                "BOARD" => Stones::read(&mut lines).and_then(|stones| self.play(stones)),
                "TAKEBACK" => numbers(rest).and_then(|point| self.stones.take_back(point)),
                _ => {
                    if command.ends_with("BOARD") {
                        lines.find(|line| line == "DONE");
                    }
                    Ok(format!("UNKNOWN command {}", command.escape_debug()))
                }
            };

            let line = answer.unwrap_or_else(|cause| format!("ERROR {}", cause.replace('\n', " ")));
            output.write_all((line + "\n").as_bytes())?;
            output.flush()?;
        }

        Ok(())
    }

    /// Takes in what follows `INFO`. The protocol has no way to refuse it.
    fn note(&mut self, info: &str) {
        let Some((key, value)) = info.trim().split_once(char::is_whitespace) else { return };
        match (key, value.trim().parse()) {
            ("RULE", Ok(bits)) => self.rule = Some(bits),
            (_, Ok(value)) => self.limits.note(key, value),
            _ => {}
        }
    }

    fn size(&self) -> Result<i64, String> {
        self.size.ok_or_else(|| "there is no board yet; send START first".to_owned())
    }

    fn start(&mut self, size: i64) -> Result<String, String> {
        self.resolve(&[("size", size.into())], &self.overrides)?;
        self.size = Some(size);
        self.stones = Stones::default();
        self.rng = Rng::from_seed(self.seed);
        self.limits.new_game();
        Ok("OK".to_owned())
    }

    fn resolve(&self, setup: &[(&str, Value)], overrides: &[Override]) -> Result<Single, String> {
        Single::resolve(&*self.game, setup, Some(&self.agent.kind), overrides, true)
            .map_err(|error| error.to_string())
    }

    /// Moves in a position. After an error the board stays as it was.
    fn play(&mut self, stones: Stones) -> Result<String, String> {
        let began = Instant::now();
        let size = self.size()?;
        let mut setup = vec![("size", size.into())];
        setup.extend(self.rule.map(rule_name).transpose()?.map(|rule| ("rule", rule.into())));
        let declared = &self.game.info().agent(&self.agent.kind)?.params;
        let limits = self.limits.overrides(declared, &self.agent.params);
        let single = self.resolve(&setup, &[self.overrides.clone(), limits].concat())?;

        let never = AtomicBool::new(false);
        let prepared = single.prepare(&never, &mut ()).map_err(|error| error.to_string())?;
        let mut ask = |key: &str, stones| {
            let position = Position::from_iter([(key.to_owned(), stones)]);
            prepared.analyze(&position, &mut self.rng, &never)
        };

        // The order helps an agent, but in the order given the game may seem to have ended.
        let even = stones.evened(size)?;
        let answer = match ask("moves", even.moves()) {
            Ok(answer) if !answer["move"].is_null() => answer,
            _ => ask("board", even.diagram(size))?,
        };

        let point = serde_json::from_value(answer["move"].clone());
        let point @ [x, y]: [i64; 2] = point.map_err(|_| "the game is over")?;
        self.stones = stones.with_own(point);
        self.limits.spend(began.elapsed());
        Ok(format!("{x},{y}"))
    }
}

fn rule_name(bits: i64) -> Result<&'static str, String> {
    match bits {
        0 => Ok("freestyle"),
        1 => Ok("standard"),
        4 | 5 => Ok("renju"),
        _ => Err(format!("rule {bits} is not supported; 0, 1 and 4 are")),
    }
}

/// The lines that are not blank, trimmed and in upper case. They may end in CR, LF or both.
fn lines(input: impl BufRead) -> impl Iterator<Item = String> {
    let mut bytes = input.bytes().map_while(Result::ok).peekable();
    let lines = std::iter::from_fn(move || {
        bytes.peek()?;
        let mut line = bytes.by_ref().take_while(|byte| !matches!(byte, b'\r' | b'\n')).fuse();
        let kept: Vec<_> = line.by_ref().take(MAX_LINE_BYTES).collect();
        line.for_each(drop);
        let text = String::from_utf8_lossy(&kept);
        Some(text.trim_start_matches('\u{feff}').trim().to_ascii_uppercase())
    });
    lines.filter(|line| !line.is_empty())
}
