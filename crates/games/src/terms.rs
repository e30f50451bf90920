//! The terms that several games share.

use std::sync::Arc;

use arena_agents::Foresight;
use arena_core::model::{Ending, InputError, Scene, Seat, Term, TermClosure};

use crate::patterns::Pattern;

/// The terms of every match.
pub(crate) fn of_match<G: Foresight>() -> [Term<G>; 3] {
    let one = Term::<G>::new;
    [
        one("won", "1 if the game is won", |scene| has_ended(scene, Ending::WIN)),
        one("lost", "1 if the game is lost", |scene| has_ended(scene, Ending::LOSS)),
        one("steps", "How many moves all have made", |scene| {
            scene.game.outcome(scene.state).steps.into()
        }),
    ]
}

/// The seat's result in the game's unit, and 0 until the game is over.
#[inline]
pub(crate) fn score<G: Foresight>(scene: &Scene<G>) -> f64 {
    match scene.game.turn(scene.state) {
        Some(_) => 0.0,
        None => scene.game.outcome_for(scene.state, scene.seat).score as f64,
    }
}

#[inline]
fn has_ended<G: Foresight>(Scene { game, state, seat, .. }: &Scene<G>, ending: Ending) -> f64 {
    (game.turn(state).is_none() && game.outcome_for(state, *seat).ending == ending).into()
}

/// A game in which two seats try to fill a line.
pub(crate) trait LineGame: Foresight {
    /// The patterns that `arena analyze` counts.
    const SHOWN: &[&str];

    /// How often any of the patterns lies forwards among a seat's stones.
    fn count(state: &Self::State, seat: Seat, patterns: &[Pattern]) -> u32;

    /// On how many points a stone of a seat would win.
    fn threats(scene: &Scene<Self>, seat: Seat) -> u32;

    /// The sum over a seat's stones of 1 at the centre, falling evenly to 0 at the edge.
    fn centre(state: &Self::State, seat: Seat) -> f64;
}

pub(crate) fn of_line_game<G: LineGame>() -> Vec<Term<G>> {
    let one = Term::<G>::new;
    let counted = "How often its stones make a pattern, read either way: X is its stone, . a free \
                   point, and O an enemy stone or the edge";
    let mut terms = vec![one("score", "1 for a win, 0.5 for a draw, and otherwise 0", |scene| {
        score(scene) / 2.0
    })];
    terms.extend(of_match());
    terms.extend([
        one("first", "1 if it has the first seat", |scene| (scene.seat == 0).into()),
        one("my_turn", "1 if it is to move", |scene| {
            (scene.game.turn(scene.state) == Some(scene.seat)).into()
        }),
        Term::of_pattern("mine", counted, G::SHOWN, |text| counter(text, |seat| seat)),
        Term::of_pattern("theirs", "The same, where X is the enemy's stone", G::SHOWN, |text| {
            counter(text, |seat| 1 - seat)
        }),
        one("my_threats", "On how many points its stone would win", |scene| {
            G::threats(scene, scene.seat).into()
        }),
        one("their_threats", "On how many points the enemy's stone would win", |scene| {
            G::threats(scene, 1 - scene.seat).into()
        }),
        one("my_centre", "The sum over its stones of 1 at the centre, to 0 at the edge", |scene| {
            G::centre(scene.state, scene.seat)
        }),
        one("their_centre", "The same for the enemy's stones", |scene| {
            G::centre(scene.state, 1 - scene.seat)
        }),
    ]);
    terms
}

/// What counts a pattern and its mirror for the `owner`, given the seat that looks.
fn counter<G: LineGame>(
    text: &str,
    owner: impl Fn(Seat) -> Seat + Send + Sync + 'static,
) -> Result<TermClosure<G>, InputError> {
    let pattern = Pattern::parse(text)?;
    let both: Vec<_> = pattern.mirror().into_iter().chain([pattern]).collect();
    Ok(Arc::new(move |scene| G::count(scene.state, owner(scene.seat), &both).into()))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arena_core::model::{Game, Rng, Value};
    use arena_core::play::{Conditions, Seating};

    use super::*;
    use crate::gomoku::{Board, Colour, Gomoku, Point, Rule};

    /// Looks for the pattern and its mirror from every point on and around the board.
    fn count_in_text(board: &Board, colour: Colour, text: &str) -> usize {
        let sign = |x, y| match Point::on_board(x, y, board.size()).map(|at| board.stone(at)) {
            Some(None) => '.',
            Some(stone) if stone == Some(colour) => 'X',
            _ => 'O',
        };
        let mirror: String = text.chars().rev().collect();
        let places = || -13..board.size() as i64 + 13;
        let starts = itertools::iproduct!(places(), places(), [(1, 0), (0, 1), (1, 1), (1, -1)]);
        let matches = |&(x, y, (dx, dy)): &(i64, i64, (i64, i64))| {
            let fits = |text: &str| {
                (0..).zip(text.chars()).all(|(k, c)| sign(x + k * dx, y + k * dy) == c)
            };
            fits(text) || fits(&mirror)
        };
        starts.filter(matches).count()
    }

    #[test]
    fn patterns_are_counted_as_in_text() {
        let mut rng = Rng::from_seed(1);
        let mut found = 0;
        for size in [5, 8, 15, 22].into_iter().cycle().take(120) {
            let game = Gomoku::plain(size, Rule::Freestyle);
            let mut board = game.start(0, &mut rng);
            while !board.is_over() && rng.below(60) > 0 {
                board.play(rng.pick(board.free_points()));
            }

            let mut signs: Vec<_> =
                (0..rng.below(7)).map(|_| rng.pick(&['X', '.', '.', 'O'])).collect();
            signs.push('X');
            rng.shuffle(&mut signs);
            let text = String::from_iter(signs);
            let expected = count_in_text(&board, Colour::White, &text);
            let count = counter::<Gomoku>(&text, |seat| 1 - seat).unwrap();
            assert_eq!(count(&Scene::new(&game, &board, &board, 0)), expected as f64, "{text}");
            found += usize::from(expected > 0);
        }
        assert!(found > 50, "{found}");
    }

    #[test]
    fn no_term_of_dou_dizhu_depends_on_a_hidden_card() {
        let game = crate::catalogue().game("doudizhu").unwrap();
        let mut rng = Rng::from_seed(2);
        for (players, bidding) in [(2, false), (3, false), (3, true), (4, false), (4, true)] {
            let setup = arena_core::model::Params::default();
            let setup = setup.with("players", Value::Int(players)).with("bidding", bidding);
            let rules = game.rules(&setup).unwrap();
            for run in 0..4 {
                let (mut state, mut world) =
                    Arc::clone(&rules).deal(Conditions::new(1, Seating::First), run);
                while state.turn().is_some() {
                    for seat in 0..players as Seat {
                        let mut redrawn = state.duplicate();
                        redrawn.redraw(seat, &mut rng);
                        assert_eq!(redrawn.terms(seat), state.terms(seat));
                    }
                    let legal = state.legal();
                    state.play(&legal[rng.below(legal.len() as u32) as usize], &mut world).unwrap();
                }
            }
        }
    }
}
