//! The position as the engine holds it: the shapes and threats of both colours on every point.

use super::network::{Network, Sums};
use super::set::PointSet;
use super::shape::{Shape, ShapeTable};
use super::threat::{Cross, CrossTable, Threat};
use crate::games::gomoku::point::{Direction, LINES};
use crate::games::gomoku::stones::Stones;
use crate::games::gomoku::{Board, Colour, Point, Rule, renju};

/// Cells wrap around at this length, which leaves a dead margin on all sides of any board.
const CELLS: usize = 1024;
/// A move changes at most its own cell and 10 on each line. One more slot is written in passing.
const MAX_CHANGES: usize = 42;

#[derive(Clone, Copy, Default)]
struct PointShapes {
    /// An entry of the [`ShapeTable`] for each direction, from the low byte up.
    shapes: u32,
    crosses: [Cross; 2],
}

#[derive(Clone, Copy, Default)]
struct Change {
    point: Point,
    before: PointShapes,
    after: [Cross; 2],
}

/// What is copied at each move, because that is cheaper than taking it back.
#[derive(Clone, Copy, Default)]
struct Summary {
    hash: u64,
    /// How many points hold each threat but the quiet one, for each colour.
    counts: [[u16; 8]; 2],
    /// The points on which each colour makes at least a four.
    fours: [PointSet; 2],
    /// The points that have a stone nearby.
    near: PointSet,
}

/// The position after one move, and the way back.
#[derive(Clone)]
struct Ply {
    point: Point,
    summary: Summary,
    changes: [Change; MAX_CHANGES],
    changed: usize,
    /// The network's first layer, once an evaluation has needed it.
    sums: Option<Sums>,
}

pub(super) struct Field {
    rule: Rule,
    shapes: ShapeTable,
    crosses: [&'static CrossTable; 2],
    /// Each line as a ring of 32 points, in the form of the shape table's windows.
    lines: [u64; LINES],
    cells: Box<[PointShapes; CELLS]>,
    free: PointSet,
    /// Kept up only for renju.
    stones: Stones,
    /// The empty board, then one entry for each move. Entries past `played` wait to be reused.
    plies: Vec<Ply>,
    played: usize,
}

impl Field {
    pub fn new(size: usize, rule: Rule) -> Self {
        let empty = Ply {
            point: Point::new(size / 2, size / 2),
            summary: Summary::default(),
            changes: [Change::default(); MAX_CHANGES],
            changed: 0,
            sums: Some(Sums::default()),
        };

        let mut field = Self {
            rule,
            shapes: ShapeTable::of(rule),
            crosses: Colour::BOTH.map(|colour| Cross::table(rule.restricts(colour))),
            lines: [0; LINES],
            cells: Box::new([PointShapes::default(); CELLS]),
            free: PointSet::default(),
            stones: Stones::new(size),
            plies: vec![empty],
            played: 0,
        };
        for point in Point::all(size) {
            field.free.flip(point);
            for (line, place) in Direction::ALL.map(|direction| point.on_line(direction)) {
                field.lines[line] |= 3 << (2 * place);
            }
        }

        for point in Point::all(size) {
            let entry = |direction| field.shapes.entry(field.window(point, direction, 0));
            let shapes = u32::from_le_bytes(Direction::ALL.map(entry));
            field.cells[point.index()] = PointShapes { shapes, crosses: field.crosses_of(shapes) };
        }
        field
    }

    /// Takes back and makes moves until this is the position on `board`.
    pub fn follow(&mut self, board: &Board) {
        let pairs = self.plies[1..=self.played].iter().zip(board.moves());
        let shared = pairs.take_while(|(ply, point)| ply.point == **point).count();
        (shared..self.played).for_each(|_| self.undo());
        board.moves()[shared..].iter().for_each(|&point| self.play(point));
    }

    pub fn play(&mut self, point: Point) {
        self.flip(point);
        let colour = self.to_move();
        if self.played + 1 == self.plies.len() {
            self.plies.push(self.plies[0].clone());
        }

        // The plies are set aside so that the new one can be filled while cells are written.
        let mut plies = std::mem::take(&mut self.plies);
        let (earlier, later) = plies.split_at_mut(self.played + 1);
        let ply = &mut later[0];
        (ply.point, ply.sums, ply.summary) = (point, None, earlier[self.played].summary);
        ply.changed = match self.shapes.reach {
            4 => self.reshape::<4>(point, &mut ply.changes),
            _ => self.reshape::<5>(point, &mut ply.changes),
        };

        // One bit for each change and colour whose threat differs, which few do.
        let mut new_threats = [0_u64; 2];
        for (nth, change) in ply.changes[..ply.changed].iter_mut().enumerate() {
            let shapes = self.cell(change.point).shapes;
            let (before, after) = (change.before.crosses, self.crosses_of(shapes));
            self.cells[change.point.index() % CELLS] = PointShapes { shapes, crosses: after };
            change.after = after;
            for (colour, bits) in new_threats.iter_mut().enumerate() {
                let differs = before[colour].threat() != after[colour].threat();
                *bits |= u64::from(differs) << nth;
            }
        }

        for (colour, mut bits) in new_threats.into_iter().enumerate() {
            while bits != 0 {
                ply.summary.count(&ply.changes[bits.trailing_zeros() as usize], colour);
                bits &= bits - 1;
            }
        }

        ply.summary.add_stone(point, colour, self.stones.size());
        self.plies = plies;
        self.played += 1;
    }

    pub fn undo(&mut self) {
        let ply = &self.plies[self.played];
        for change in &ply.changes[..ply.changed] {
            self.cells[change.point.index() % CELLS] = change.before;
        }
        self.played -= 1;
        self.flip(ply.point);
    }

    /// Puts down or lifts the stone of the side to move.
    #[inline]
    fn flip(&mut self, point: Point) {
        let colour = self.to_move();
        for direction in Direction::ALL {
            let (line, place) = point.on_line(direction);
            self.lines[line] ^= 1 << (2 * place + colour.other() as u32);
        }

        self.free.flip(point);
        if self.rule == Rule::Renju {
            self.stones.flip(point, colour);
        }
    }

    /// Looks up the shapes around a new stone, and lists the cells that differ. It has no branch,
    /// as one could not be predicted.
    #[inline]
    fn reshape<const REACH: i32>(
        &mut self,
        point: Point,
        changes: &mut [Change; MAX_CHANGES],
    ) -> usize {
        let centre = &mut self.cells[point.index() % CELLS];
        (changes[0].point, changes[0].before) = (point, *centre);
        centre.shapes = 0;

        let mut changed = 1;
        for direction in Direction::ALL {
            let line = self.window(point, direction, -REACH);
            for nth in 0..2 * REACH {
                let slide = nth + i32::from(nth >= REACH);
                let near = point.along(direction, slide - REACH);
                let cell = &mut self.cells[near.index() % CELLS];
                let entry = self.shapes.entry(line >> (2 * slide));
                (changes[changed].point, changes[changed].before) = (near, *cell);
                let shift = 8 * direction as u32;
                let shapes = cell.shapes & !(0xff << shift) | u32::from(entry) << shift;
                changed += usize::from(cell.shapes != shapes);
                cell.shapes = shapes;
            }
        }

        changed
    }

    /// A line, turned so that the window around the point `steps` further on is in its low bits.
    #[inline]
    fn window(&self, point: Point, direction: Direction, steps: i32) -> u64 {
        let (line, place) = point.on_line(direction);
        let start = place as i32 + steps - self.shapes.reach as i32;
        self.lines[line].rotate_right(2 * start.rem_euclid(32) as u32)
    }

    #[inline]
    fn crosses_of(&self, shapes: u32) -> [Cross; 2] {
        let cross = |colour: usize| {
            let nibbles = shapes >> (4 * colour) & 0x0f0f_0f0f;
            self.crosses[colour][usize::from((nibbles | nibbles >> 12) as u16)]
        };
        [cross(0), cross(1)]
    }

    #[inline]
    fn cell(&self, point: Point) -> &PointShapes {
        &self.cells[point.index() % CELLS]
    }

    #[inline]
    fn summary(&self) -> &Summary {
        &self.plies[self.played].summary
    }

    #[inline]
    pub fn played(&self) -> usize {
        self.played
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.played == self.stones.size().pow(2)
    }

    #[inline]
    pub fn to_move(&self) -> Colour {
        Colour::after(self.played)
    }

    /// The last move and the one before it. The centre stands in for moves before the first.
    #[inline]
    pub fn last_moves(&self) -> [Point; 2] {
        [0, 1].map(|back| self.plies[self.played.saturating_sub(back)].point)
    }

    #[inline]
    pub fn hash(&self) -> u64 {
        self.summary().hash
    }

    #[inline]
    pub fn cross(&self, point: Point, colour: Colour) -> Cross {
        self.cell(point).crosses[colour as usize]
    }

    #[inline]
    pub fn threat(&self, point: Point, colour: Colour) -> Threat {
        self.cross(point, colour).threat()
    }

    /// How many points give a colour just this threat, which is not the quiet one.
    #[inline]
    pub fn count(&self, colour: Colour, threat: Threat) -> u16 {
        self.summary().counts[colour as usize][threat as usize]
    }

    /// The points on which a colour makes at least a four.
    #[inline]
    pub fn fours(&self, colour: Colour) -> &PointSet {
        &self.summary().fours[colour as usize]
    }

    #[inline]
    pub fn has_four(&self, colour: Colour) -> bool {
        self.summary().counts[colour as usize][Threat::Four as usize..] != [0; 5]
    }

    /// The first point that gives a colour just this threat, which is at least a four.
    #[inline]
    pub fn find(&self, colour: Colour, threat: Threat) -> Option<Point> {
        if self.count(colour, threat) == 0 {
            return None;
        }
        self.fours(colour).iter().find(|&point| self.threat(point, colour) == threat)
    }

    pub fn free(&self) -> &PointSet {
        &self.free
    }

    /// The free points within two rows and columns of a stone, or three along a line.
    #[inline]
    pub fn near_stones(&self) -> PointSet {
        self.free.and(&self.summary().near)
    }

    pub fn far_from_stones(&self) -> PointSet {
        self.free.without(&self.summary().near)
    }

    #[inline]
    pub fn is_forbidden(&self, point: Point) -> bool {
        self.cross(point, self.to_move()).may_be_forbidden()
            && renju::is_forbidden(&self.stones, point)
    }

    /// The points on which a stone may keep `attacker` from winning through `point`.
    pub fn spoilers(&self, point: Point, attacker: Colour) -> PointSet {
        let mut spoilers = PointSet::default();
        spoilers.flip(point);
        let reach = self.shapes.reach as i32;

        for direction in Direction::ALL {
            let shape =
                Shape::unpack(self.cell(point).shapes.to_le_bytes()[direction as usize], attacker);
            if shape < Shape::Four {
                continue;
            }
            let window = self.window(point, direction, 0);
            for steps in (-4..=4).filter(|&steps| steps != 0) {
                let shift = 2 * (reach + steps);
                let blocked = self.shapes.entry(window ^ 1 << (shift + attacker as i32));
                if window >> shift & 3 == 3 && Shape::unpack(blocked, attacker) != shape {
                    spoilers.flip(point.along(direction, steps));
                }
            }
        }

        spoilers
    }

    /// The network's first layer, brought up to date from the last ply that has it.
    pub fn sums(&mut self, network: &Network) -> Sums {
        let mut known = self.plies[..=self.played].iter().enumerate().rev();
        let known = known.find_map(|(index, ply)| Some((index, ply.sums?)));
        let (index, mut sums) = known.expect("the empty board has its sums");

        for ply in &mut self.plies[index + 1..=self.played] {
            for change in &ply.changes[..ply.changed] {
                network.replace(&mut sums, change.before.crosses, change.after);
            }
            ply.sums = Some(sums);
        }

        sums
    }
}

impl Summary {
    #[inline]
    fn count(&mut self, change: &Change, colour: usize) {
        let (old, new) = (change.before.crosses[colour].threat(), change.after[colour].threat());
        let counts = &mut self.counts[colour];
        counts[old as usize] = counts[old as usize].wrapping_sub(1);
        counts[new as usize] = counts[new as usize].wrapping_add(1);
        self.fours[colour].set(change.point, new >= Threat::Four);
    }

    #[inline]
    fn add_stone(&mut self, point: Point, colour: Colour, size: usize) {
        const NEAR: [u32; 7] = [0x49, 0x3e, 0x3e, 0x7f, 0x3e, 0x3e, 0x49];
        for (row, columns) in NEAR.into_iter().enumerate() {
            let y = (point.y() + row).wrapping_sub(3);
            if y < size {
                self.near.add_row(y, columns << point.x() >> 3);
            }
        }

        self.hash ^= scramble(2 * point.index() as u64 + colour as u64 + 1);
    }
}

/// The output step of SplitMix64, which gives each stone its Zobrist key without a table.
#[inline]
fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
