//! Watching and playing any game in the terminal, from its frames and gestures alone.

mod input;
mod layout;
mod lines;
mod play;
mod replay;
mod screen;
mod speed;
mod steering;

use arena_core::model::{Error, Fault};
pub(crate) use lines::play_by_lines;
pub(crate) use play::play;
pub(crate) use replay::replay;
pub(crate) use screen::has_terminal;

/// Why the viewer closes. It is passed up as an error from wherever the viewer waits.
enum Exit {
    Quit,
    Error(Error),
}

impl Exit {
    fn into_result(self) -> Result<(), Error> {
        match self {
            Self::Quit => Ok(()),
            Self::Error(error) => Err(error),
        }
    }
}

impl From<std::io::Error> for Exit {
    fn from(error: std::io::Error) -> Self {
        Self::Error(error.into())
    }
}

fn opponent_failed(fault: &Fault) -> Error {
    Error::Failed(format!("the opponent failed: {fault}"))
}
