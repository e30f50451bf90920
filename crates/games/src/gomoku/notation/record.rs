//! One game of a file that another program saved.

use arena_core::model::{InputError, Value};

use crate::gomoku::rules::{MAX_POINTS, MAX_SIZE, MIN_SIZE, Point, Rule, Sequence};

/// The rule that a record names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StatedRule {
    Known(Rule),
    Unknown(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    /// The line on which it begins.
    pub line: usize,
    pub size: Option<usize>,
    pub rule: Option<StatedRule>,
    pub sequence: Sequence,
}

impl Record {
    pub fn new(line: usize) -> Self {
        Self { line, size: None, rule: None, sequence: Sequence::black_first(Vec::new()) }
    }

    /// The keys of the set-up that the record states.
    pub fn setup(&self) -> Vec<(&'static str, Value)> {
        let mut setup = Vec::new();
        if let Some(size) = self.size {
            setup.push(("size", Value::Int(size as i64)));
        }
        if let Some(StatedRule::Known(rule)) = &self.rule {
            setup.push(("rule", rule.name().into()));
        }
        setup
    }

    pub fn unknown_rule(&self) -> Option<&str> {
        match &self.rule {
            Some(StatedRule::Unknown(name)) => Some(name),
            _ => None,
        }
    }

    /// The moves, on a board that must be the record's own.
    pub fn into_sequence(self, size: usize) -> Result<Sequence, InputError> {
        match self.size {
            Some(own) if own != size => Err(InputError::new(format!(
                "this game is on a {own}x{own} board, not {size}x{size}; set `size = {own}`"
            ))),
            _ => Ok(self.sequence),
        }
    }

    /// Takes a size such as `15`, or `15x15` with that separator.
    pub(super) fn set_size(&mut self, text: &str, separator: char) -> Result<(), InputError> {
        let (width, height) = text.split_once(separator).unwrap_or((text, text));
        match width.trim().parse() {
            Ok(size @ MIN_SIZE..=MAX_SIZE) if width.trim() == height.trim() => {
                self.size = Some(size);
                Ok(())
            }
            _ => {
                Err(format!("the board must be square, with a side from {MIN_SIZE} to {MAX_SIZE}")
                    .into())
            }
        }
    }

    /// The point in column `x` and row `y`, from 0.
    pub(super) fn point(&self, x: i64, y: i64) -> Option<Point> {
        Point::on_board(x, y, self.size.unwrap_or(MAX_SIZE))
    }

    pub(super) fn push(&mut self, point: Point) -> Result<(), InputError> {
        if self.sequence.moves.len() == MAX_POINTS {
            return Err("there are more moves than points".into());
        }
        self.sequence.moves.push(point);
        Ok(())
    }
}
