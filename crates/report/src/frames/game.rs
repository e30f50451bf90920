//! The frames of a finished game, with its players' names.

use arena_core::catalogue::Playback;
use arena_core::model::{
    Controls, FaultKind, Frame, Icon, KeyEntry, MoveMark, Origin, Record, Team,
};
use arena_core::text::words;
use arena_lab::analysis::outcome_name;
use arena_lab::playback::{NamedMove, ReplayedGame};
use arena_lab::spec::Cell;

use super::{Look, Surface};

/// A finished game's frames, and what the game itself cannot know: who played, who forfeited, and
/// what a review says.
pub struct GameFrames<'a> {
    playback: &'a dyn Playback,
    key: Vec<KeyEntry>,
    /// What the last frame says in place of whose turn it is.
    forfeit_caption: Option<String>,
    /// What a review says about the game.
    sentence: Option<&'a str>,
    /// The index of the frame that it speaks of, and the marks there.
    turning_point: Option<usize>,
    marks: Vec<MoveMark>,
}

impl<'a> GameFrames<'a> {
    /// The frames of a game that was brought back.
    pub fn new(game: &'a ReplayedGame) -> Self {
        Self::with_names_of(game, &game.plan.cells[game.cell])
    }

    /// The same, with the players named as in another copy of the game's cell.
    pub(crate) fn with_names_of(game: &'a ReplayedGame, cell: &Cell) -> Self {
        let mut names = cell.names();
        let forfeit_caption = forfeit_caption(&game.record, &names);
        let lineup = cell.seating().lineup(game.run);
        if lineup.lone_team == Team::Opponent {
            names.reverse();
        }
        let playback = &*game.playback;
        let moves = || game.annotation.iter().flat_map(|annotation| &annotation.moves);
        let entry = |NamedMove { text, mark }: &NamedMove| KeyEntry {
            icon: mark.as_ref().map(|mark| Icon::Mark(mark.kind)),
            text: text.clone(),
        };
        let legend = playback.legend().key(&names, lineup.lone_seat);
        Self {
            playback,
            key: moves().map(entry).chain(legend).collect(),
            forfeit_caption,
            sentence: game.annotation.as_ref().map(|annotation| &*annotation.sentence),
            turning_point: game.annotation.as_ref().and(game.step),
            marks: moves().filter_map(|named| named.mark.clone()).collect(),
        }
    }

    /// What the marks and the tiles stand for, with the players' names.
    pub fn key(&self) -> &[KeyEntry] {
        &self.key
    }

    /// What a review says about the game, if it was reviewed.
    pub fn sentence(&self) -> Option<&str> {
        self.sentence
    }

    /// The index of the frame at which a review found that the game turned.
    pub fn turning_point(&self) -> Option<usize> {
        self.turning_point
    }

    /// The marks on a frame.
    pub fn marks(&self, index: usize) -> &[MoveMark] {
        if self.turning_point == Some(index) { &self.marks } else { &[] }
    }

    /// Where the numbers beside its grid start.
    pub fn origin(&self) -> Origin {
        self.playback.rules().origin()
    }

    /// How the game is played, which decides how it is drawn and paced.
    pub fn controls(&self) -> Controls {
        self.playback.controls()
    }

    /// How many moves were made. There is one frame more.
    pub fn move_count(&self) -> usize {
        self.playback.move_count()
    }

    /// The game after `index` moves.
    pub fn frame(&self, index: usize) -> Frame {
        let mut frame = self.playback.frame(index);
        if let Some(caption) = &self.forfeit_caption
            && index == self.move_count()
        {
            frame.caption.clone_from(caption);
        }
        frame
    }

    /// What the whole game is drawn on. The last frame has the most pieces to tell by.
    pub(crate) fn look(&self) -> Look {
        let surface = Surface::of(&self.frame(self.move_count()).picture);
        Look { surface, origin: Some(self.origin()) }
    }
}

/// The role in which the agent played, if the game is a match.
pub fn role(game: &ReplayedGame) -> Option<&str> {
    let roles = game.plan.scoring.roles.as_ref()?;
    Some(&roles[usize::from(game.record.outcome.role & 1)])
}

/// How a game ended for the agent, such as `win by forfeit`.
pub fn outcome_in_words(game: &ReplayedGame) -> String {
    let outcome = outcome_name(&game.plan, &game.record);
    let is_forfeit = game.plan.scoring.is_match() && game.record.forfeit.is_some();
    if is_forfeit { format!("{outcome} by forfeit") } else { outcome.to_owned() }
}

/// A game's length in words, which agree with a count of its moves.
pub fn length_in_words(game: &ReplayedGame) -> String {
    let steps = game.record.outcome.steps;
    let length = words::counted(steps.into(), "step");
    match (steps as usize).saturating_sub(game.playback.move_count()) {
        0 => length,
        opening_moves => format!("{length} with the opening's {opening_moves}"),
    }
}

/// `names` are the agent's and any opponent's.
fn forfeit_caption(record: &Record, names: &[&str]) -> Option<String> {
    let forfeit = record.forfeit?;
    let name = names.get(forfeit.team.index())?;
    let cause = match forfeit.kind {
        FaultKind::Timeout => "ran out of time",
        FaultKind::IllegalMove => "made an illegal move",
        _ => "crashed",
    };
    Some(format!("{name} {cause} and forfeits"))
}
