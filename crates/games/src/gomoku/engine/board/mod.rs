//! The board as the search holds it, with make and unmake.
//!
//! For every free point it keeps what a stone of either colour would make there: a [`Shape`] along
//! each of the four lines, and the [`Threat`] of their [`Combination`].

mod ply;
mod point_set;
pub(crate) mod shape;
pub(crate) mod threat;

pub(crate) use ply::Change;
use ply::{MAX_CHANGES, Ply, PointShapes, ThreatSummary, zobrist_key};
pub(crate) use point_set::PointSet;
use shape::{Shape, ShapeTable};
pub(crate) use threat::Threat;
use threat::{Combination, CombinationTable};

use crate::gomoku::rules::{Board, Colour, Direction, LINES, Point, Rule, Stones, renju};

/// Points' indices wrap around at this length, which leaves a dead margin on all sides of any
/// board.
const POINT_SLOTS: usize = 1024;
/// The points around a move are numbered with 16 slots for each direction.
const SLOTS: usize = 64;

pub(crate) struct SearchBoard {
    rule: Rule,
    shape_table: ShapeTable,
    combination_tables: [&'static CombinationTable; 2],
    /// Each line as a ring of 32 points, in the form of the shape table's windows.
    lines: [u64; LINES],
    by_point: Box<[PointShapes; POINT_SLOTS]>,
    free: PointSet,
    /// Kept up only for renju.
    stones: Stones,
    /// The empty board, then one entry for each move. Entries past `played` wait to be reused.
    plies: Vec<Ply>,
    played: usize,
    /// The colour of the first move.
    first: Colour,
}

impl SearchBoard {
    pub fn new(size: usize, rule: Rule) -> Self {
        let empty = Ply {
            point: Point::new(size / 2, size / 2),
            summary: ThreatSummary::default(),
            changes: [Change::default(); MAX_CHANGES],
            changed: 0,
        };

        let mut board = Self {
            rule,
            shape_table: ShapeTable::of(rule),
            combination_tables: Colour::BOTH
                .map(|colour| CombinationTable::of(rule.restricts(colour))),
            lines: [0; LINES],
            by_point: Box::new([PointShapes::default(); POINT_SLOTS]),
            free: PointSet::default(),
            stones: Stones::new(size),
            plies: vec![empty],
            played: 0,
            first: Colour::Black,
        };
        for point in Point::all(size) {
            board.free.flip(point);
            for direction in Direction::ALL {
                let (line, place) = point.on_line(direction);
                board.lines[line] |= 3 << (2 * place);
            }
        }

        for point in Point::all(size) {
            let entry = |direction| board.shape_table.entry(board.window(point, direction, 0));
            let shapes = u32::from_le_bytes(Direction::ALL.map(entry));
            board.by_point[point.index()] =
                PointShapes { shapes, combinations: board.combinations_of(shapes) };
        }
        board
    }

    /// Takes back and makes moves until this is the position on `board`.
    pub fn sync_with(&mut self, board: &Board) {
        let moves = self.plies[1..=self.played].iter().map(|ply| ply.point);
        let shared = board.shared_moves(self.first, moves);
        while self.played > shared {
            self.undo();
        }
        self.first = board.first_colour();
        for &point in &board.moves()[shared..] {
            self.play(point);
        }
    }

    pub fn play(&mut self, point: Point) {
        self.flip(point);
        let colour = self.to_move();
        if self.played + 1 == self.plies.len() {
            self.plies.push(self.plies[0].clone());
        }

        // The plies are set aside so that the new one can be filled while the points' shapes are
        // written.
        let mut plies = std::mem::take(&mut self.plies);
        let (earlier, later) = plies.split_at_mut(self.played + 1);
        let ply = &mut later[0];
        ply.point = point;
        ply.summary = earlier[self.played].summary;
        let mut entries = [0; SLOTS];
        let mut slots = match self.shape_table.reach {
            4 => self.look_up_neighbours::<4>(point, &mut entries),
            _ => self.look_up_neighbours::<5>(point, &mut entries),
        };

        // One bit for each change and colour whose threat differs, which few do.
        let mut new_threats = [0_u64; 2];
        // The stone's own point changes first, and has no shapes left. Then each changed slot does.
        let mut near = point;
        let mut shapes = 0;
        let mut changed = 0;
        loop {
            let with_move = PointShapes { shapes, combinations: self.combinations_of(shapes) };
            let before =
                std::mem::replace(&mut self.by_point[near.index() % POINT_SLOTS], with_move);
            ply.changes[changed] = Change { point: near, before, with_move };
            for (colour, bits) in new_threats.iter_mut().enumerate() {
                let differs =
                    before.combinations[colour].threat() != with_move.combinations[colour].threat();
                *bits |= u64::from(differs) << changed;
            }

            changed += 1;
            if slots == 0 {
                break;
            }
            let slot = slots.trailing_zeros() as usize;
            let direction = Direction::ALL[slot / 16];
            let shift = 8 * (slot / 16);
            let steps = (slot % 16) as i32 - self.shape_table.reach as i32;
            near = point.along(direction, steps);
            let other_directions = self.shapes(near).shapes & !(0xff << shift);
            shapes = other_directions | u32::from(entries[slot]) << shift;
            slots &= slots - 1;
        }

        ply.changed = changed;
        for (colour, mut bits) in new_threats.into_iter().enumerate() {
            while bits != 0 {
                ply.summary.apply(&ply.changes[bits.trailing_zeros() as usize], colour);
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
            self.by_point[change.point.index() % POINT_SLOTS] = change.before;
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

    /// Looks up the shapes around a new stone, and returns a bit for each slot whose entry differs.
    /// It has no branch, as one could not be predicted.
    #[inline]
    fn look_up_neighbours<const REACH: i32>(&self, point: Point, entries: &mut [u8; SLOTS]) -> u64 {
        let mut differing = 0;
        for direction in Direction::ALL {
            let line = self.window(point, direction, -REACH);
            let mut bits = 0_u64;
            for nth in 0..2 * REACH {
                let slide = nth + i32::from(nth >= REACH);
                let entry = self.shape_table.entry(line >> (2 * slide));
                let old = self.shapes(point.along(direction, slide - REACH));
                entries[16 * direction as usize + slide as usize] = entry;
                bits |= u64::from(old.entry(direction as usize) != usize::from(entry)) << slide;
            }
            differing |= bits << (16 * direction as u32);
        }

        differing
    }

    /// A line, turned so that the window around the point `steps` further on is in its low bits.
    #[inline]
    fn window(&self, point: Point, direction: Direction, steps: i32) -> u64 {
        let (line, place) = point.on_line(direction);
        let start = place as i32 + steps - self.shape_table.reach as i32;
        self.lines[line].rotate_right(2 * start.rem_euclid(32) as u32)
    }

    #[inline]
    fn combinations_of(&self, shapes: u32) -> [Combination; 2] {
        [
            self.combination_tables[0].combination(shapes),
            self.combination_tables[1].combination(shapes >> 4),
        ]
    }

    #[inline]
    pub fn shapes(&self, point: Point) -> &PointShapes {
        &self.by_point[point.index() % POINT_SLOTS]
    }

    #[inline]
    fn summary(&self) -> &ThreatSummary {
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
        self.first.after(self.played)
    }

    pub fn first_colour(&self) -> Colour {
        self.first
    }

    /// The last move and the one before it. The centre stands in for moves before the first.
    #[inline]
    pub fn last_moves(&self) -> [Point; 2] {
        [self.plies[self.played].point, self.plies[self.played.saturating_sub(1)].point]
    }

    #[inline]
    pub fn hash(&self) -> u64 {
        self.summary().hash
    }

    #[inline]
    pub fn hash_after(&self, point: Point) -> u64 {
        self.hash() ^ zobrist_key(point, self.to_move())
    }

    /// The hash when the board had this many stones.
    #[inline]
    pub fn hash_at(&self, stones: usize) -> u64 {
        self.plies[stones].summary.hash
    }

    /// What changed when the stone with this number, from 1, was played.
    #[inline]
    pub fn changes_at(&self, stones: usize) -> &[Change] {
        &self.plies[stones].changes[..self.plies[stones].changed]
    }

    #[inline]
    pub fn combination(&self, point: Point, colour: Colour) -> Combination {
        self.shapes(point).combinations[colour as usize]
    }

    #[inline]
    pub fn threat(&self, point: Point, colour: Colour) -> Threat {
        self.combination(point, colour).threat()
    }

    /// How many points give a colour exactly this threat. Quiet points are not counted.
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

    /// The first point that gives a colour exactly this threat, which must be at least a four.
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
    fn near_stones(&self) -> PointSet {
        self.free.intersection(&self.summary().near)
    }

    pub fn far_from_stones(&self) -> PointSet {
        self.free.difference(&self.summary().near)
    }

    #[inline]
    pub fn is_forbidden(&self, point: Point) -> bool {
        self.combination(point, self.to_move()).may_be_forbidden()
            && renju::is_forbidden(&self.stones, point)
    }

    /// Whether the enemy threatens an open four or two fours.
    #[inline]
    pub fn faces_three(&self) -> bool {
        self.count(self.to_move().other(), Threat::Winning) > 0
    }

    /// The points to search when neither side can make five. Against a three these are all that do
    /// not lose at once: the mover's fours, and the points that stop each of the enemy's wins.
    #[inline]
    pub fn candidates(&self) -> PointSet {
        if !self.faces_three() {
            return self.near_stones();
        }

        let mover = self.to_move();
        let enemy = mover.other();
        let mut blocks = self.free;
        for point in self.fours(enemy).iter() {
            if self.threat(point, enemy) == Threat::Winning {
                blocks = blocks.intersection(&self.defences(point, enemy));
            }
        }
        blocks.union(self.fours(mover))
    }

    /// The points on which a stone may keep `attacker` from winning through `point`.
    fn defences(&self, point: Point, attacker: Colour) -> PointSet {
        let mut defences = PointSet::default();
        defences.flip(point);
        let reach = self.shape_table.reach as i32;

        for direction in Direction::ALL {
            let shape = Shape::unpack(
                self.shapes(point).shapes.to_le_bytes()[direction as usize],
                attacker,
            );
            if shape < Shape::Four {
                continue;
            }
            let window = self.window(point, direction, 0);
            for steps in (-4..=4).filter(|&steps| steps != 0) {
                let shift = 2 * (reach + steps);
                let blocked = self.shape_table.entry(window ^ 1 << (shift + attacker as i32));
                if window >> shift & 3 == 3 && Shape::unpack(blocked, attacker) != shape {
                    defences.flip(point.along(direction, steps));
                }
            }
        }

        defences
    }
}
