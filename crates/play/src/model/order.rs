//! A stable sort that is compiled once.
//!
//! The standard one is compiled anew for each type and comparison, and such copies would be a tenth
//! of a first build. Where an agent sorts at every move, the standard one is worth that.

use std::cmp::Ordering;

/// Like `sort`, `sort_by` and `sort_by_key`.
#[doc(hidden)]
pub trait Order<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let swaps = sorting_swaps(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        for (place, other) in swaps.into_iter().enumerate() {
            self.swap(place, other);
        }
    }
}

/// For each place in turn, the place with which to swap it.
#[inline(never)]
fn sorting_swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut wanted: Vec<_> = (0..count).collect();
    wanted.sort_by(|&a, &b| compare(a, b));

    let mut item_at: Vec<_> = (0..count).collect();
    let mut place_of = item_at.clone();
    for (place, item) in wanted.iter_mut().enumerate() {
        let (other, displaced) = (place_of[*item], item_at[place]);
        (item_at[other], place_of[displaced]) = (displaced, other);
        *item = other;
    }

    wanted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rng;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut rng = Rng::from_seed(1);
        for count in 0..200 {
            let mut ours: Vec<_> = (0..count).map(|index| (rng.below(20), index)).collect();
            let mut standard = ours.clone();
            ours.order_by_key(|item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
