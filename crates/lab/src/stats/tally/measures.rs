//! The sums of the agents' counters and of the user's measures.

use std::collections::BTreeMap;

use arena_core::model::{Record, Team};

use super::grow;
use crate::spec::MeasurePlace;
use crate::stats::Ratio;

/// Sums over deals. A deal in which all is 0 need not be added.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct MeasureSums {
    teams: [TeamMeasures; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct TeamMeasures {
    /// Up to the highest that has come up.
    by_position: Vec<AmountSums>,
    by_name: BTreeMap<String, AmountSums>,
    unreported: Unreported,
}

/// The games that lack a team's report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Unreported {
    games: u64,
    /// Of their number in each deal.
    squares: u64,
    /// The deals that have no other games.
    deals: u64,
}

/// Of each deal's total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct AmountSums {
    sum: i128,
    /// What is left of the sum of squares besides the `carries`.
    squares: i128,
    carries: u64,
    /// The sum of each total times its deal's [`Unreported`] games.
    times_unreported: i128,
}

/// What a carry is worth. With any square, less than it still fits.
const CARRY: i128 = 1 << 126;

impl AmountSums {
    #[inline]
    fn add(&mut self, total: i128) {
        // Only a counter can be so large, and it has no interval.
        let size = i128::from(i64::try_from(total).unwrap_or(i64::MAX));
        self.sum += total;
        self.add_squares(size * size);
    }

    #[inline]
    fn add_squares(&mut self, squares: i128) {
        self.squares += squares;
        if self.squares >= CARRY {
            self.squares -= CARRY;
            self.carries += 1;
        }
    }

    fn merge(&mut self, other: &Self) {
        self.sum += other.sum;
        self.add_squares(other.squares);
        self.carries += other.carries;
        self.times_unreported += other.times_unreported;
    }
}

impl MeasureSums {
    /// Whether adding this game could change any sum.
    #[inline]
    pub fn is_changed_by(record: &Record) -> bool {
        !record.measures.is_empty() || record.forfeit.is_some()
    }

    pub fn add(&mut self, deal: &[Record]) {
        let positions = deal.iter().map(|record| record.measures.len()).max().unwrap_or(0);
        let has_reports = |it: &Record| it.measures.reports().is_some() || it.forfeit.is_some();
        let has_reports = deal.iter().any(has_reports);
        for (team, sums) in Team::BOTH.into_iter().zip(&mut self.teams) {
            if sums.by_position.len() < positions {
                grow(&mut sums.by_position, positions);
            }
            for (position, sums) in sums.by_position.iter_mut().enumerate() {
                sums.add(deal.iter().map(|it| i128::from(it.measures.get(team, position))).sum());
            }
            if has_reports {
                sums.add_reports(deal, team);
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (own, other) in self.teams.iter_mut().zip(&other.teams) {
            grow(&mut own.by_position, other.by_position.len());
            for (own, other) in own.by_position.iter_mut().zip(&other.by_position) {
                own.merge(other);
            }
            for (name, other) in &other.by_name {
                own.by_name.entry(name.clone()).or_default().merge(other);
            }
            own.unreported.games += other.unreported.games;
            own.unreported.squares += other.unreported.squares;
            own.unreported.deals += other.unreported.deals;
        }
    }

    pub fn names(&self, team: Team) -> impl Iterator<Item = &str> {
        self.teams[team.index()].by_name.keys().map(String::as_str)
    }

    /// The sums of a team's measure, which have been taken over so many `deals`.
    pub fn ratio(&self, team: Team, place: MeasurePlace, deals: u64, games_per_deal: u64) -> Ratio {
        let own = &self.teams[team.index()];
        let (sums, unreported) = match place {
            MeasurePlace::Position(position) => {
                (own.by_position.get(position), Unreported::default())
            }
            MeasurePlace::Name(name) => (own.by_name.get(name), own.unreported),
        };
        let sums = sums.copied().unwrap_or_default();

        // Each deal has `size` games, less those that are unreported.
        let size = i128::from(games_per_deal);
        let games = i128::from(deals) * size;
        let left_out = i128::from(unreported.games);
        Ratio {
            deals: i128::from(deals - unreported.deals),
            x: sums.sum,
            y: games - left_out,
            xx: sums.squares,
            xx_overflow: sums.carries as f64 * CARRY as f64,
            xy: sums.sum * size - sums.times_unreported,
            yy: games * size - 2 * size * left_out + i128::from(unreported.squares),
            cluster_size: size,
        }
    }
}

impl TeamMeasures {
    #[cold]
    fn add_reports(&mut self, deal: &[Record], team: Team) {
        let mut totals: BTreeMap<&String, i128> = BTreeMap::new();
        let mut unreported = 0;
        for record in deal {
            if record.lacks_report(team) {
                unreported += 1;
            } else if let Some(reports) = record.measures.reports() {
                for (name, &amount) in &reports[team.index()].amounts {
                    *totals.entry(name).or_default() += i128::from(amount);
                }
            }
        }

        self.unreported.games += unreported;
        self.unreported.squares += unreported * unreported;
        self.unreported.deals += u64::from(unreported == deal.len() as u64);
        for (name, total) in totals {
            let sums = self.by_name.entry(name.clone()).or_default();
            sums.add(total);
            sums.times_unreported += total * i128::from(unreported);
        }
    }
}
