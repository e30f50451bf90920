//! Answers a manager's commands with an agent's moves.

use std::io::{BufRead, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use arena_core::catalogue::AnyGame;
use arena_core::model::{Error, Position, Rng, Value};
use arena_lab::spec::{AdHocCell, AgentConfig, Override};

use super::limits::Limits;
use super::protocol::{self, Refusal, numbers};
use super::stones::{Point, Stones};

const OK: &str = "OK";

pub(super) struct Engine {
    game: Arc<dyn AnyGame>,
    /// The agent as the flags give it, before the manager's limits.
    agent: AgentConfig,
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
    pub fn new(
        game: Arc<dyn AnyGame>,
        agent: &str,
        overrides: Vec<Override>,
        seed: u64,
    ) -> Result<Self, Error> {
        let agent = AdHocCell::resolve(&*game, &[], Some(agent), &overrides, true)?.agent;
        Ok(Self {
            game,
            agent: agent.expect("an agent is named"),
            overrides,
            seed,
            rng: Rng::from_seed(seed),
            size: None,
            rule: None,
            stones: Stones::default(),
            limits: Limits::default(),
        })
    }

    /// Answers commands until `END`, or the end of the input.
    pub fn serve(&mut self, input: impl BufRead, mut output: impl Write) -> Result<(), Error> {
        let mut lines = protocol::lines(input);
        while let Some(line) = lines.next() {
            let (command, arguments) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            match command {
                "END" => break,
                "INFO" => self.read_info(arguments),
                _ => {
                    let answer = match self.answer(command, arguments, &mut lines) {
                        Ok(answer) => answer,
                        Err(refusal) => format!("ERROR {refusal}").replace('\n', " "),
                    };
                    output.write_all((answer + "\n").as_bytes())?;
                    output.flush()?;
                }
            }
        }
        Ok(())
    }

    /// `lines` are those that follow, of which a command such as `BOARD` takes some.
    fn answer(
        &mut self,
        command: &str,
        arguments: &str,
        lines: &mut impl Iterator<Item = String>,
    ) -> Result<String, Refusal> {
        match command {
            "ABOUT" => {
                let version = env!("CARGO_PKG_VERSION");
                Ok(format!("name=\"arena {}\", version=\"{version}\"", self.agent.kind))
            }
            "START" => {
                let [size] = numbers(arguments)?;
                self.start(size)
            }
            "RECTSTART" => {
                let [width, height] = numbers(arguments)?;
                if width == height { self.start(width) } else { Err(Refusal::NotSquare) }
            }
            "RESTART" => self.start(self.size.ok_or(Refusal::NoBoard)?),
            "BEGIN" => self.play(Stones::default()),
            "TURN" => self.play(self.stones.with_enemy(numbers(arguments)?)),
            "BOARD" => self.play(Stones::read(lines)?),
            "TAKEBACK" => {
                self.stones.take_back(numbers(arguments)?)?;
                Ok(OK.to_owned())
            }
            _ => {
                if command.ends_with("BOARD") {
                    lines.find(|line| line == "DONE");
                }
                Ok(format!("UNKNOWN command {}", command.escape_debug()))
            }
        }
    }

    /// Takes in what follows `INFO`. The protocol has no way to refuse it.
    fn read_info(&mut self, info: &str) {
        let Some((key, value)) = info.trim().split_once(char::is_whitespace) else { return };
        let Ok(value) = value.trim().parse() else { return };
        if key == "RULE" {
            self.rule = Some(value);
        } else {
            self.limits.set(key, value);
        }
    }

    fn start(&mut self, size: i64) -> Result<String, Refusal> {
        self.resolve(&[("size", size.into())], &self.overrides)?;
        self.size = Some(size);
        self.stones = Stones::default();
        self.rng = Rng::from_seed(self.seed);
        self.limits.new_game();
        Ok(OK.to_owned())
    }

    fn resolve(&self, setup: &[(&str, Value)], overrides: &[Override]) -> Result<AdHocCell, Error> {
        AdHocCell::resolve(&*self.game, setup, Some(&self.agent.kind), overrides, true)
    }

    /// Moves in a position. After an error the board stays as it was.
    fn play(&mut self, stones: Stones) -> Result<String, Refusal> {
        let start = Instant::now();
        let size = self.size.ok_or(Refusal::NoBoard)?;
        let mut setup = vec![("size", size.into())];
        if let Some(bits) = self.rule {
            setup.push(("rule", rule_name(bits)?.into()));
        }
        let declared = &self.game.info().agent(&self.agent.kind)?.params;
        let limits = self.limits.overrides(declared, &self.agent.params);
        let cell = self.resolve(&setup, &[self.overrides.clone(), limits].concat())?;

        let never = AtomicBool::new(false);
        let prepared = cell.prepare(&never, &mut ())?;
        let mut analyze = |key: &str, stones| {
            let position = Position::from_iter([(key.to_owned(), stones)]);
            prepared.analyze(&position, &mut self.rng, &never)
        };

        // The order helps an agent, but in the order given the game may seem to have ended.
        let balanced = stones.balanced(size)?;
        let answer = match analyze("moves", balanced.moves()) {
            Ok(answer) if !answer["move"].is_null() => answer,
            _ => analyze("board", balanced.diagram(size))?,
        };

        let point = serde_json::from_value(answer["move"].clone());
        let [x, y]: Point = point.map_err(|_| Refusal::GameOver)?;
        self.stones = stones.with_own([x, y]);
        self.limits.spend(start.elapsed());
        Ok(format!("{x},{y}"))
    }
}

fn rule_name(bits: i64) -> Result<&'static str, Refusal> {
    match bits {
        0 => Ok("freestyle"),
        1 => Ok("standard"),
        4 | 5 => Ok("renju"),
        _ => Err(Refusal::UnknownRule(bits)),
    }
}
