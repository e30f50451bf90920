//! `arena run DIR`, and which changes make `--resume` play again.

use crate::common::Scratch;

const MAZE: &str = "%%%%%%%\n%P . G%\n%.%%%.%\n% . . %\n%%%%%%%\n";
const SPEC: &str = "game = 'pacman'\nruns = 9\nsetup = { layout = 'own.lay' }\nagents = ['reflex']";

fn with_maze() -> Scratch {
    let scratch = Scratch::with_spec(SPEC);
    scratch.write("own.lay", MAZE);
    scratch
}

#[test]
fn a_folder_alone_plays_again_with_its_overrides_and_copies() {
    let author = with_maze();
    let coauthor = Scratch::new();
    let flags = "--seed 5 --set setup.ghost_agent=directional --per-game";
    let first = author.arena(&format!("run s.toml {flags}"));
    let longer = author.arena(&format!("run s.toml {flags} --runs 14 --no-save"));
    std::fs::rename(author.path("results/s"), coauthor.path("sent")).unwrap();

    assert_eq!(coauthor.arena("run sent --per-game").ok(), first.ok());
    assert_eq!(coauthor.read("results/s/summary.csv"), coauthor.read("sent/summary.csv"));
    assert_eq!(coauthor.arena("run results/s/run.json --per-game").ok(), first.ok());

    let resumed = coauthor.arena("run sent --runs 14 --resume --per-game");
    assert_eq!(resumed.expect(0, &["9 games already played", "saved to sent"]).ok(), longer.ok());
    coauthor.arena("run sent --set setup.ghosts=0").expect(2, &["only --runs and --seed"]);
    coauthor.arena("run results").expect(2, &["holds no saved run"]);
}

#[test]
fn a_renamed_maze_plays_nothing_again_and_an_edited_one_says_why() {
    let scratch = with_maze();
    scratch.arena("run s.toml").ok();
    scratch.write("moved/other.lay", MAZE);
    let resume = || scratch.arena("run s.toml --resume --set setup.layout=moved/other.lay");

    resume().expect(0, &["9 games already played"]);
    scratch.write("moved/other.lay", MAZE.replace("P .", "P. "));
    resume().expect(0, &["other.lay changed; playing anew"]);
}

#[cfg(unix)]
#[test]
fn outside_files_are_named_and_show_stderr_plays_nothing_again() {
    let agent = "{ type = 'command', command = 'sh bot.sh', files = ['lib/*'] }";
    let scratch = Scratch::with_spec(&format!(
        "game = 'tictactoe'\nruns = 4\nagents = [{agent}]\nopponents = ['random']"
    ));
    scratch.write("bot.sh", include_str!("../fixtures/agent.sh"));
    scratch.write("lib/weights", "1");
    let first = scratch.arena("run s.toml");

    let resumed = scratch.arena("run s.toml --resume --set agent.show_stderr=true");
    assert!(!resumed.expect(0, &["4 games already played"]).stderr.contains("anew"));

    scratch.write("lib/weights", "2");
    let again = scratch.arena("run results/s --no-save");
    assert_eq!(
        again.expect(0, &["lib/weights differs"]).rows()[0].text("avg_score"),
        first.rows()[0].text("avg_score")
    );

    let resumed = scratch.arena("run s.toml --resume");
    assert!(!resumed.expect(0, &["the file lib/weights changed"]).stderr.contains("show_stderr"));

    std::fs::remove_file(scratch.path("bot.sh")).unwrap();
    std::fs::remove_file(scratch.path("lib/weights")).unwrap();
    scratch.arena("run results/s").expect(2, &["missing: bot.sh, lib/weights"]);
}

#[cfg(unix)]
#[test]
fn shards_merge_if_only_what_cannot_matter_differs() {
    let agent = "{ type = 'command', command = 'sh bot.sh' }";
    let spec = format!("game = 'tictactoe'\nruns = 8\nagents = [{agent}]\nopponents = ['random']");
    let scratch = Scratch::with_spec(&spec);
    scratch.write("bot.sh", include_str!("../fixtures/agent.sh"));
    let run =
        |flags: &str| scratch.arena(&format!("run s.toml --set agent.show_stderr=false {flags}"));

    run("--shard 0/2").ok();
    run("--shard 1/2 --set agent.show_stderr=true").ok();
    run("--shard 1/2 --resume").expect(0, &["4 games already played"]);
    let merged = scratch.arena("merge results/s --out whole").rows();
    assert_eq!(merged[0].text("avg_steps"), run("--no-save").rows()[0].text("avg_steps"));
}
