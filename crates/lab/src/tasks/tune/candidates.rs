//! Where candidates come from: the first ones from all over the ranges, and later ones from those
//! that did well.

use arena_core::model::Rng;

use crate::spec::TunedKey;

/// One in this many of the first candidates lies near the start, at most so far from it.
const NEAR_START_ONE_IN: usize = 2;
const MAX_START_DISTANCE: f64 = 0.45;
/// The share of a round that plays again in the next, and the share that may be parents.
const SURVIVOR_SHARE: f64 = 0.3;
const PARENT_SHARE: f64 = 0.4;
/// How much of the way from its parent to the [`centre`] a child goes.
const CENTRE_PULL: f64 = 0.3;
/// How much of the difference between two others it then moves by, as in differential evolution.
/// Steps thus follow a ridge, and shorten as the good candidates converge.
const DIFFERENCE_WEIGHT: f64 = 0.5;
/// The share of its keys in which a child differs from its parent is one of these.
const MUTATION_RATES: [f64; 2] = [0.4, 1.0];

/// A position from 0 to 1 for each key.
pub(super) type Point = Vec<f64>;

/// The start, some points near it, and the rest spread out.
pub(super) fn first_round(
    keys: &[TunedKey],
    start: Option<&Point>,
    count: usize,
    rng: &mut Rng,
) -> Vec<Point> {
    let mut points = Vec::new();
    if let Some(start) = start {
        points.push(start.clone());
        points.extend((1..count / NEAR_START_ONE_IN).map(|_| near(keys, start, rng)));
    }

    points.extend(latin_hypercube(keys, count - points.len(), rng));
    points
}

/// The best of `ranked`, and children of the good ones.
pub(super) fn next_round(
    keys: &[TunedKey],
    ranked: &[Point],
    count: usize,
    rng: &mut Rng,
) -> Vec<Point> {
    let mut points = ranked[..(SURVIVOR_SHARE * count as f64) as usize].to_vec();
    let centre = centre(keys, ranked);
    points.resize_with(count, || child(keys, ranked, &centre, rng));
    points
}

/// The mean of the best of `ranked`, with their most common choices. Their noise averages out in it.
pub(super) fn centre(keys: &[TunedKey], ranked: &[Point]) -> Point {
    let best = &ranked[..(SURVIVOR_SHARE * ranked.len() as f64).ceil() as usize];
    let position = |(index, key): (usize, &TunedKey)| {
        let positions = || best.iter().map(|point| point[index]);
        let mean = positions().sum::<f64>() / best.len() as f64;
        let Some(choices) = key.choices() else { return mean };

        let choice = |position: f64| (position * choices as f64) as usize;
        let votes = |&own: &f64| positions().filter(|&other| choice(other) == choice(own)).count();
        positions().rev().max_by_key(votes).unwrap_or(mean)
    };

    keys.iter().enumerate().map(position).collect()
}

fn near(keys: &[TunedKey], start: &Point, rng: &mut Rng) -> Point {
    let distance = MAX_START_DISTANCE * rng.unit();
    let moved = |(key, &position): (&TunedKey, &f64)| match key.choices() {
        Some(_) if rng.unit() < distance => rng.unit(),
        Some(_) => position,
        None => (position + distance * (2.0 * rng.unit() - 1.0)).clamp(0.0, 1.0),
    };

    keys.iter().zip(start).map(moved).collect()
}

/// Each key's range is cut into `count` parts, and each part is used once.
fn latin_hypercube(keys: &[TunedKey], count: usize, rng: &mut Rng) -> Vec<Point> {
    let mut points = vec![Point::new(); count];
    for _ in keys {
        let mut parts: Vec<_> = (0..count).collect();
        rng.shuffle(&mut parts);
        for (point, part) in points.iter_mut().zip(parts) {
            point.push((part as f64 + rng.unit()) / count as f64);
        }
    }

    points
}

fn child(keys: &[TunedKey], ranked: &[Point], centre: &Point, rng: &mut Rng) -> Point {
    // The product of two draws favours the very best.
    let mut draw =
        || &ranked[(PARENT_SHARE * ranked.len() as f64 * rng.unit() * rng.unit()) as usize];
    let parent = draw();
    let from = draw();
    let to = draw();
    let mutation_rate = rng.pick(&MUTATION_RATES);

    let position = |(index, key): (usize, &TunedKey)| match key.choices() {
        Some(_) if rng.unit() < CENTRE_PULL => to[index],
        None if rng.unit() < mutation_rate => {
            let pulled = parent[index] + CENTRE_PULL * (centre[index] - parent[index]);
            (pulled + DIFFERENCE_WEIGHT * (to[index] - from[index])).clamp(0.0, 1.0)
        }
        _ => parent[index],
    };
    keys.iter().enumerate().map(position).collect()
}
