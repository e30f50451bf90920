//! Games of two versions of a program never share a row, and no game is played twice.
#![cfg(unix)]

use crate::common::processes::wait_until;
use crate::common::{Output, Row, Scratch, rows};

/// It plays the first legal move, or the last if `weights.txt` holds `-1`. It logs each game in
/// `started`, and waits in its third while there is a file `hold`. With `stall` it times out there.
const SHELL_BOT: &str = r#"
. ./brain.sh
while read -r line; do
    case $line in
    *'"type":"start"'*)
        echo game >> started
        [ $((games += 1)) = 3 ] && while [ -e hold ]; do : > holding; sleep 0.02; done
        echo '{"ready":true}' ;;
    *'"type":"move"'*)
        [ -e stall ] && [ $games = 3 ] && exec sleep 60
        legal=${line##*\"legal\":\[}
        move=${legal%%\]*}]
        [ "$place" = -1 ] && move=${legal%%\]\]*} && move=[${move##*\[}]
        echo "{\"move\":$move}" ;;
    esac
done
"#;
const PYTHON_BOT: &str = r#"
import json, os, sys, time
import brain
games = 0
for message in map(json.loads, sys.stdin):
    if message["type"] == "start":
        games += 1
        with open("started", "a") as log:
            print("game", file=log)
        while games == 3 and os.access("hold", os.F_OK):
            open("holding", "w").close()
            time.sleep(0.02)
        print('{"ready":true}', flush=True)
    elif message["type"] == "move":
        print(json.dumps({"move": message["legal"][brain.PLACE]}), flush=True)
"#;

fn project(command: &str) -> Scratch {
    let scratch = Scratch::with_spec(&format!(
        "game = 'tictactoe'\nruns = 20\nopponents = ['random']\n\
         agents = [{{ type = 'command', name = 'bot', command = '{command}', recheck = false }}]\n"
    ));
    scratch.write("weights.txt", "0");
    scratch
}

fn shell_project() -> Scratch {
    let scratch = project("sh bot.sh");
    scratch.write("bot.sh", SHELL_BOT);
    scratch.write("brain.sh", "place=$(cat weights.txt)");
    scratch
}

fn python_project() -> Scratch {
    let scratch = project("python3 bot.py");
    scratch.write("bot.py", PYTHON_BOT);
    scratch.write("brain.py", "PLACE = int(open('weights.txt').read())");
    scratch
}

/// Runs a command, and counts the games that the program starts meanwhile.
#[track_caller]
fn games_played(scratch: &Scratch, command: &str) -> usize {
    let count = || std::fs::read(scratch.path("started")).unwrap_or_default().len() / 5;
    let before = count();
    scratch.arena(command).ok();
    count() - before
}

/// The games of the agent as it is now.
fn fresh_games(scratch: &Scratch) -> Vec<Row> {
    scratch.arena("run s.toml --no-save --per-game").rows()
}

/// Starts a run, and returns once it waits in its third game.
fn hold(scratch: &Scratch, command: &str) -> std::process::Child {
    scratch.write("hold", "");
    let child = scratch.spawn(command);
    wait_until("the third game", || scratch.path("holding").exists());
    child
}

fn release(scratch: &Scratch) {
    std::fs::remove_file(scratch.path("hold")).unwrap();
    std::fs::remove_file(scratch.path("holding")).unwrap();
}

fn check_resuming(scratch: &Scratch, brain: &str) {
    assert_eq!(games_played(scratch, "run s.toml --runs 10 -o table.csv"), 10);
    scratch.write("notes.txt", "added since");
    assert_eq!(games_played(scratch, "run s.toml --resume -o table.csv"), 10);
    let first = scratch.arena("report results/s --per-game").rows();

    scratch.write("weights.txt", "-1");
    let resumed = scratch.arena("run s.toml --resume --per-game");
    resumed.expect(0, &["the file weights.txt changed; playing anew: cell 0", "previous"]);
    assert_ne!(resumed.rows(), first);
    assert_eq!(resumed.rows(), fresh_games(scratch));

    scratch.write("weights.txt", "0");
    assert_eq!(games_played(scratch, "run s.toml --resume"), 0);
    assert_eq!(scratch.arena("report results/s --per-game").rows(), first);

    scratch.write(brain, scratch.read(brain).replace("weights.txt", "./weights.txt"));
    assert_eq!(games_played(scratch, "run s.toml --resume"), 20);
}

fn check_edit_during_run(scratch: &Scratch) {
    for (flag, weights) in [("--no-save", "-1"), ("", "0")] {
        let child = hold(scratch, &format!("run s.toml -j 1 --per-game {flag}"));
        scratch.write("weights.txt", weights);
        release(scratch);
        let output = Output::from(child.wait_with_output().unwrap());
        output.expect(0, &["weights.txt changed during the run"]);
        assert_eq!(output.rows(), fresh_games(scratch));
    }
    assert_eq!(games_played(scratch, "run s.toml --resume"), 0);
}

#[test]
fn a_program_counts_by_its_folder() {
    check_resuming(&shell_project(), "brain.sh");
    check_edit_during_run(&shell_project());
}

#[test]
#[ignore = "needs Python"]
fn a_python_program_counts_by_what_it_reads() {
    check_resuming(&python_project(), "brain.py");
    check_edit_during_run(&python_project());

    let scratch = python_project();
    scratch.write("unused.py", "1");
    scratch.write("brain.py", "import os\nPLACE = -os.path.exists('last')");
    scratch.arena("run s.toml").ok();
    scratch.write("unused.py", "2");
    assert_eq!(games_played(&scratch, "run s.toml --resume"), 0);
    scratch.write("last", "");
    assert_eq!(games_played(&scratch, "run s.toml --resume"), 20);
}

#[test]
#[ignore = "needs Python"]
fn python_counts_by_its_folder_where_its_reading_is_unseen() {
    let through_cat = python_project();
    let brain = "import subprocess\nPLACE = int(subprocess.check_output(['cat', 'weights.txt']))";
    through_cat.write("brain.py", brain);
    let isolated = python_project();
    isolated.write("s.toml", isolated.read("s.toml").replace("python3", "python3 -E"));

    for scratch in [through_cat, isolated] {
        check_resuming(&scratch, "brain.py");
    }
}

#[test]
fn an_edit_after_a_kill_is_noticed() {
    let scratch = shell_project();
    let mut child = hold(&scratch, "run s.toml -j 1");
    child.kill().unwrap();
    child.wait().unwrap();
    release(&scratch);

    scratch.write("weights.txt", "-1");
    assert_eq!(scratch.arena("run s.toml --resume --per-game").rows(), fresh_games(&scratch));
}

#[test]
fn what_a_program_writes_does_not_count() {
    let scratch = shell_project();
    scratch.write("bot.sh", format!("echo $$ > status\n{SHELL_BOT}\necho $$ > farewell"));
    for name in ["status", "farewell", "started"] {
        scratch.write(name, "from an earlier run\n");
    }
    scratch.arena("run s.toml -j 1").ok();
    assert_eq!(games_played(&scratch, "run s.toml -j 1 --resume --runs 22"), 2);
    assert_eq!(games_played(&scratch, "run s.toml --resume --runs 22"), 0);
}

#[test]
fn a_file_that_keeps_changing_fails_only_its_cells() {
    let scratch = shell_project();
    scratch.write("bot.sh", format!("echo \"#$$\" >> brain.sh\n{SHELL_BOT}"));
    scratch.write("brain.sh", "place=0\n");
    scratch.write("s.toml", scratch.read("s.toml").replace("}]", "}, 'perfect']"));

    let output = scratch.arena("run s.toml");
    let rows = rows(&output.expect(1, &["brain.sh keeps changing"]).stdout);
    assert_eq!([rows[0].text("status"), rows[1].text("status")], ["failed", "done"]);
}

#[test]
fn shards_of_two_versions_do_not_merge() {
    let scratch = shell_project();
    scratch.arena("run s.toml --shard 0/2").ok();
    scratch.write("weights.txt", "-1");
    scratch.arena("run s.toml --shard 1/2").ok();
    scratch.arena("merge results/s --out all").expect(1, &["version of the file weights.txt"]);

    let script = scratch.arena("run s.toml --slurm 2 --resume --dry-run");
    assert!(script.ok().contains("--array=0\n"), "{}", script.stdout);
    scratch.arena("run s.toml --shard 0/2 --resume").ok();
    scratch.arena("merge results/s --out all").ok();
    assert_eq!(scratch.arena("report all --per-game").rows(), fresh_games(&scratch));
    assert_eq!(games_played(&scratch, "run s.toml --out all --resume"), 0);
    scratch.write("weights.txt", "0");
    assert_eq!(games_played(&scratch, "run s.toml --out all --resume"), 20);
}

#[test]
fn grading_and_tuning_resume_only_an_unchanged_agent() {
    let marks = "marks = [{ figure = 'crashes', at_most = 0 }]";
    let tuning = "[tune]\ngames = 200\n[tune.ranges]\n'params.x' = [1, 2, 3]";
    for (task, keys) in [("grade", marks), ("tune", tuning)] {
        let scratch = shell_project();
        scratch.write("s.toml", scratch.read("s.toml") + keys);
        let command = format!("{task} s.toml --resume");
        let games = games_played(&scratch, &command);
        assert_eq!(games_played(&scratch, &command), 0);
        scratch.write("weights.txt", "-1");
        assert!(games_played(&scratch, &command) > games / 2);
    }
}

#[test]
fn games_hold_under_a_looser_limit_that_none_met() {
    let scratch = shell_project();
    let resume = |limit| format!("run s.toml --runs 4 -j 1 --resume --set agent.{limit}");
    assert_eq!(games_played(&scratch, &resume("game_timeout=20")), 4);
    assert_eq!(games_played(&scratch, &resume("game_timeout=30")), 0);
    assert_eq!(games_played(&scratch, &resume("move_timeout=60")), 0);
    assert_eq!(games_played(&scratch, &resume("move_timeout=9")), 4);

    let scratch = shell_project();
    scratch.write("stall", "");
    scratch.arena(&resume("move_timeout=1")).expect(1, &["`move_timeout`"]);
    std::fs::remove_file(scratch.path("stall")).unwrap();
    assert_eq!(games_played(&scratch, &resume("move_timeout=20")), 4);
}

#[test]
fn a_reordered_round_robin_plays_nothing_again() {
    let scratch = shell_project();
    let bot = "{ type = 'command', command = 'sh bot.sh' }";
    let spec = |agents: &str| format!("game = 'tictactoe'\nruns = 10\nagents = [{agents}]");
    let ranking = || {
        let rows = scratch.arena("report results/s --ranking").rows();
        let rating = |row: &Row| [row.text("agent"), row.text("elo")].map(str::to_owned);
        rows.iter().map(rating).collect::<Vec<_>>()
    };
    scratch.write("s.toml", spec(&format!("{bot}, 'random', 'perfect'")));
    scratch.arena("run s.toml").ok();
    let before = ranking();

    scratch.write("s.toml", spec(&format!("'perfect', {bot}, 'random'")));
    scratch.arena("run s.toml --resume").expect(0, &["resuming with 30 games"]);
    assert_eq!(ranking(), before);
}
