//! How a move does when the judge plays on from it, and when one move is clearly the better.

use arena_core::catalogue::Trial;
use arena_core::model::Ending;

/// A move mostly wins once its wins lead by this much, and does not once its failures do. Failing
/// takes less, as most moves that are looked at fail every time.
const WINS_LEAD: u32 = 4;
const FAILURES_LEAD: u32 = 3;
/// After so many trials, the majority decides.
const MAJORITY_TRIALS: u32 = 20;
/// The least χ² of McNemar's test at which a lead is clear. Five trials to none reach it.
const CLEAR_LEAD: u32 = 5;

/// The trials of one move, of which there are at most 128.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Trials {
    /// A bit for each trial that reached its aim.
    won: u128,
    pub count: u32,
    /// Nothing was left to chance, so one trial stands for all.
    pub is_deterministic: bool,
    /// Whether a draw was counted as a win.
    pub counts_draw: bool,
    /// Whether lasting as long as was asked was counted as a win.
    pub counts_survival: bool,
}

impl Trials {
    /// The one trial that optimal players need.
    pub fn proof(trial: Trial, accepts_draw: bool) -> Self {
        let mut trials = Self::default();
        trials.add(Trial { random: false, ..trial }, accepts_draw);
        trials
    }

    pub fn add(&mut self, trial: Trial, accepts_draw: bool) {
        let is_survival = trial.ending.is_none();
        let is_good_draw = accepts_draw && trial.ending == Some(Ending::DRAW);
        let is_won = is_survival || is_good_draw || trial.ending == Some(Ending::WIN);
        self.won |= u128::from(is_won) << self.count;
        self.count += 1;
        self.is_deterministic = !trial.random;
        self.counts_draw |= is_good_draw;
        self.counts_survival |= is_survival;
    }

    pub fn mostly_wins(self) -> bool {
        2 * self.won.count_ones() > self.count
    }

    /// Whether there are enough to tell if it mostly wins.
    pub fn is_settled(self) -> bool {
        let wins = self.won.count_ones();
        let failures = self.count - wins;
        self.is_deterministic
            || self.count >= MAJORITY_TRIALS
            || wins >= failures + WINS_LEAD
            || failures >= wins + FAILURES_LEAD
    }

    /// Whether it has had so many trials, or needs none.
    pub fn covers(self, count: u32) -> bool {
        self.is_deterministic || self.count >= count
    }

    /// The wins in the first `count` trials, if they are known.
    pub fn wins_in(self, count: u32) -> Option<u32> {
        self.covers(count).then(|| self.first(count).count_ones())
    }

    fn first(self, count: u32) -> u128 {
        let all = (1 << count) - 1;
        if self.is_deterministic { all * self.won } else { all & self.won }
    }

    /// How it compares with another move in the first `count` trials, which both have had.
    pub fn against(self, other: Self, count: u32) -> Lead {
        let own = self.first(count);
        let others = other.first(count);
        Lead { ahead: (own & !others).count_ones(), behind: (others & !own).count_ones() }
    }
}

/// The trials that only one of two moves won.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    ahead: u32,
    behind: u32,
}

impl Lead {
    pub fn size(self) -> u32 {
        self.ahead.saturating_sub(self.behind)
    }

    pub fn is_clear(self) -> bool {
        self.size() > 0 && self.size().pow(2) >= CLEAR_LEAD * (self.ahead + self.behind)
    }
}
