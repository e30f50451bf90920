//! The search for the move at which a game turned, by letting a judge take it over.

use arena_core::catalogue::{Choice, Takeover, Trial};
use arena_core::model::{Ending, Fault};

use super::Verdict;

/// A move mostly wins once its wins lead by this much, and does not once its failures do. Failing
/// takes less, as most moves that are looked at fail every time.
const WINS_LEAD: u32 = 4;
const FAILURES_LEAD: u32 = 3;
/// The most trials of one move.
const MAX_TRIALS: u32 = 20;
/// Two moves are as good as each other if the judge's has no lead after this many trials.
const EVEN_TRIALS: u32 = 8;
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

/// How a move did in its trials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Trials {
    wins: u32,
    pub count: u32,
    /// Nothing was left to chance, so one trial stands for all.
    is_deterministic: bool,
}

impl Trials {
    fn mostly_wins(self) -> bool {
        2 * self.wins > self.count
    }

    fn is_settled(self) -> bool {
        let failures = self.count - self.wins;
        self.is_deterministic
            || self.count >= MAX_TRIALS
            || self.wins >= failures + WINS_LEAD
            || failures >= self.wins + FAILURES_LEAD
    }

    /// The wins in that many trials, if they are known.
    pub fn wins_in(self, trials: u32) -> Option<u32> {
        if self.is_deterministic {
            Some(self.wins * trials)
        } else {
            (self.count == trials).then_some(self.wins)
        }
    }
}

/// A decision, with how the judge's move and the one that was made did from there.
#[derive(Clone, Debug)]
pub(super) struct ExaminedDecision {
    /// Its place among the decisions.
    pub index: usize,
    pub advice: Choice,
    pub advised: Trials,
    pub played: Trials,
}

/// What the search of one game finds.
pub(super) struct Finding {
    pub verdict: Verdict,
    pub turning_point: Option<ExaminedDecision>,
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
    /// How many more trials may be played.
    pub budget: u32,
}

impl Search<'_> {
    /// The last decision from which the judge mostly wins. If only chance went wrong there, a
    /// clear mistake shortly before takes its place.
    pub fn last_chance(&mut self) -> Result<Finding, Fault> {
        let mut found = None;
        let verdict = self.find_last_chance(&mut found).and_then(|()| match &mut found {
            Some(last) => self.find_mistake(last),
            None => Ok(Verdict::NeverWinnable),
        });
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
            let best = self.trial(index, advice.code, 0)?.ending;
            let made = self.trial(index, self.decisions[index].played, 0)?.ending;
            let loses = made == Some(Ending::LOSS);
            if made != best && (loses || found.is_none()) {
                let trials = |wins| Trials { wins, count: 1, is_deterministic: true };
                *found =
                    Some(ExaminedDecision { index, advice, advised: trials(1), played: trials(0) });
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

    fn find_mistake(&mut self, last: &mut ExaminedDecision) -> Result<Verdict, Abort> {
        if self.is_mistake(last)? {
            return Ok(Verdict::Mistake);
        }

        for index in (last.index.saturating_sub(LOOK_BACK)..last.index).rev() {
            let mut earlier = self.examine(index)?;
            if self.disagrees(&earlier)
                && self.mostly_wins(&mut earlier)?
                && self.is_mistake(&mut earlier)?
            {
                *last = earlier;
                return Ok(Verdict::Mistake);
            }

            // Whatever came before a move that never fails did no harm.
            let Trials { wins, count, is_deterministic } = earlier.played;
            if wins == count && (is_deterministic || count >= EVEN_TRIALS) {
                break;
            }
        }

        Ok(Verdict::Unlucky)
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
        examined.advice.code != self.decisions[examined.index].played
    }

    fn mostly_wins(&mut self, examined: &mut ExaminedDecision) -> Result<bool, Abort> {
        while !examined.advised.is_settled() {
            self.add_trial(examined.index, examined.advice.code, &mut examined.advised)?;
        }
        Ok(examined.advised.mostly_wins())
    }

    /// Tries the move that was made against the judge's, with the same chance for both.
    fn is_mistake(&mut self, examined: &mut ExaminedDecision) -> Result<bool, Abort> {
        if !self.disagrees(examined) {
            examined.played = examined.advised;
            return Ok(false);
        }

        let ExaminedDecision { index, advice, advised, played } = examined;
        let made = self.decisions[*index].played;
        for count in advised.count..=MAX_TRIALS {
            let advised_wins = self.wins_after(count, *index, advice.code, advised)?;
            let played_wins = self.wins_after(count, *index, made, played)?;
            let lead = advised_wins.saturating_sub(played_wins);
            if lead >= WINS_LEAD {
                return Ok(true);
            } else if lead == 0 && count >= EVEN_TRIALS {
                break;
            }
        }

        Ok(false)
    }

    /// Tries a move until it has had `count` trials, and returns its wins in them.
    fn wins_after(
        &mut self,
        count: u32,
        index: usize,
        code: u64,
        trials: &mut Trials,
    ) -> Result<u32, Abort> {
        while !trials.is_deterministic && trials.count < count {
            self.add_trial(index, code, trials)?;
        }
        Ok(trials.wins_in(count).unwrap_or(0))
    }

    fn add_trial(&mut self, index: usize, code: u64, trials: &mut Trials) -> Result<(), Abort> {
        let trial = self.trial(index, code, trials.count)?;
        let is_success = match trial.ending {
            // It lasted as long as was asked.
            None => true,
            Some(ending) => ending == Ending::WIN || self.accepts_draw && ending == Ending::DRAW,
        };
        trials.wins += u32::from(is_success);
        trials.count += 1;
        trials.is_deterministic = !trial.random;
        Ok(())
    }

    fn advise(&mut self, index: usize) -> Result<Choice, Abort> {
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
