//! The running sums of one cell. Their size does not grow with the games.

use arena_core::model::{Ending, FaultKind, Outcome, Record, Team};

use super::repeats::Repeats;
use super::{Measure, Ratio};
use crate::spec::{Cell, RoleShares};

/// The faults that lose a game, with their names in the `fault` column and as counts.
pub const FAULT_KINDS: [(FaultKind, &str, &str); 3] = [
    (FaultKind::Crash, "crash", "crashes"),
    (FaultKind::Timeout, "timeout", "timeouts"),
    (FaultKind::IllegalMove, "illegal_move", "illegal_moves"),
];

const MAX_COUNTERS: usize = 2;
const MAX_ENDINGS: usize = 8;

/// What a game adds to a measure, where the score of a whole role is `role_shares` times the game's.
#[inline]
pub fn observe(measure: Measure, outcome: &Outcome, role_shares: i64) -> Option<i64> {
    let factor = if matches!(measure, Measure::RoleScore(_)) { role_shares } else { 1 };
    measure.observe(outcome).map(|amount| amount * factor)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Moments {
    count: u64,
    sum: i128,
    squares: i128,
}

impl Moments {
    #[inline]
    fn add(&mut self, value: i64) {
        self.count += 1;
        self.sum += i128::from(value);
        self.squares += i128::from(value) * i128::from(value);
    }

    fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    fn ratio(&self, games_per_deal: u64) -> Ratio {
        Ratio::even(self.count, games_per_deal, self.sum, self.squares)
    }
}

/// Sums over the whole deals of one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub games: u64,
    /// Whether any game drew randomness.
    pub random: bool,
    /// Games lost by the agent and by the opponent, for each of the [`FAULT_KINDS`].
    pub faults: [[u64; 3]; 2],
    pub counters: [[u128; MAX_COUNTERS]; 2],
    pub repeats: Repeats,
    shares: RoleShares,
    /// Games by role and ending.
    endings: [[u64; MAX_ENDINGS]; 2],
    /// Pairs whose two games ended alike, by ending.
    twins: [u64; MAX_ENDINGS],
    score: Moments,
    steps: Moments,
    /// Over single games, by ending and by role. Indexing spares a branch that cannot be predicted.
    steps_if_won: [Moments; 2],
    /// By the game's place in its deal too, which tells the agent's side.
    role_score: [[Moments; 2]; 2],
}

impl Tally {
    /// The sums of a cell without games. Only sums that are merged into another can do without.
    pub fn new(cell: &Cell) -> Self {
        Self { shares: cell.role_shares(), ..Self::default() }
    }

    /// Adds the one game, or the pair, of a deal.
    #[inline]
    pub fn add(&mut self, deal: &[Record]) {
        let mut score = 0;
        let mut steps = 0;
        for (place, Record { outcome, forfeit, random, measures }) in deal.iter().enumerate() {
            let role = usize::from(outcome.role & 1);
            self.games += 1;
            self.random |= random;
            self.endings[role][usize::from(outcome.ending.0) % MAX_ENDINGS] += 1;
            self.role_score[place % 2][role].add(outcome.score);
            self.steps_if_won[usize::from(outcome.ending == Ending::WIN)].add(outcome.steps.into());
            score += outcome.score;
            steps += i64::from(outcome.steps);
            for index in 0..measures.len().min(MAX_COUNTERS) {
                for team in Team::BOTH {
                    self.counters[team.index()][index] += measures.get(team, index) as u128;
                }
            }

            if let Some(forfeit) = forfeit {
                self.faults[forfeit.team.index()][forfeit.kind.index()] += 1;
            }
        }

        if let [first, second] = deal {
            let ending = first.outcome.ending;
            self.twins[usize::from(ending.0) % MAX_ENDINGS] +=
                u64::from(ending == second.outcome.ending);
        }

        self.score.add(score);
        self.steps.add(steps);
    }

    pub fn merge(&mut self, other: &Self) {
        fn add<T: Copy + std::ops::AddAssign>(sums: &mut [T], others: &[T]) {
            sums.iter_mut().zip(others).for_each(|(sum, &other)| *sum += other);
        }
        self.games += other.games;
        self.random |= other.random;
        add(self.faults.as_flattened_mut(), other.faults.as_flattened());
        add(self.counters.as_flattened_mut(), other.counters.as_flattened());
        add(self.endings.as_flattened_mut(), other.endings.as_flattened());
        add(&mut self.twins, &other.twins);
        self.repeats.merge(&other.repeats);
        self.score.merge(&other.score);
        self.steps.merge(&other.steps);

        for index in 0..2 {
            self.steps_if_won[index].merge(&other.steps_if_won[index]);
            self.role_score[0][index].merge(&other.role_score[0][index]);
            self.role_score[1][index].merge(&other.role_score[1][index]);
        }
    }

    /// How many games ended in a way.
    pub fn count(&self, ending: Ending) -> u64 {
        self.endings.iter().map(|role| role[usize::from(ending.0) % MAX_ENDINGS]).sum()
    }

    /// How many games a team lost through a kind of fault.
    pub fn forfeits(&self, team: Team, kind: FaultKind) -> u64 {
        self.faults[team.index()][kind.index()]
    }

    /// The sum of one of a team's counters.
    pub fn counter(&self, team: Team, index: usize) -> i128 {
        self.counters[team.index()].get(index).map_or(0, |&sum| sum as i128)
    }

    /// The sum of all counters of both teams, without their signs.
    pub fn counter_total(&self) -> u128 {
        self.counters.as_flattened().iter().sum()
    }

    pub fn fault_count(&self) -> u64 {
        self.faults.as_flattened().iter().sum()
    }

    /// Whether the figures have no sampling error.
    pub fn is_exact(&self) -> bool {
        self.games > 0 && !self.random
    }

    fn games_per_deal(&self) -> u64 {
        self.games.checked_div(self.score.count).unwrap_or(1)
    }

    /// How many different games there are, if the others only repeat them.
    pub fn distinct(&self) -> Option<u64> {
        let deals = if self.is_exact() { 1 } else { self.repeats.variants()?.count() as u64 };
        Some(deals * self.games_per_deal()).filter(|&distinct| distinct < self.games)
    }

    /// The sums that [`Measure::observe`] would give deal by deal. A deal and its repeats are one.
    pub fn ratio(&self, measure: Measure) -> Ratio {
        let Some(variants) = self.repeats.variants() else { return self.plain_ratio(measure) };
        let mut ratio = Ratio::default();
        for variant in variants {
            let games = (0..self.games_per_deal()).zip(&variant.outcomes);
            let amounts = games.filter_map(|(run, outcome)| {
                observe(measure, outcome, self.shares.of(run, outcome.role))
            });
            let (sum, games) =
                amounts.fold((0, 0), |(sum, games), amount| (sum + amount, games + 1));
            ratio.add(sum * variant.times as i64, games * variant.times as i64);
        }

        ratio
    }

    fn plain_ratio(&self, measure: Measure) -> Ratio {
        let deals = self.score.count;
        let per_deal = self.games_per_deal();
        match measure {
            Measure::Rate(ending) => {
                let games = i128::from(self.count(ending));
                let twins = i128::from(self.twins[usize::from(ending.0) % MAX_ENDINGS]);
                Ratio::even(deals, per_deal, games, games + 2 * twins)
            }
            Measure::Score => self.score.ratio(per_deal),
            Measure::Steps => self.steps.ratio(per_deal),
            Measure::StepsIfWon => self.steps_if_won[1].ratio(1),
            Measure::RoleWins(role) => {
                let wins = i128::from(self.endings[role][0]);
                Ratio::even(self.endings[role].iter().sum(), 1, wins, wins)
            }
            Measure::RoleScore(role) => {
                let mut all = Moments::default();
                for (run, by_role) in (0..).zip(&self.role_score) {
                    let Moments { count, sum, squares } = by_role[role];
                    let factor = i128::from(self.shares.of(run, role as u8));
                    all.merge(&Moments {
                        count,
                        sum: sum * factor,
                        squares: squares * factor * factor,
                    });
                }
                all.ratio(1)
            }
        }
    }
}
