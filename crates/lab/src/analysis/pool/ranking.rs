//! The standings of a round robin: one for each agent, in each set-up that is kept apart.

use std::collections::HashMap;
use std::ops::AddAssign;

use arena_core::model::{Error, Team};
use itertools::Itertools;

use super::league::League;
use super::{LabelledGroup, Pooling};
use crate::spec::Plan;
use crate::stats::Estimate;
use crate::store::Results;
use crate::table::{Title, group_in_order, titles};

/// An agent's place in its league.
#[derive(Clone, Debug)]
pub struct Standing {
    /// The number of its league.
    pub league: usize,
    /// The values of the set-up that tell its league from the others.
    pub setting: String,
    /// The agent's name, and what tells it from its namesakes.
    pub name: String,
    /// Equal ratings share a rank. An agent without games has none.
    pub rank: Option<usize>,
    /// Its rating.
    pub elo: Estimate,
    /// How it did against each agent of any league, itself included.
    pub records: Vec<HeadToHead>,
}

/// How an agent did against one rival.
#[derive(Clone, Debug)]
pub struct HeadToHead {
    /// The rival's name.
    pub rival: String,
    /// The agent's points against it.
    pub points: Points,
}

/// Points, with a draw as half, out of some games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Points {
    won: f64,
    /// How many games they come from.
    pub games: u64,
}

impl Points {
    /// The share of the possible points, if there are any games.
    pub fn share(self) -> Option<f64> {
        (self.games > 0).then(|| self.won / self.games as f64)
    }

    /// What the rival won in the same games.
    fn of_rival(self) -> Self {
        Self { won: self.games as f64 - self.won, games: self.games }
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        self.won += other.won;
        self.games += other.games;
    }
}

impl Standing {
    /// Its points against all rivals.
    pub fn total(&self) -> Points {
        let mut total = Points::default();
        for record in &self.records {
            total += record.points;
        }
        total
    }
}

/// Whether rows that are pooled in this way are the players of a round robin.
pub(crate) fn has_players(plan: &Plan, pooling: &Pooling) -> bool {
    let keeps = |team| pooling.kept.iter().any(|column| column.team == Some(team));
    plan.round_robin && keeps(Team::Agent) && !keeps(Team::Opponent)
}

/// The standing of each of the `rows`, which are players.
pub(crate) fn standings(
    results: &Results,
    pooling: &Pooling,
    rows: &[LabelledGroup],
) -> Result<Vec<Standing>, Error> {
    let settings = titles_by(None, pooling, rows);
    let names = titles_by(Some(Team::Agent), pooling, rows);
    let league_numbers: HashMap<_, _> = settings.iter().unique().zip(0..).collect();
    let record_places: HashMap<_, _> = names.iter().unique().zip(0_usize..).collect();

    let no_record = |name: &String| HeadToHead { rival: name.clone(), points: Points::default() };
    let no_records = names.iter().unique().map(no_record).collect_vec();
    let unrated = |(setting, name): (&String, &String)| Standing {
        league: league_numbers[setting],
        setting: setting.clone(),
        name: name.clone(),
        rank: None,
        elo: Estimate::default(),
        records: no_records.clone(),
    };
    let mut standings = settings.iter().zip(&names).map(unrated).collect_vec();

    for league_rows in group_in_order(0..rows.len(), |&row| &settings[row]) {
        let league = League::new(results, league_rows.iter().map(|&row| (row, &rows[row].group)));
        let ratings = league.ratings(pooling)?;
        for (&row, &elo) in league.players.iter().zip(&ratings) {
            standings[row].rank = Some(rank(elo, &ratings));
            standings[row].elo = elo;
        }

        for (pairing, member) in league.pairings.iter().zip(&league.members) {
            let [first, second] = pairing.players.map(|player| league.players[player]);
            let games = member.games(results);
            let won = pairing.points.value().unwrap_or(0.0) / pairing.max_points * games as f64;
            let points = Points { won, games };
            standings[first].records[record_places[&names[second]]].points += points;
            standings[second].records[record_places[&names[first]]].points += points.of_rival();
        }
    }
    Ok(standings)
}

/// Each row's title by the columns of one team, or by those of the set-up.
fn titles_by(team: Option<Team>, pooling: &Pooling, rows: &[LabelledGroup]) -> Vec<String> {
    let places = pooling.kept.iter().positions(|column| column.team == team).collect_vec();
    let columns = places.iter().map(|&place| pooling.kept[place].clone()).collect_vec();
    let labels = |row: &LabelledGroup| places.iter().map(|&at| row.labels[at].clone()).collect();
    titles(&columns, &rows.iter().map(labels).collect_vec()).iter().map(Title::to_string).collect()
}

/// Ratings that are shown as the same whole number share a rank.
fn rank(elo: Estimate, all: &[Estimate]) -> usize {
    let shown = |elo: &Estimate| elo.value.map(f64::round);
    1 + all.iter().filter(|other| shown(other) > shown(&elo)).count()
}
