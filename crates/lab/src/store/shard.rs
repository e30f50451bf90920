//! One of several equal parts of a run.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::layout::SHARDS;
use crate::spec::Cell;

/// Part `index` of `count`, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part it is.
    pub index: u64,
    /// How many parts there are.
    pub count: u64,
}

impl Shard {
    /// A run that is not split.
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    /// The most parts that a run can have.
    pub const MAX_COUNT: u64 = 100_000;

    /// Its share of the games of cell number `position`, in whole deals.
    pub fn games(self, position: usize, cell: &Cell) -> Range<u64> {
        let per_deal = cell.games_per_deal();
        // Rotating the order from cell to cell spreads the odd deals over all shards.
        let part = (self.index + position as u64) % self.count;
        if cell.is_sequential() {
            // Any later share would have to train, and to play all the games before it.
            return 0..if part == 0 { cell.runs } else { 0 };
        }

        let bound = |part: u64| cell.runs / per_deal * part / self.count * per_deal;
        bound(part)..bound(part + 1)
    }

    /// Its default folder within a run's.
    pub fn folder(self, run: &Path) -> PathBuf {
        run.join(SHARDS).join(format!("{}-of-{}", self.index, self.count))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

/// A text names no shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write I/N with I from 0 to N-1 and N at most {}, such as 0/4 to 3/4", Shard::MAX_COUNT)]
pub struct ParseShardError;

impl FromStr for Shard {
    type Err = ParseShardError;

    fn from_str(text: &str) -> Result<Self, ParseShardError> {
        let parse = |number: &str| number.trim().parse().map_err(|_| ParseShardError);
        let (index, count) = text.split_once('/').ok_or(ParseShardError)?;
        let shard = Self { index: parse(index)?, count: parse(count)? };
        let is_valid = shard.index < shard.count && shard.count <= Self::MAX_COUNT;
        if is_valid { Ok(shard) } else { Err(ParseShardError) }
    }
}
