//! What happened in a reviewed game, in the game's own words.

use arena_core::model::{MarkKind, MoveMark, ShownMove};

use super::{ReviewedGame, Verdict};
use crate::playback::{Annotation, NamedMove, ReplayedGame};

impl ReviewedGame {
    /// What happened at the turning point, and what the judge makes of it.
    pub fn sentence(&self) -> String {
        let judgement = self.judgement();
        match &self.played {
            Some(played) => format!("{}. {judgement}", played.words.sentence),
            None => judgement,
        }
    }

    /// Makes a replay of the game start at the turning point, with the sentence and the marks.
    pub fn annotate(&self, game: &mut ReplayedGame) {
        let advised = if self.verdict.is_mistake() { "better" } else { "judge" };
        let named = |kind, label: &str, shown: &Option<ShownMove>| {
            let ShownMove { words, place, .. } = shown.as_ref()?;
            let mark = place.clone().map(|place| MoveMark { kind, place });
            Some(NamedMove { text: format!("{label}: {}", words.name), mark })
        };
        let moves = [
            named(MarkKind::Played, "played", &self.played),
            named(MarkKind::Advised, advised, &self.better),
        ];
        let moves = moves.into_iter().flatten().collect();
        game.step = self.step;
        game.annotation = Some(Annotation { sentence: self.sentence(), moves });
    }

    fn judgement(&self) -> String {
        let result = self.result_of_advice();
        let better = self.better.as_ref().map(|better| &better.words.name);
        match (self.verdict, better) {
            (Verdict::Mistake | Verdict::LostSooner, Some(better)) => {
                format!("{} would have {result}.", capitalised(better))
            }
            (Verdict::Unlucky, Some(other)) => {
                format!("The judge's move, {other}, is not clearly better: it {result}.")
            }
            (Verdict::Unlucky, None) => {
                format!("The judge would have done the same, and {result}.")
            }
            (Verdict::Fault, Some(better)) => {
                format!("The agent forfeited here. The judge would have chosen {better}.")
            }
            (verdict, _) => format!("{}.", capitalised(verdict.meaning())),
        }
    }

    /// Such as `won in 18 of 20 trials, against 3 for the move played`.
    fn result_of_advice(&self) -> String {
        let advised = self.better_trials;
        let verb = if self.verdict == Verdict::LostSooner {
            "held out longer"
        } else if advised.counts_survival {
            "survived"
        } else if advised.counts_draw {
            "avoided defeat"
        } else {
            "won"
        };

        let count = self.trial_count();
        let Some(wins) = advised.wins_in(count).filter(|_| count > 1) else {
            return verb.to_owned();
        };
        let result = format!("{verb} in {wins} of {count} trials");
        match self.played_trials.wins_in(count) {
            Some(played) if self.better.is_some() => {
                format!("{result}, against {played} for the move played")
            }
            _ => result,
        }
    }
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
