//! The ranking and the cross table of a round robin, for each of its set-ups.

use super::section::{Column, shorten};
use crate::model::text::words;
use crate::model::{Ending, Params};
use crate::report::{Section, number};
use crate::spec::{Entrant, Plan};
use crate::stats::{self, FigureKind, Pairing};
use crate::store::Results;

/// The players of one set-up, and their games against each other.
struct League<'a> {
    setup: &'a Params,
    players: Vec<&'a Entrant>,
    pairings: Vec<Pairing>,
}

pub(crate) fn sections(results: &Results, label_width: usize) -> Vec<Section<'static>> {
    let leagues = if results.plan.round_robin { leagues(results) } else { Vec::new() };
    let mut sections = Vec::new();
    for league in leagues.iter().filter(|league| league.players.len() > 1) {
        let setups: Vec<_> = leagues.iter().map(|league| league.setup).collect();
        let setting = distinctions(&results.plan.shown.setup, league.setup, &setups);
        sections.extend(league.sections(&results.plan, &setting, label_width));
    }

    sections
}

fn leagues(results: &Results) -> Vec<League<'_>> {
    let mut leagues: Vec<League> = Vec::new();
    for (cell, progress) in results.plan.cells.iter().zip(&results.cells) {
        let (Some(opponent), tally @ stats::Tally { games: 1.., .. }) =
            (&cell.opponent, &progress.tally)
        else {
            continue;
        };

        let index =
            leagues.iter().position(|league| league.setup == &cell.setup).unwrap_or_else(|| {
                leagues.push(League {
                    setup: &cell.setup,
                    players: Vec::new(),
                    pairings: Vec::new(),
                });
                leagues.len() - 1
            });

        let league = &mut leagues[index];
        let players = [&cell.agent, opponent].map(|entrant| {
            league.players.iter().position(|&known| known == entrant).unwrap_or_else(|| {
                league.players.push(entrant);
                league.players.len() - 1
            })
        });

        if players[0] != players[1] {
            let points = tally.count(Ending::WIN) as f64 + tally.count(Ending::DRAW) as f64 / 2.0;
            league.pairings.push(Pairing { players, games: tally.games as f64, points });
        }
    }

    leagues
}

/// The values of `keys` that tell `own` from the rest of `all`, such as `, depth=2`.
fn distinctions(keys: &[String], own: &Params, all: &[&Params]) -> String {
    let differs = |key: &&String| all.iter().any(|other| other.get(key) != own.get(key));
    keys.iter()
        .filter(differs)
        .filter_map(|key| Some(format!(", {key}={}", own.get(key)?)))
        .collect()
}

impl League<'_> {
    fn name(&self, plan: &Plan, player: usize) -> String {
        let Entrant { label, params, .. } = self.players[player];
        let namesakes = self.players.iter().filter(|other| other.label == *label);
        let namesakes: Vec<_> = namesakes.map(|other| &other.params).collect();
        format!("{label}{}", distinctions(&plan.shown.agent, params, &namesakes))
    }

    /// A player's points and games against one rival, or against all.
    fn record(&self, player: usize, rival: Option<usize>) -> (f64, f64) {
        let is_rival = |other: usize| rival.is_none_or(|rival| rival == other);
        self.pairings.iter().fold((0.0, 0.0), |(points, games), pairing| match pairing.players {
            [a, b] if a == player && is_rival(b) => {
                (points + pairing.points, games + pairing.games)
            }
            [a, b] if b == player && is_rival(a) => {
                (points + pairing.games - pairing.points, games + pairing.games)
            }
            _ => (points, games),
        })
    }

    fn sections(&self, plan: &Plan, setting: &str, label_width: usize) -> [Section<'static>; 2] {
        let ratings = stats::ratings(self.players.len(), &self.pairings);
        let mut order: Vec<_> = (0..self.players.len()).collect();
        order.sort_by(|&a, &b| ratings[b].total_cmp(&ratings[a]));

        let column = |heading: &str, text: &dyn Fn(usize) -> String| -> Column {
            (heading.to_owned(), order.iter().map(|&player| text(player)).collect())
        };
        let share = |player, rival| match self.record(player, rival) {
            (_, 0.0) => String::new(),
            (points, games) => number::readable(FigureKind::Rate, points / games),
        };

        let ranks = ("rank".to_owned(), (1..=order.len()).map(|rank| rank.to_string()).collect());
        let key =
            [ranks, column("agent", &|player| shorten(&self.name(plan, player), label_width + 12))];
        let figures = vec![
            column("games", &|player| words::grouped(self.record(player, None).1 as u64)),
            column("points", &|player| share(player, None)),
            column("Elo", &|player| number::readable(FigureKind::Elo, ratings[player])),
        ];

        let ranking = Section::of_columns(&format!("Ranking{setting}"), &key, vec![figures]);
        let against = |(rank, &rival): (usize, &usize)| {
            vec![column(&format!("vs {}", rank + 1), &|player| share(player, Some(rival)))]
        };
        let title = format!("Cross table{setting}: each agent's share of the points");

        [
            ranking,
            Section::of_columns(&title, &key, order.iter().enumerate().map(against).collect()),
        ]
    }
}
