//! One saved game as people see it: with its players' names, in pictures and as a GIF.

pub mod clip;
mod gif;
pub mod text;

use std::io::{self, Write};

use arena_core::catalogue::Playback;
use arena_core::model::{FaultKind, Frame, KeyEntry, Record, Side};
use arena_core::text::words;
use arena_lab::spec::Cell;

use crate::draw::FileKind;
use crate::draw::scene::{Poster, Surface};

/// A game's length in words, which agree with a count of its moves.
pub fn game_length(record: &Record, playback: &dyn Playback) -> String {
    let steps = words::counted(record.outcome.steps.into(), "step");
    match (record.outcome.steps as usize).saturating_sub(playback.move_count()) {
        0 => steps,
        dealt => format!("{steps} with the opening's {dealt}"),
    }
}

/// A finished game, and what its frames cannot know: who played, and who forfeited.
pub struct Replay<'a> {
    pub playback: &'a dyn Playback,
    pub key: Vec<KeyEntry>,
    /// What the last frame says in place of whose turn it is.
    forfeit: Option<String>,
}

impl<'a> Replay<'a> {
    pub fn new(playback: &'a dyn Playback, cell: &Cell, run: u64, record: &Record) -> Self {
        let mut names = cell.names();
        let forfeit = record.forfeit.and_then(|forfeit| {
            let cause = match forfeit.kind {
                FaultKind::Timeout => "ran out of time",
                FaultKind::IllegalMove => "made an illegal move",
                _ => "crashed",
            };
            Some(format!(
                "{} {cause} and forfeits",
                names.get(usize::from(forfeit.team == arena_core::model::Team::Opponent))?
            ))
        });

        if cell.seating().side(run) == Side::Second {
            names.reverse();
        }
        Self { playback, key: playback.legend().key(&names), forfeit }
    }

    pub fn move_count(&self) -> usize {
        self.playback.move_count()
    }

    /// The game after `index` moves.
    pub fn frame(&self, index: usize) -> Frame {
        let frame = self.playback.frame(index);
        match &self.forfeit {
            Some(forfeit) if index == self.move_count() => {
                Frame { caption: forfeit.clone(), ..frame }
            }
            _ => frame,
        }
    }

    /// What the whole game is drawn on. The last frame has the most to go by.
    fn surface(&self) -> Surface {
        Surface::of(&self.frame(self.move_count()).picture)
    }

    /// Writes the game after `index` moves as a still picture.
    pub fn write_picture(
        &self,
        title: &str,
        index: usize,
        kind: FileKind,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let drawing =
            self.poster(title, &[index]).drawing(&self.frame(index), &self.counter(index));
        kind.write(&drawing, title, out)
    }

    fn poster(&self, title: &str, indices: &[usize]) -> Poster {
        let frames = &mut indices.iter().map(|&index| self.frame(index));
        Poster::new(title, &self.key, self.surface(), frames, &self.counter(self.move_count()))
    }

    fn counter(&self, index: usize) -> String {
        let [index, moves] = [index, self.move_count()].map(|count| words::grouped(count as u64));
        format!("move {index} of {moves}")
    }
}
