//! The ranking and the cross table of a round robin, for each of its leagues.

use std::collections::BTreeMap;

use arena_core::text::words;

use crate::analysis::Summary;
use crate::analysis::ranking::Standing;
use crate::analysis::summary::Row;
use crate::runner::Status;
use crate::stats::FigureKind;
use crate::table::section::{Column, shorten_apart};
use crate::table::{Section, number};

type Entry<'a> = (&'a Row, &'a Standing);

/// Two tables for each league of a summary's ranking, if it has one.
pub fn sections(summary: &Summary, label_width: usize) -> Vec<Section<'static>> {
    let mut leagues: BTreeMap<usize, Vec<Entry>> = BTreeMap::new();
    for row in summary.ranking.as_deref().unwrap_or(summary).rows.iter() {
        if let Some(standing) = &row.standing {
            leagues.entry(standing.league).or_default().push((row, standing));
        }
    }

    let is_played = |entries: &&Vec<Entry>| entries.iter().any(|entry| entry.1.rank.is_some());
    let tables = leagues.values().filter(|it| summary.is_ranking() || is_played(it));
    let mut sections: Vec<_> = tables.flat_map(|it| tables_of(it, label_width + 12)).collect();
    if let Some(last) = sections.last_mut().filter(|_| summary.is_ranking()) {
        last.notes = summary.caveats();
    }
    sections
}

fn tables_of(entries: &[Entry], name_width: usize) -> [Section<'static>; 2] {
    let column = |heading: &str, text: &dyn Fn(&Row, &Standing) -> Option<String>| -> Column {
        let texts = entries.iter().map(|(row, standing)| text(row, standing).unwrap_or_default());
        (heading.to_owned(), texts.collect())
    };
    let percentage = |share: Option<f64>| Some(number::readable(FigureKind::Rate, share?));

    let ranks = column("rank", &|_, standing| Some(standing.rank?.to_string()));
    let (heading, names) = column("agent", &|_, standing| Some(standing.name.clone()));
    let names = (heading, shorten_apart(&names, name_width));
    let mut figures = vec![
        column("games", &|row, _| Some(words::grouped(row.runs))),
        column("points", &|_, standing| percentage(standing.total().share())),
        column("Elo", &|_, standing| Some(number::readable(FigureKind::Elo, standing.elo.value?))),
        column("95% CI", &|_, standing| match standing.elo.width()? {
            0.0 => Some("exact".to_owned()),
            _ => Some(number::interval(FigureKind::Elo, &standing.elo)),
        }),
    ];
    if entries.iter().any(|(row, _)| row.status != Status::Done) {
        figures.push(column("status", &|row, _| Some(row.status.name().to_owned())));
    }

    let marks = distinct_ranks(&ranks.1);
    let against = |((_, rival), mark): (&Entry, &String)| {
        let place = rival.records.iter().position(|named| named.0 == rival.name)?;
        let shares =
            column(&format!("vs {mark}"), &|_, own| percentage(own.records[place].1.share()));
        rival.rank.map(|_| vec![shares])
    };
    let crossed = entries.iter().zip(&marks).filter_map(against).collect();

    let setting = Some(&entries[0].1.setting).filter(|setting| !setting.is_empty());
    let setting = setting.map_or(String::new(), |setting| format!(", {setting}"));
    let title = format!("Cross table{setting}: each agent's share of the points");
    [
        Section::of_columns(&format!("Ranking{setting}"), &[ranks, names.clone()], vec![figures]),
        Section::of_columns(&title, &[("rank".to_owned(), marks), names], crossed),
    ]
}

/// Tells agents of one rank apart, as `2.1` and `2.2`, so that each can head a column.
fn distinct_ranks(ranks: &[String]) -> Vec<String> {
    let mark = |(index, rank): (usize, &String)| {
        let count = |among: &[String]| among.iter().filter(|other| *other == rank).count();
        if rank.is_empty() || count(ranks) == 1 {
            rank.clone()
        } else {
            format!("{rank}.{}", count(&ranks[..=index]))
        }
    };
    ranks.iter().enumerate().map(mark).collect()
}
