//! Tic-tac-toe through the binary: its agents against exact odds, training, and policy files.

use crate::common::{Row, Scratch, json_lines, project, summary};

/// A spec in which `agents` meet `opponent` as X, then as O.
fn in_each_seat(agents: &str, opponent: &str, runs: u32) -> String {
    format!(
        "game = 'tictactoe'\nruns = {runs}\nsetup = {{ seat = ['first', 'second'] }}\n\
         agents = [{agents}]\nopponents = [{{ type = '{opponent}' }}]"
    )
}

fn figures(rows: &[Row]) -> Vec<[f64; 3]> {
    let columns = ["win_rate", "loss_rate", "avg_steps"];
    rows.iter().map(|row| columns.map(|column| row.number(column))).collect()
}

#[test]
fn win_rates_against_random_are_the_exact_ones() {
    for (agent, wins, losses) in [
        ("random", [737.0 / 1260.0, 121.0 / 420.0], [121.0 / 420.0, 737.0 / 1260.0]),
        ("perfect", [75257.0 / 77760.0, 2645.0 / 3402.0], [0.0, 0.0]),
        ("expert", [191.0 / 192.0, 866.0 / 945.0], [0.0, 0.0]),
    ] {
        let rows = summary(&in_each_seat(&format!("{{ type = '{agent}' }}"), "random", 200_000));
        assert_eq!(rows.len(), 2);
        for (seat, row) in rows.iter().enumerate() {
            row.assert_near("win_rate", wins[seat], 0.0);
            row.assert_near("loss_rate", losses[seat], 0.0);
            assert_eq!(row.number("loss_rate") == 0.0, losses[seat] == 0.0);
        }
    }
}

#[test]
fn expectimax_reaches_the_best_win_rate_as_o_by_risking_losses() {
    let rows = summary(&in_each_seat("{ type = 'expectimax' }", "random", 100));
    assert!(rows.iter().all(|row| row.number("win_rate") > 0.8));
    let output = Scratch::new().pipe("analyze tictactoe --agent expectimax", r#"{"moves":[]}"#);
    let value = json_lines(output.ok())[0]["value"].as_f64().unwrap();
    assert!((value - 191.0 / 192.0).abs() < 1e-12, "{value}");
}

#[test]
fn alphabeta_plays_as_minimax_from_fewer_nodes_and_never_loses() {
    let play = |name| summary(&in_each_seat(&format!("{{ type = '{name}' }}"), "random", 60));
    let minimax = play("minimax");
    let alphabeta = play("alphabeta");
    assert_eq!(figures(&minimax), figures(&alphabeta));

    for (minimax, alphabeta) in minimax.iter().zip(&alphabeta) {
        assert_eq!(alphabeta.number("loss_rate"), 0.0);
        assert!(5.0 * alphabeta.number("avg_nodes") < minimax.number("avg_nodes"));
    }

    // The whole game tree has 549,946 nodes, the root included.
    assert!(minimax[0].number("avg_nodes") > 549_945.0);
}

#[test]
fn mcts_holds_the_perfect_player_to_draws() {
    for row in summary(&in_each_seat("{ type = 'mcts', simulations = 10000 }", "perfect", 40)) {
        assert_eq!(row.number("draw_rate"), 1.0);
    }
}

#[test]
fn a_level_stands_for_its_episodes() {
    let play = |agent| figures(&summary(&in_each_seat(agent, "random", 1000)));
    assert_eq!(
        play("{ type = 'td', level = ['easy', 'Medium', 'hard'] }"),
        play("{ type = 'td', episodes = [5000, 10000, 50000] }")
    );
}

#[test]
fn a_saved_policy_plays_as_it_was_trained_and_as_train_says() {
    let scratch = Scratch::new();
    let chances = scratch.arena("train tictactoe --episodes 3000 --seed 7 -o p.json").rows();
    for (index, opponent) in ["random", "perfect"].into_iter().enumerate() {
        scratch
            .write("s.toml", in_each_seat("{ type = 'td', policy = 'p.json' }", opponent, 50_000));
        let played = scratch.arena("run s.toml --no-save").rows();
        let trained = "{ type = 'td', episodes = 3000, training_seed = 7 }";
        assert_eq!(figures(&played), figures(&summary(&in_each_seat(trained, opponent, 50_000))));
        for (seat, played) in played.iter().enumerate() {
            let exact = &chances[2 * seat + index];
            assert_eq!([exact.text("seat"), exact.text("opponent")], [["X", "O"][seat], opponent]);
            for column in ["win_rate", "draw_rate", "loss_rate"] {
                played.assert_near(column, exact.number(column), 0.0);
            }
            assert_eq!(exact.text("beatable"), "true");
        }
    }
}

#[test]
fn long_training_on_the_best_value_can_become_unbeatable() {
    let is_safe = |seed: &u32| {
        let command = format!("train tictactoe --episodes 200000 --target best --seed {seed}");
        Scratch::new().arena(&command).rows().iter().all(|row| row.text("beatable") == "false")
    };
    // The reference rate is 84%, and 24% with the played value.
    assert!((1..=12).filter(is_safe).count() >= 7);
}

#[test]
fn a_version_1_policy_opens_however_it_is_saved() {
    let text = std::fs::read_to_string(project("tests/fixtures/tictactoe_policy_v1.json")).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();

    for bytes in [text.into_bytes(), windows.into_bytes(), utf16] {
        let scratch = Scratch::new();
        scratch.write("p.json", bytes);
        let command = "analyze tictactoe --agent td --set agent.policy=p.json";
        let answer = &json_lines(scratch.pipe(command, r#"{"moves":[]}"#).ok())[0];
        assert_eq!(
            (answer["move"].to_string(), answer["value"].as_f64()),
            ("[2,2]".to_owned(), Some(0.01963720023091201))
        );
    }
}

#[test]
fn a_bad_policy_or_a_clash_of_parameters_is_refused_before_play() {
    let scratch = Scratch::new();
    scratch.arena("train tictactoe --level easy -o p.json").ok();
    scratch.write("cut.json", &scratch.read("p.json")[..500]);

    for (keys, words) in [
        ("policy = 'cut.json'", &["cut.json", "damaged", "arena train"][..]),
        ("policy = 'none.json'", &["none.json"]),
        ("policy = 'p.json', episodes = 10", &["keep `policy` or `episodes`"]),
        ("level = 'easy', episodes = 10", &["keep `level` or `episodes`"]),
    ] {
        scratch.write("s.toml", in_each_seat(&format!("{{ type = 'td', {keys} }}"), "random", 2));
        scratch.arena("run s.toml").expect(2, words).expect(2, &["s.toml:4"]);
    }
}

#[test]
fn bad_flags_leave_an_existing_policy_alone() {
    let scratch = Scratch::new();
    scratch.write("p.json", "old");
    scratch.arena("train tictactoe -o p.json --episodes -1").expect(2, &["--episodes -1"]);
    scratch.arena("train tictactoe -o p.json --level hrad").expect(2, &["`hard`"]);
    assert_eq!(scratch.read("p.json"), "old");
    // A place that cannot be written is found before the hours of training, not after.
    scratch.arena("train tictactoe -o p.json/q --episodes 100000000000").expect(1, &["p.json"]);
}

#[cfg(unix)]
#[test]
fn interrupted_training_leaves_an_existing_policy_alone_and_keeps_its_work() {
    let scratch = Scratch::new();
    scratch.write("p.json", "old");
    let files = || std::fs::read_dir(scratch.path("")).unwrap().count();
    let command = "train tictactoe -o p.json --episodes 100000000000";

    // Training begins by trying whether the folder takes a file.
    let folder = std::fs::File::open(scratch.path("")).unwrap();
    folder.set_modified(std::time::UNIX_EPOCH).unwrap();
    let child = scratch.spawn(command);
    crate::common::processes::wait_until("training begins", || {
        folder.metadata().unwrap().modified().unwrap() > std::time::UNIX_EPOCH
    });

    // SAFETY: a plain system call, on a child that has not been reaped.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    let output = crate::common::Output::from(child.wait_with_output().unwrap());
    output.expect(130, &["p.json.checkpoint", &format!("{command} --resume")]);
    assert_eq!((scratch.read("p.json"), files()), ("old".to_owned(), 2));
}

#[test]
fn analyze_gives_the_result_the_legal_moves_and_the_only_defence() {
    let won = r#"{"moves":[[0,0],[0,1],[1,0],[1,1],[2,0]]}"#;
    let output = Scratch::new().pipe("analyze tictactoe", won);
    assert!(output.ok().starts_with(r#"{"result":"x","legal":[],"terms":{"score":1,"#));

    for agent in ["perfect", "expert", "minimax", "alphabeta", "mcts", "td"] {
        let command = format!("analyze tictactoe --agent {agent}");
        let output = Scratch::new().pipe(&command, r#"{"moves":[[0,0],[1,1],[1,0]]}"#);
        let answer = &json_lines(output.ok())[0];
        assert_eq!(answer["result"], "unfinished");
        assert_eq!(answer["legal"].to_string(), "[[2,0],[0,1],[2,1],[0,2],[1,2],[2,2]]");
        assert_eq!(answer["move"].to_string(), "[2,0]", "{agent}");
        assert!(answer["value"].is_number(), "{agent}");
    }
}
