use arena_core::model::{Rng, Team};
use arena_lab::table::{Column, FigureKind};

use super::labels::{LabelValue, Labels};
use super::scale::Scale;
use super::sweep::Sweep;

/// Rows of words, with `-` for a parameter that a row lacks.
fn labels(columns: &str, rows: &[&str]) -> Labels {
    let value = |word: &str| {
        (word != "-").then(|| LabelValue { text: word.to_owned(), number: word.parse().ok() })
    };
    let column = |name| match name {
        "agent" => Column::name_of(Team::Agent),
        _ => Column::label(name),
    };
    Labels {
        columns: columns.split(' ').map(column).collect(),
        rows: rows.iter().map(|row| row.split(' ').map(value).collect()).collect(),
    }
}

fn ticks(scale: &Scale) -> String {
    scale.ticks.iter().map(|tick| &*tick.label).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_longest_sweep_is_the_axis_and_a_baseline_joins_each_panel() {
    let mut rows = Vec::new();
    for ghosts in [1, 2] {
        rows.push(format!("reflex {ghosts} -"));
        for agent in ["minimax", "expectimax"] {
            rows.extend([3, 1, 2].map(|depth| format!("{agent} {ghosts} {depth}")));
        }
    }

    let labels = labels("agent ghosts depth", &rows.iter().map(|row| &**row).collect::<Vec<_>>());
    let sweep = Sweep::find(&labels, None).unwrap();
    assert_eq!((&*sweep.title, sweep.hidden), ("depth", 0));
    assert_eq!(sweep.series, ["reflex", "minimax", "expectimax"]);
    assert_eq!(sweep.panels[1].title, "ghosts=2");
    assert_eq!(sweep.panels[1].curves, [vec![7], vec![9, 10, 8], vec![12, 13, 11]]);
    assert_eq!(Sweep::find(&labels, Some("Ghosts")).unwrap().title, "ghosts");
}

#[test]
fn numbers_that_are_not_swept_give_no_curve() {
    assert!(Sweep::find(&labels("agent budget", &["tree 2000", "expert 0"]), None).is_none());
    assert!(Sweep::find(&labels("agent training_seed", &["td 1", "td 2"]), None).is_none());
}

#[test]
fn a_sweep_gets_a_log_axis_only_where_it_grows_by_factors() {
    let episodes = Scale::of_sweep(vec![0.0, 100.0, 1e3, 1e4, 1e6]);
    assert_eq!((&*episodes.title("x"), &*ticks(&episodes)), ("x (log scale)", "0 100 1k 10k 1M"));
    let places = [0.0, 100.0, 1e4, 1e6].map(|value| episodes.place(value, [0.0, 100.0]).round());
    assert_eq!(places, [0.0, 20.0, 60.0, 100.0]);
    let sizes = Scale::of_sweep((2..=40).map(f64::from).collect());
    assert_eq!((&*sizes.title("x"), &*ticks(&sizes)), ("x", "10 20 30 40"));
}

#[test]
fn figures_get_round_ticks() {
    let of = |kind, values: &[f64]| ticks(&Scale::of_figure(kind, values));
    assert_eq!(of(FigureKind::Rate, &[0.67, 1.0]), "60% 70% 80% 90% 100%");
    assert_eq!(of(FigureKind::Rate, &[1.0]), "0% 20% 40% 60% 80% 100%");
    assert_eq!(of(FigureKind::Score, &[-480.0, 1300.0]), "−500 0 500 1,000 1,500");
    assert_eq!(of(FigureKind::Score, &[-9.0, 1750.0]), "0 500 1,000 1,500 2,000");
    assert_eq!(of(FigureKind::Work, &[30.0, 2e4]), "10 100 1k 10k 100k");
}

#[test]
fn any_values_get_a_few_ticks_and_a_place() {
    let mut rng = Rng::from_seed(1);
    for _ in 0..5000 {
        let mut number = || (rng.below(21) as f64 - 5.0) * 10_f64.powi(rng.below(24) as i32 - 10);
        let base = number();
        let count = 1 + number().abs() as usize % 20;
        let values: Vec<_> = (0..count).map(|_| base + number()).collect();
        let kinds =
            [FigureKind::Score, FigureKind::Work].map(|kind| Scale::of_figure(kind, &values));
        for scale in kinds.into_iter().chain([Scale::of_sweep(values.clone())]) {
            assert!(scale.ticks.len() <= 12, "{scale:?}");
            let is_placed = |&value: &f64| (0.0..=1.0).contains(&scale.place(value, [0.0, 1.0]));
            assert!(values.iter().all(is_placed), "{values:?} on {scale:?}");
        }
    }
}
