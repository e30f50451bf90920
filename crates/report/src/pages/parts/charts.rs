//! Charts side by side.

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};

use super::note;
use crate::chart::Chart;

/// Three charts fit a wide window, and one is readable on a phone.
const CHART_WIDTH: f64 = 380.0;

/// Charts under a heading and over their notes, or nothing if there are none.
pub fn charts(heading: &str, charts: &[Chart]) -> Markup {
    let notes = charts.iter().flat_map(|chart| &chart.notes).unique().join(" ");
    html! {
        @if !charts.is_empty() {
            h2 { (heading) }
            div.charts {
                @for chart in charts { (figure(chart)) }
            }
            @if !notes.is_empty() { (note(&notes)) }
        }
    }
}

fn figure(chart: &Chart) -> Markup {
    let panels = chart.pictures(CHART_WIDTH);
    html! {
        figure.panels[panels.len() > 1] {
            figcaption { (chart.figure) }
            @for svg in &panels { (PreEscaped(svg)) }
        }
    }
}
