//! The engine against the rules, and its proofs against a search that tries everything.

use std::sync::atomic::AtomicBool;

use arena_core::model::Rng;

use super::board::Threat;
use super::*;
use crate::gomoku::tests::diagram;
use crate::gomoku::training::Training;
use crate::gomoku::{Colour, Point};

static NEVER: AtomicBool = AtomicBool::new(false);

fn limits(nodes: u64) -> Limits<'static> {
    Limits { nodes, deadline: None, cancel: &NEVER }
}

fn search(board: &Board, network: &Network, nodes: u64) -> SearchResult {
    Engine::new(board.size(), board.rule(), nodes).search(board, network, limits(nodes))
}

fn after(board: &Board, point: Point) -> Board {
    let mut next = board.clone();
    next.play(point);
    next
}

/// An unfinished game of up to `stones` random moves, none of which sets up a five.
pub(crate) fn random_board(size: usize, rule: Rule, stones: usize, rng: &mut Rng) -> Board {
    let mut board = Board::new(size, rule);
    for _ in 0..2 * stones {
        let next = after(&board, rng.pick(board.free_points()));
        let has_four = next.free_points().iter().any(|&p| next.makes_five(p, board.to_move()));
        if !next.is_over() && !has_four && next.moves().len() <= stones {
            board = next;
        }
    }

    board
}

/// Whether `colour` wins within `plies` against every defence.
fn wins(board: &Board, colour: Colour, plies: usize) -> bool {
    if board.is_over() || plies == 0 {
        return board.winner() == Some(colour);
    }

    let mover = board.to_move();
    let free = board.free_points();
    let five = |colour| free.iter().find(|&&point| board.makes_five(point, colour));
    let forced = five(mover).or(five(mover.other()).filter(|_| plies > 1));
    let mut moves = forced.map_or(free, std::slice::from_ref).iter();
    let is_won = |point: &Point| wins(&after(board, *point), colour, plies - 1);
    if mover == colour { moves.any(is_won) } else { moves.all(is_won) }
}

#[test]
fn kept_threats_agree_with_the_rules() {
    let mut rng = Rng::from_seed(1);
    for (size, rule) in [5, 11, 22].into_iter().flat_map(|size| Rule::ALL.map(|rule| (size, rule)))
    {
        let mut threats = SearchBoard::new(size, rule);
        for _ in 0..12 {
            let stones = rng.below((size * size * 2 / 3) as u32) as usize;
            let board = random_board(size, rule, stones, &mut rng);
            let own = board.to_move();
            threats.sync_with(&board);

            for &point in board.free_points() {
                assert_eq!(threats.is_forbidden(point), board.is_forbidden(point));
                let next = after(&board, point);
                if next.is_over() || threats.combination(point, own).may_be_forbidden() {
                    continue;
                }
                let fives = next.free_points().iter().filter(|&&p| next.makes_five(p, own)).count();
                let threat = threats.threat(point, own);
                assert_eq!(threat >= Threat::Four, fives > 0, "{point} in {:?}", board.moves());
                assert_eq!(threat == Threat::Winning, fives > 1, "{point} in {:?}", board.moves());
                assert_eq!(threats.fours(own).iter().any(|four| four == point), fives > 0);
            }
        }
    }
}

#[test]
fn proofs_hold_against_every_defence_and_none_is_missed() {
    let network = Network::new(&Weights::bundled());
    let mut rng = Rng::from_seed(2);
    for rule in Rule::ALL {
        let mut proofs = 0;
        for _ in 0..400 {
            let board = random_board(7, rule, 38 + rng.below(4) as usize, &mut rng);
            let found = search(&board, &network, 5000);
            let own = board.to_move();
            match found.win_in(&board) {
                Some(plies) => {
                    proofs += 1;
                    assert!(
                        wins(&after(&board, found.best), own, plies - 1),
                        "{:?}",
                        board.moves()
                    );
                }
                None => assert!(!wins(&board, own, 5), "{rule:?} {:?}", board.moves()),
            }
        }

        assert!(proofs >= 30, "{proofs}");
    }
}

#[test]
fn a_proved_win_comes_in_time_against_a_longer_search() {
    let network = Network::new(&Weights::bundled());
    let mut rng = Rng::from_seed(3);
    for rule in Rule::ALL {
        let mut proofs = 0;
        for _ in 0..12 {
            let mut board = random_board(11, rule, 6, &mut rng);
            let mut engines = [(); 2].map(|()| Engine::new(11, rule, 50_000));
            let mut promise = None;
            while !board.is_over() {
                let own = board.to_move();
                let stones = board.moves().len();
                let nodes = if promise.is_some() { 20_000 } else { [2000, 100][own as usize] };
                let found = engines[own as usize].search(&board, &network, limits(nodes));
                promise = promise.or(found.win_in(&board).map(|plies| (own, stones + plies)));
                board.play(found.best);
            }

            if let Some((colour, stones)) = promise {
                proofs += 1;
                let kept = board.winner() == Some(colour) && board.moves().len() <= stones;
                assert!(kept, "{rule:?} {promise:?} {:?}", board.moves());
            }
        }

        assert!(proofs >= 5, "{proofs}");
    }
}

#[test]
fn white_wins_by_forcing_black_onto_a_forbidden_point() {
    let network = Network::new(&Weights::bundled());
    let board = diagram(Rule::Renju, "5,7 6,7 7,5 7,6 12,12", "9,9 10,10 11,11", Colour::White);
    let found = search(&board, &network, 1000);
    assert_eq!((found.best, found.win_in(&board)), (Point::new(8, 8), Some(3)));
}

#[test]
fn any_budget_gives_an_allowed_move_and_blocks_a_five() {
    let network = Network::new(&Weights::bundled());
    let mut rng = Rng::from_seed(4);
    for (size, rule) in [5, 6, 9, 22].into_iter().flat_map(|size| Rule::ALL.map(|r| (size, r))) {
        let mut board = Board::new(size, rule);
        let mut engine = Engine::new(size, rule, 1);
        while !board.is_over() {
            let nodes = rng.pick(&[1, 2, 10, 300]);
            let own = board.to_move();
            let found = engine.search(&board, &network, limits(nodes));
            assert!(found.nodes <= nodes + 20 && board.is_free(found.best));
            let allowed = || board.free_points().iter().filter(|&&p| !board.is_forbidden(p));
            assert!(!board.is_forbidden(found.best) || allowed().count() == 0);
            let is_urgent = |point| Colour::BOTH.iter().any(|&c| board.makes_five(point, c));
            assert!(is_urgent(found.best) || !allowed().any(|&point| is_urgent(point)), "{own:?}");
            board.play(found.best);
        }
    }
}

#[test]
fn a_cancelled_search_ends_at_once() {
    let board = diagram(Rule::Freestyle, "7,7", "8,8", Colour::Black);
    let limits = Limits { cancel: &AtomicBool::new(true), ..limits(u64::MAX) };
    let mut engine = Engine::new(15, Rule::Freestyle, 1000);
    assert!(engine.search(&board, &Network::new(&Weights::bundled()), limits).nodes < 2000);
}

#[test]
fn weights_are_read_back_and_damaged_ones_do_no_harm() {
    let clean = Weights::bundled().to_text();
    let mut rng = Rng::from_seed(5);
    assert_eq!(Weights::parse(&clean), Ok(Weights::bundled()));
    assert!(Weights::parse(&clean[..clean.len() / 2]).is_err());

    let board = random_board(9, Rule::Freestyle, 20, &mut rng);
    let mut read = 0;
    for _ in 0..40 {
        let mut words: Vec<&str> = clean.split(' ').collect();
        let word = rng.pick(&["32767", "-32768", "99999", "", "1 1", "NaN", "\n", "é"]);
        for _ in 0..rng.pick(&[1, 10, 10_000]) {
            let at = rng.below(words.len() as u32) as usize;
            if !words[at].contains(char::is_alphabetic) && !words[at].contains('\n') && at > 3 {
                words[at] = word;
            }
        }
        if let Ok(weights) = Weights::parse(&words.join(" ")) {
            assert!(board.is_free(search(&board, &Network::new(&weights), 500).best));
            read += 1;
        }
    }

    assert!((1..40).contains(&read));
}

#[test]
fn a_little_training_beats_none_and_is_the_same_on_any_threads() {
    let train = |threads, rounds, games| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let training = Training { rounds, games, budget: 100, seed: 1 };
        let mut state = training.start();
        while !training.is_finished(&state) {
            pool.install(|| training.step(&mut state, &NEVER));
        }
        state.weights().clone()
    };
    assert_eq!(train(1, 2, 10), train(3, 2, 10));

    let networks = [train(1, 4, 200), train(1, 1, 1)].map(|weights| Network::new(&weights));
    let mut rng = Rng::from_seed(6);
    let trained_wins = |&game: &usize| {
        let mut board = random_board(15, Rule::Freestyle, 2, &mut rng);
        while !board.is_over() {
            board.play(search(&board, &networks[(game + board.moves().len()) % 2], 100).best);
        }
        board.winner() == Some(Colour::Black.after(game))
    };
    let won = (0..60).filter(trained_wins).count();
    assert!(won >= 45, "{won}");
}
