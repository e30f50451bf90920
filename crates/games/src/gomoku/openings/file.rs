//! A file of openings: one a line, with `#` for comments, or the games of a `.psq` or SGF file.

use arena_core::model::{InputError, Lookup, Params, Problem};

use super::balanced;
use crate::gomoku::notation::moves::{FORMS, pairs, read_moves};
use crate::gomoku::notation::read_records;
use crate::gomoku::notation::record::{Record, StatedRule};
use crate::gomoku::rules::{Board, MAX_POINTS, Rule, Sequence};

const MAX_OPENINGS: usize = 1_000_000;

/// Takes the board and the rule from a record, and refuses numbers that would be misread.
pub(crate) fn resolve(setup: &mut Params, lookup: &mut Lookup) -> Result<(), Problem> {
    let Some(file) = setup.attachment("openings").cloned() else {
        let keys = ["opening_numbers", "opening_moves"];
        if let Some(key) = keys.into_iter().find(|key| setup.is_given(key)) {
            lookup.note(format!("`{key}` has no effect without `openings`"));
        }
        return Ok(());
    };
    if setup.is_given("opening_stones") {
        lookup.note("`opening_stones` has no effect, as `openings` names a file");
    }
    setup.mark_unused("opening_stones");
    if file.text() == balanced::BUNDLED {
        return check_bundled(setup, lookup);
    }

    match read_records(file.text()) {
        Some(Ok(records)) => adopt_setup(setup, &records)
            .map_err(|cause| Problem::new("openings", cause.at(file.name()))),
        // The error is reported when the openings are read.
        Some(Err(_)) => Ok(()),
        None if setup.is_given("opening_numbers") => Ok(()),
        None => check_offsets(file.name(), file.text(), setup.int("size"), lookup),
    }
}

/// Takes the size and the rule that the records state, unless the spec sets them.
fn adopt_setup(setup: &mut Params, records: &[Record]) -> Result<(), InputError> {
    if let Some(size) = records.first().and_then(|record| record.size) {
        setup.set_default("size", size as i64);
    }
    if !setup.is_given("rule")
        && let Some(rule) = common_rule(records)?
    {
        setup.set("rule", rule.name());
    }
    Ok(())
}

/// The one rule of all records that state any.
fn common_rule(records: &[Record]) -> Result<Option<Rule>, InputError> {
    let mut common: Option<Rule> = None;
    for record in records {
        let cause = match (&record.rule, common) {
            (None, _) => continue,
            (Some(StatedRule::Unknown(name)), _) => format!("the rule RU[{name}] is not known"),
            (Some(StatedRule::Known(rule)), Some(earlier)) if *rule != earlier => {
                format!("this game is {}, and an earlier one {}", rule.name(), earlier.name())
            }
            (Some(StatedRule::Known(rule)), _) => {
                common = Some(*rule);
                continue;
            }
        };
        let fix = "set `rule` to freestyle, standard or renju";
        return Err(format!("line {}: {cause}; {fix}", record.line).into());
    }
    Ok(common)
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
    for (x, y) in lines(text).flat_map(|(_, line)| pairs(line)) {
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
pub(crate) struct Reader {
    size: usize,
    rule: Rule,
    /// What a number 0 stands for.
    origin: i64,
    most_moves: usize,
}

impl Reader {
    pub fn new(size: usize, rule: Rule, setup: &Params) -> Self {
        let origin = match setup.optional_text("opening_numbers") {
            Some("from-0") => 0,
            Some("from-1") => -1,
            _ => size as i64 / 2,
        };
        let most_moves =
            setup.optional_int("opening_moves").map_or(MAX_POINTS, |most| most as usize);
        Self { size, rule, origin, most_moves }
    }

    pub fn read(self, text: &str) -> Result<Vec<Sequence>, InputError> {
        let mut openings = Vec::new();
        if let Some(records) = read_records(text) {
            for record in records? {
                self.add(&mut openings, record.line, record.into_sequence(self.size))?;
            }
        } else {
            for (number, line) in lines(text) {
                let moves = read_moves(line, self.size, self.origin);
                self.add(&mut openings, number, moves.map(Sequence::black_first))?;
            }
        }

        if openings.is_empty() {
            return Err(format!("it holds no opening; on each line {FORMS}").into());
        }
        Ok(openings)
    }

    /// Adds what was read on a line, unless that has no move.
    fn add(
        self,
        openings: &mut Vec<Sequence>,
        line: usize,
        read: Result<Sequence, InputError>,
    ) -> Result<(), InputError> {
        let opening = read
            .and_then(|opening| self.shorten_and_check(opening))
            .map_err(|cause| cause.at(format!("line {line}")))?;
        if openings.len() == MAX_OPENINGS {
            return Err(format!("it is over the limit of {MAX_OPENINGS} openings; split it").into());
        }
        if !opening.moves.is_empty() {
            openings.push(opening);
        }
        Ok(())
    }

    fn shorten_and_check(self, mut opening: Sequence) -> Result<Sequence, InputError> {
        opening.moves.truncate(self.most_moves);
        let last = opening.moves.len();
        if last > 0 && Board::from_sequence(self.size, self.rule, &opening)?.is_over() {
            return Err(format!(
                "move {last} ends the game; shorten the opening, or set `opening_moves`"
            )
            .into());
        }
        Ok(opening)
    }
}
