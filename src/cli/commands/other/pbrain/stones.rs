//! The stones as a manager gives them: by owner, and not always in the order played.

use arena_core::model::Json;

use super::filler::idlest_point;

/// More than any board holds.
const MAX_STONES: usize = 10_000;

pub(super) type Xy = [i64; 2];

#[derive(Clone, Default)]
pub(super) struct Stones {
    own: Vec<Xy>,
    enemy: Vec<Xy>,
}

impl Stones {
    /// Reads the lines that follow `BOARD`, up to `DONE` even if one is bad.
    pub fn read(lines: &mut impl Iterator<Item = String>) -> Result<Self, String> {
        let mut stones = Ok(Self::default());
        for (count, line) in lines.enumerate() {
            if line == "DONE" {
                return stones;
            }
            stones = stones.and_then(|mut stones| {
                match numbers(&line)? {
                    _ if count == MAX_STONES => return Err("there are too many stones".to_owned()),
                    [x, y, 1] => stones.own.push([x, y]),
                    [x, y, 2] => stones.enemy.push([x, y]),
                    _ => return Err(format!("the owner in {line} must be 1 or 2")),
                }
                Ok(stones)
            });
        }

        Err("BOARD must end with DONE".to_owned())
    }

    pub fn with_own(mut self, point: Xy) -> Self {
        self.own.push(point);
        self
    }

    pub fn with_enemy(&self, point: Xy) -> Self {
        Self { own: self.own.clone(), enemy: [&self.enemy[..], &[point]].concat() }
    }

    pub fn take_back(&mut self, point @ [x, y]: Xy) -> Result<String, String> {
        for stones in [&mut self.own, &mut self.enemy] {
            if let Some(index) = stones.iter().position(|stone| *stone == point) {
                stones.remove(index);
                return Ok("OK".to_owned());
            }
        }
        Err(format!("there is no stone at {x},{y}"))
    }

    /// The stones of a game in which it is our turn: if need be with more for one side, which the
    /// manager never hears of.
    pub fn evened(&self, size: i64) -> Result<Self, String> {
        let mut seen = std::collections::HashSet::new();
        for &point @ [x, y] in self.own.iter().chain(&self.enemy) {
            if !point.iter().all(|place| (0..size).contains(place)) {
                return Err(format!("{x},{y} is off the board"));
            }
            if !seen.insert(point) {
                return Err(format!("there are two stones at {x},{y}"));
            }
        }

        let mut even = self.clone();
        while !matches!(even.enemy.len().checked_sub(even.own.len()), Some(0 | 1)) {
            let point = idlest_point(size, [&even.own, &even.enemy]);
            let fewer =
                if even.own.len() > even.enemy.len() { &mut even.enemy } else { &mut even.own };
            fewer.insert(0, point.ok_or("one side has too many stones for a game of this size")?);
        }
        Ok(even)
    }

    /// Black's stones and white's, once they are [`Stones::evened`].
    fn colours(&self) -> [&[Xy]; 2] {
        if self.own.len() == self.enemy.len() {
            [&self.own, &self.enemy]
        } else {
            [&self.enemy, &self.own]
        }
    }

    /// The stones as moves, in the order that each side's were given.
    pub fn moves(&self) -> Json {
        let turns = 0..self.own.len() + self.enemy.len();
        turns.map(|turn| Json::from(self.colours()[turn % 2][turn / 2])).collect()
    }

    /// The stones as rows of `x`, `o` and `.`.
    pub fn diagram(&self, size: i64) -> Json {
        let sign = |point: Xy| match self.colours().map(|stones| stones.contains(&point)) {
            [true, _] => 'x',
            [_, true] => 'o',
            _ => '.',
        };
        (0..size).map(|y| (0..size).map(|x| sign([x, y])).collect::<String>()).collect()
    }
}

/// `N` whole numbers with commas between them.
pub(super) fn numbers<const N: usize>(text: &str) -> Result<[i64; N], String> {
    let numbers: Option<Vec<_>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| {
        let shape = ["a number", "x,y", "x,y,owner"][N - 1];
        format!("expected {shape}, not `{}`", text.escape_debug())
    })
}
