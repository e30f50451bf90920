//! The table and the page of `arena tune`.

use arena_core::model::{Error, Value};
use arena_core::text::words;
use arena_lab::analysis::tables::summary::heading;
use arena_lab::analysis::{Gain, RowOptions, SearchRecord};
use arena_lab::stats::{Estimate, FigureKind};
use arena_lab::store::Results;
use arena_lab::table::{Datum, Report, Sheet, number, rounded};

use super::Page;
use crate::chart::custom::Series;
use crate::chart::{Chart, Point};

/// The start and the winner on fresh games, with the search that found it.
pub struct TuningReport<'a> {
    results: &'a Results,
    search: &'a SearchRecord,
    gain: Gain,
}

impl<'a> TuningReport<'a> {
    pub fn new(results: &'a Results, search: &'a SearchRecord) -> Result<Self, Error> {
        Ok(Self { results, search, gain: search.gain(results)? })
    }

    /// What came of it, in a sentence or two.
    pub fn verdict(&self) -> String {
        let Gain { kind, estimate } = &self.gain;
        let figure = self.search.figure.replace('_', " ");
        if estimate.value == Some(0.0) {
            return format!("No gain: the {figure} on fresh games is the same. Keep the start.");
        }

        let show = |number: Option<f64>| number.map(|number| number::signed(*kind, number));
        let (Some(gain), Some(lo), Some(hi)) =
            (show(estimate.value), show(estimate.lo), show(estimate.hi))
        else {
            return format!("No gain: too few fresh games tell of the {figure}; raise `runs`.");
        };

        let measured = format!("{gain} in {figure} on fresh games (95% CI {lo} to {hi})");
        match estimate.value {
            _ if self.gain.is_clear() => {
                format!("The tuned agent is better than the start: it gains {measured}.")
            }
            Some(gain) if gain > 0.0 => {
                format!("No gain is shown: {measured} may be luck. More `runs` would tell.")
            }
            _ => format!("No gain: {measured}. Keep the start."),
        }
    }

    pub fn shows_gain(&self) -> bool {
        self.gain.is_clear()
    }

    /// The two rows: for people with the tuned figure, and for programs with every figure, the
    /// gain and the verdict.
    pub fn table(&self) -> Result<Report<'a>, Error> {
        let runs = std::slice::from_ref(self.results);
        let options = self.search.rows(self.results);
        let report = Report::new(runs, &options)?;

        let mut columns = self.search.label_columns(self.results);
        let rate = arena_lab::spec::figure_names(&self.results.plan.scoring).remove(0);
        columns.extend([self.search.figure.clone(), rate]);
        let mut sections = Report::new(runs, &RowOptions { columns, ..options })?.sections;
        sections.last_mut().into_iter().for_each(|last| last.notes.push(self.verdict()));

        let Estimate { value, lo, hi } = self.gain.estimate;
        let numbers = [value, lo, hi].map(|number| number.map(|number| rounded(number).into()));
        let verdict = Some(Value::from(self.gain.verdict()));
        let added: Vec<Datum> = numbers.into_iter().chain([verdict]).collect();

        let mut rows = Vec::new();
        report.data.for_each_row(&mut |row| {
            let own = added.iter().map(|datum| datum.clone().filter(|_| !rows.is_empty()));
            let whole = row.iter().cloned().chain(own).collect();
            rows.push(whole);
            Ok(())
        })?;

        let mut columns = report.data.columns.clone();
        columns.extend(["gain", "gain_lo", "gain_hi", "verdict"].map(str::to_owned));
        Ok(Report { data: Sheet::new(columns, rows), sections })
    }

    pub fn page(&self) -> Result<Page, Error> {
        let plan = &self.results.plan;
        let games = self.search.games;
        let mut page = Page::new(&plan.name);
        page.headline(&plan.name, &format!("A search of {}", words::counted(games, "game")));

        self.table()?.sections.iter().try_for_each(|section| page.table(section))?;
        page.charts("The course of the search", &[self.course()]);
        page.charts("Which keys matter", &[self.stakes()]);
        page.code("The spec", &plan.text);
        Ok(page)
    }

    fn course(&self) -> Chart {
        let placed = |games: u64, figure: f64| {
            let name = format!("after {}", words::counted(games, "game"));
            (games as f64, Point::new(&name, Estimate::point(Some(figure))))
        };
        let mean = |round: &[(u64, f64)]| {
            placed(round[0].0, round.iter().map(|heat| heat.1).sum::<f64>() / round.len() as f64)
        };

        let course = &self.search.course;
        let heats = course.iter().map(|&(games, figure)| placed(games, figure)).collect();
        let rounds = course.chunk_by(|a, b| a.0 == b.0).map(mean).collect();
        let series = vec![
            Series { name: "a heat of candidates".to_owned(), joined: false, points: heats },
            Series { name: "the round's mean".to_owned(), joined: true, points: rounds },
        ];

        let figure = heading(&self.search.figure);
        let mut chart =
            Chart::curves(&figure, self.gain.kind, ("games played", FigureKind::Work), series);
        let caution = "Each point rests on few games, so the best ones are partly luck.";
        chart.notes.push(caution.to_owned());
        chart
    }

    fn stakes(&self) -> Chart {
        let mut stakes: Vec<_> = self.search.stakes.iter().collect();
        stakes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let point = |(key, stake): &(String, f64)| Point::new(key, Estimate::point(Some(*stake)));

        let figure = format!("{} at stake", heading(&self.search.figure));
        let mut chart =
            Chart::points(&figure, self.gain.kind, stakes.into_iter().map(point).collect());
        chart.notes.push(
            "What is lost in the worst part of a key's range, beside the tuned part. It is \
             estimated from the search's games, and is not a measurement."
                .to_owned(),
        );
        chart
    }
}
