//! The protocol allows any numbers of stones, but agents play from positions in which the colours
//! took turns. So the side that has too few is given more, where they change the least.

use super::stones::Point;

const DIRECTIONS: [Point; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];

/// The free point that matters least to either side, if more than one is free.
pub(super) fn least_important_point(size: i64, sides: [&[Point]; 2]) -> Option<Point> {
    let mut owners = vec![None; (size * size) as usize];
    let index = |[x, y]: Point| {
        ((0..size).contains(&x) && (0..size).contains(&y)).then(|| (y * size + x) as usize)
    };
    for (side, stones) in sides.into_iter().enumerate() {
        for place in stones.iter().filter_map(|&stone| index(stone)) {
            owners[place] = Some(side);
        }
    }

    // A row of five points counts if one side can still fill it, and more for each stone in it.
    let row_weight = |[x, y]: Point, [dx, dy]: Point, back: i64| {
        let mut counts = [0, 0];
        for step in -back..5 - back {
            if let Some(side) = owners[index([x + step * dx, y + step * dy])?] {
                counts[side] += 1;
            }
        }
        counts.contains(&0).then(|| 32_u64.pow(counts[0] + counts[1]))
    };
    let weight = |&point: &Point| -> u64 {
        let rows =
            DIRECTIONS.into_iter().flat_map(|direction| (0..5).map(move |back| (direction, back)));
        rows.filter_map(|(direction, back)| row_weight(point, direction, back)).sum()
    };

    let points = (0..size).flat_map(|y| (0..size).map(move |x| [x, y]));
    let free = points.zip(&owners).filter(|(_, owner)| owner.is_none());
    let free: Vec<_> = free.map(|(point, _)| point).collect();
    if free.len() > 1 { free.into_iter().min_by_key(weight) } else { None }
}
