//! The page of a tuning: its result, the course of its search, and which keys matter.

use arena_core::model::Error;
use arena_core::text::words;
use arena_lab::stats::Estimate;
use arena_lab::table::{FigureKind, Wording};
use arena_lab::tasks::{GroupResult, SearchRecord, Tuned};
use itertools::Itertools;
use maud::html;

use super::Page;
use super::parts::{answer_and_tables, charts, code, headline, note};
use super::player::Resources;
use crate::chart::custom::Series;
use crate::chart::{Chart, DataPoint};

/// The start and the winner on fresh games, then the search that found the winner.
pub fn tuning_page(tuned: &Tuned, wording: &Wording) -> Result<Page, Error> {
    let plan = &tuned.test.results.plan;
    let wording = &plan.wording.overridden_by(wording);
    let title = wording.title_or(&plan.name);
    let search = &tuned.search;
    let gain = tuned.gain()?;
    let figure = plan.mean(&search.figure);
    let figure = figure.map_or_else(|| search.figure.clone(), |figure| figure.column.heading);
    let figure = wording.heading(&search.figure).unwrap_or(&figure);

    let mut sections = tuned.report(&gain)?.sections;
    for section in &mut sections {
        // Its own title lists every setting, which is too long for a heading.
        section.set_own_title("The start and the winner");
    }

    let content = html! {
        (headline(title, &format!("A search of {}", words::counted(search.games, "game"))))
        (answer_and_tables(&[gain.sentence()], &sections, wording)?)
        (charts("The course of the search", &[history_chart(search, figure, gain.kind).worded(wording)]))
        (charts("Which keys matter", &[importance_chart(search, figure, gain.kind, wording).worded(wording)]))
        (code("The spec", &plan.text))
        @if !plan.overrides.is_empty() {
            (note(&format!("Played with: {}", plan.overrides.join("; "))))
        }
    };
    Ok(Page::new(title, content, &Resources::default()))
}

/// The figure of each group of candidates, and each round's mean, against the games played.
fn history_chart(search: &SearchRecord, figure: &str, kind: FigureKind) -> Chart {
    let point = |games: u64, value: f64| {
        let name = format!("after {}", words::counted(games, "game"));
        (games as f64, DataPoint::new(&name, Estimate::point(Some(value))))
    };
    let round_mean = |round: &[GroupResult]| {
        let sum: f64 = round.iter().map(|group| group.figure).sum();
        point(round[0].games, sum / round.len() as f64)
    };

    let groups = search.history.iter().map(|group| point(group.games, group.figure)).collect();
    let rounds = search.history.chunk_by(|a, b| a.games == b.games).map(round_mean).collect();
    let series = vec![
        Series { name: "a heat of candidates".to_owned(), joined: false, points: groups },
        Series { name: "the round's mean".to_owned(), joined: true, points: rounds },
    ];

    let mut chart = Chart::curves(figure, kind, ("games played", FigureKind::Work), series);
    chart.notes.push("Each point rests on few games, so the best ones are partly luck.".to_owned());
    if kind == FigureKind::Steps {
        chart.notes.push("A game that is not completed counts as ten typical ones.".to_owned());
    }
    chart
}

/// The tuned keys, from the one that matters most.
fn importance_chart(
    search: &SearchRecord,
    figure: &str,
    kind: FigureKind,
    wording: &Wording,
) -> Chart {
    let keys = search.importance.iter().sorted_by(|a, b| b.loss.total_cmp(&a.loss));
    let points = keys.map(|key| {
        DataPoint::new(
            wording.heading(&key.key).unwrap_or(&key.key),
            Estimate::point(Some(key.loss)),
        )
    });

    let mut chart = Chart::points(&format!("{figure} at stake"), kind, points.collect());
    chart.notes.push(
        "What is lost in the worst part of a key's range, beside the tuned part. It is \
         estimated from the search's games, and is not a measurement."
            .to_owned(),
    );
    chart
}
