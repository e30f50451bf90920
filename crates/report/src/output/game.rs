//! A place and a format for one game.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use arena_core::model::Error;
use arena_lab::playback::ReplayedGame;

use super::Destination;
use crate::draw::Fonts;
use crate::replay::{Format, ReplayStyle, TEXT};

/// A place for a game that is known to work.
pub struct GameOutput {
    format: &'static Format,
    fonts: Fonts,
    destination: Destination,
}

impl GameOutput {
    /// Without a path it is standard output. The default format is that of the path's ending, or
    /// else text.
    pub fn open(path: Option<&Path>, format: Option<&'static Format>) -> Result<Self, Error> {
        let destination = Destination::file_or_stdout(path)?;
        let format = match (format, path) {
            (Some(format), _) => format,
            (None, Some(path)) => Format::for_file(path)?,
            (None, None) => &TEXT,
        };
        if format.is_binary && destination.is_terminal() {
            let message = "a terminal cannot show this format; name a file, as in -o game.gif";
            return Err(Error::Usage(message.to_owned()));
        }
        Ok(Self { format, fonts: Fonts::default(), destination })
    }

    /// Sets the text of pictures in the font of a file, if one is named.
    pub fn with_font(self, file: Option<&Path>) -> Result<Self, Error> {
        Ok(Self { fonts: Fonts::with_file(file)?, ..self })
    }

    /// See [`Destination::cancel_on`].
    pub fn cancel_on(self, cancel: &Arc<AtomicBool>) -> Self {
        Self { destination: self.destination.cancel_on(cancel), ..self }
    }

    /// Writes the game.
    pub fn write(self, game: &ReplayedGame, style: &ReplayStyle) -> Result<(), Error> {
        self.fonts.apply(|| self.destination.write(|out| self.format.write(game, style, out)))
    }
}

/// Fails unless a game can be shown at so many moves a second.
pub fn check_speed(speed: f64) -> Result<f64, Error> {
    if (0.01..=1e6).contains(&speed) {
        Ok(speed)
    } else {
        Err(Error::Usage("give the moves a second, from 0.01 to 1000000".to_owned()))
    }
}
