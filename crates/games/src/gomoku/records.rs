//! Game records as other programs save them: Piskvork's `.psq`, and Smart Game Format.

mod psq;
mod sgf;

use arena_core::model::Value;

use super::{MAX_POINTS, MAX_SIZE, MIN_SIZE, Point, Rule};

/// One game of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Record {
    /// The line on which it begins.
    pub line: usize,
    size: Option<usize>,
    rule: Option<Rule>,
    /// Black first, from 0 at the top left.
    moves: Vec<Point>,
}

/// The games in a text, or `None` if it is in neither format. Its first line tells.
pub(super) fn read(text: &str) -> Option<Result<Vec<Record>, String>> {
    let start = text.trim_start();
    let after_bracket = start.strip_prefix('(').map(str::trim_start);
    if after_bracket.is_some_and(|rest| rest.is_empty() || rest.starts_with(';')) {
        Some(sgf::read(text))
    } else {
        psq::is_header(start).then(|| psq::read(text))
    }
}

impl Record {
    /// The keys of the set-up that the record states.
    pub fn setup(&self) -> Vec<(&'static str, Value)> {
        let size = self.size.map(|size| ("size", Value::Int(size as i64)));
        size.into_iter().chain(self.rule.map(|rule| ("rule", rule.name().into()))).collect()
    }

    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// The moves, on a board that must be the record's own.
    pub fn moves_on(&self, size: usize) -> Result<&[Point], String> {
        match self.size.filter(|&own| own != size) {
            Some(own) => Err(format!(
                "this game is on a {own}x{own} board, not {size}x{size}; set `size = {own}`"
            )),
            None => Ok(&self.moves),
        }
    }

    /// Takes a size such as `15`, or `15x15` with that separator.
    fn set_size(&mut self, text: &str, separator: char) -> Result<(), String> {
        let (width, height) = text.split_once(separator).unwrap_or((text, text));
        let size = width.trim().parse().ok().filter(|_| width.trim() == height.trim());
        self.size = size.filter(|size| (MIN_SIZE..=MAX_SIZE).contains(size));
        self.size.map(drop).ok_or_else(|| {
            format!("the board must be square, with a side from {MIN_SIZE} to {MAX_SIZE}")
        })
    }

    /// The point in column `x` and row `y`, from 0.
    fn point(&self, x: i64, y: i64) -> Option<Point> {
        Point::on_board(x, y, self.size.unwrap_or(MAX_SIZE))
    }

    fn push(&mut self, point: Point) -> Result<(), String> {
        if self.moves.len() == MAX_POINTS {
            return Err("there are more moves than points".to_owned());
        }
        self.moves.push(point);
        Ok(())
    }
}
