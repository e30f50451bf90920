//! The search for the move at which a game turned, by letting a judge take it over.

use arena_core::catalogue::{Takeover, Trial};
use arena_core::model::{Ending, Fault};

use super::Verdict;
use super::trials::Trials;

/// This many of the last decisions are tried one by one, and the earlier ones by halving.
const LAST_DECISIONS: usize = 16;
/// How far a mistake is looked for before a move that only chance made fatal.
const LOOK_BACK: usize = 12;

/// A move of the reviewed side for which there was a choice.
pub(super) struct Decision {
    pub step: usize,
    /// The code of the move that was made.
    pub played: u64,
}

/// A decision, with how the judge's move and the one that was made did from there.
#[derive(Clone, Debug)]
pub(super) struct ExaminedDecision {
    /// Its place among the decisions.
    pub index: usize,
    /// The code of the judge's move.
    pub advice: u64,
    pub advised: Trials,
    pub played: Trials,
}

impl ExaminedDecision {
    /// The share of trials that the move made won less than the judge's.
    fn cost(&self) -> f64 {
        let count = self.advised.count.max(self.played.count);
        f64::from(self.advised.against(self.played, count).size()) / f64::from(count)
    }
}

/// What the search of one game finds.
pub(super) struct Finding {
    pub verdict: Verdict,
    pub turning_point: Option<ExaminedDecision>,
}

impl Finding {
    /// Whether nothing was left to chance after either move at the turning point.
    pub fn is_certain(&self) -> bool {
        let point = self.turning_point.as_ref();
        point.is_some_and(|it| it.played.is_deterministic && it.advised.is_deterministic)
    }
}

/// How hard a mistake is looked for.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The most trials in which two moves are compared.
    max_trials: u32,
    /// Whether to compare them also where the judge does not mostly win.
    tries_long_odds: bool,
}

impl Effort {
    /// Where all is in view, a mistake mostly turns a sure win into a sure loss.
    pub const OPEN_GAME: Self = Self { max_trials: 24, tries_long_odds: false };
    /// With hidden cards, it only shifts the odds.
    pub const HIDDEN_GAME: Self = Self { max_trials: 40, tries_long_odds: true };
    /// A fatal risk is often a small one, and trials that end soon after the death are cheap.
    pub const DEATH: Self = Self { max_trials: 100, tries_long_odds: true };
}

/// Why a search ends early.
enum Abort {
    OutOfBudget,
    Failed(Fault),
}

/// The review of one game.
pub(super) struct Search<'a> {
    pub takeover: &'a mut dyn Takeover,
    pub decisions: &'a [Decision],
    /// Whether a draw is as good as a win, as it is in a match that was lost.
    pub accepts_draw: bool,
    pub effort: Effort,
    /// How many more trials may be played.
    pub budget: u32,
}

impl Search<'_> {
    /// The last decision from which the judge mostly wins. If only chance went wrong there, a
    /// clear mistake nearby takes its place.
    pub fn last_chance(&mut self) -> Result<Finding, Fault> {
        let mut found = None;
        let verdict =
            self.find_last_chance(&mut found).and_then(|()| self.find_mistake(&mut found));
        finding_of(verdict, found)
    }

    /// For optimal players, whose one trial is a proof: the first move that lost a game which was
    /// not lost, or else the first that gave up a win.
    pub fn first_error(&mut self) -> Result<Finding, Fault> {
        let mut found = None;
        let verdict = self.find_first_error(&mut found);
        finding_of(verdict, found)
    }

    fn find_first_error(&mut self, found: &mut Option<ExaminedDecision>) -> Result<Verdict, Abort> {
        for index in 0..self.decisions.len() {
            let advice = self.advise(index)?;
            let best = self.trial(index, advice, 0)?;
            let made = self.trial(index, self.decisions[index].played, 0)?;
            let loses = made.ending == Some(Ending::LOSS);
            if made.ending != best.ending && (loses || found.is_none()) {
                let advised = Trials::proof(best, loses);
                let played = Trials::proof(made, loses);
                *found = Some(ExaminedDecision { index, advice, advised, played });
                if loses {
                    break;
                }
            }
        }

        Ok(if found.is_some() { Verdict::Mistake } else { Verdict::NeverWinnable })
    }

    fn find_last_chance(&mut self, found: &mut Option<ExaminedDecision>) -> Result<(), Abort> {
        // The earliest decision that is known to come too late.
        let mut too_late = self.decisions.len();
        while found.is_none() && too_late > 0 {
            let stride = (self.decisions.len() - too_late).saturating_sub(LAST_DECISIONS).max(1);
            self.probe(too_late.saturating_sub(stride), found, &mut too_late)?;
        }

        while let Some(last) = found
            && last.index + 1 < too_late
        {
            self.probe(last.index.midpoint(too_late), found, &mut too_late)?;
        }

        Ok(())
    }

    /// Moves one end of the search to a decision, by whether the judge mostly wins from there.
    fn probe(
        &mut self,
        index: usize,
        found: &mut Option<ExaminedDecision>,
        too_late: &mut usize,
    ) -> Result<(), Abort> {
        let mut examined = self.examine(index)?;
        if self.mostly_wins(&mut examined)? {
            *found = Some(examined);
        } else {
            *too_late = index;
        }
        Ok(())
    }

    /// Replaces the last chance by a mistake nearby, unless it is one itself.
    fn find_mistake(&mut self, found: &mut Option<ExaminedDecision>) -> Result<Verdict, Abort> {
        if let Some(last) = found
            && self.is_mistake(last)?
        {
            return Ok(Verdict::Mistake);
        }

        let last_chance = found.as_ref().map(|last| last.index);
        let mut verdict = if found.is_some() { Verdict::Unlucky } else { Verdict::NeverWinnable };
        let mut highest_cost = 0.0;
        for index in self.nearby(last_chance) {
            let mut other = self.examine(index)?;
            let is_mistake = self.disagrees(&other)
                && (self.effort.tries_long_odds || self.mostly_wins(&mut other)?)
                && self.is_mistake(&mut other)?;

            // Whatever came before a move that never fails did no harm.
            let count = self.effort.max_trials / 4;
            let never_fails = other.played.wins_in(count) == Some(count);
            if is_mistake && other.cost() > highest_cost {
                highest_cost = other.cost();
                verdict = Verdict::Mistake;
                *found = Some(other);
            }

            // A mistake at long odds costs little, so a worse one may lie before the last chance.
            if Some(index) < last_chance && (is_mistake || never_fails) {
                break;
            }
        }
        Ok(verdict)
    }

    /// The decisions before the last chance, from the latest back. If long odds are tried, those
    /// after it come first.
    fn nearby(&self, last_chance: Option<usize>) -> Vec<usize> {
        let mut nearby = Vec::new();
        if self.effort.tries_long_odds {
            let later = last_chance.map_or(0, |index| index + 1)..self.decisions.len();
            nearby.extend(later.rev().take(LOOK_BACK));
        }
        nearby.extend((0..last_chance.unwrap_or(0)).rev().take(LOOK_BACK));
        nearby
    }

    fn examine(&mut self, index: usize) -> Result<ExaminedDecision, Abort> {
        let advice = self.advise(index)?;
        Ok(ExaminedDecision {
            index,
            advice,
            advised: Trials::default(),
            played: Trials::default(),
        })
    }

    fn disagrees(&self, examined: &ExaminedDecision) -> bool {
        examined.advice != self.decisions[examined.index].played
    }

    fn mostly_wins(&mut self, examined: &mut ExaminedDecision) -> Result<bool, Abort> {
        let ExaminedDecision { index, advice, advised, .. } = examined;
        while !advised.is_settled() {
            self.try_until(advised.count + 1, *index, *advice, advised)?;
        }
        Ok(advised.mostly_wins())
    }

    /// Tries the move that was made against the judge's, with the same chance for both.
    fn is_mistake(&mut self, examined: &mut ExaminedDecision) -> Result<bool, Abort> {
        if !self.disagrees(examined) {
            examined.played = examined.advised;
            return Ok(false);
        }

        let ExaminedDecision { index, advice, advised, played } = examined;
        let made = self.decisions[*index].played;
        let max_trials = self.effort.max_trials;
        for count in advised.count.max(1)..=max_trials {
            self.try_until(count, *index, *advice, advised)?;
            self.try_until(count, *index, made, played)?;
            let lead = advised.against(*played, count);
            if lead.is_clear() {
                return Ok(true);
            }

            // With each quarter of the trials, the lead must have grown by one.
            if lead.size() < 4 * count / max_trials {
                break;
            }
        }

        Ok(false)
    }

    /// Tries a move until it has had `count` trials.
    fn try_until(
        &mut self,
        count: u32,
        index: usize,
        code: u64,
        trials: &mut Trials,
    ) -> Result<(), Abort> {
        while !trials.covers(count) {
            trials.add(self.trial(index, code, trials.count)?, self.accepts_draw);
        }
        Ok(())
    }

    fn advise(&mut self, index: usize) -> Result<u64, Abort> {
        self.takeover.advise(self.decisions[index].step).map_err(Abort::Failed)
    }

    fn trial(&mut self, index: usize, code: u64, number: u32) -> Result<Trial, Abort> {
        self.budget = self.budget.checked_sub(1).ok_or(Abort::OutOfBudget)?;
        let step = self.decisions[index].step;
        self.takeover.try_move(step, code, number.into()).map_err(Abort::Failed)
    }
}

fn finding_of(
    verdict: Result<Verdict, Abort>,
    found: Option<ExaminedDecision>,
) -> Result<Finding, Fault> {
    match verdict {
        Ok(verdict) => Ok(Finding { verdict, turning_point: found }),
        Err(Abort::OutOfBudget) => {
            Ok(Finding { verdict: Verdict::Undecided, turning_point: found })
        }
        Err(Abort::Failed(fault)) => Err(fault),
    }
}
