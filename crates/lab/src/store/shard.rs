//! One of several equal parts of a run.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::spec::Cell;

/// The subfolder of a run that holds its shards by default.
pub const SHARDS: &str = "shards";

/// Part `index` of `count`, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    pub const MAX_COUNT: u64 = 100_000;

    /// Its share of the games of cell number `position`, in whole deals.
    pub fn games(self, position: usize, cell: &Cell) -> Range<u64> {
        let per_deal = cell.games_per_deal();
        // Turning the order from cell to cell spreads the odd deals over all shards.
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

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if index < count && count <= Self::MAX_COUNT => {
                Ok(Self { index, count })
            }
            _ => Err(format!(
                "write I/N with I from 0 to N-1 and N at most {}, such as 0/4 to 3/4",
                Self::MAX_COUNT
            )),
        }
    }
}
