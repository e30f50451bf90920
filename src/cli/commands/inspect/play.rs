//! `arena play`.

use std::hash::{BuildHasher, RandomState};

use arena_core::catalogue::{Catalogue, GameInfo};
use arena_core::model::{AgentInfo, Error, Kind, Side};
use arena_core::text::{InputError, names};
use arena_lab::spec::{AdHocCell, Override};

use crate::cli::console::{self, Console};
use crate::cli::flags::specs::parse_overrides;
use crate::cli::signals::Interrupt;
use crate::viewer;

/// Play a game yourself
#[derive(clap::Args)]
#[command(after_help = "\
The screen shows the keys. Without a terminal, moves are read from standard input, one a line.

Examples:
  arena play tictactoe --opponent easy --as o
  arena play tictactoe --opponent td --set agent.episodes=200000
  arena play gomoku --opponent alphabeta --set agent.depth=4 --set setup.rule=renju
  arena play doudizhu --as peasant
  arena play snake --set setup.size=16
  arena play pacman --speed 0")]
pub(crate) struct Args {
    /// The game to play
    game: String,
    /// The agent in the other seats, or a level: easy, medium or hard in tic-tac-toe [default: expert]
    #[arg(long, value_name = "TYPE", aliases = ["agent", "level"])]
    opponent: Option<String>,
    /// Your side: first (also x, black, landlord) or second (o, white, peasant) [default: first]
    #[arg(long = "as", visible_alias = "seat", value_name = "SIDE", value_parser = parse_side)]
    side: Option<Side>,
    /// Set a parameter, such as setup.size=12 or agent.depth=3
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Fixes the deals and the agents' random choices [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Moves a second in a steered game; with 0 it moves only when you press a key
    #[arg(long, value_name = "N", default_value = "5", value_parser = parse_speed)]
    speed: f64,
}

/// The agent in the other seats.
struct Opponent<'a> {
    agent: &'a str,
    /// Its level, if it was chosen by one, or else its type.
    label: &'a str,
}

fn parse_side(text: &str) -> Result<Side, InputError> {
    match &*names::fold(text) {
        "first" | "x" | "black" | "landlord" => Ok(Side::First),
        "second" | "o" | "white" | "peasant" => Ok(Side::Second),
        _ => Err("give first, x, black or landlord; or second, o, white or peasant".into()),
    }
}

fn parse_speed(text: &str) -> Result<f64, Error> {
    if text.trim().parse() == Ok(0.0) { Ok(0.0) } else { super::replay::parse_speed(text) }
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let game = catalogue.game(&self.game)?;
        let info = game.info();
        let mut overrides = parse_overrides(&self.set)?;
        let opponent = self.opponent(info, &mut overrides)?;
        let agent = opponent.as_ref().map(|opponent| opponent.agent);
        let cell = AdHocCell::resolve(&*game, &[], agent, &overrides, false)?;
        for note in &cell.notes {
            console::say("note", note);
        }

        let seat = cell.setup.get("seat").filter(|_| cell.setup.is_given("seat"));
        let side = self.side.or_else(|| parse_side(&seat?.to_string()).ok()).unwrap_or(Side::First);
        // Short, so that it can be read off the screen and typed again.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        let game_name = &info.facts.name;
        let title = match opponent {
            Some(Opponent { label, .. }) => format!("{game_name} against {label}, seed {seed}"),
            None => format!("{game_name}, seed {seed}"),
        };

        let interrupt = Interrupt::catch();
        let prepared = cell.prepare(interrupt.flag(), &mut Console::new(false))?;
        let mut session = prepared.session(side, seed);
        if viewer::has_terminal() {
            viewer::play(&mut session, &title, self.speed, interrupt.flag())
        } else {
            viewer::play_by_lines(&mut session, &title, interrupt.flag())
        }
    }

    /// The opponent, if the game has one. A level is added to `overrides`.
    fn opponent<'a>(
        &self,
        info: &'a GameInfo,
        overrides: &mut Vec<Override>,
    ) -> Result<Option<Opponent<'a>>, Error> {
        if !info.facts.scoring.is_match() {
            let game = info.facts.name.as_str();
            return if self.opponent.is_some() || self.side.is_some() {
                Err(Error::Usage(format!("{game} is for one; leave out --opponent and --as")))
            } else {
                Ok(None)
            };
        }

        let default = if info.agent("expert").is_ok() { "expert" } else { "random" };
        let typed = self.opponent.as_deref().unwrap_or(default);
        let unknown = match info.agent(typed) {
            Ok(agent) => return Ok(Some(Opponent { agent: &agent.name, label: &agent.name })),
            Err(unknown) => unknown,
        };

        for agent in &info.agents {
            if let Some(level) = names::find(typed, levels(agent)) {
                let flag = format!("--opponent {typed}");
                overrides.push(Override::from_flag(&flag, &format!("agent.level={level}"))?);
                return Ok(Some(Opponent { agent: &agent.name, label: level }));
            }
        }

        // The message ends with the list of types, which the levels continue.
        let mut message = unknown.to_string();
        for level in info.agents.iter().flat_map(levels) {
            message += &format!(", {level}");
        }
        Err(Error::Usage(message))
    }
}

/// The choices of an agent's `level`, if it has one.
fn levels(agent: &AgentInfo) -> Vec<&str> {
    match agent.params.iter().find(|param| param.name == "level").map(|param| &param.kind) {
        Some(Kind::Choice(levels)) => levels.iter().map(String::as_str).collect(),
        _ => Vec::new(),
    }
}
