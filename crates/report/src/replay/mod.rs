//! One saved game as a file, in each of its formats.

mod gif;
mod json;
mod sgf;

use std::io::Write;
use std::path::Path;

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::playback::ReplayedGame;

use crate::draw::PictureFormat;
use crate::frames::text::TextOptions;
use crate::frames::{self, GameFrames, SlideLayout};
use crate::pages::game_page;

/// Endings that promise a kind of file that a game is not written as. Any other gets text.
const REFUSED_ENDINGS: &[&str] = &[
    "apng", "avi", "bmp", "csv", "docx", "eps", "jpeg", "jpg", "jsonl", "mkv", "mov", "mp4",
    "pptx", "psq", "tex", "tif", "tiff", "webm", "webp", "xlsx", "zip",
];

/// Every format, in the order of the help.
pub static FORMATS: &[&Format] = &[
    &TEXT,
    &Format {
        name: "json",
        aliases: &[],
        help: "The result, the moves and every frame",
        is_binary: false,
        write: |game, _, out| Ok(json::write(game, out)?),
    },
    &Format {
        name: "sgf",
        aliases: &[],
        help: "Smart Game Format, for Gomoku",
        is_binary: false,
        write: |game, _, out| sgf::write(game, out),
    },
    &Format {
        name: "gif",
        aliases: &[],
        help: "An animation, for slides",
        is_binary: true,
        write: write_gif,
    },
    &Format {
        name: "html",
        aliases: &["htm"],
        help: "One page with a player",
        is_binary: false,
        write: write_page,
    },
    &Format {
        name: "svg",
        aliases: &[],
        help: "One position, with live text",
        is_binary: false,
        write: |game, style, out| write_picture(game, style, PictureFormat::Svg, out),
    },
    &Format {
        name: "png",
        aliases: &[],
        help: "One position, in pixels",
        is_binary: true,
        write: |game, style, out| write_picture(game, style, PictureFormat::Png, out),
    },
    &Format {
        name: "pdf",
        aliases: &[],
        help: "One position, for a paper",
        is_binary: true,
        write: |game, style, out| write_picture(game, style, PictureFormat::Pdf, out),
    },
];

/// The default format.
pub static TEXT: Format = Format {
    name: "text",
    aliases: &["plain"],
    help: "Every frame as plain text",
    is_binary: false,
    write: write_text,
};

/// The user's choices of how a game is shown.
#[derive(Clone, Debug, Default)]
pub struct ReplayStyle {
    /// What stands above the game.
    pub title: Option<String>,
    /// The moves a second of an animation.
    pub speed: Option<f64>,
}

impl ReplayStyle {
    /// The user's title, or else a line on which game it is.
    pub fn title(&self, game: &ReplayedGame) -> String {
        self.title.clone().unwrap_or_else(|| describe(game))
    }
}

type Writer = fn(&ReplayedGame, &ReplayStyle, &mut dyn Write) -> Result<(), Error>;

/// A way to write a game.
#[derive(Debug)]
pub struct Format {
    /// What flags call it. It is also its files' ending.
    pub name: &'static str,
    /// Other names and endings.
    pub aliases: &'static [&'static str],
    /// What it holds, in a few words.
    pub help: &'static str,
    /// Whether a terminal would show only noise.
    pub is_binary: bool,
    write: Writer,
}

impl Format {
    /// The format with a name or an alias, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.to_lowercase();
        FORMATS
            .iter()
            .copied()
            .find(|format| format.name == name || format.aliases.contains(&&*name))
    }

    /// The format that a file's ending stands for. An unknown ending gets text.
    pub fn for_file(path: &Path) -> Result<&'static Self, Error> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if REFUSED_ENDINGS.contains(&&*ending) {
            let path = path.display();
            return Err(Error::Usage(format!(
                "a game cannot be written as {ending}; \
                 end the name of {path} in gif, html, svg, png, pdf, json, sgf or txt"
            )));
        }
        Ok(Self::named(&ending).unwrap_or(&TEXT))
    }

    /// Writes a game.
    pub fn write(
        &self,
        game: &ReplayedGame,
        style: &ReplayStyle,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        (self.write)(game, style, out)
    }
}

/// One line on which game it is, and how it ended.
fn describe(game: &ReplayedGame) -> String {
    let ReplayedGame { plan, cell, run, record, .. } = game;
    let mut result = frames::outcome_in_words(game);
    if let Some(role) = frames::role(game) {
        result += &format!(" for {} as {role}", plan.cells[*cell].agent.label);
    }

    let cell_title = &plan.titles()[*cell];
    let score = plan.scoring.score(record.outcome);
    let length = frames::length_in_words(game);
    format!("Cell {cell} ({cell_title}), run {run}: {result}, score {score}, {length}")
}

/// The title, any review's sentence and the key, then each frame after an empty line.
fn write_text(game: &ReplayedGame, style: &ReplayStyle, out: &mut dyn Write) -> Result<(), Error> {
    let frames = GameFrames::new(game);
    let options = TextOptions::of_replay(&frames);
    let last = frames.move_count();
    writeln!(out, "{}", style.title(game))?;
    if let Some(sentence) = frames.sentence() {
        writeln!(out, "{}", words::printable(sentence))?;
    }
    frames::text::write_key(frames.key(), out)?;
    for index in game.step.unwrap_or(0)..=last {
        writeln!(out, "\nFrame {index} of {last}")?;
        frames::text::write_frame(&frames.frame(index), frames.marks(index), options, out)?;
    }
    Ok(())
}

fn write_gif(game: &ReplayedGame, style: &ReplayStyle, out: &mut dyn Write) -> Result<(), Error> {
    let start = game.step.unwrap_or(0);
    gif::write(&GameFrames::new(game), &style.title(game), start, style.speed, out)
}

/// A page has room for both a title and the line on which game it is.
fn write_page(game: &ReplayedGame, style: &ReplayStyle, out: &mut dyn Write) -> Result<(), Error> {
    let title = style.title.as_deref().unwrap_or(game.plan.wording.title_or(&game.plan.name));
    let start = game.step.unwrap_or(0);
    game_page(title, &describe(game), &GameFrames::new(game), start).write(out)
}

/// The position at the game's step, or else the last.
fn write_picture(
    game: &ReplayedGame,
    style: &ReplayStyle,
    format: PictureFormat,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let frames = GameFrames::new(game);
    let title = style.title(game);
    let index = game.step.unwrap_or(frames.move_count());
    SlideLayout::new(&frames, &title, &[index]).drawing(index).write(format, &title, out)
}
