//! The search for the move at which a game turned, by letting a judge take it over.

use arena_core::catalogue::{Choice, Takeover};
use arena_core::model::{Ending, Fault};

/// A move mostly wins once its wins lead by this much, and does not once its failures do. Failing
/// takes less, as most moves that are looked at fail every time.
const WINS_LEAD: u32 = 4;
const FAILURES_LEAD: u32 = 3;
/// The most trials of one move.
const MOST_TRIALS: u32 = 20;
/// Two moves are as good as each other if the judge's has no lead after this many trials.
const EVEN_TRIALS: u32 = 8;
/// This many of the last decisions are tried one by one, and the earlier ones by halving.
const LAST_DECISIONS: usize = 16;
/// How far a mistake is looked for before a move that only chance made fatal.
const LOOK_BACK: usize = 12;

/// A move of the reviewed side for which there was a choice.
pub struct Decision {
    pub step: usize,
    /// The code of the move that was made.
    pub played: u64,
}

/// Why a game was not won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Mistake,
    Unlucky,
    LostSooner,
    NeverWinnable,
    Fault,
    Undecided,
}

impl Verdict {
    pub const ALL: [Self; 6] = [
        Self::Mistake,
        Self::Unlucky,
        Self::LostSooner,
        Self::NeverWinnable,
        Self::Fault,
        Self::Undecided,
    ];

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Mistake => "the judge's move does clearly better",
            Self::Unlucky => "the last chance, but the move made does about as well as the judge's",
            Self::LostSooner => {
                "the judge finds no way to win either, but its move holds out longer"
            }
            Self::NeverWinnable => "the judge does not mostly win, even from the first move",
            Self::Fault => "the agent crashed, ran out of time or chose an illegal move",
            Self::Undecided => "the search used up its --budget",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Unlucky => "unlucky",
            Self::LostSooner => "lost_sooner",
            Self::NeverWinnable => "never_winnable",
            Self::Fault => "fault",
            Self::Undecided => "undecided",
        }
    }
}

/// How a move did in its trials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub wins: u32,
    pub trials: u32,
    /// Nothing was left to chance, so one trial stands for all.
    certain: bool,
}

impl Count {
    fn mostly_wins(self) -> bool {
        2 * self.wins > self.trials
    }

    fn is_settled(self) -> bool {
        let failures = self.trials - self.wins;
        self.certain
            || self.trials >= MOST_TRIALS
            || self.wins >= failures + WINS_LEAD
            || failures >= self.wins + FAILURES_LEAD
    }

    /// The wins in that many trials, if they are known.
    pub fn wins_in(self, trials: u32) -> Option<u32> {
        if self.certain {
            Some(self.wins * trials)
        } else {
            (self.trials == trials).then_some(self.wins)
        }
    }
}

/// A decision, with how the judge's move and the one that was made did from there.
#[derive(Clone, Debug)]
pub struct Examined {
    /// Its place among the decisions.
    pub index: usize,
    pub advice: Choice,
    pub advised: Count,
    pub played: Count,
}

/// What a review of one game finds.
pub type Finding = (Verdict, Option<Examined>);

enum Stop {
    OutOfBudget,
    Failed(Fault),
}

/// The review of one game.
pub struct Search<'a> {
    pub judge: &'a mut dyn Takeover,
    pub decisions: &'a [Decision],
    /// Whether a draw is as good as a win, as it is in a match that was lost.
    pub draw_will_do: bool,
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
        conclude(verdict, found)
    }

    /// For optimal players, whose one trial is a proof: the first move that lost a game which was
    /// not lost, or else the first that gave up a win.
    pub fn first_error(&mut self) -> Result<Finding, Fault> {
        let mut found = None;
        let verdict = self.find_first_error(&mut found);
        conclude(verdict, found)
    }

    fn find_first_error(&mut self, found: &mut Option<Examined>) -> Result<Verdict, Stop> {
        for index in 0..self.decisions.len() {
            let advice = self.advise(index)?;
            let best = self.trial(index, advice.code, 0)?.0;
            let made = self.trial(index, self.decisions[index].played, 0)?.0;
            let loses = made == Some(Ending::LOSS);
            if made != best && (loses || found.is_none()) {
                let count = |wins| Count { wins, trials: 1, certain: true };
                *found = Some(Examined { index, advice, advised: count(1), played: count(0) });
                if loses {
                    break;
                }
            }
        }

        Ok(if found.is_some() { Verdict::Mistake } else { Verdict::NeverWinnable })
    }

    fn find_last_chance(&mut self, found: &mut Option<Examined>) -> Result<(), Stop> {
        // The earliest decision that is known to come too late.
        let mut too_late = self.decisions.len();
        while found.is_none() && too_late > 0 {
            let stride = (self.decisions.len() - too_late).saturating_sub(LAST_DECISIONS).max(1);
            self.probe(too_late.saturating_sub(stride), found, &mut too_late)?;
        }

        while let Some(index) = found.as_ref().map(|last| last.index.midpoint(too_late))
            && found.as_ref().is_some_and(|last| last.index < index)
        {
            self.probe(index, found, &mut too_late)?;
        }

        Ok(())
    }

    /// Moves one end of the search to a decision, by whether the judge mostly wins from there.
    fn probe(
        &mut self,
        index: usize,
        found: &mut Option<Examined>,
        too_late: &mut usize,
    ) -> Result<(), Stop> {
        let mut examined = self.examine(index)?;
        if self.mostly_wins(&mut examined)? {
            *found = Some(examined)
        } else {
            *too_late = index
        }
        Ok(())
    }

    fn find_mistake(&mut self, last: &mut Examined) -> Result<Verdict, Stop> {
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
            let Count { wins, trials, certain } = earlier.played;
            if wins == trials && (certain || trials >= EVEN_TRIALS) {
                break;
            }
        }

        Ok(Verdict::Unlucky)
    }

    fn examine(&mut self, index: usize) -> Result<Examined, Stop> {
        let (advised, played) = Default::default();
        Ok(Examined { index, advice: self.advise(index)?, advised, played })
    }

    fn disagrees(&self, examined: &Examined) -> bool {
        examined.advice.code != self.decisions[examined.index].played
    }

    fn mostly_wins(&mut self, examined: &mut Examined) -> Result<bool, Stop> {
        while !examined.advised.is_settled() {
            self.add_trial(examined.index, examined.advice.code, &mut examined.advised)?;
        }
        Ok(examined.advised.mostly_wins())
    }

    /// Tries the move that was made against the judge's, with the same chance for both.
    fn is_mistake(&mut self, examined: &mut Examined) -> Result<bool, Stop> {
        if !self.disagrees(examined) {
            examined.played = examined.advised;
            return Ok(false);
        }

        let Examined { index, advice, advised, played } = examined;
        let made = self.decisions[*index].played;
        for trials in advised.trials..=MOST_TRIALS {
            for (code, count) in [(advice.code, &mut *advised), (made, &mut *played)] {
                while !count.certain && count.trials < trials {
                    self.add_trial(*index, code, count)?;
                }
            }

            let [ahead, behind] =
                [*advised, *played].map(|count| count.wins_in(trials).unwrap_or(0));
            let lead = ahead.saturating_sub(behind);
            if lead >= WINS_LEAD {
                return Ok(true);
            } else if lead == 0 && trials >= EVEN_TRIALS {
                break;
            }
        }

        Ok(false)
    }

    fn add_trial(&mut self, index: usize, code: u64, count: &mut Count) -> Result<(), Stop> {
        let (ending, random) = self.trial(index, code, count.trials)?;
        let will_do = |ending| ending == Ending::WIN || self.draw_will_do && ending == Ending::DRAW;
        count.wins += u32::from(ending.is_none_or(will_do));
        count.trials += 1;
        count.certain = !random;
        Ok(())
    }

    fn advise(&mut self, index: usize) -> Result<Choice, Stop> {
        self.judge.advise(self.decisions[index].step).map_err(Stop::Failed)
    }

    fn trial(
        &mut self,
        index: usize,
        code: u64,
        number: u32,
    ) -> Result<(Option<Ending>, bool), Stop> {
        self.budget = self.budget.checked_sub(1).ok_or(Stop::OutOfBudget)?;
        let trial = self.judge.try_move(self.decisions[index].step, code, number.into());
        trial.map(|trial| (trial.ending, trial.random)).map_err(Stop::Failed)
    }
}

fn conclude(verdict: Result<Verdict, Stop>, found: Option<Examined>) -> Result<Finding, Fault> {
    match verdict {
        Ok(verdict) => Ok((verdict, found)),
        Err(Stop::OutOfBudget) => Ok((Verdict::Undecided, found)),
        Err(Stop::Failed(fault)) => Err(fault),
    }
}
