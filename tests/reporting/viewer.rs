//! `arena replay` and `arena play` through the binary, in pipes and on a terminal.

use crate::common::{Row, Scratch};
use serde_json::Value as Json;

/// For each game a small spec, whose first cell replays from the seed and the second from its
/// kept moves.
const SPECS: [&str; 5] = [
    "game = 'snake'\nsetup = { size = 6 }\nagents = [{ type = 'greedy' }, { type = 'expert' }]",
    "game = 'pacman'\nsetup = { max_steps = 40 }\n\
     agents = [{ type = 'reflex' }, { type = 'random' }]",
    "game = 'tictactoe'\nagents = [{ type = 'td', level = 'easy' }, { type = 'expert' }]\n\
     opponents = [{ type = 'random' }]",
    "game = 'gomoku'\nsetup = { size = 9 }\nagents = [{ type = 'mcts', simulations = 50 }, \
     { type = 'pattern' }]\nopponents = [{ type = 'random' }]",
    "game = 'doudizhu'\nsetup = { bidding = true }\nagents = [{ type = 'split' }, \
     { type = 'random' }]\nopponents = [{ type = 'fsm' }]",
];

/// Saves a run to the folder `r`, and returns its games.
fn saved(spec: &str, runs: u32) -> (Scratch, Vec<Row>) {
    let scratch = Scratch::with_spec(spec);
    let games = scratch.arena(&format!("run s.toml --runs {runs} --out r --per-game")).rows();
    (scratch, games)
}

fn replayed(scratch: &Scratch, flags: &str) -> Json {
    serde_json::from_str(scratch.arena(&format!("replay r {flags} --format json")).ok()).unwrap()
}

#[test]
fn games_of_every_game_replay_to_their_saved_result() {
    for spec in SPECS {
        let (scratch, games) = saved(spec, 4);
        assert_eq!(games.len(), 8);
        for game in games {
            let flags = format!("--cell {} --run {}", game.text("cell"), game.text("run"));
            let json = replayed(&scratch, &flags);
            assert_eq!(json["outcome"], game.text("outcome"), "{game:?}");
            assert_eq!(json["score"].as_f64(), Some(game.number("score")), "{game:?}");
            let frames = json["frames"].as_array().unwrap();
            assert_eq!(frames.len(), json["moves"].as_array().unwrap().len() + 1);
            let caption = frames[frames.len() - 1]["caption"].as_str().unwrap();
            let text = scratch.arena(&format!("replay r {flags}"));
            assert!(text.ok().ends_with(&format!("{caption}\n")) && text.ok().is_ascii());
            assert_eq!(text.ok().matches("\nFrame ").count(), frames.len());
        }
    }
}

#[test]
fn the_last_frame_shows_the_saved_result() {
    let (scratch, games) = saved(SPECS[2], 10);
    for game in &games[..10] {
        let json = replayed(&scratch, &format!("--run {}", game.text("run")));
        let last = &json["frames"][game.number("steps") as usize];
        let caption = match (game.text("outcome"), game.text("role")) {
            ("draw", _) => "Draw",
            ("win", "first") | ("loss", "second") => "X wins",
            _ => "O wins",
        };
        assert_eq!(last["caption"], caption);
        assert_eq!(
            last["rows"].to_string().matches(['X', 'O']).count(),
            game.number("steps") as usize
        );
    }
}

#[test]
fn picks_find_the_best_the_worst_and_the_first_loss() {
    let (scratch, games) = saved(SPECS[0], 30);
    let games = &games[..30];
    let scores = || games.iter().map(|game| game.number("score"));
    let score = |pick| replayed(&scratch, &format!("--pick {pick}"))["score"].as_f64();
    assert_eq!(score("best"), scores().reduce(f64::max));
    assert_eq!(score("worst"), scores().reduce(f64::min));

    let first_loss = games.iter().position(|game| game.number("score") < 36.0).unwrap();
    assert_eq!(replayed(&scratch, "--pick first-loss")["run"], first_loss);
}

#[test]
fn sgf_names_each_player_by_colour() {
    let (scratch, games) = saved(SPECS[3], 2);
    scratch.arena("replay r --cell 1 --run 1 -o game.SGF").ok();
    let sgf = scratch.read("game.SGF");

    for part in ["GM[4]", "SZ[9]", "PB[random]", "PW[pattern]", "RE[W+"] {
        assert!(sgf.contains(part), "no {part} in {sgf}");
    }

    let stones = sgf.matches(";B[").count() + sgf.matches(";W[").count();
    assert!(stones as f64 >= games[3].number("steps"), "{sgf}");
}

#[test]
fn a_game_that_is_not_there_is_an_error_with_the_fix() {
    let (scratch, _) = saved(SPECS[2], 4);
    scratch.write("old.sgf", "old");
    for (flags, advice) in [
        ("--cell 2", "0 to 1"),
        ("--cell 2 --pick best", "0 to 1"),
        ("--run 4", "0 to 3"),
        ("--cell 1 --pick first-loss", "no loss"),
        ("-o old.sgf", "no SGF form"),
        ("--speed 0", "moves a second"),
    ] {
        scratch.arena(&format!("replay r {flags}")).expect(2, &[advice]);
    }

    assert_eq!(scratch.read("old.sgf"), "old");
    scratch.arena("replay nowhere").expect(2, &["nowhere"]);
}

/// Every point of a board, so that the next free one is always played.
fn all_points(size: usize) -> String {
    (0..size * size).map(|point| format!("{} {}\r\n", point % size, point / size)).collect()
}

#[test]
fn a_person_plays_every_game_to_its_end_by_lines() {
    let cards = "pass\n3\n4\n5\n6\n7\n8\n9\nT\nJ\nQ\nK\nA\n2\n".repeat(60);
    for (game, input, verdict) in [
        ("tictactoe", all_points(3), "You lose."),
        ("tictactoe --opponent Hard --as O", all_points(3), "You lose."),
        ("tictactoe --opponent td --set agent.episodes=0", all_points(3), "You win!"),
        ("gomoku --opponent pattern --as white", all_points(15), "You lose."),
        ("doudizhu --opponent split", cards.clone(), "You lose."),
        ("doudizhu --opponent split --as peasant --set setup.bidding=true", cards, "You lose."),
        ("snake --set setup.size=4", "up\nLeft\ndown\nright\n".repeat(300), "Game over."),
        ("pacman", "stop\n".repeat(5000), "Game over."),
    ] {
        let output = Scratch::new().pipe(&format!("play {game} --seed 1"), &input);
        assert_eq!(output.ok().lines().last(), Some(verdict), "{game}");
    }
}

#[test]
fn other_hands_stay_hidden_from_a_person() {
    let output = Scratch::new().pipe("play doudizhu --opponent split", "?\n");
    assert_eq!(output.ok().matches(&"#".repeat(17)).count(), 2);
    assert!(output.ok().contains("legal moves: ") && output.ok().contains("unfinished"));
}

#[test]
fn nonsense_is_answered_and_never_played() {
    let mut rng = arena::model::Rng::from_seed(1);
    let pieces = ["é", "\0", "-", "99999999999999999999", "[", "\u{feff}", "z9", "\n", ",", "\x1b"];
    let mut input: String = (0..3000).map(|_| rng.pick(&pieces)).collect();
    input += &"z".repeat(100_000);

    for game in ["tictactoe", "gomoku --opponent random", "doudizhu --opponent random", "snake"] {
        let play = |input| Scratch::new().pipe(&format!("play {game} --seed 1"), input);
        let output = play(&input);
        let untouched = play("");
        // An empty line comes before each frame.
        assert_eq!(output.ok().matches("\n\n").count(), untouched.ok().matches("\n\n").count());
        assert!(output.ok().ends_with("The game is left unfinished.\n"), "{game}");
    }
}

#[test]
fn bad_flags_of_play_are_refused() {
    for (flags, advice) in [
        ("chess", "tictactoe"),
        ("tictactoe --opponent hardest", "easy, medium, hard"),
        ("tictactoe --as z", "first"),
        ("snake --opponent greedy", "leave out"),
        ("gomoku --set setup.size=[9,15]", "one value"),
    ] {
        Scratch::new().arena(&format!("play {flags}")).expect(2, &[advice]);
    }
}

#[cfg(unix)]
mod terminal {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::os::fd::{AsRawFd, FromRawFd};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::ptr::null_mut;
    use std::sync::mpsc::{Receiver, channel};
    use std::time::Duration;

    use super::*;

    const LEAVE_SCREEN: &str = "\x1b[?1049l";
    const COLOUR: &str = "\x1b[38;5;";

    /// The program on a pseudo-terminal of 80 by 24.
    struct Terminal {
        child: Child,
        keyboard: File,
        device: File,
        output: Receiver<Vec<u8>>,
        seen: Vec<u8>,
    }

    impl Terminal {
        fn run(command: &mut Command) -> Self {
            let mut outer = 0;
            let mut inner = 0;
            let mut size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
            // SAFETY: the pointers are valid, and each new descriptor gets one owner.
            let (keyboard, device) = unsafe {
                assert_eq!(
                    libc::openpty(&mut outer, &mut inner, null_mut(), null_mut(), &raw mut size),
                    0
                );
                (File::from_raw_fd(outer), File::from_raw_fd(inner))
            };

            let end = || device.try_clone().unwrap();
            command.stdin(end()).stdout(end()).stderr(end()).env("TERM", "xterm");
            // SAFETY: `setsid` may be called after a fork. It hides the developer's own terminal.
            unsafe {
                command.pre_exec(|| {
                    libc::setsid();
                    Ok(())
                })
            };

            let (sender, output) = channel();
            let mut screen = keyboard.try_clone().unwrap();
            std::thread::spawn(move || {
                let mut bytes = [0; 4096];
                while let Ok(length @ 1..) = screen.read(&mut bytes) {
                    if sender.send(bytes[..length].to_vec()).is_err() {
                        break;
                    }
                }
            });
            Self { child: command.spawn().unwrap(), keyboard, device, output, seen: Vec::new() }
        }

        /// Presses keys, and returns what is drawn until `text` is.
        #[track_caller]
        fn press(&mut self, keys: &str, text: &str) -> String {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
            loop {
                let found = self.seen.windows(text.len()).position(|part| part == text.as_bytes());
                if let Some(start) = found {
                    let drawn: Vec<_> = self.seen.drain(..start + text.len()).collect();
                    return String::from_utf8_lossy(&drawn).into_owned();
                }
                match self.output.recv_timeout(Duration::from_secs(60)) {
                    Ok(bytes) => self.seen.extend(bytes),
                    Err(_) => panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.seen)),
                }
            }
        }

        fn is_raw(&self) -> bool {
            // SAFETY: the settings are plain data, which the call fills in.
            unsafe {
                let mut settings: libc::termios = std::mem::zeroed();
                assert_eq!(libc::tcgetattr(self.device.as_raw_fd(), &mut settings), 0);
                settings.c_lflag & libc::ICANON == 0
            }
        }

        /// Presses keys that end the program, and checks that it restores the terminal.
        #[track_caller]
        fn leave(mut self, keys: &str, code: i32) {
            self.press(keys, LEAVE_SCREEN);
            assert_eq!(self.child.wait().unwrap().code(), Some(code));
            assert!(!self.is_raw());
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }

    #[test]
    fn replay_steps_goes_back_and_changes_speed() {
        let (scratch, _) = saved(SPECS[0], 1);
        let mut terminal =
            Terminal::run(scratch.command("replay r --speed 0.01").env_remove("NO_COLOR"));
        assert!(terminal.press("", "Move 0 of").contains(COLOUR) && terminal.is_raw());
        terminal.press("\x1b[C\x1b[C", "Move 2 of");
        terminal.press("\x1b[D", "Move 1 of");
        terminal.press(&"\x1b[A".repeat(20), "paused, 10000 moves a second");
        terminal.press(" ", "the end");
        terminal.leave("q", 0);
    }

    #[test]
    fn a_reviewed_replay_marks_its_turning_point_and_goes_back_to_it() {
        let spec = "game = 'tictactoe'\nagents = ['random']\nopponents = ['perfect']";
        let (scratch, _) = saved(spec, 4);
        let mut command = scratch.command("replay r --pick first-loss --review");
        let mut terminal = Terminal::run(command.env("NO_COLOR", "1"));
        let is_marked = |screen: &str| screen.contains("(.") || screen.contains(".)");

        let first = terminal.press("", "paused");
        assert!(is_marked(&first) && first.contains("( ) played: the"), "{first}");
        assert!(!is_marked(&terminal.press("\x1b[F", "the end")));
        let again = terminal.press("t", "paused");
        assert!(is_marked(&again) && again.contains("would have"), "{again}");
        terminal.leave("q", 0);
    }

    #[test]
    fn a_person_wins_with_the_cursor_and_without_colour() {
        let scratch = Scratch::new();
        let command = "play tictactoe --opponent td --set agent.episodes=0";
        let mut terminal = Terminal::run(scratch.command(command).env("NO_COLOR", "1"));
        assert!(!terminal.press("", "Your move: 1,1").contains(COLOUR));
        terminal.press("\r", "Thinking");
        terminal.press("", "Your move");
        terminal.press("\r", "taken by X");
        terminal.press("\x1b[A\x1b[C\r", "Thinking");
        terminal.press("", "Your move");
        terminal.press("ssaa ", "You win!");
        terminal.press("n", "X to move");
        terminal.leave("\x03", 130);
    }

    #[test]
    fn a_thinking_opponent_is_stopped_by_a_key_or_a_signal() {
        let scratch = Scratch::new();
        let command = "play gomoku --as white --opponent mcts --set agent.simulations=1000000000";
        for (keys, code) in [("q", 0), ("\x03", 130), ("", 130)] {
            let mut terminal = Terminal::run(&mut scratch.command(command));
            terminal.press("", "Thinking");
            if keys.is_empty() {
                // SAFETY: a plain system call, on a child that has not been reaped.
                unsafe { libc::kill(terminal.child.id() as i32, libc::SIGTERM) };
            }
            terminal.leave(keys, code);
        }
    }

    #[test]
    fn pacman_runs_on_after_one_key() {
        let scratch = Scratch::new();
        let mut terminal =
            Terminal::run(&mut scratch.command("play pacman --speed 10000 --seed 1"));
        terminal.press("", "Press an arrow key");
        terminal.press("\x1b[D", "Game over.");
        terminal.leave("q", 0);
    }
}
