//! The points that renju forbids to black: overlines, double fours and double threes.

use super::point::{Direction, Point, places_within, set_bits};
use super::stones::{Colour, Line, Stones, row_length};

/// Whether black would lose by playing on a free point.
pub(crate) fn is_forbidden(stones: &Stones, point: Point) -> bool {
    let rows = stones.rows(point, Colour::Black);
    !rows.contains(&5) && (rows.iter().any(|&row| row > 5) || is_double(stones, point))
}

/// Whether a black stone that makes no row of five or more makes two fours or two threes.
fn is_double(stones: &Stones, point: Point) -> bool {
    let mut fours = 0;
    // For each direction, the places at which one more stone would make an open four.
    let mut openers = [0; 4];
    for direction in Direction::ALL {
        let line = stones.line(point, direction, Colour::Black);
        let line = with_stone(line, line.place);
        if (line.own & places_within(4, line.place)).count_ones() < 3 {
            continue;
        }
        match five_places(line) {
            0 => openers[direction as usize] = open_four_places(line),
            places if is_open_four(places) => fours += 1,
            places => fours += places.count_ones(),
        }
    }

    if fours >= 2 {
        return true;
    }
    let apparent_threes = openers.iter().filter(|&&places| places != 0).count();
    apparent_threes >= 2 && real_threes(stones, point, openers) >= 2
}

/// Counts the directions in which black may really go on to make the open four.
fn real_threes(stones: &Stones, point: Point, openers: [u32; 4]) -> usize {
    let mut after = stones.clone();
    after.flip(point, Colour::Black);
    let is_real = |&direction: &Direction| {
        let (_, start) = point.on_line(direction);
        set_bits(openers[direction as usize]).any(|place| {
            let next = point.along(direction, place as i32 - start as i32);
            after.rows(next, Colour::Black).iter().all(|&row| row < 5) && !is_double(&after, next)
        })
    };
    Direction::ALL.into_iter().filter(is_real).take(2).count()
}

/// The free places that make the line's stone part of exactly five.
fn five_places(line: Line) -> u32 {
    free_places(line, 4, |line| row_length(line.own, line.place) == 5)
}

/// The free places that make the line's stone part of an open four.
fn open_four_places(line: Line) -> u32 {
    free_places(line, 3, |line| {
        row_length(line.own, line.place) == 4 && is_open_four(five_places(line))
    })
}

/// Whether the places that complete a five are the two ends of one four.
fn is_open_four(five_places: u32) -> bool {
    five_places & five_places >> 5 != 0
}

/// The free places within `reach` at which one more stone gives a line that is `wanted`.
fn free_places(line: Line, reach: u32, wanted: impl Fn(Line) -> bool) -> u32 {
    let places = set_bits(line.free & places_within(reach, line.place));
    places.filter(|&place| wanted(with_stone(line, place))).fold(0, |all, place| all | 1 << place)
}

fn with_stone(line: Line, place: u32) -> Line {
    Line { own: line.own | 1 << place, free: line.free & !(1 << place), ..line }
}
