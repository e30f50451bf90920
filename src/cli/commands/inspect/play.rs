//! `arena play`.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use arena_core::catalogue::{Catalogue, GameInfo, PreparedCell};
use arena_core::model::{AgentInfo, Error, Kind, Side};
use arena_core::text::names;
use arena_lab::spec::{Override, Single};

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
    #[arg(long = "as", visible_alias = "seat", value_name = "SIDE", value_parser = side)]
    side: Option<Side>,
    /// Set a parameter, such as setup.size=12 or agent.depth=3
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Fixes the deals and the agents' random choices [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Moves a second in a steered game; with 0 it moves only when you press a key
    #[arg(long, value_name = "N", default_value = "5", value_parser = speed)]
    speed: f64,
}

fn side(text: &str) -> Result<Side, String> {
    match &*names::fold(text) {
        "first" | "x" | "black" | "landlord" => Ok(Side::First),
        "second" | "o" | "white" | "peasant" => Ok(Side::Second),
        _ => Err("give first, x, black or landlord; or second, o, white or peasant".to_owned()),
    }
}

fn speed(text: &str) -> Result<f64, String> {
    if text.trim().parse() == Ok(0.0) { Ok(0.0) } else { super::replay::speed(text) }
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let game = catalogue.game(&self.game)?;
        let info = game.info();
        let mut changes = parse_overrides(&self.set)?;
        let opponent = self.opponent(info, &mut changes)?;
        let single = Single::resolve(&*game, &[], opponent.map(|found| found.0), &changes, false)?;
        single.notes.iter().for_each(|note| console::say("note", note));
        let seat = single.setup.is_given("seat").then(|| single.setup.text("seat"));
        let side = self.side.or(seat.and_then(|seat| side(seat).ok())).unwrap_or(Side::First);
        // Short, so that it can be read off the screen and typed again.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        let against = opponent.map_or(String::new(), |(_, name)| format!(" against {name}"));
        let title = format!("{}{against}, seed {seed}", info.facts.name);

        let interrupt = Interrupt::catch();
        let mut session = prepare(single, &interrupt)?.session(side, seed);
        if viewer::has_terminal() {
            viewer::play(&mut session, &title, self.speed, interrupt.flag())
        } else {
            viewer::play_by_lines(&mut session, &title, interrupt.flag())
        }
    }

    /// The opponent's type and what to call it. A level is added to `changes`.
    fn opponent<'a>(
        &self,
        info: &'a GameInfo,
        changes: &mut Vec<Override>,
    ) -> Result<Option<(&'a str, &'a str)>, Error> {
        if !info.facts.scoring.is_match() {
            let game = info.facts.name.as_str();
            return if self.opponent.is_some() || self.side.is_some() {
                Err(Error::Usage(format!("{game} is for one; leave out --opponent and --as")))
            } else {
                Ok(None)
            };
        }

        let usual = if info.agent("expert").is_ok() { "expert" } else { "random" };
        let typed = self.opponent.as_deref().unwrap_or(usual);
        let unknown = match info.agent(typed) {
            Ok(agent) => return Ok(Some((&agent.name, &agent.name))),
            Err(unknown) => unknown,
        };

        for agent in &info.agents {
            if let Some(level) = names::find(typed, levels(agent)) {
                let flag = format!("--opponent {typed}");
                changes.push(Override::from_flag(&flag, &format!("agent.level={level}"))?);
                return Ok(Some((&agent.name, level)));
            }
        }

        let levels = info.agents.iter().flat_map(levels);
        Err(Error::Usage(
            levels.fold(unknown.to_string(), |message, level| format!("{message}, {level}")),
        ))
    }
}

/// The choices of an agent's `level`, if it has one.
fn levels(agent: &AgentInfo) -> Vec<&str> {
    match agent.params.iter().find(|param| param.name == "level").map(|param| &param.kind) {
        Some(Kind::Choice(levels)) => levels.iter().map(String::as_str).collect(),
        _ => Vec::new(),
    }
}

fn prepare(single: Single, interrupt: &Interrupt) -> Result<Arc<PreparedCell>, Error> {
    single.prepare(interrupt.flag(), &mut Console::new(false))
}
