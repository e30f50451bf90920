//! What the review of one game finds.

use arena_core::model::{Json, Record, Value};

use super::search::Trials;
use crate::playback::SavedGame;

/// Why a game was not won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The judge's move does clearly better.
    Mistake,
    /// It was the last chance, but the move made does about as well as the judge's.
    Unlucky,
    /// The judge finds no way to win either, but its move holds out longer.
    LostSooner,
    /// The judge does not mostly win, even from the first move.
    NeverWinnable,
    /// The agent stopped making progress, and the game was ended.
    Stalled,
    /// The agent forfeited.
    Fault,
    /// The search used up its budget.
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
            Self::Unlucky => "the last chance, but the move made does about as well as the judge's",
            Self::LostSooner => {
                "the judge finds no way to win either, but its move holds out longer"
            }
            Self::NeverWinnable => "the judge does not mostly win, even from the first move",
            Self::Stalled => "the agent scored nothing more from there on",
            Self::Fault => "the agent crashed, ran out of time or chose an illegal move",
            Self::Undecided => "the search used up its --budget",
        }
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
    pub played: Option<Json>,
    /// The judge's move, if it is another.
    pub better: Option<Json>,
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

    /// What was found, in words.
    pub fn sentence(&self) -> String {
        let mut sentence = self.verdict.name().to_owned();
        if let Some(step) = self.step {
            sentence += &format!(" at step {step}");
        }
        if let Some(played) = &self.played {
            sentence += &format!(", {}", move_value(played));
        }
        if let Some(better) = &self.better {
            sentence += &format!(", where the judge plays {}", move_value(better));
        }
        format!("{sentence}: {}", self.verdict.meaning())
    }
}

/// A move that is a word goes without its quotes.
pub(super) fn move_value(json: &Json) -> Value {
    json.as_str().map_or_else(|| Value::Json(json.to_string()), Value::from)
}
