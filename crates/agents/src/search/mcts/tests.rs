//! The search on two small games whose best play is known.

use arena_core::model::{Ending, Json, Outcome, OwnedContext};

use super::*;

/// Players take 1 to 3 stones, and the last stone wins. Alone, each stone is a stake instead: a
/// move of `n` pays `n²` thousand, but with 3 only one time in three.
struct Stones<const SOLO: bool>;

#[derive(Clone, Default)]
struct Pile {
    stones: u32,
    moves: u32,
    score: i32,
}

impl<const SOLO: bool> Game for Stones<SOLO> {
    type State = Pile;
    type View<'a> = &'a Pile;
    type Move = u32;

    fn seats(&self) -> usize {
        if SOLO { 1 } else { 2 }
    }

    fn start(&self, stones: u64, _: &mut Rng) -> Pile {
        Pile { stones: stones as u32, ..Pile::default() }
    }

    fn turn(&self, pile: &Pile) -> Option<Seat> {
        (pile.stones > 0).then_some(pile.moves as usize % self.seats())
    }

    fn view<'a>(&'a self, pile: &'a Pile, _: Seat) -> &'a Pile {
        pile
    }

    fn legal_moves(&self, pile: &Pile, moves: &mut Vec<u32>) {
        moves.extend(1..=if SOLO { 3 } else { pile.stones.min(3) });
    }

    fn play(&self, pile: &mut Pile, mv: u32, world: &mut Rng) {
        pile.moves += 1;
        pile.stones -= if SOLO { 1 } else { mv };
        if SOLO && (mv < 3 || world.below(3) == 0) {
            pile.score += 1000 * (mv * mv) as i32;
        }
    }

    fn outcome(&self, pile: &Pile) -> Outcome {
        if SOLO {
            Outcome::solo(Ending::WIN, pile.score, pile.moves)
        } else {
            Outcome::duel(Some(Side::of((pile.moves as usize + 1) % 2)), pile.moves)
        }
    }

    fn move_code(&self, mv: u32) -> u64 {
        mv.into()
    }

    fn move_json(&self, mv: u32) -> Json {
        mv.into()
    }

    fn view_json(&self, pile: &Pile) -> Json {
        pile.stones.into()
    }
}

fn settings() -> Params {
    Params::defaults(&params(20_000, 1.4))
}

fn choose<const SOLO: bool>(
    search: &mut Mcts<Stones<SOLO>, impl FnMut(&Stones<SOLO>, &mut Pile, &mut Rng) -> f64>,
    pile: Pile,
    cancelled: bool,
) -> Result<(u32, [u64; 2]), Fault> {
    let mut parts = OwnedContext::new(3);
    if cancelled {
        parts.cancel();
    }
    let mv = search.search(&Stones, &pile, &mut parts.context())?;
    Ok((mv, [parts.counter(0), parts.counter(1)]))
}

fn pile(stones: u32, moves: u32) -> Pile {
    Pile { stones, moves, score: 0 }
}

#[test]
fn either_side_leaves_a_multiple_of_four() {
    let mut search = Mcts::new(&settings(), play_out::<Stones<false>>);
    for stones in [1, 2, 3, 5, 6, 7, 9, 10, 11] {
        for seat in 0..2 {
            assert_eq!(choose(&mut search, pile(stones, seat), false).unwrap().0, stones % 4);
            assert!(search.search.value > 0.8, "{stones} stones are worth {}", search.search.value);
        }
    }
}

#[test]
fn chance_is_averaged_on_any_scale() {
    let mut search = Mcts::new(&settings(), |game: &Stones<true>, pile: &mut Pile, rng: &mut _| {
        play_at_random(game, pile, 2, rng);
        f64::from(pile.score) - 1e6
    });
    assert_eq!(choose(&mut search, pile(1, 0), false).unwrap().0, 2);
    assert_eq!(search.search.value, 4000.0 - 1e6);
    assert_eq!(choose(&mut search, pile(3, 0), false).unwrap().0, 2);
}

#[test]
fn an_earlier_search_leaves_no_trace() {
    let mut search = Mcts::new(&settings(), play_out::<Stones<false>>);
    let first = (choose(&mut search, pile(30, 0), false).unwrap(), search.search.value);
    choose(&mut search, pile(50, 1), false).unwrap();
    assert_eq!((choose(&mut search, pile(30, 0), false).unwrap(), search.search.value), first);
}

#[test]
fn a_full_tree_stops_growing_and_still_answers() {
    let mut search = Mcts::new(&settings(), play_out::<Stones<false>>);
    search.search.tree = Tree::with_limit(20);
    let (mv, [nodes, simulations]) = choose(&mut search, pile(6, 0), false).unwrap();
    assert_eq!((mv, simulations), (2, 20_000));
    assert!(nodes <= 22, "{nodes} nodes");
}

#[test]
fn a_cancelled_search_stops() {
    let settings = settings().with("simulations", 1_000_000_000);
    let mut search = Mcts::new(&settings, play_out::<Stones<false>>);
    assert!(choose(&mut search, pile(100, 0), true).is_err());
}
