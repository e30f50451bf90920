//! Watching and playing any game in the terminal, from its frames and gestures alone.

mod lines;
mod pace;
mod play;
mod replay;
mod screen;

use arena_core::model::{Error, Fault};
pub(crate) use lines::play_by_lines;
pub(crate) use play::play;
pub(crate) use replay::replay;
pub(crate) use screen::has_terminal;

/// Why the viewer closes. It is passed up as an error from wherever the viewer waits.
enum Leave {
    Quit,
    Error(Error),
}

impl Leave {
    fn into_result(self) -> Result<(), Error> {
        match self {
            Self::Quit => Ok(()),
            Self::Error(error) => Err(error),
        }
    }
}

impl From<std::io::Error> for Leave {
    fn from(error: std::io::Error) -> Self {
        Self::Error(error.into())
    }
}

fn opponent_failed(fault: &Fault) -> Error {
    Error::Failed(format!("the opponent failed: {fault}"))
}
