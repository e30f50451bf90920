//! The Python starter and the adapters in `scripts/`.

use crate::common::{Scratch, json_lines, project, rows};
use serde_json::json;

#[test]
fn the_starter_is_printed() {
    let starter = std::fs::read_to_string(project("examples/python_agent.py")).unwrap();
    assert_eq!(Scratch::new().arena("init python-agent").ok(), starter);
}

#[test]
#[ignore = "needs python3"]
fn the_starter_plays_every_game_alike_on_any_number_of_threads() {
    for game in ["snake", "pacman", "gomoku", "tictactoe", "doudizhu"] {
        let scratch = Scratch::with_spec(&format!(
            "game = '{game}'\nruns = 8\nagents = [{{ type = 'command', command = 'python3 bot.py' }}]"
        ));
        let starter = scratch.arena("init python-agent").stdout;
        let talkative = starter.replace("return random", "print(state)\n        return random");
        scratch.write("bot.py", talkative);
        let games = |threads| scratch.arena(&format!("run s.toml --per-game -j {threads}")).rows();
        let one = games(1);
        assert!(one.iter().any(|row| row.text("steps") != one[0].text("steps")), "{game}");
        assert_eq!(one, games(2), "{game}");
    }
}

/// A folder with a spec that seats the adapter on the stand-in course.
fn homework(arguments: &str, extra: &str) -> Scratch {
    let paths = [project("scripts/cs188_agent.py"), project("tests/fixtures/course")];
    let command = shell_words::join(paths.iter().map(|path| path.to_string_lossy()));
    let command = format!("python3 {command} {arguments}");
    Scratch::with_spec(&format!(
        "game = 'pacman'\nruns = 6\n[[agents]]\ntype = 'command'\ncommand = {command:?}\n{extra}"
    ))
}

#[test]
#[ignore = "needs python3"]
fn homework_that_prints_and_keeps_globals_is_repeatable() {
    let scratch = homework("-p ExplorerAgent -a rest=0.5", "params = { rest = [0.1, 1] }");
    let games = |threads| scratch.arena(&format!("run s.toml --per-game -j {threads}")).rows();
    let one = games(1);
    assert_eq!(one, games(3));
    // An agent that always rests eats nothing.
    let eats = |row: &crate::common::Row| row.number("score") > -500.0 - row.number("steps");
    assert!(one[..6].iter().any(eats) && !one[6..].iter().any(eats));
}

#[test]
#[ignore = "needs python3"]
fn homework_sees_the_position_in_the_terms_of_its_engine() {
    let scratch = homework("-p ExplorerAgent -a diary=DIARY", "[setup]\nlayout = 'hook.lay'");
    let diary = scratch.path("diary").to_string_lossy().replace('\\', "/");
    scratch.write("s.toml", scratch.read("s.toml").replace("DIARY", &diary));
    scratch.write("hook.lay", "%%%%%%%%\n%.    G%\n%o%%%%%%\n%.P%%%%%\n%%%%%%%%\n");
    scratch.arena("run s.toml --runs 1 --set agent.recheck=false").ok();

    let seen = json_lines(&scratch.read("diary"));
    let agents = json!([[[2, 1], "Stop", 0], [[6, 3], "Stop", 0]]);
    let first =
        json!({"food": [[1, 1], [1, 3]], "capsules": [[1, 2]], "agents": agents, "score": 0});
    let agents = json!([[[1, 2], "North", 0], [[4.5, 3.0], "West", 39]]);
    let third = json!({"food": [[1, 3]], "capsules": [], "agents": agents, "score": 8});
    assert_eq!((&seen[0], &seen[2], seen.len()), (&first, &third, 3));
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn a_class_is_marked_at_once() {
    let scratch = homework("-p ExplorerAgent -s CLASS/{name}", "each = 'class/*'");
    let class = scratch.path("class").to_string_lossy().replace('\\', "/");
    scratch.write("s.toml", scratch.read("s.toml").replace("CLASS", &class));

    let work = include_str!("../fixtures/course/multiAgents.py");
    scratch.write("class/a/multiAgents.py", work);
    scratch.write(
        "class/b/multiAgents.py",
        work.replace("\"Stop\" if", "1 / 0 or \"Stop\" if").replace("< self.rest", ">= 0"),
    );
    scratch.write("class/c/multiAgents.py", work.replace("class Explorer", "class Other"));
    scratch.write("class/d/multiAgents.py", "print 'Python 2'");
    scratch.write("class/e/essay.txt", "");

    let output = scratch.arena("run s.toml --runs 2");
    output
        .expect(1, &["ZeroDivisionError", "it has: OtherAgent", "SyntaxError", "there is no file"]);

    let rows = rows(&output.stdout);
    let statuses: Vec<_> = rows.iter().map(|row| row.text("status")).collect();
    assert_eq!(statuses, ["done", "done", "failed", "failed", "failed"]);
    assert_eq!((rows[0].number("crashes"), rows[1].number("crashes")), (0.0, 2.0));
}

#[test]
#[ignore = "needs python3 with rlcard"]
fn rlcard_beats_random_as_published_and_loses_to_fsm() {
    let mut command = Scratch::new().command("run --runs 1000 -j 1 --no-save");
    command.arg("experiments/doudizhu_rlcard.toml").current_dir(project(""));
    let rows = crate::common::Output::of(&mut command, "").rows();
    rows[0].assert_near("win_rate", 0.707, 0.003);
    rows[1].assert_near("win_rate", 0.057, 0.0015);
}
