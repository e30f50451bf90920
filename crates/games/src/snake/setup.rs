//! The keys of a spec's `[setup]`, and how they become a game.

use std::ops::RangeInclusive;

use arena_core::model::{Lookup, Param, Params, Problem, Value};

use super::rules::{MAX_SIDE, Snake};

const SIDES: RangeInclusive<i64> = 2..=MAX_SIDE as i64;
const HUNGRY_STEPS: RangeInclusive<i64> = 1..=1_000_000_000;

pub(super) fn params() -> Vec<Param> {
    let hunger = "A snake starves after this many steps without food";
    vec![
        Param::int("size", SIDES, "The side of a square board").default(10),
        Param::int("width", SIDES, "The number of columns").computed_default("size"),
        Param::int("height", SIDES, "The number of rows").computed_default("size"),
        Param::int("max_hungry_steps", HUNGRY_STEPS, hunger).computed_default("cells²"),
    ]
}

/// Computes the defaults.
pub(super) fn resolve(setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    if setup.is_given("width") && setup.is_given("height") {
        if setup.is_given("size") {
            lookup.note("`size` has no effect, as `width` and `height` are both set");
        }
        setup.mark_unused("size");
    }

    let size = setup.int("size");
    setup.set_default("width", size);
    setup.set_default("height", size);

    let area = setup.int("width").saturating_mul(setup.int("height"));
    setup.set_default("max_hungry_steps", area.saturating_pow(2));
    Ok(())
}

/// A set-up may come from a saved run, so its ranges are checked again.
pub(super) fn build(setup: &Params) -> Result<Snake, Problem> {
    let width = int_within(setup, "width", SIDES)?;
    let height = int_within(setup, "height", SIDES)?;
    let max_hungry_steps = int_within(setup, "max_hungry_steps", HUNGRY_STEPS)?;
    Ok(Snake::with_sides(width as usize, height as usize, max_hungry_steps as u32))
}

fn int_within(setup: &Params, key: &str, range: RangeInclusive<i64>) -> Result<i64, Problem> {
    match setup.get(key) {
        Some(&Value::Int(value)) if range.contains(&value) => Ok(value),
        _ => {
            let (min, max) = range.into_inner();
            Err(Problem::new(key, format!("`{key}` must be from {min} to {max}")))
        }
    }
}
