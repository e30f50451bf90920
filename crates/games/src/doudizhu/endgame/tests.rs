//! Checks the solver against exact counts, and its short cuts against a search that has none.

use std::collections::BTreeMap;

use arena_core::model::{Rng, Seat};

use super::*;
use crate::doudizhu::rules::{Hand, Hands, Rank, Ranks, Variant};

#[test]
fn the_solver_gives_the_exact_counts_for_three_singles() {
    let triples =
        (0..15).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c: Rank| [c, b, a])));
    let hands: Vec<_> =
        triples.map(Hand::from_iter).filter(|hand| !hand.contains(Hand::JOKERS)).collect();

    let mut solver = Solver::default();
    let never = AtomicBool::new(false);
    let mut pairs = 0;
    let mut wins = [0; 3];
    for &first in &hands {
        solver.reset();
        for &second in hands.iter().filter(|&&second| Hand::decks(1).contains(first + second)) {
            let table = CardPlay::new(2, [first, second, Hand::EMPTY, Hand::EMPTY], 0, 0);
            pairs += 1;
            for (wins, lead) in wins.iter_mut().zip(table.choices().list()) {
                *wins += u32::from(solver.wins_with(&table, lead, Limit::until(&never)).unwrap());
            }
        }
    }

    assert_eq!((pairs, wins), (183_196, [105_755, 126_139, 83_369]));
}

type Known = BTreeMap<([u64; 4], u64, Seat, Seat, [u8; 4]), bool>;

fn landlord_wins(table: CardPlay, known: &mut Known) -> bool {
    if let Some(winner) = table.winner() {
        return winner == table.landlord();
    }

    let hands = table.hands.map(Hand::bits);
    let last = table.last.cards.bits();
    let key = (hands, last, table.turn(), table.holder(), table.bombs_left);
    if let Some(&wins) = known.get(&key) {
        return wins;
    }

    let wanted = table.turn() == table.landlord();
    let mut plays = table.choices().list().into_iter();
    let wins = plays.any(|play| landlord_wins(table.after(play), known) == wanted) == wanted;
    known.insert(key, wins);
    wins
}

#[test]
fn short_cuts_change_no_answer() {
    let mut rng = Rng::from_seed(10);
    let never = AtomicBool::new(false);
    for (players, most) in [(2, 10), (3, 6), (4, 4)] {
        // One solver for all deals, so that positions that wrongly share a key would meet.
        let mut solver = Solver::default();
        for _ in 0..250 {
            // Few ranks make for chains, trios and bombs.
            let dropped = Ranks::span(rng.below(7) as Rank, 1 + rng.below(8) as u8);
            let mut cards: Vec<_> =
                Variant::for_players(players).deck().without(dropped).cards().collect();
            rng.shuffle(&mut cards);

            let mut hands = Hands::default();
            for hand in &mut hands[..players] {
                *hand = cards.drain(..1 + rng.below(most) as usize).collect();
            }

            let mut table = CardPlay::new(players, hands, rng.below(players as u32) as Seat, 0);
            table.bombs_left[0] *= rng.below(2) as u8;
            let mut known = Known::new();
            let mut winners = Vec::new();
            for play in table.choices().list() {
                let wins = landlord_wins(table.after(play), &mut known) == (table.landlord() == 0);
                assert_eq!(
                    solver.wins_with(&table, play, Limit::until(&never)),
                    Some(wins),
                    "{table:?}"
                );
                if wins {
                    winners.push(play);
                }
            }

            let (best, wins) = solver.best_play(&table, Limit::until(&never)).unwrap();
            assert_eq!((winners.contains(&best), !winners.is_empty()), (wins, wins), "{table:?}");
        }
    }
}
