//! The ratings of a round robin: one for each agent, in each set-up that is kept apart.

use std::collections::HashMap;
use std::slice::from_ref;

use arena_core::model::Error;

use super::pool::{self, Group, Member, Part, Pooling, Quantity, Repeated, parts_of_columns};
use super::titles::titles;
use crate::stats::{self, Estimate, Pairing, Ratings};
use crate::store::Results;
use crate::table::{Datum, distinct};

/// An agent's place in its league.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The number of its league, and the set-up values that tell that from the others.
    pub league: usize,
    pub setting: String,
    pub name: String,
    /// Equal ratings share a rank. An agent without games has none.
    pub rank: Option<usize>,
    pub elo: Estimate,
    /// Its points and games against each rival, by name.
    pub records: Vec<(String, Record)>,
}

/// Points, with a draw as half, out of some games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    points: f64,
    pub games: u64,
}

impl Record {
    pub fn share(self) -> Option<f64> {
        (self.games > 0).then(|| self.points / self.games as f64)
    }

    fn plus(self, other: Self) -> Self {
        Self { points: self.points + other.points, games: self.games + other.games }
    }
}

impl Standing {
    pub fn total(&self) -> Record {
        self.records.iter().map(|named| named.1).fold(Record::default(), Record::plus)
    }
}

/// Whether rows that are pooled in this way are the players of a round robin.
pub(super) fn has_players(results: &Results, pooling: &Pooling) -> bool {
    let parts = parts_of_columns(&results.plan);
    let keeps = |part| pooling.kept.iter().any(|&at| parts[at] == part);
    results.plan.round_robin && keeps(Part::Agent) && !keeps(Part::Opponent)
}

/// The standing of each of the `rows`, which are players.
pub(super) fn standings(
    results: &Results,
    pooling: &Pooling,
    rows: &[(Vec<Datum>, Group)],
) -> Result<Vec<Standing>, Error> {
    let columns = results.plan.label_columns();
    let parts = parts_of_columns(&results.plan);
    let [settings, names] = [Part::Setup, Part::Agent].map(|part| {
        let own = (0..pooling.kept.len()).filter(|&at| parts[pooling.kept[at]] == part);
        let own: Vec<_> = own.collect();
        let columns: Vec<_> = own.iter().map(|&at| columns[pooling.kept[at]].clone()).collect();
        let labels = rows.iter().map(|row| own.iter().map(|&at| row.0[at].clone()).collect());
        titles(&columns, &labels.collect::<Vec<_>>())
    });

    let mut leagues = Vec::<Vec<usize>>::new();
    let mut numbers = HashMap::new();
    for (row, setting) in settings.iter().enumerate() {
        let number = *numbers.entry(setting).or_insert(leagues.len());
        leagues.resize(numbers.len(), Vec::new());
        leagues[number].push(row);
    }

    let everyone = distinct(&names);
    let places: HashMap<_, _> = everyone.iter().enumerate().map(|(at, &name)| (name, at)).collect();
    let blank: Vec<_> = everyone.iter().map(|&name| (name.clone(), Record::default())).collect();
    let mut standings = vec![Standing { records: blank, ..Standing::default() }; rows.len()];
    for (number, own) in leagues.iter().enumerate() {
        let league = League::new(results, &own.iter().map(|&row| &rows[row].1).collect::<Vec<_>>());
        let ratings = league.ratings(pooling)?;
        for &row in own {
            let standing = &mut standings[row];
            standing.league = number;
            standing.setting = settings[row].clone();
            standing.name = names[row].clone();
        }

        for (&place, &elo) in league.players.iter().zip(&ratings) {
            let shown = |elo: Estimate| elo.value.map(f64::round);
            let ahead = ratings.iter().filter(|&&other| shown(other) > shown(elo)).count();
            standings[own[place]].rank = Some(ahead + 1);
            standings[own[place]].elo = elo;
        }

        for (pairing, member) in league.pairings.iter().zip(&league.members) {
            let [a, b] = pairing.players.map(|player| own[league.players[player]]);
            let games = member.games(results);
            let points = pairing.points.value().unwrap_or(0.0) / pairing.top * games as f64;
            for (row, rival, points) in [(a, b, points), (b, a, games as f64 - points)] {
                let record = &mut standings[row].records[places[&names[rival]]].1;
                *record = record.plus(Record { points, games });
            }
        }
    }

    Ok(standings)
}

/// The games between the players of one set-up.
struct League<'a> {
    results: &'a Results,
    /// The places, among the league's rows, of those that have games.
    players: Vec<usize>,
    pairings: Vec<Pairing>,
    /// The cell of each pairing.
    members: Vec<Member>,
}

impl<'a> League<'a> {
    fn new(results: &'a Results, rows: &[&Group]) -> Self {
        let scoring = &results.plan.scoring;
        let seats = || {
            rows.iter()
                .enumerate()
                .flat_map(|(row, group)| group.members.iter().map(move |it| (row, *it)))
        };
        let rivals: HashMap<_, _> =
            seats().filter(|it| it.1.as_opponent).map(|(row, it)| (it.cell, row)).collect();

        let mut league =
            Self { results, players: Vec::new(), pairings: Vec::new(), members: Vec::new() };
        let mut numbers = HashMap::new();
        for (row, member) in seats().filter(|(_, it)| !it.as_opponent && it.games(results) > 0) {
            let Some(&rival) = rivals.get(&member.cell).filter(|&&rival| rival != row) else {
                continue;
            };
            let players = [row, rival].map(|row| {
                *numbers.entry(row).or_insert_with(|| {
                    league.players.push(row);
                    league.players.len() - 1
                })
            });

            let tally = &results.cells[member.cell].tally;
            let measure = stats::elo_measure(scoring);
            league.members.push(member);
            league.pairings.push(Pairing {
                players,
                points: tally.ratio(measure),
                top: 1.0 / measure.unit(scoring),
                games_per_deal: results.plan.cells[member.cell].games_per_deal(),
                exact: tally.is_exact(),
            });
        }

        league
    }

    fn ratings(&self, pooling: &Pooling) -> Result<Vec<Estimate>, Error> {
        let results = self.results;
        let count = self.players.len();
        let mut ratings = Ratings::fit(count, &self.pairings);
        if results.journal.is_none() {
            return Ok(ratings
                .values()
                .iter()
                .map(|&value| Estimate::point(Some(value)))
                .collect());
        }

        let points = Quantity::Measure(stats::elo_measure(&results.plan.scoring));
        for deals in pool::chunks(results, &self.members)? {
            let mut sums = vec![(0, 0); (deals.end - deals.start) as usize];
            let mut surprises = vec![0.0; sums.len() * count];
            for (index, member) in self.members.iter().enumerate() {
                sums.fill((0, 0));
                pool::add_deals(
                    results,
                    from_ref(member),
                    &deals,
                    from_ref(&points),
                    Repeated::AtFirst,
                    &mut sums,
                )?;
                for (own, &sum) in surprises.chunks_mut(count).zip(&sums) {
                    ratings.credit(own, index, sum);
                }
            }
            surprises.chunks(count).for_each(|own| ratings.add_deal(own));
        }

        for column in pooling.sampled.iter().filter(|column| !column.starts_with("opponent")) {
            ratings.add_sample(&self.pairings_by_value(column));
        }
        Ok(ratings.estimates())
    }

    /// For each value of a column, the pairings in which either side has it.
    fn pairings_by_value(&self, column: &str) -> Vec<Vec<usize>> {
        let plan = &self.results.plan;
        let at = plan.label_columns().iter().position(|name| name == column).unwrap_or_default();

        let mut values = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (index, member) in self.members.iter().enumerate() {
            let cell = &plan.cells[member.cell];
            let sides = [Some(cell.clone()), cell.swapped()].into_iter().flatten();
            for value in distinct(sides.filter_map(|side| plan.labels(&side).swap_remove(at))) {
                values.entry(value.to_string()).or_default().push(index);
            }
        }

        values.into_values().collect()
    }
}
