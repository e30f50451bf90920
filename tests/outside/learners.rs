//! Outside agents that learn: what they hear, and that their results repeat.
#![cfg(unix)]

use std::collections::HashSet;
use std::process::Stdio;

use crate::common::processes::wait_until;
use crate::common::{Row, Scratch, json_lines, rows};
use serde_json::Value;

/// It logs what it hears to a file of its own, and its move depends on all the moves before.
/// Given a number, it exits when the game of that number starts.
const LEARNER: &str = r#"
games=0 moves=0
while read -r line; do
    printf '%s\n' "$line" >>"heard.$$"
    case $line in
    '{"type":"start"'*)
        games=$((games + 1))
        [ "$games" = "$1" ] && { echo "out of ideas" >&2; exit 1; }
        [ "$games" = 9 ] && [ -e slow ] && { : >waiting; sleep 60; }
        echo '{"ready":true}' ;;
    '{"type":"move"'*)
        moves=$((moves + 1))
        legal=${line##*\"legal\":\[}
        legal=${legal%\],\"reward*}
        case $legal,$((moves * moves % 7 % 2)) in
        \[*,0) move=${legal%%\]*}] ;;
        \[*,1) move=[${legal##*\[} ;;
        *,0) move=${legal%%,*} ;;
        *) move=${legal##*,} ;;
        esac
        echo "{\"move\":$move}" ;;
    esac
done
"#;

fn scratch(game: &str, command: &str, extra: &str) -> Scratch {
    let rest = match game {
        "snake" => "setup = { size = 4, max_hungry_steps = 10 }",
        "pacman" => "setup = { max_steps = 6 }",
        "gomoku" => "setup = { size = 6 }\nopponents = ['random']",
        _ => "opponents = ['random']",
    };
    let scratch = Scratch::with_spec(&format!(
        "game = '{game}'\nruns = 8\n{rest}\n[[agents]]\ntype = 'command'\ncommand = '{command}'\n{extra}"
    ));
    scratch.write("learner.sh", LEARNER);
    scratch
}

/// What each process heard, the busiest first.
fn logs(scratch: &Scratch) -> Vec<Vec<Value>> {
    let names = std::fs::read_dir(scratch.path("")).unwrap().map(|file| file.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let logs = names.filter(|name| name.starts_with("heard."));
    let mut logs: Vec<_> = logs.map(|name| json_lines(&scratch.read(&name))).collect();
    logs.sort_by_key(|log| std::cmp::Reverse(starts(log).len()));
    logs
}

fn starts(log: &[Value]) -> Vec<&Value> {
    log.iter().filter(|line| line["type"] == "start").collect()
}

fn games(scratch: &Scratch, flags: &str) -> Vec<Row> {
    scratch.arena(&format!("run s.toml --per-game {flags}")).rows()
}

#[test]
fn one_process_trains_and_then_plays_in_every_game() {
    for game in ["snake", "pacman", "gomoku", "tictactoe", "doudizhu"] {
        let scratch = scratch(game, "sh learner.sh", "episodes = 6");
        let counted = games(&scratch, "-j 4");
        let logs = logs(&scratch);
        assert_eq!(logs.len(), if game == "doudizhu" { 2 } else { 1 }, "{game}");

        let starts = starts(&logs[0]);
        let training: Vec<_> = starts.iter().map(|start| start["training"] == true).collect();
        assert_eq!(training, [&[true; 6][..], &[false; 8]].concat(), "{game}");
        assert!(starts.iter().all(|start| start["episodes"] == 6));

        // A game's rewards add up to what it has gained: a snake starts with a length of 1.
        let heard = logs[0].split_inclusive(|line| line["type"] == "end").skip(6);
        assert_eq!(heard.clone().count(), counted.len());
        for (lines, row) in heard.zip(&counted) {
            let rewards: f64 = lines[1..].iter().map(|line| line["reward"].as_f64().unwrap()).sum();
            assert_eq!(rewards + f64::from(game == "snake"), row.number("score"), "{game}");
            assert!(lines[1]["reward"] == 0 && lines[lines.len() - 1]["state"].is_object());
        }
    }
}

#[test]
fn an_agent_without_episodes_hears_nothing_new() {
    let scratch = scratch("tictactoe", "sh agent.sh", "");
    scratch.write("agent.sh", include_str!("../fixtures/agent.sh"));
    games(&scratch, "-j 1");
    assert!(
        ["training", "episodes", "reward"].iter().all(|key| !scratch.read("heard").contains(key))
    );
    scratch.arena("check s.toml --set agent.training_seed=2").expect(2, &["add `episodes`"]);
}

#[test]
fn training_has_deals_of_its_own_which_its_seed_decides() {
    let hands = |flags: &str| {
        let scratch = scratch("doudizhu", "sh learner.sh", "episodes = 8");
        games(&scratch, &format!("--set setup.seat=first {flags}"));
        let log = logs(&scratch).remove(0);
        let first_moves = log.windows(2).filter(|pair| pair[0]["type"] == "start");
        let mut training: Vec<_> =
            first_moves.map(|pair| pair[1]["state"]["hand"].clone()).collect();
        (training.split_off(8), training)
    };

    let (counted, training) = hands("--seed 1");
    assert_eq!(counted.iter().chain(&training).collect::<HashSet<_>>().len(), 16);
    let (same, other) = hands("--set agent.training_seed=2");
    assert!(same == counted && other.iter().all(|hand| !training.contains(hand)));
    assert_eq!(hands("--seed 2").1, training);
}

#[test]
fn results_repeat_on_any_threads_and_across_resume_shards_and_stop() {
    let scratch = scratch("tictactoe", "sh learner.sh", "episodes = [0, 4, 5]");
    let whole = games(&scratch, "-j 1 --runs 40 --no-save");
    assert_eq!(whole, games(&scratch, "-j 3 --runs 40 --no-save"));

    games(&scratch, "--runs 14");
    assert_eq!(whole, games(&scratch, "--runs 40 --resume"));

    for shard in 0..2 {
        scratch.arena(&format!("run s.toml --runs 40 --shard {shard}/2 --out part{shard}")).ok();
    }
    scratch.arena("merge part0 part1 --out all").ok();
    assert_eq!(whole, scratch.arena("report all --per-game").rows());

    // The rule never fires, but the games come one checkpoint at a time, all from one process.
    let scratch = self::scratch("tictactoe", "sh learner.sh", "episodes = 4");
    let stopped = games(&scratch, "-j 3 --runs 300 --set stop.width=0.001");
    assert_eq!(logs(&scratch).len(), 1);
    assert_eq!(stopped, games(&scratch, "--runs 300 --no-save"));
}

#[test]
fn an_interrupted_learner_goes_on_to_the_same_results() {
    let scratch = scratch("tictactoe", "sh learner.sh", "episodes = 4");
    let whole = games(&scratch, "--no-save");

    scratch.write("slow", "");
    let mut command = scratch.command("run s.toml");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the fifth counted game", || scratch.path("waiting").exists());
    std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(scratch.arena("report results/s --per-game").stdout.lines().count(), 1 + 4);

    std::fs::remove_file(scratch.path("slow")).unwrap();
    assert_eq!(whole, games(&scratch, "--resume"));
}

#[test]
fn a_learner_that_faults_never_plays_untrained() {
    let in_training = scratch("tictactoe", "sh learner.sh 3", "episodes = 4");
    let output = in_training.arena("run s.toml");
    output.expect(1, &["in training game 3 of 4", "out of ideas"]);
    assert_eq!(rows(&output.stdout)[0].text("status"), "failed");

    // It loses the sixth counted game, and a new process trains before the seventh.
    let later = scratch("tictactoe", "sh learner.sh 10", "episodes = 4");
    let output = later.arena("run s.toml");
    let row = &rows(&output.expect(1, &["run 5"]).stdout)[0];
    assert_eq!((row.text("status"), row.number("crashes")), ("done", 1.0));
    let logs = logs(&later);
    assert_eq!(starts(&logs[1]).iter().filter(|start| start["training"] == true).count(), 4);

    let always = scratch("tictactoe", "sh learner.sh 5", "episodes = 4");
    always.arena("run s.toml").expect(1, &["after each of 3 trainings"]);
}

#[test]
#[ignore = "needs python3"]
fn the_learning_starter_learns() {
    let scratch = scratch("tictactoe", "python3 learner.py", "episodes = [0, 5000]");
    scratch.arena("init learning-agent -o learner.py").ok();
    let rows = scratch.arena("run s.toml --runs 400").rows();
    // Two random players share the points, and a perfect one takes 94% of them from a random one.
    rows[0].assert_near("avg_score", 0.5, 0.0);
    assert!(rows[1].number("avg_score_lo") > 0.7, "{:?}", rows[1]);
}
