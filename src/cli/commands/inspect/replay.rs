//! `arena replay`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use arena_core::catalogue::{Catalogue, Playback};
use arena_core::model::{Error, FaultKind, Position, Record, Side};
use arena_lab::analysis::{cell_fields, outcome_name};
use arena_lab::playback::ReplayedGame;
use arena_lab::spec::Plan;
use arena_lab::store::{Pick, Results};
use arena_lab::tasks::{self, GameChoice, ReplayOptions, ReplayStart, TaskContext};
use arena_report::draw::FileKind;
use arena_report::output::Destination;
use arena_report::replay::{Replay, text as export};
use serde_json::json;

use crate::cli::console;
use crate::cli::console::Console;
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
    /// The row of the table, from 0 [default: 0]
    #[arg(long, value_name = "C")]
    cell: Option<usize>,
    /// The game, from 0, as --per-game numbers them
    #[arg(long, value_name = "I", default_value_t = 0)]
    run: u64,
    /// Choose the game by its result for the agent
    #[arg(long, ignore_case = true, conflicts_with = "run")]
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
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write the game to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Every frame as plain text
    #[value(alias = "plain")]
    Text,
    /// The result, the moves and every frame
    Json,
    /// Smart Game Format, for Gomoku
    Sgf,
    /// An animation, for slides
    Gif,
    /// One page with a player
    #[value(alias = "htm")]
    Html,
    /// One position, with live text
    Svg,
    /// One position, in pixels
    Png,
    /// One position, for a paper
    Pdf,
}

/// Endings that promise a kind of file that a game is not written as. Any other gets text.
const OTHER_ENDINGS: &str =
    "apng avi bmp csv docx eps jpeg jpg jsonl mkv mov mp4 pptx psq tex tif tiff webm webp xlsx zip";

impl Format {
    fn of_file(path: &Path) -> Result<Self, Error> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if OTHER_ENDINGS.split(' ').any(|other| other == ending) {
            return Err(Error::Usage(format!(
                "a game cannot be written as {ending}; end the name of {} in gif, html, svg, png, pdf, json, sgf or txt",
                path.display()
            )));
        }
        Ok(clap::ValueEnum::from_str(&ending, true).unwrap_or(Self::Text))
    }

    fn is_binary(self) -> bool {
        matches!(self, Self::Gif | Self::Png | Self::Pdf)
    }
}

/// Reads a number of moves a second.
pub(super) fn parse_speed(text: &str) -> Result<f64, Error> {
    let speed = text.trim().parse().ok().filter(|speed| (0.01..=1e6).contains(speed));
    speed.ok_or_else(|| Error::Usage("give the moves a second, from 0.01 to 1000000".to_owned()))
}

impl Args {
    pub fn execute(self, catalogue: &Catalogue) -> Result<(), Error> {
        self.show(catalogue, &Results::load(&self.folder)?)
    }

    pub fn show(&self, catalogue: &Catalogue, results: &Results) -> Result<(), Error> {
        let path = self.output.as_deref().filter(|path| *path != Path::new("-"));
        let format = match (self.format, path) {
            (Some(format), _) => format,
            (None, Some(path)) => Format::of_file(path)?,
            (None, None) => Format::Text,
        };
        if format.is_binary() && path.is_none() && io::stdout().is_terminal() {
            let message = "a terminal cannot show this format; name a file, as in -o game.gif";
            return Err(Error::Usage(message.to_owned()));
        }

        let ReplayedGame { cell, run, record, playback, step, .. } =
            self.game(catalogue, results)?;
        let game = Replayed { plan: &results.plan, cell, run, record, playback, step };
        if self.format.is_none() && self.output.is_none() && viewer::has_terminal() {
            let interrupt = Interrupt::catch();
            return viewer::replay(
                &game.replay(),
                &game.title(),
                self.speed,
                step,
                interrupt.flag(),
            );
        }

        if format.is_binary()
            && let Some(note) = arena_report::export::letters_note(std::slice::from_ref(results))
        {
            console::say("warning", &note);
        }
        Destination::file_or_stdout(path)?.write(|out| game.write(format, self.speed, out))
    }

    fn game(&self, catalogue: &Catalogue, results: &Results) -> Result<ReplayedGame, Error> {
        let mut console = Console::new(false);
        let options = ReplayOptions {
            cell: saved_runs::chosen_cell(self.cell, results, &mut console),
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

/// A game with its place in the run.
struct Replayed<'a> {
    plan: &'a Plan,
    cell: usize,
    run: u64,
    record: Record,
    playback: Box<dyn Playback>,
    /// Where to start, if not at the deal.
    step: Option<usize>,
}

impl Replayed<'_> {
    fn score(&self) -> f64 {
        self.plan.scoring.score(self.record.outcome)
    }

    fn role(&self) -> Option<&str> {
        Some(&self.plan.scoring.roles.as_ref()?[usize::from(self.record.outcome.role & 1)])
    }

    fn title(&self) -> String {
        let Self { plan, cell, run, record, .. } = self;
        let agent = &plan.cells[*cell].agent.label;
        let role = self.role().map_or(String::new(), |role| format!(" for {agent} as {role}"));
        let by_fault = plan.scoring.is_match() && record.forfeit.is_some();

        format!(
            "Cell {cell} ({}), run {run}: {}{}{role}, score {}, {}",
            plan.titles()[*cell],
            outcome_name(plan, record),
            if by_fault { " by forfeit" } else { "" },
            self.score(),
            arena_report::replay::game_length(record, &*self.playback),
        )
    }

    /// The game's row of `--per-game`.
    fn facts(&self) -> Position {
        let fields = cell_fields(self.plan, self.cell, false).into_iter();
        let mut facts: Position = fields.map(|(name, value)| (name, json!(value))).collect();
        let outcome = self.record.outcome;
        let score =
            if self.plan.scoring.points { json!(self.score()) } else { json!(outcome.score) };
        let own = [
            ("run", json!(self.run)),
            ("outcome", json!(outcome_name(self.plan, &self.record))),
            ("score", score),
            ("steps", json!(outcome.steps)),
        ];

        let own = own.into_iter().chain(self.role().map(|role| ("role", json!(role))));
        let own = own.chain(self.step.map(|step| ("step", json!(step))));
        facts.extend(own.map(|(name, value)| (name.to_owned(), value)));
        facts
    }

    fn sgf(&self) -> Result<String, Error> {
        let cell = &self.plan.cells[self.cell];
        let mut names = [&cell.agent, cell.opponent.as_ref().unwrap_or(&cell.agent)];
        let side = cell.seating().side(self.run);
        if side == Side::Second {
            names.reverse();
        }

        let text = self.playback.sgf(names.map(|entrant| &*entrant.label)).ok_or_else(|| {
            Error::Usage(format!("{} has no SGF form; use --format json or text", self.plan.game))
        })?;
        let Some(forfeit) = self.record.forfeit else { return Ok(text) };

        // The position shows no winner, so the game has written no result.
        let winner = if (forfeit.team == arena_core::model::Team::Opponent) == (side == Side::First)
        {
            'B'
        } else {
            'W'
        };
        let cause = if forfeit.kind == FaultKind::Timeout { 'T' } else { 'F' };
        Ok(text.replacen("(;", &format!("(;RE[{winner}+{cause}]"), 1))
    }

    fn replay(&self) -> Replay<'_> {
        Replay::new(&*self.playback, &self.plan.cells[self.cell], self.run, &self.record)
    }

    fn write(&self, format: Format, speed: Option<f64>, out: &mut dyn Write) -> Result<(), Error> {
        let replay = self.replay();
        let title = self.title();
        let start = self.step.unwrap_or(0);
        let still = self.step.unwrap_or(replay.move_count());
        Ok(match format {
            Format::Text => export::text(&replay, &title, start, out),
            Format::Json => export::json(&replay, &self.facts(), out),
            Format::Sgf => writeln!(out, "{}", self.sgf()?.trim_end()),
            Format::Gif => replay.write_gif(&title, start, speed, out),
            Format::Html => {
                return arena_report::pages::Page::of_game(
                    &self.plan.name,
                    &title,
                    &replay,
                    start,
                )?
                .write(out);
            }
            Format::Svg => replay.write_picture(&title, still, FileKind::Svg, out),
            Format::Png => replay.write_picture(&title, still, FileKind::Png, out),
            Format::Pdf => replay.write_picture(&title, still, FileKind::Pdf, out),
        }?)
    }
}
