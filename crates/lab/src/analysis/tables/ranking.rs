//! The ranking and the cross table of a round robin, for each of its leagues.

use std::collections::BTreeMap;

use arena_core::model::Team;
use arena_core::text::words;
use itertools::Itertools;

use crate::analysis::pool::{Points, Standing};
use crate::analysis::{Summary, SummaryRow};
use crate::runner::Status;
use crate::table::{Column, ColumnKind, FigureKind, Section, TextColumn, number, text};

/// A player's name also holds its parameters, and so gets this much more room than a label.
const EXTRA_NAME_WIDTH: usize = 12;
/// The room for a rival's name over its column.
const HEADING_WIDTH: usize = 22;

struct Player<'a> {
    row: &'a SummaryRow,
    standing: &'a Standing,
}

/// The players of one league, best first.
struct LeagueTable<'a> {
    players: Vec<Player<'a>>,
    name_width: usize,
}

/// Two tables for each league of a summary's ranking, if it has one.
pub fn sections(summary: &Summary, label_width: usize) -> Vec<Section<'static>> {
    let mut leagues: BTreeMap<usize, Vec<Player>> = BTreeMap::new();
    for row in &summary.ranking.as_deref().unwrap_or(summary).rows {
        if let Some(standing) = &row.standing {
            leagues.entry(standing.league).or_default().push(Player { row, standing });
        }
    }

    let mut sections = Vec::new();
    for players in leagues.into_values() {
        if summary.is_ranking() || players.iter().any(|player| player.standing.rank.is_some()) {
            let league = LeagueTable { players, name_width: label_width + EXTRA_NAME_WIDTH };
            sections.push(league.ranking());
            sections.push(league.cross_table());
        }
    }

    if summary.is_ranking() {
        summary.sentences().add_to(&mut sections);
    }
    sections
}

impl LeagueTable<'_> {
    fn ranking(&self) -> Section<'static> {
        let mut figures = vec![
            self.fill(Column::number("games"), |player| Some(words::grouped(player.row.runs))),
            self.fill(Column::number("points"), |player| percentage(player.standing.total())),
            self.fill(Column::figure("Elo", FigureKind::Elo), |player| {
                Some(number::readable(FigureKind::Elo, player.standing.elo.value?))
            }),
            self.fill(Column::interval(), |player| match player.standing.elo.width()? {
                0.0 => Some("exact".to_owned()),
                _ => Some(player.standing.elo.interval_text(FigureKind::Elo)),
            }),
        ];
        if self.players.iter().any(|player| player.row.status != Status::Done) {
            let status = Column::new("status", ColumnKind::Status);
            figures.push(self.fill(status, |player| Some(player.row.status.name().to_owned())));
        }

        let title = format!("Ranking{}", self.setting());
        Section::from_columns(&title, vec![self.ranks(), self.names()], vec![figures])
    }

    fn cross_table(&self) -> Section<'static> {
        let names = self.players.iter().map(|player| player.standing.name.clone()).collect_vec();
        let headings = text::shorten_apart(&names, HEADING_WIDTH);
        let mut groups = Vec::new();
        for (Player { standing: rival, .. }, heading) in self.players.iter().zip(headings) {
            let place = rival.records.iter().position(|record| record.rival == rival.name);
            if let (Some(place), Some(_)) = (place, rival.rank) {
                let share = |player: &Player| percentage(player.standing.records[place].points);
                groups.push(vec![self.fill(Column::number(format!("vs {heading}")), share)]);
            }
        }

        let title = format!("Cross table{}: each agent's share of the points", self.setting());
        Section::from_columns(&title, vec![self.ranks(), self.names()], groups)
    }

    fn fill(&self, column: Column, text: impl Fn(&Player) -> Option<String>) -> TextColumn {
        TextColumn::new(column, self.players.iter().map(|player| text(player).unwrap_or_default()))
    }

    fn ranks(&self) -> TextColumn {
        self.fill(Column::label("rank"), |player| Some(player.standing.rank?.to_string()))
    }

    fn names(&self) -> TextColumn {
        let names =
            self.fill(Column::name_of(Team::Agent), |player| Some(player.standing.name.clone()));
        names.shortened(self.name_width)
    }

    /// What a title adds to tell this league from the others.
    fn setting(&self) -> String {
        let setting = &self.players[0].standing.setting;
        if setting.is_empty() { String::new() } else { format!(", {setting}") }
    }
}

fn percentage(points: Points) -> Option<String> {
    Some(number::readable(FigureKind::Rate, points.share()?))
}
