//! The rules, against a plain model of them and on positions with known answers.

use std::collections::{HashSet, VecDeque};

use arena_core::model::{
    Analysis, Arrow, Drawable, Encoding, Game, Gesture, InputError, Json, Notation, Picture, Rng,
};
use serde_json::json;

use super::rules::endings::{COMPLETED, DIED, LOOPED, STARVED};
use super::{Snake, Square, State};

pub(super) fn board(width: usize, height: usize) -> Snake {
    Snake::with_sides(width, height, (width * height).pow(2) as u32)
}

fn analyze(game: &Snake, position: &Json) -> Result<Analysis<State>, InputError> {
    game.analyze(position.as_object().unwrap())
}

fn position(game: &Snake, body: Json, food: Json) -> State {
    analyze(game, &json!({"body": body, "food": food})).unwrap().state.unwrap()
}

#[test]
fn random_games_agree_with_a_plain_model() {
    let mut rng = Rng::from_seed(1);
    let mut endings = HashSet::new();
    for (width, height) in [(2, 2), (2, 5), (3, 3), (4, 4), (7, 3), (12, 11)].repeat(30) {
        let game = board(width, height);
        let mut state = game.start(0, &mut rng);
        let mut body = VecDeque::from([(width / 2, height / 2)]);
        while game.turn(&state).is_some() {
            let (x, y) = body[0];
            let around = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
            let is_open = |square: &_| !body.contains(square) || body.back() == Some(square);
            let open = around.into_iter().filter(is_open);
            let legal: Vec<_> = open.filter_map(|(x, y)| game.cell(x, y)).collect();
            let allowed = (0..300).map(Square).filter(|&square| game.is_legal(&state, square));
            assert_eq!(allowed.collect::<HashSet<_>>(), legal.iter().copied().collect());
            assert!(game.open_neighbours(&state).eq(legal.iter().copied()));
            let codes: HashSet<_> = legal.iter().map(|&square| game.move_code(square)).collect();
            assert_eq!(codes.len(), legal.len());
            assert!(!body.contains(&game.coordinates(state.food())));

            let to = game.random_move(&state, &mut rng);
            body.push_front(game.coordinates(to));
            if to != state.food() {
                body.pop_back();
            }
            game.play(&mut state, to, &mut rng);
            assert!(state.body().map(|square| game.coordinates(square)).eq(body.iter().copied()));
        }
        let outcome = game.outcome(&state);
        assert_eq!(outcome.score as usize, body.len());
        assert_eq!(outcome.ending == COMPLETED, body.len() == game.area());
        assert!(outcome.ending != DIED || game.open_neighbours(&state).count() == 0);
        endings.insert(outcome.ending.0);
    }
    assert!(endings.contains(&COMPLETED.0) && endings.contains(&DIED.0));
}

#[test]
fn food_is_uniform_over_the_free_squares() {
    let game = board(9, 9);
    let mut rng = Rng::from_seed(2);
    let mut counts = vec![0_i32; game.slots()];
    for _ in 0..80_000 {
        counts[game.start(0, &mut rng).food().index()] += 1;
    }
    counts.retain(|&count| count > 0);
    assert_eq!(counts.len(), 80);
    assert!(counts.iter().all(|count| (count - 1000).abs() < 140), "{counts:?}");
}

#[test]
fn a_snake_that_chases_its_tail_loops_if_watched_and_starves_if_not() {
    let game = board(4, 4);
    let chase = |is_watched| {
        let mut state = position(&game, json!([[0, 0], [1, 0], [1, 1], [0, 1]]), json!([3, 3]));
        if is_watched {
            state.watch_for_loops(&game);
        }
        while game.turn(&state).is_some() {
            let tail = state.tail();
            game.play(&mut state, tail, &mut Rng::from_seed(0));
        }
        (game.outcome(&state).ending, state.steps())
    };
    assert_eq!(chase(true), (LOOPED, 16 + 4));
    assert_eq!(chase(false), (STARVED, 16 * 16));
}

#[test]
fn a_loop_that_closes_just_in_time_is_no_starvation() {
    // Watching starts at step 16, and a lap of the border takes 12.
    for (max_hungry_steps, ending) in [(27, STARVED), (28, LOOPED)] {
        let game = Snake::with_sides(4, 4, max_hungry_steps);
        let mut state = position(&game, json!([[0, 0]]), json!([1, 1]));
        state.watch_for_loops(&game);
        while game.turn(&state).is_some() {
            let arrows = [Arrow::Right, Arrow::Down, Arrow::Left, Arrow::Up];
            let arrow = Gesture::Arrow(arrows[state.steps() as usize / 3 % 4]);
            let to = game.read_gesture(&state, arrow).unwrap();
            game.play(&mut state, to, &mut Rng::from_seed(0));
        }
        assert_eq!((state.ending, state.steps()), (Some(ending), max_hungry_steps));
    }
}

#[test]
fn a_frame_shows_the_way_from_tail_to_head() {
    let game = board(3, 2);
    let state = position(&game, json!([[1, 0], [1, 1], [0, 1], [0, 0]]), json!([2, 1]));
    let frame = game.frame(&state, None);
    let Picture::Grid { width: 3, tiles } = frame.picture else { panic!("{frame:?}") };
    assert_eq!(tiles.iter().map(|tile| tile.glyph).collect::<String>(), "v@.>^*");
    assert_eq!(frame.caption, "length 4 of 6");
}

#[test]
fn gestures_steer_or_name_the_obstacle() {
    let game = board(3, 2);
    let state = position(&game, json!([[1, 0], [1, 1], [0, 1], [0, 0]]), json!([2, 1]));
    let read = |gesture| game.read_gesture(&state, gesture);
    assert_eq!(read(Gesture::Arrow(Arrow::Left)), Ok(game.at(0, 0)));
    assert_eq!(read(Gesture::Text(" Right ")), Ok(game.at(2, 0)));
    assert_eq!(read(Gesture::Point { x: 2, y: 0 }), Ok(game.at(2, 0)));
    assert!(read(Gesture::Arrow(Arrow::Up)).unwrap_err().to_string().contains("wall"));
    assert!(read(Gesture::Arrow(Arrow::Down)).unwrap_err().to_string().contains("body"));
}

#[test]
fn a_view_is_a_position() {
    let game = board(5, 4);
    let written = json!({"width": 5, "height": 4, "body": [[4, 3], [4, 2]], "food": [0, 1]});
    let typed = json!({" Body": [["4", 3.0], [4, " 2 "]], "FOOD": [0, 1]});
    for position in [&written, &typed] {
        assert_eq!(game.view_json(&analyze(&game, position).unwrap().state.unwrap()), written);
    }
}

#[test]
fn a_view_with_an_unknown_key_or_another_size_is_refused() {
    let game = board(5, 4);
    let read = |key: &str, value: Json| {
        let mut view = json!({"body": [[1, 1], [0, 1]], "food": [2, 1]});
        view[key] = value;
        game.read_view(view.as_object().unwrap()).map_err(|error| error.to_string())
    };

    assert_eq!(read("steps", json!(7)).unwrap().steps(), 7);
    assert!(read("width", json!(5)).is_ok());
    assert!(read("walls", json!([[3, 3]])).unwrap_err().contains("no key `walls`"));
    assert!(read("height", json!(6)).unwrap_err().contains("`height` must be the game's"));
}

#[test]
fn a_bad_position_names_the_cause() {
    let cases = [
        (json!({"food": [0, 0]}), "`body` is missing"),
        (json!({"body": [[0, 0]]}), "`food` is missing"),
        (json!({"body": [], "food": [0, 0]}), "from head to tail"),
        (json!({"body": [1, 1], "food": [0, 0]}), "square 1 of `body` must be [x, y]"),
        (json!({"body": [[1, 1.5]], "food": [0, 0]}), "whole numbers"),
        (json!({"body": [[1, 1], [1, 4]], "food": [0, 0]}), "square 2 of `body` is [1,4], off the"),
        (json!({"body": [[0, 3], [1, 0]], "food": [0, 0]}), "not next to [0,3]"),
        (json!({"body": [[1, 1], [1, 2], [1, 1]], "food": [0, 0]}), "repeats [1,1]"),
        (json!({"body": [[1, 1]], "food": [-1, 0]}), "`food` is [-1,0], off the board"),
        (json!({"body": [[1, 1], [1, 2]], "food": [1, 2]}), "lies on the body"),
    ];
    for (position, cause) in cases {
        let error = analyze(&board(4, 4), &position).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_finished_position_has_no_moves() {
    let trapped = json!({"body": [[0, 0], [1, 0], [1, 1], [0, 1], [0, 2]], "food": [2, 2]});
    let full = json!({"body": [[0, 0], [1, 0], [1, 1], [0, 1]]});
    for (side, position, ending) in [(3, trapped, DIED), (2, full, COMPLETED)] {
        let analysis = analyze(&board(side, side), &position).unwrap();
        assert_eq!(analysis.answer["legal"], json!([]));
        assert_eq!(analysis.state.unwrap().ending, Some(ending));
    }
}

#[test]
fn damaged_positions_are_refused_or_valid() {
    let game = board(6, 6);
    let mut rng = Rng::from_seed(3);
    let clean = br#"{"body":[[2,2],[2,3],[3,3],[3,2],[4,2]],"food":[5,0]}"#;
    let pieces = ["", "0", "5", "-", "9e99", ".5", ",", "[", "]", "[]", "null", "\"nan\"", "{}"];

    let mut refused = 0;
    let mut valid = 0;
    for _ in 0..20_000 {
        let mut text = clean.to_vec();
        for _ in 0..=rng.below(2) {
            let at = rng.below(text.len() as u32) as usize;
            text.splice(at..at + rng.below(2) as usize, rng.pick(&pieces).bytes());
        }

        let Ok(position) = serde_json::from_slice(&text) else { continue };
        match game.analyze(&position).and_then(|analysis| analysis.state) {
            Ok(state) => {
                assert_eq!(state.body().collect::<HashSet<_>>().len(), state.length());
                assert!(state.is_open(state.food()) && state.food() != state.tail());
                valid += 1;
            }
            Err(_) => refused += 1,
        }
    }

    assert!(refused > 1000 && valid > 100, "{refused} refused, {valid} valid");
}
