//! The stones as a manager gives them: by owner, and not always in the order played.

/// More than any board holds.
const MAX_STONES: usize = 10_000;

type Xy = [i64; 2];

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

    /// The stones as the moves of a game in which it is our turn.
    pub fn in_order(&self) -> Result<Vec<Xy>, String> {
        let (own, enemy) = (self.own.len(), self.enemy.len());
        let colours = match enemy.checked_sub(own) {
            Some(0) => [&self.own, &self.enemy],
            Some(1) => [&self.enemy, &self.own],
            _ => return Err(format!("it cannot be my turn with {own} stones against {enemy}")),
        };
        Ok((0..own + enemy).map(|turn| colours[turn % 2][turn / 2]).collect())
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
