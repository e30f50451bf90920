//! The running sums of one cell. Their size does not grow with the games.

mod limits;
mod measures;
mod moments;
mod repeats;

use arena_core::model::{Ending, FaultKind, Record, Team};

pub use limits::MAX_SCORE;
pub(crate) use limits::{InvalidOutcome, check_outcome};
use measures::MeasureSums;
use moments::Moments;
pub use repeats::Repeats;

use super::Ratio;
use crate::spec::{
    Cell, FORFEIT_KINDS, Figure, FigureSource, Measure, MeasurePlace, Plan, ScoreMultiplier,
};

/// Sums over the whole deals of one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many games there are.
    pub games: u64,
    /// Whether any game drew randomness.
    pub random: bool,
    /// Which deals only repeat others.
    pub repeats: Repeats,
    score_multiplier: ScoreMultiplier,
    /// By ending, up to the highest that has come up.
    endings: Vec<EndingCounts>,
    /// Of each deal's total.
    score: Moments,
    /// Of each deal's total.
    steps: Moments,
    /// Of single games, by whether they were won. Indexing spares a branch that cannot be predicted.
    steps_by_win: [Moments; 2],
    /// By the agent's role.
    roles: [RoleScores; 2],
    /// Of each deal's total in a role, which only a deal of three games or more can have twice.
    role_totals: [RoleTotals; 2],
    /// The pairs of games of one deal of which one was won and the other drawn.
    won_and_drawn: u64,
    /// By team, the games that it lost for each of the [`FORFEIT_KINDS`].
    forfeits: [[u64; FORFEIT_KINDS.len()]; 2],
    measures: MeasureSums,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct EndingCounts {
    /// The games that ended so, by the agent's role.
    by_role: [u64; 2],
    /// The pairs of games of one deal that both ended so.
    pairs: u64,
}

/// The scores of single games in one role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct RoleScores {
    /// By the game's place in its deal, which tells the agent's side.
    by_place: [Moments; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct RoleTotals {
    wins: Moments,
    score: Moments,
}

impl Tally {
    /// The sums of a cell without games. The default will do for sums that are merged into another.
    pub fn new(cell: &Cell) -> Self {
        Self { score_multiplier: cell.score_multiplier(), ..Self::default() }
    }

    /// Adds the games of a deal. No score may exceed [`MAX_SCORE`].
    #[inline]
    pub fn add(&mut self, deal: &[Record]) {
        let mut score = 0;
        let mut steps = 0;
        let mut has_measures = false;
        for (place, record) in deal.iter().enumerate() {
            let outcome = &record.outcome;
            let role = usize::from(outcome.role & 1);
            let won = outcome.ending == Ending::WIN;
            self.games += 1;
            self.random |= record.random;
            self.ending_mut(outcome.ending).by_role[role] += 1;
            self.roles[role].by_place[place % 2].add(outcome.score);
            self.steps_by_win[usize::from(won)].add(outcome.steps.into());
            score += outcome.score;
            steps += i64::from(outcome.steps);

            has_measures |= MeasureSums::is_changed_by(record);
            if let Some(forfeit) = record.forfeit {
                self.forfeits[forfeit.team.index()][forfeit.kind.index()] += 1;
            }
        }

        match deal {
            [_] => {}
            [first, second] => self.add_pair(first.outcome.ending, second.outcome.ending),
            _ => self.add_long_deal(deal),
        }
        self.score.add(score);
        self.steps.add(steps);
        if has_measures {
            self.measures.add(deal);
        }
    }

    #[inline]
    fn add_pair(&mut self, first: Ending, second: Ending) {
        self.ending_mut(first).pairs += u64::from(first == second);
        self.won_and_drawn += u64::from((first == Ending::WIN) & (second == Ending::DRAW));
        self.won_and_drawn += u64::from((first == Ending::DRAW) & (second == Ending::WIN));
    }

    #[cold]
    fn add_long_deal(&mut self, deal: &[Record]) {
        let outcomes = || deal.iter().map(|record| record.outcome);
        for (place, first) in outcomes().enumerate() {
            for second in outcomes().take(place) {
                self.add_pair(first.ending, second.ending);
            }
        }
        for (role, totals) in (0..).zip(&mut self.role_totals) {
            let in_role = || outcomes().filter(|outcome| outcome.role == role);
            totals.wins.add(in_role().filter(|it| it.ending == Ending::WIN).count() as i64);
            totals.score.add(in_role().map(|outcome| outcome.score).sum());
        }
    }

    /// Adds the sums of other deals.
    pub fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.random |= other.random;
        self.repeats.merge(&other.repeats);
        self.score.merge(&other.score);
        self.steps.merge(&other.steps);

        grow(&mut self.endings, other.endings.len());
        for (own, other) in self.endings.iter_mut().zip(&other.endings) {
            add_each(&mut own.by_role, &other.by_role);
            own.pairs += other.pairs;
        }
        add_each(self.forfeits.as_flattened_mut(), other.forfeits.as_flattened());
        self.measures.merge(&other.measures);

        self.won_and_drawn += other.won_and_drawn;
        for (own, other) in self.role_totals.iter_mut().zip(&other.role_totals) {
            own.wins.merge(&other.wins);
            own.score.merge(&other.score);
        }
        merge_each(&mut self.steps_by_win, &other.steps_by_win);
        for (own, other) in self.roles.iter_mut().zip(&other.roles) {
            merge_each(&mut own.by_place, &other.by_place);
        }
    }

    /// How many games ended in a way.
    pub fn count(&self, ending: Ending) -> u64 {
        self.ending(ending).by_role.iter().sum()
    }

    /// How many games a team lost through a kind of fault.
    pub fn forfeits(&self, team: Team, kind: FaultKind) -> u64 {
        self.forfeits[team.index()][kind.index()]
    }

    /// How many games a fault decided.
    pub fn fault_count(&self) -> u64 {
        self.forfeits.as_flattened().iter().sum()
    }

    /// The sum of one of a team's counters.
    pub fn counter(&self, team: Team, index: usize) -> i128 {
        self.measures.ratio(team, MeasurePlace::Position(index), self.score.count, 1).x
    }

    /// The sum of the counters that the agents of its cell declare, without their signs.
    pub fn counter_total(&self, cell: &Cell) -> u128 {
        let teams = Team::BOTH.into_iter().zip(cell.agents());
        let counters =
            teams.flat_map(|(team, it)| (0..it.counters.len()).map(move |at| (team, at)));
        counters.map(|(team, index)| self.counter(team, index).unsigned_abs()).sum()
    }

    /// The names of the measures that a team has reported.
    pub fn reported_names(&self, team: Team) -> impl Iterator<Item = &str> {
        self.measures.names(team)
    }

    /// Whether this is one of them.
    pub fn has_reported(&self, team: Team, name: &str) -> bool {
        self.reported_names(team).any(|own| own == name)
    }

    /// The sums of a team's measure. A deal and its repeats are one.
    pub fn measure_ratio(&self, team: Team, place: MeasurePlace) -> Ratio {
        match self.repeats.measure_totals(team, place) {
            Some(totals) => ratio_of_totals(&totals),
            None => self.measures.ratio(team, place, self.score.count, self.games_per_deal()),
        }
    }

    /// The sums behind one of the [means](Plan::means) of a plan, in the cell that they are of.
    pub fn ratio_of(&self, figure: &Figure, plan: &Plan, cell: &Cell) -> Ratio {
        match &figure.source {
            FigureSource::Outcome(measure) => self.ratio(*measure),
            FigureSource::UserMeasure(name) => {
                self.measure_ratio(figure.team(), plan.measure_place(cell, name))
            }
            source => unreachable!("{source:?} is not among a plan's means"),
        }
    }

    /// Whether the figures have no sampling error.
    pub fn is_exact(&self) -> bool {
        self.games > 0 && !self.random
    }

    /// How many different games there are, if the others only repeat them.
    pub fn distinct(&self) -> Option<u64> {
        let deals = if self.is_exact() { 1 } else { self.repeats.distinct_deals()? };
        let distinct = deals * self.games_per_deal();
        (distinct < self.games).then_some(distinct)
    }

    /// The sums that [`Measure::observe`] would give deal by deal. A deal and its repeats are one.
    pub fn ratio(&self, measure: Measure) -> Ratio {
        let totals = self.repeats.outcome_totals(|place, outcome| {
            measure.observe(&outcome, self.score_multiplier.of(place, outcome.role))
        });
        match totals {
            Some(totals) => ratio_of_totals(&totals),
            None => self.ratio_without_repeats(measure),
        }
    }

    fn ratio_without_repeats(&self, measure: Measure) -> Ratio {
        let per_deal = self.games_per_deal();
        // The first role is seat 0, and the second any other.
        let in_role = |role| if role == 0 { 1 } else { per_deal - 1 };
        match measure {
            Measure::RoleWins(role) if per_deal > 2 => {
                self.role_totals[role].wins.ratio(in_role(role))
            }
            Measure::RoleScore(role) if per_deal > 2 => {
                self.role_totals[role].score.ratio(in_role(role))
            }
            Measure::Points => {
                let [wins, draws] =
                    [Ending::WIN, Ending::DRAW].map(|it| i128::from(self.count(it)));
                let squares = |ending| self.count(ending) + 2 * self.ending(ending).pairs;
                let squares =
                    4 * squares(Ending::WIN) + squares(Ending::DRAW) + 4 * self.won_and_drawn;
                Ratio::balanced(self.score.count, per_deal, 2 * wins + draws, squares.into())
            }
            Measure::Rate(ending) => {
                // A pair with two such games adds 4 to the squares, where two single ones add 2.
                let games = i128::from(self.count(ending));
                let pairs = i128::from(self.ending(ending).pairs);
                Ratio::balanced(self.score.count, per_deal, games, games + 2 * pairs)
            }
            Measure::Score => self.score.ratio(per_deal),
            Measure::Steps => self.steps.ratio(per_deal),
            Measure::StepsIfWon => self.steps_by_win[usize::from(true)].ratio(1),
            Measure::RoleWins(role) => {
                let games = self.endings.iter().map(|ending| ending.by_role[role]).sum();
                let wins = i128::from(self.ending(Ending::WIN).by_role[role]);
                Ratio::balanced(games, 1, wins, wins)
            }
            Measure::RoleScore(role) => {
                let mut scores = Moments::default();
                for (run, moments) in (0..).zip(&self.roles[role].by_place) {
                    scores.merge(&moments.scaled(self.score_multiplier.of(run, role as u8)));
                }
                scores.ratio(1)
            }
        }
    }

    fn games_per_deal(&self) -> u64 {
        self.games.checked_div(self.score.count).unwrap_or(1)
    }

    fn ending(&self, ending: Ending) -> EndingCounts {
        self.endings.get(usize::from(ending.0)).copied().unwrap_or_default()
    }

    #[inline]
    fn ending_mut(&mut self, ending: Ending) -> &mut EndingCounts {
        let index = usize::from(ending.0);
        if index >= self.endings.len() {
            grow(&mut self.endings, index + 1);
        }
        &mut self.endings[index]
    }
}

fn ratio_of_totals(totals: &[repeats::RepeatedTotal]) -> Ratio {
    let mut ratio = Ratio::default();
    for total in totals {
        ratio.add(total.amount, total.games);
    }
    ratio
}

/// Makes a list at least `length` long.
#[cold]
fn grow<T: Clone + Default>(list: &mut Vec<T>, length: usize) {
    list.resize(length.max(list.len()), T::default());
}

fn add_each<T: Copy + std::ops::AddAssign>(sums: &mut [T], others: &[T]) {
    for (sum, &other) in sums.iter_mut().zip(others) {
        *sum += other;
    }
}

fn merge_each(moments: &mut [Moments], others: &[Moments]) {
    for (own, other) in moments.iter_mut().zip(others) {
        own.merge(other);
    }
}
