//! A file of openings: one a line, with `#` for comments, or the games of a `.psq` or SGF file.

use std::collections::HashMap;

use arena_core::model::{Lookup, Param, Params, Problem};

use super::notation::{self, FORMS};
use super::{Board, MAX_POINTS, Point, Rule, balanced, records};

const MAX_OPENINGS: usize = 1_000_000;

pub(super) fn params() -> [Param; 3] {
    let numbers = "Whether a line's numbers are offsets from the centre, or count from the corner";
    [
        Param::file(
            "openings",
            "Openings to play in turn instead: `balanced`, or a file (lines, .psq, SGF)",
        )
        .or_bundled("balanced", balanced::BUNDLED),
        Param::choice("opening_numbers", &["offsets", "from-0", "from-1"], numbers)
            .computed_default("offsets"),
        Param::int("opening_moves", 1..=MAX_POINTS as i64, "How many moves of each are used")
            .computed_default("all"),
    ]
}

/// Takes the board and the rule from a record, and refuses numbers that would be misread.
pub(super) fn resolve(setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    let Some(file) = setup.attachment("openings").cloned() else {
        let stray =
            ["opening_numbers", "opening_moves"].into_iter().find(|key| setup.is_given(key));
        stray.inspect(|key| lookup.note(format!("`{key}` has no effect without `openings`")));
        return Ok(());
    };
    if setup.is_given("opening_stones") {
        lookup.note("`opening_stones` has no effect, as `openings` names a file");
    }
    setup.mark_unused("opening_stones");
    if file.text() == balanced::BUNDLED {
        return check_bundled(setup, lookup);
    }

    match records::read(file.text()) {
        Some(records) => {
            let stated = records.iter().flatten().take(1).flat_map(records::Record::setup);
            stated.for_each(|(key, value)| setup.set_default(key, value));
            Ok(())
        }
        None if setup.is_given("opening_numbers") => Ok(()),
        None => check_offsets(file.name(), file.text(), setup.int("size"), lookup),
    }
}

fn check_bundled(setup: &Params, lookup: &mut Lookup) -> Result<(), Problem> {
    let size = setup.int("size");
    if size < balanced::SIDE as i64 {
        let message = format!("the balanced openings need a `size` of {} or more", balanced::SIDE);
        return Err(Problem::new("openings", message));
    }

    if size != 15 || setup.text("rule") != "freestyle" {
        lookup.note(
            "the bundled openings are balanced for 15x15 freestyle; `arena openings` makes others",
        );
    }
    Ok(())
}

/// Offsets and points look alike until a number is negative. Openings lie near the centre, so the
/// reading that puts them nearer is the likely one.
fn check_offsets(name: &str, text: &str, size: i64, lookup: &mut Lookup) -> Result<(), Problem> {
    let mut as_offsets = 0;
    let mut as_points = 0;
    let mut has_centre = false;
    for (x, y) in lines(text).flat_map(|(_, line)| notation::pairs(line)) {
        if x < 0 || y < 0 {
            return Ok(());
        }
        as_offsets += x + y;
        as_points += (x - size / 2).abs() + (y - size / 2).abs();
        has_centre |= (x, y) == (0, 0);
    }

    let choices = "`opening_numbers = \"from-0\"` or \"from-1\" for points from the top left";
    if as_offsets > 0 && as_points <= as_offsets {
        let message = format!(
            "{name} is ambiguous: no number is negative, and as offsets from the centre its stones \
             lie far out; set {choices}, or \"offsets\""
        );
        return Err(Problem::new("openings", message));
    }
    if as_offsets > 0 && !has_centre {
        lookup.note(format!("{name} is read as offsets from the centre; set {choices}"));
    }

    Ok(())
}

/// The numbered lines without their comments. A spreadsheet's error only looks like one, and stays
/// to be refused.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    const ERRORS: [&str; 6] = ["DIV/0!", "N/A", "NAME?", "NUM!", "REF!", "VALUE!"];
    (1..).zip(text.lines().map(|line| match line.split_once('#') {
        Some((moves, rest)) if !ERRORS.iter().any(|error| rest.starts_with(error)) => moves,
        _ => line,
    }))
}

/// How a file is read.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    size: usize,
    rule: Rule,
    /// What a number 0 stands for.
    origin: i64,
    most_moves: usize,
}

impl Reader {
    pub fn new(size: usize, rule: Rule, setup: &Params) -> Self {
        let origin = match setup.get("opening_numbers").map(|_| setup.text("opening_numbers")) {
            Some("from-0") => 0,
            Some("from-1") => -1,
            _ => size as i64 / 2,
        };
        let most_moves = setup.get("opening_moves").map(|_| setup.int("opening_moves") as usize);
        Self { size, rule, origin, most_moves: most_moves.unwrap_or(MAX_POINTS) }
    }

    pub fn read(self, text: &str) -> Result<Vec<Vec<Point>>, String> {
        let mut openings = Vec::new();
        let mut add = |line: usize, moves: Result<Vec<Point>, String>| {
            let opening = moves.and_then(|moves| self.check(moves));
            let opening = opening.map_err(|cause| format!("line {line}: {cause}"))?;
            if openings.len() == MAX_OPENINGS {
                return Err(format!("it is over the limit of {MAX_OPENINGS} openings; split it"));
            }
            openings.extend((!opening.is_empty()).then_some(opening));
            Ok(())
        };

        match records::read(text) {
            Some(records) => records?.iter().try_for_each(|record| {
                add(record.line, record.moves_on(self.size).map(<[Point]>::to_vec))
            }),
            None => lines(text).try_for_each(|(number, line)| {
                add(number, notation::read_moves(line, self.size, self.origin))
            }),
        }?;

        if openings.is_empty() {
            return Err(format!("it holds no opening; on each line {FORMS}"));
        }
        Ok(openings)
    }

    fn check(self, mut moves: Vec<Point>) -> Result<Vec<Point>, String> {
        moves.truncate(self.most_moves);
        if !moves.is_empty() && Board::from_moves(self.size, self.rule, &moves)?.is_over() {
            let last = moves.len();
            return Err(format!(
                "move {last} ends the game; shorten the opening, or set `opening_moves`"
            ));
        }
        Ok(moves)
    }
}

/// For each opening, the first one with the same stones, in whatever order they were played.
pub(super) fn first_alike(openings: &[Vec<Point>]) -> Vec<u64> {
    let mut firsts = HashMap::new();
    let first = |(opening, number): (&Vec<Point>, u64)| {
        let mut stones: Vec<_> =
            opening.iter().copied().zip([0_u8, 1].into_iter().cycle()).collect();
        stones.sort();
        *firsts.entry(stones).or_insert(number)
    };
    openings.iter().zip(0..).map(first).collect()
}
