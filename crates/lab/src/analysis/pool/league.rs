//! The games between the players of one set-up, and the ratings that they imply.

use std::collections::{BTreeMap, HashMap};
use std::slice::from_ref;

use arena_core::model::Error;
use itertools::Itertools;

use super::{DealSum, Group, Member, Pooling, Quantity, Repeated, add_deals, chunks};
use crate::stats::{self, Estimate, Pairing, Ratings};
use crate::store::Results;
use crate::table::Column;

pub(super) struct League<'a> {
    results: &'a Results,
    /// The row of each player that has games.
    pub players: Vec<usize>,
    pub pairings: Vec<Pairing>,
    /// The cell of each pairing.
    pub members: Vec<Member>,
}

impl<'a> League<'a> {
    /// The league of some rows, each given with its number.
    pub fn new<'g>(results: &'a Results, rows: impl Iterator<Item = (usize, &'g Group)>) -> Self {
        let mut agents = Vec::new();
        let mut opponent_of_cell = HashMap::new();
        for (row, group) in rows {
            for &member in &group.members {
                if member.as_opponent {
                    opponent_of_cell.insert(member.cell, row);
                } else if member.games(results) > 0 {
                    agents.push((row, member));
                }
            }
        }

        let mut league =
            Self { results, players: Vec::new(), pairings: Vec::new(), members: Vec::new() };
        for (row, member) in agents {
            if let Some(&rival) = opponent_of_cell.get(&member.cell)
                && rival != row
            {
                league.add_pairing(row, rival, member);
            }
        }
        league
    }

    fn add_pairing(&mut self, row: usize, rival: usize, member: Member) {
        let scoring = &self.results.plan.scoring;
        let measure = stats::elo_measure(scoring);
        let tally = member.tally(self.results);
        let players = [self.player(row), self.player(rival)];
        self.members.push(member);
        self.pairings.push(Pairing {
            players,
            points: tally.ratio(measure),
            max_points: 1.0 / measure.unit(scoring),
            games_per_deal: member.cell(self.results).games_per_deal(),
            exact: tally.is_exact(),
        });
    }

    /// The number of a row's player, which joins if it is new.
    fn player(&mut self, row: usize) -> usize {
        if let Some(player) = self.players.iter().position(|&known| known == row) {
            return player;
        }
        self.players.push(row);
        self.players.len() - 1
    }

    /// Each player's rating. It has an interval if the games were kept.
    pub fn ratings(&self, pooling: &Pooling) -> Result<Vec<Estimate>, Error> {
        let mut ratings = Ratings::fit(self.players.len(), &self.pairings);
        if self.results.journal.is_none() {
            return Ok(ratings.values().iter().map(|&elo| Estimate::point(Some(elo))).collect());
        }

        self.add_deals(&mut ratings)?;
        for column in pooling.sampled.iter().filter(|column| !column.is_of_opponent()) {
            ratings.add_sample(&self.pairings_by_value(column));
        }
        Ok(ratings.estimates())
    }

    /// Tells the ratings how far each player's points in each deal were from what they predict.
    fn add_deals(&self, ratings: &mut Ratings) -> Result<(), Error> {
        let results = self.results;
        let player_count = self.players.len();
        let points = [Quantity::Outcome(stats::elo_measure(&results.plan.scoring))];
        for deals in chunks(results, &self.members)? {
            let mut sums = vec![DealSum::default(); (deals.end - deals.start) as usize];
            let mut residuals = vec![0.0; sums.len() * player_count];
            for (pairing, member) in self.members.iter().enumerate() {
                sums.fill(DealSum::default());
                add_deals(
                    results,
                    from_ref(member),
                    &deals,
                    &points,
                    Repeated::AtFirst,
                    &mut sums,
                )?;
                for (of_deal, sum) in residuals.chunks_mut(player_count).zip(&sums) {
                    ratings.add_residuals(of_deal, pairing, sum.amount, sum.games);
                }
            }
            for of_deal in residuals.chunks(player_count) {
                ratings.add_deal(of_deal);
            }
        }
        Ok(())
    }

    /// For each value of a column, the pairings in which either side has it.
    fn pairings_by_value(&self, column: &Column) -> Vec<Vec<usize>> {
        let plan = &self.results.plan;
        let place = plan.label_schema().iter().position(|other| other == column).unwrap_or(0);

        let mut by_value = BTreeMap::<_, Vec<_>>::new();
        for (pairing, member) in self.members.iter().enumerate() {
            let cell = member.cell(self.results);
            let swapped = cell.swapped();
            let sides = std::iter::once(cell).chain(&swapped);
            for value in sides.filter_map(|side| plan.labels(side).swap_remove(place)).dedup() {
                by_value.entry(value.to_string()).or_default().push(pairing);
            }
        }
        by_value.into_values().collect()
    }
}
