//! The rules on known positions, and the readers on damaged input.

use std::io::{Cursor, Write};
use std::sync::atomic::AtomicBool;

use arena_core::model::{
    Agent, Attachment, Context, Defined, Drawable, Encoding, Ending, Game, Json, Measures,
    Notation, Outcome, Params, Picture, Position, Rng, Team,
};
use serde_json::json;

use super::Direction::{East, North, South, Stop, West};
use super::maze::bundled::BUNDLED;
use super::maze::{ImportedMazes, Maze};
use super::rules::{self, GhostAgent};
use super::{Direction, Pacman, Point, State, setup};

pub(super) fn game(text: &str, ghost_agent: &str) -> Pacman {
    let mut values = Params::defaults(&setup::params()).with("ghost_agent", ghost_agent);
    values.attach("layout", Attachment::new("test.lay", text));
    setup::build(&values).unwrap()
}

/// Walls round rows that are given without them.
fn walled(rows: &[&str]) -> Pacman {
    let wall = "%".repeat(rows[0].len() + 2);
    game(&format!("{wall}\n%{}%\n{wall}\n", rows.join("%\n%")), "random")
}

/// Plays every agent's moves in turn.
fn after(game: &Pacman, moves: &[Direction]) -> State {
    let mut state = State::new(&game.maze);
    for (index, &direction) in moves.iter().enumerate() {
        match index % (state.ghosts.len() + 1) {
            0 => state.move_pacman(&game.maze, direction, &mut ()),
            ghost => state.move_ghost(&game.maze, ghost - 1, direction, &mut ()),
        }
    }

    state
}

#[test]
fn each_ghost_that_he_walks_into_costs_a_death() {
    let game = walled(&[".P G", "%%G%"]);
    let state = after(&game, &[Stop, North, West, East]);
    assert_eq!((state.status.score, state.status.ending), (-1002, Some(Ending::LOSS)));
}

#[test]
fn the_last_food_wins_even_under_a_ghost() {
    let state = after(&walled(&["P.G"]), &[Stop, West, East]);
    assert_eq!((state.status.score, state.status.ending), (508, Some(Ending::WIN)));
}

#[test]
fn a_scared_ghost_moves_half_a_cell_and_respawns_when_eaten() {
    let game = walled(&[".Po  G"]);
    assert_eq!(after(&game, &[East, West]).ghosts[0].at.halves(), [11, 2]);
    let state = after(&game, &[East, West, East, West, Stop, West]);
    assert_eq!((state.status.score, &state.ghosts), (197, &State::new(&game.maze).ghosts));
}

#[test]
fn a_ghost_snaps_east_or_north_as_its_fear_ends() {
    let game = walled(&[".P    ", "%%%% %", "%%%%G%"]);
    for (start, direction, end) in [
        ((5, 3), West, (5, 3)),
        ((5, 3), East, (6, 3)),
        ((5, 3), South, (5, 3)),
        ((5, 2), North, (5, 3)),
    ] {
        let mut state = State::new(&game.maze);
        state.ghosts[0].at = Point::square(start.0, start.1);
        state.ghosts[0].timer = 1;
        state.move_ghost(&game.maze, 0, direction, &mut ());
        assert_eq!(
            (state.ghosts[0].at, state.ghosts[0].heading),
            (Point::square(end.0, end.1), direction)
        );
    }
}

#[test]
fn ghosts_move_by_number_then_from_the_left_then_from_the_bottom() {
    let ghosts = walled(&["2G P", " 1G."]).maze.ghosts;
    assert_eq!(ghosts, [(2, 1), (2, 2), (3, 1), (1, 2)].map(|(x, y)| Point::square(x, y)));
}

#[test]
fn a_directional_ghost_takes_a_best_move_four_times_in_five() {
    let game = walled(&["P  ", " G ", "  ."]);
    let ghost = State::new(&game.maze).ghosts[0];
    let pacman = game.maze.pacman;
    let mut rng = Rng::from_seed(1);
    let mut counts = [0.0_f32; 5];
    for _ in 0..40_000 {
        counts[GhostAgent::Directional.choose(&game.maze, ghost, pacman, &mut rng) as usize] += 1.0;
    }

    let distribution = GhostAgent::Directional.distribution(&game.maze, ghost, pacman);
    for (direction, chance) in [(West, 0.45), (North, 0.45), (East, 0.05), (South, 0.05)] {
        assert!((counts[direction as usize] / 40_000.0 - chance).abs() < 0.01, "{counts:?}");
        assert!((distribution.probability(direction) - chance).abs() < 1e-6);
    }
}

#[test]
fn a_forfeit_costs_a_death() {
    let game = walled(&["P.."]);
    assert_eq!(rules::forfeit(&after(&game, &[East])), Outcome::solo(Ending::LOSS, -491, 1));
}

#[test]
fn outside_agents_see_the_whole_state() {
    let game = walled(&["Po. G"]);
    let mut view = game.view_json(&after(&game, &[East, West, Stop]));
    assert_eq!(view["walls"].take().as_array().unwrap().len(), 16);

    let expected = json!({
        "width": 7, "height": 3, "walls": null, "food": [[3, 1]], "capsules": [], "score": -2, "steps": 2,
        "pacman": {"position": [2, 1], "heading": "East", "start": [1, 1]},
        "ghosts": [{"position": [4.5, 1], "heading": "West", "scared_timer": 39, "start": [5, 1]}],
    });
    assert_eq!(view, expected);
}

#[test]
fn a_view_with_an_unknown_key_or_other_walls_is_refused() {
    let game = walled(&["Po. G"]);
    let state = after(&game, &[East, West]);
    let read = |key: &str, value: Json| {
        let mut view = game.view_json(&state);
        view[key] = value;
        game.read_view(view.as_object().unwrap()).map_err(|error| error.to_string())
    };

    let mut walls = game.view_json(&state)["walls"].as_array().unwrap().clone();
    walls.reverse();
    assert_eq!(read("walls", walls.clone().into()).as_ref(), Ok(&state));
    assert_eq!(read("walls", Json::Null).as_ref(), Ok(&state));

    for extra in [json!([4, 1]), json!([7, 1]), json!([-1, 0]), json!("wall")] {
        let other = [walls.clone(), vec![extra]].concat();
        assert!(read("walls", other.into()).unwrap_err().contains("not those of the maze"));
    }
    assert!(read("walls", walls[1..].into()).unwrap_err().contains("not those of the maze"));
    assert!(read("capsule", json!([])).unwrap_err().contains("did you mean `capsules`"));
}

#[test]
fn an_import_never_replaces_a_different_maze() {
    let scratch = tempfile::tempdir().unwrap();
    let source = scratch.path().join("mine.lay");
    let folder = scratch.path().join("layouts");
    let installed = folder.join("mine.lay");
    let text = BUNDLED[0].maze().text;
    std::fs::write(&source, &text).unwrap();
    let imported = ImportedMazes::read(&source).unwrap();

    let files = imported.new_files(&folder).unwrap();
    assert_eq!((files.len(), &files[0].path, files[0].text), (1, &installed, text.as_str()));

    std::fs::create_dir(&folder).unwrap();
    std::fs::write(&installed, text.replace('\n', "\r\n")).unwrap();
    assert!(imported.new_files(&folder).unwrap().is_empty());

    for other in [BUNDLED[1].maze().text.as_str(), "half a maze"] {
        std::fs::write(&installed, other).unwrap();
        let message = imported.new_files(&folder).unwrap_err().to_string();
        assert!(message.contains("a different mine.lay"), "{message}");
    }
}

#[test]
fn all_of_each_bundled_maze_can_be_reached() {
    for bundled in &BUNDLED {
        let game = game(&bundled.maze().text, "random");
        let maze = &game.maze;
        let distances = game.distances_from(game.maze.pacman);
        let things = maze.food.iter().chain(maze.capsules.iter()).chain(maze.ghosts.clone());
        assert!(
            things.map(|square| distances.to(square)).all(|steps| steps < 100),
            "{}",
            bundled.name
        );
        let Picture::Grid { tiles, .. } = game.frame(&State::new(maze), None).picture else {
            panic!()
        };
        assert_eq!(
            tiles.iter().map(|tile| tile.glyph).collect::<String>(),
            maze.text.replace('\n', "")
        );
    }
}

#[test]
fn nearest_cells_agree_with_a_plain_scan() {
    let mut rng = Rng::from_seed(2);
    let mut row =
        |_| (0..98).map(|_| if rng.below(300) == 0 { '.' } else { ' ' }).collect::<String>();
    let mut rows: Vec<_> = (0..30).map(&mut row).collect();
    rows[0].replace_range(..1, "P");

    let game = walled(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    for _ in 0..100 {
        let from = Point::square(1 + rng.below(98) as usize, 1 + rng.below(30) as usize);
        let scanned = game.maze.food.iter().map(|food| from.halves_to(food) / 2).min();
        assert_eq!(game.maze.food.nearest(from), scanned);
        assert_eq!(game.distances_from(from).nearest(&game.maze.food), scanned);
    }
}

/// Overwrites, drops or repeats a few bytes.
fn damage(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=rng.below(4) {
        let at = rng.below(bytes.len() as u32) as usize;
        match rng.below(5) {
            0 => {
                bytes.remove(at);
            }
            1 => bytes.insert(at, bytes[at]),
            2 => bytes[at] = rng.next_u32() as u8,
            _ => bytes[at] = rng.pick(b"%% .oPG14\n\t"),
        }
    }

    bytes
}

#[test]
fn a_damaged_maze_is_refused_by_place_or_plays_to_its_end() {
    let mut rng = Rng::from_seed(3);
    let mut played = 0;
    for bundled in BUNDLED.iter().cycle().take(4000) {
        let bytes = damage(bundled.maze().text.as_bytes(), &mut rng);
        match Maze::parse(&String::from_utf8_lossy(&bytes)) {
            Err(error) => {
                let message = error.to_string();
                assert!(message.starts_with("row") && message.contains("column"), "{message}");
            }
            Ok(maze) => {
                let game = game(&maze.text, "directional");
                let mut state = State::new(&game.maze);
                while !state.is_over() {
                    let direction = game.random_move(&state, &mut rng);
                    game.play(&mut state, direction, &mut rng);
                }
                played += 1;
            }
        }
    }

    assert!(played > 100, "{played}");
}

#[test]
fn a_damaged_position_is_answered_or_refused() {
    let game = game(&BUNDLED[0].maze().text, "random");
    let line = br#"{"moves":["West","East","North","Stop","East","North","East"]}"#;
    let mut rng = Rng::from_seed(4);
    let mut refused = 0;
    assert!(game.analyze(&serde_json::from_slice(line).unwrap()).is_ok());

    for _ in 0..3000 {
        if let Ok(position) = serde_json::from_slice(&damage(line, &mut rng))
            && let Err(error) = game.analyze(&position)
        {
            assert!(error.to_string().contains("`moves`"), "{error}");
            refused += 1;
        }
    }

    assert!(refused > 100, "{refused}");
}

#[test]
fn a_damaged_archive_gives_only_valid_mazes() {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("course/layouts/mine.lay", zip::write::SimpleFileOptions::default()).unwrap();
    writer.write_all(BUNDLED[0].maze().text.as_bytes()).unwrap();

    let archive = writer.finish().unwrap().into_inner();
    let mut rng = Rng::from_seed(5);
    let mut found = 0;
    for _ in 0..2000 {
        let mut imported = ImportedMazes::default();
        _ = imported.add_archive(Cursor::new(damage(&archive, &mut rng)));
        assert!(imported.mazes.values().all(|text| *text == BUNDLED[0].maze().text));
        found += imported.mazes.len();
    }

    assert!(found > 10, "{found}");
}

pub(super) fn agent(
    game: &Pacman,
    name: &str,
    edit: impl Fn(Params) -> Params,
) -> Box<dyn Agent<Pacman>> {
    Pacman::definition().build_agent(game, name, edit).unwrap()
}

#[test]
fn alpha_beta_and_minimax_choose_alike() {
    let mut rng = Rng::from_seed(6);
    let cancel = AtomicBool::new(false);
    let mut nodes = Measures::default();
    for bundled in BUNDLED.iter().cycle().take(150) {
        let game = game(&bundled.maze().text, rng.pick(&["random", "directional"]));
        let eval = rng.pick(&["score", "score", "reflex", "better"]);
        let preset = rng.pick(&["course", "write-up"]);
        let distance = rng.pick(&["manhattan", "maze"]);
        let depth = i64::from(1 + rng.below(if game.maze.ghosts.len() > 2 { 2 } else { 4 }));
        let edit = |params: Params| {
            params
                .with("eval", eval)
                .with("preset", preset)
                .with("distance", distance)
                .with("depth", depth)
        };

        let mut agents = ["minimax", "alphabeta"].map(|name| agent(&game, name, edit));
        let mut state = State::new(&game.maze);
        while !state.is_over() && state.status.steps < 80 {
            let seed = rng.next_u64();
            let [full, pruned] = [0, 1].map(|index| {
                let mut ties = Rng::from_seed(seed);
                let mut answer = Position::new();
                let mut context =
                    Context::new(&mut ties, &cancel).counting(&mut nodes, Team::BOTH[index]);
                let direction = agents[index].choose(&game, &state, &mut context).unwrap();
                agents[index].explain(&mut answer);
                (direction, answer)
            });
            assert_eq!(full, pruned, "{} {eval} {preset} {depth} {state:?}", bundled.name);
            game.play(&mut state, full.0, &mut rng);
        }
    }

    assert!(nodes.get(Team::Opponent, 0) * 2 < nodes.get(Team::Agent, 0), "{nodes:?}");
}

#[test]
fn the_expert_gives_no_value_for_a_move_along_a_safe_route() {
    let game = walled(&["P.......", ".%%.%%%.", "........", ".%%%%.%G", "...%...."]);
    let mut expert = agent(&game, "expert", |params| params.with("budget", 200));
    let cancel = AtomicBool::new(false);
    let mut rng = Rng::from_seed(1);
    let mut context = Context::new(&mut rng, &cancel);
    let state = State::new(&game.maze);

    // The same position again and again counts as idling, which ends in a safe route.
    let has_value = [(); 40].map(|()| {
        let mut answer = Position::new();
        expert.choose(&game, &state, &mut context).unwrap();
        expert.explain(&mut answer);
        answer.contains_key("value")
    });
    assert!(has_value[0] && !has_value[39], "{has_value:?}");
}
