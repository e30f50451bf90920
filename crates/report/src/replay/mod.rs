//! One saved game as a file, in each of its formats.

mod gif;
mod json;
mod sgf;

use std::io::Write;
use std::path::Path;

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::analysis::outcome_name;

use crate::draw::PictureFormat;
use crate::frames::text::TextOptions;
use crate::frames::{self, GameFrames, SlideLayout};
use crate::pages::game_page;
use arena_lab::playback::ReplayedGame;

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
        write: |game, speed, out| {
            gif::write(&GameFrames::new(game), &title(game), game.step.unwrap_or(0), speed, out)
        },
    },
    &Format {
        name: "html",
        aliases: &["htm"],
        help: "One page with a player",
        is_binary: false,
        write: |game, _, out| write_page(game, out),
    },
    &Format {
        name: "svg",
        aliases: &[],
        help: "One position, with live text",
        is_binary: false,
        write: |game, _, out| write_picture(game, PictureFormat::Svg, out),
    },
    &Format {
        name: "png",
        aliases: &[],
        help: "One position, in pixels",
        is_binary: true,
        write: |game, _, out| write_picture(game, PictureFormat::Png, out),
    },
    &Format {
        name: "pdf",
        aliases: &[],
        help: "One position, for a paper",
        is_binary: true,
        write: |game, _, out| write_picture(game, PictureFormat::Pdf, out),
    },
];

/// The default format.
pub static TEXT: Format = Format {
    name: "text",
    aliases: &["plain"],
    help: "Every frame as plain text",
    is_binary: false,
    write: |game, _, out| write_text(game, out),
};

type Writer = fn(&ReplayedGame, Option<f64>, &mut dyn Write) -> Result<(), Error>;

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

    /// Writes a game. `speed` sets the moves a second of an animation.
    pub fn write(
        &self,
        game: &ReplayedGame,
        speed: Option<f64>,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        (self.write)(game, speed, out)
    }
}

/// One line on which game it is, and how it ended.
pub fn title(game: &ReplayedGame) -> String {
    let ReplayedGame { plan, cell, run, record, .. } = game;
    let mut result = outcome_name(plan, record).to_owned();
    if plan.scoring.is_match() && record.forfeit.is_some() {
        result += " by forfeit";
    }
    if let Some(role) = frames::role(game) {
        result += &format!(" for {} as {role}", plan.cells[*cell].agent.label);
    }

    let cell_title = &plan.titles()[*cell];
    let score = plan.scoring.score(record.outcome);
    let length = frames::length_in_words(game);
    format!("Cell {cell} ({cell_title}), run {run}: {result}, score {score}, {length}")
}

/// The title, any review's sentence and the key, then each frame after an empty line.
fn write_text(game: &ReplayedGame, out: &mut dyn Write) -> Result<(), Error> {
    let frames = GameFrames::new(game);
    let options = TextOptions::of_replay(&frames);
    let last = frames.move_count();
    writeln!(out, "{}", title(game))?;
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

fn write_page(game: &ReplayedGame, out: &mut dyn Write) -> Result<(), Error> {
    let start = game.step.unwrap_or(0);
    game_page(&game.plan.name, &title(game), &GameFrames::new(game), start).write(out)
}

/// The position at the game's step, or else the last.
fn write_picture(
    game: &ReplayedGame,
    format: PictureFormat,
    out: &mut dyn Write,
) -> Result<(), Error> {
    let frames = GameFrames::new(game);
    let title = title(game);
    let index = game.step.unwrap_or(frames.move_count());
    SlideLayout::new(&frames, &title, &[index]).drawing(index).write(format, &title, out)
}
