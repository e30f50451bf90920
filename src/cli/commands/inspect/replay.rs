//! `arena replay`.

use std::path::PathBuf;

use arena_core::catalogue::Catalogue;
use arena_core::model::Error;
use arena_lab::playback::ReplayedGame;
use arena_lab::store::{Pick, Results};
use arena_lab::table::Wording;
use arena_lab::tasks::{self, CellChoice, GameChoice, ReplayOptions, ReplayStart, TaskContext};
use arena_report::output::{GameOutput, check_speed};
use arena_report::replay::{FORMATS, Format, ReplayStyle};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::cli::console::Console;
use crate::cli::flags::output::file_path;
use crate::cli::saved_runs;
use crate::cli::signals::Interrupt;
use crate::viewer;

/// Watch a game of a saved run, or export it
#[derive(clap::Args)]
#[command(after_help = "\
The game is checked against its saved result. Keys: space pauses, left and right step, up and down
change the speed, and q quits.

Examples:
  arena replay results/snake --cell 2 --run 17
  arena replay results/pacman --pick first-loss
  arena replay results/pacman --pick first-loss --review
  arena replay results/snake --pick best --format json > game.json
  arena replay results/pacman --pick best -o game.gif
  arena replay results/gomoku --pick worst -o game.sgf")]
pub(crate) struct Args {
    /// The folder of a saved run
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The row of the table, from 0, or its agent's name [default: 0]
    #[arg(long, value_name = "C")]
    cell: Option<CellChoice>,
    /// The game, from 0, as --per-game numbers them
    #[arg(long, value_name = "I", default_value_t = 0)]
    run: u64,
    /// Choose the game by its result for the agent
    #[arg(long, ignore_case = true, conflicts_with = "run", value_parser = pick_parser())]
    pick: Option<Pick>,
    /// Start after this many moves, as --per-move and `arena review` count them
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// Start at the turning point, which `arena review` finds
    #[arg(long, conflicts_with = "step")]
    review: bool,
    /// Moves a second, on the screen or in a GIF [default: about 10 in steered games, else 1; a
    /// long GIF is faster]
    #[arg(long, value_name = "N", value_parser = parse_speed)]
    speed: Option<f64>,
    /// Print the game instead [default: by the file's ending; text in a pipe]
    #[arg(long, ignore_case = true, value_parser = format_parser())]
    format: Option<&'static Format>,
    /// Write the game to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put this title above the game [default: which game it is, and how it ended]
    #[arg(long, value_name = "TEXT", value_parser = Wording::parse_text)]
    title: Option<String>,
    /// Set the text of a picture in this TrueType or OpenType font
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
}

/// Reads `--format`.
fn format_parser() -> impl TypedValueParser<Value = &'static Format> {
    let values = FORMATS.iter().map(|format| {
        PossibleValue::new(format.name).aliases(format.aliases.iter().copied()).help(format.help)
    });
    PossibleValuesParser::new(values).try_map(|name| Format::named(&name).ok_or("no such format"))
}

/// Reads `--pick`.
fn pick_parser() -> impl TypedValueParser<Value = Pick> {
    let values = Pick::ALL.map(|pick| PossibleValue::new(pick.name()).help(pick.description()));
    PossibleValuesParser::new(values).try_map(|name| Pick::named(&name).ok_or("no such pick"))
}

/// Reads a number of moves a second.
pub(super) fn parse_speed(text: &str) -> Result<f64, Error> {
    check_speed(text.trim().parse().unwrap_or(f64::NAN))
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        let results = Results::load(&self.folder)?;
        let output = GameOutput::open(file_path(&self.output), self.format)?;
        let output = output.with_font(self.font.as_deref())?;
        let game = self.game(catalogue, &results)?;
        let style = ReplayStyle { title: self.title, speed: self.speed };

        if self.format.is_none() && self.output.is_none() && viewer::has_terminal() {
            let interrupt = Interrupt::catch();
            viewer::replay(&game, &style, interrupt.flag())
        } else {
            output.write(&game, &style)
        }
    }

    fn game(&self, catalogue: &Catalogue, results: &Results) -> Result<ReplayedGame, Error> {
        let mut console = Console::new(false);
        let options = ReplayOptions {
            cell: saved_runs::chosen_cell(self.cell.clone(), results, &mut console),
            game: self.pick.map_or(GameChoice::Run(self.run), GameChoice::Pick),
            start: match self.step {
                Some(step) => ReplayStart::Step(step),
                None if self.review => ReplayStart::TurningPoint,
                None => ReplayStart::Deal,
            },
        };

        let mut context = TaskContext::new(catalogue, &mut console);
        // A review shows a progress bar, which must be taken down after Ctrl-C.
        let interrupt = self.review.then(Interrupt::catch);
        if let Some(interrupt) = &interrupt {
            context.cancel = interrupt.flag();
        }
        tasks::replay(results, &options, &mut context)
    }
}
