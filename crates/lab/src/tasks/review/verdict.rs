//! What the review of one game finds.

use arena_core::model::{Record, ShownMove};
use arena_core::text::words;

use super::trials::Trials;
use crate::playback::SavedGame;

/// Why a game was not won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The judge's move does clearly better.
    Mistake,
    /// It was the last chance, but no move of the judge's does clearly better, there or nearby.
    Unlucky,
    /// The judge finds no way to win either, but its move holds out longer.
    LostSooner,
    /// The judge does not mostly win, even from the first move.
    NeverWinnable,
    /// The agent stopped making progress, and the game was ended.
    Stalled,
    /// The agent forfeited.
    Fault,
    /// The search used up its budget, or found neither a move nor chance to blame.
    Undecided,
}

impl Verdict {
    /// Every verdict, in the order in which a review counts them.
    pub const ALL: [Self; 7] = [
        Self::Mistake,
        Self::Unlucky,
        Self::LostSooner,
        Self::NeverWinnable,
        Self::Stalled,
        Self::Fault,
        Self::Undecided,
    ];

    /// What it means, as a clause.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Mistake => "the judge's move does clearly better",
            Self::Unlucky => "the last chance, but no move of the judge's does clearly better",
            Self::LostSooner => {
                "the judge finds no way to win either, but its move holds out longer"
            }
            Self::NeverWinnable => "the judge does not mostly win, even from the first move",
            Self::Stalled => "the agent scored nothing more from there on",
            Self::Fault => "the agent crashed, ran out of time or chose an illegal move",
            Self::Undecided => "the search used up its --budget, or found nothing to blame",
        }
    }

    /// A clause on so many games, such as `3 turned on a mistake`.
    pub(super) fn counted(self, games: u64) -> String {
        let were = if games == 1 { "was" } else { "were" };
        let games = words::grouped(games);
        match self {
            Self::Mistake => format!("{games} turned on a mistake"),
            Self::Unlucky => format!("{games} {were} unlucky"),
            Self::LostSooner => format!("{games} {were} lost sooner by a mistake"),
            Self::NeverWinnable => format!("{games} {were} never winnable"),
            Self::Stalled => format!("{games} stalled"),
            Self::Fault => format!("{games} {were} forfeited"),
            Self::Undecided => format!("{games} {were} left undecided"),
        }
    }

    /// Whether another move was clearly better.
    pub fn is_mistake(self) -> bool {
        matches!(self, Self::Mistake | Self::LostSooner)
    }

    /// Its name in the column `verdict`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Unlucky => "unlucky",
            Self::LostSooner => "lost_sooner",
            Self::NeverWinnable => "never_winnable",
            Self::Stalled => "stalled",
            Self::Fault => "fault",
            Self::Undecided => "undecided",
        }
    }
}

/// A game that was not won, with its turning point if it has one.
pub struct ReviewedGame {
    /// The game's number.
    pub run: u64,
    /// How it ended.
    pub record: Record,
    /// Why it was not won.
    pub verdict: Verdict,
    /// How many moves came before the turning point.
    pub step: Option<usize>,
    /// The move that was made there.
    pub played: Option<ShownMove>,
    /// The judge's move, if it is another.
    pub better: Option<ShownMove>,
    pub(super) played_trials: Trials,
    pub(super) better_trials: Trials,
}

impl ReviewedGame {
    /// A game without a turning point.
    pub(super) fn new(game: &SavedGame, verdict: Verdict) -> Self {
        Self {
            run: game.run,
            record: game.record.clone(),
            verdict,
            step: None,
            played: None,
            better: None,
            played_trials: Trials::default(),
            better_trials: Trials::default(),
        }
    }

    /// The trials that the two moves are compared in.
    pub(super) fn trial_count(&self) -> u32 {
        self.played_trials.count.max(self.better_trials.count)
    }
}
