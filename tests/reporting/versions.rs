//! "Is my new version better?": adding an agent to a saved run, comparing agents, and `--require`.

use itertools::Itertools;

use crate::common::{Row, Scratch};

/// Versions of one agent, of which each searches more than the one before.
fn spec(head: &str, versions: &[u32]) -> String {
    let agent = |v: &u32| format!("{{ name = 'v{v}', type = 'mcts', simulations = {} }}", v * v);
    format!("game = 'tictactoe'\n{head}\nagents = [{}]", versions.iter().map(agent).join(", "))
}

fn pairs(rows: &[Row]) -> Vec<String> {
    rows.iter().map(|row| format!("{} | {}", row.text("a"), row.text("b"))).collect()
}

/// Saves v1 to v5, resumes with the agents in `order`, and plays those afresh in another folder.
fn resumed_and_fresh(head: &str, order: &[u32], saved_games: u32) -> Scratch {
    let scratch = Scratch::with_spec(&spec(head, &[1, 2, 3, 4, 5]));
    scratch.arena("run s.toml --out resumed").ok();
    scratch.write("s.toml", spec(head, order));
    let resumed = scratch.arena("run s.toml --out resumed --resume");
    resumed.expect(0, &[&format!("resuming with {saved_games} games")]);
    assert!(!scratch.path("resumed/previous").exists(), "{}", resumed.stderr);
    scratch.arena("run s.toml --out fresh").ok();
    scratch
}

fn assert_same_bytes(scratch: &Scratch, folders: [&str; 2]) {
    for file in ["summary.csv", "summary.md"] {
        let [a, b] = folders.map(|folder| scratch.read(&format!("{folder}/{file}")));
        assert_eq!(a, b);
    }
    let [a, b] = folders.map(|folder| scratch.arena(&format!("report {folder} --per-game")));
    assert_eq!(a.ok(), b.ok());
}

#[test]
fn a_new_version_plays_only_its_own_games_wherever_it_stands() {
    for order in [[6, 1, 2, 3, 4, 5], [1, 2, 6, 3, 4, 5], [1, 2, 3, 4, 5, 6]] {
        assert_same_bytes(&resumed_and_fresh("runs = 4", &order, 40), ["resumed", "fresh"]);
    }
    let scratch = resumed_and_fresh("runs = 4\nopponents = ['random']", &[5, 3, 6, 1, 4, 2], 20);
    assert_same_bytes(&scratch, ["resumed", "fresh"]);
}

#[test]
fn a_reordered_round_robin_keeps_its_games_and_can_be_played_again_from_its_folder() {
    let scratch = resumed_and_fresh("runs = 4", &[5, 3, 6, 1, 4, 2], 40);
    let again = scratch.arena("run s.toml --out resumed --resume");
    again.expect(0, &["keep their saved sides", "resuming with 60 games"]);
    scratch.arena("run resumed --out replayed").ok();
    assert_same_bytes(&scratch, ["resumed", "replayed"]);

    let games_of_v6 = |folder: &str| {
        let mut games = scratch.arena(&format!("report {folder} --per-game")).rows();
        games.retain(|game| [game.text("agent"), game.text("opponent")].contains(&"v6"));
        games
    };
    assert_eq!(games_of_v6("resumed").len(), 20);
    assert_eq!(games_of_v6("resumed"), games_of_v6("fresh"));
}

#[test]
fn a_round_robin_compares_its_agents_by_their_share_of_the_points() {
    let scratch = Scratch::with_spec(&spec("runs = 60", &[6, 1, 2]));
    let ranking = scratch.arena("run s.toml --ranking").rows();
    let points =
        |name: &str| ranking.iter().find(|row| row.text("agent") == name).unwrap().number("points");

    let rows = scratch.arena("compare results/s").rows();
    assert_eq!(pairs(&rows), ["v6 | v1", "v6 | v2", "v1 | v2"]);
    for row in &rows {
        let expected = points(row.text("a")) - points(row.text("b"));
        assert!((row.number("difference") - expected).abs() < 1e-5, "{row:?}");
    }

    let compared =
        |flags: &str| pairs(&scratch.arena(&format!("compare results/s {flags}")).rows());
    assert_eq!(compared("--baseline v2"), ["v2 | v6", "v2 | v1"]);
    assert_eq!(compared("--baseline v2 --cells v6"), ["v2 | v6"]);
    assert_eq!(compared("--cells 0,1"), ["v6 vs v1 | v6 vs v2"]);
    assert_eq!(compared("--baseline 'v6 vs v1' --cells 'v6 vs v2'"), ["v6 vs v1 | v6 vs v2"]);
    scratch.arena("replay results/s --cell v1").expect(2, &["0 is `v6 vs v1`, 2 is `v1 vs v2`"]);

    let text = scratch.arena("compare results/s --cells v1,v6 --format table");
    assert!(text.ok().ends_with("\nv6 is better than v1, with the higher avg score.\n"));
    let cross_table = scratch.arena("report results/s --ranking --format table");
    assert!(cross_table.ok().contains("vs v6  vs v2  vs v1"), "{}", cross_table.stdout);
}

#[test]
fn agents_are_set_against_the_same_rivals() {
    // A strong newcomer lowers the old agents' shares, and makes none of them worse.
    let scratch = Scratch::with_spec(&spec("runs = 60", &[1, 2]));
    scratch.arena("run s.toml --out old").ok();
    scratch.write("s.toml", spec("runs = 60", &[1, 2]).replace("}]", "}, 'perfect']"));
    scratch.arena("run s.toml --out new").ok();
    let compared = scratch.arena("compare old new");
    let rows = compared.expect(0, &["agent perfect of new"]).rows();
    assert_eq!(pairs(&rows), ["v1 in old | v1 in new", "v2 in old | v2 in new"]);
    assert!(rows.iter().all(|row| row.number("difference") == 0.0), "{rows:?}");

    // Under [stop], twins play their strong rivals less often than each other.
    let twin = |name| format!("{{ type = 'random', name = '{name}' }}");
    let agents =
        format!("{}, 'perfect', {{ type = 'alphabeta', depth = 1 }}, {}", twin("a"), twin("b"));
    let stop = "[stop]\nfigure = 'avg_score'\nwidth = 0.05";
    scratch.write("s.toml", format!("game = 'tictactoe'\nruns = 1e4\nagents = [{agents}]\n{stop}"));
    scratch.arena("run s.toml").ok();
    let twins = &scratch.arena("compare results/s --cells a,b").rows()[0];
    assert!(twins.number("difference").abs() < 0.03, "{twins:?}");

    scratch.write("s.toml", spec("runs = 4\nsetup.seat = 'first'", &[1, 2, 3]));
    scratch.arena("run s.toml").ok();
    scratch.arena("compare results/s --baseline v1").expect(2, &["one side only"]);
}

#[test]
fn a_requirement_sets_the_exit_code() {
    let scratch = Scratch::with_spec(&spec("runs = 100\nopponents = ['random']", &[1, 6, 7]));
    scratch.arena("run s.toml").ok();
    let compare = |flags: &str| scratch.arena(&format!("compare results/s {flags}"));

    compare("--baseline v1 --require better").ok();
    compare("--baseline v6 --cells v7 --require not-worse").ok();
    let unclear = compare("--baseline v6 --cells v7 --require better");
    unclear.expect(1, &["v7 vs random is not shown to be better than v6"]);
    assert_eq!(unclear.stdout, compare("--baseline v6 --cells v7").ok());
    for flags in ["--require not-worse", "--require better"] {
        compare(&format!("--baseline v7 {flags}")).expect(1, &["v1 vs random is worse than v7"]);
    }
    compare("--baseline v1 --value avg_score,avg_nodes --require better --top 1")
        .expect(1, &["worse than v1 in avg nodes"]);

    compare("--require better").expect(2, &["--baseline"]);
    compare("--baseline v9 --require better").expect(2, &["called `v9`"]);
    compare("--baseline v1 --cells v1 --require not-worse").expect(2, &["two cells"]);
    compare("--baseline v1 --where agent=v1 --require not-worse").expect(2, &["two cells"]);
    compare("--baseline v1 --value draw_rate --require better").expect(2, &["`draw_rate`"]);

    // A reader who leaves early changes nothing.
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = scratch.command("compare results/s --baseline v7 --require not-worse");
    assert_eq!(command.stdout(writer).output().unwrap().status.code(), Some(1));
}

#[test]
fn what_was_not_fully_compared_meets_no_requirement() {
    let head = "runs = 40\nopponents = ['random']";
    let scratch = Scratch::with_spec(&spec(head, &[1, 2]));
    scratch.arena("run s.toml --out old").ok();
    scratch.arena("compare old old --require not-worse").ok();
    let check = |spec: String, flags: &str, reason: &str| {
        scratch.write("s.toml", spec);
        scratch.arena(&format!("run s.toml --out new {flags}"));
        scratch.arena("compare old new --require not-worse").expect(1, &[reason]);
    };

    check(spec(head, &[1, 2]), "--shard 0/2", "new is only a shard");
    check(spec(head, &[1]), "", "v2 vs random in old has nothing to be compared with");
    check(spec(head, &[1, 2, 3]), "", "v3 vs random in new has nothing");
    let with_v2 =
        |keys: &str| spec(head, &[1]).replace("}]", &format!("}}, {{ name = 'v2', {keys} }}]"));
    check(with_v2("type = 'td', episodes = 10"), "", "no verdict on the avg score of v2");
    if cfg!(unix) {
        check(with_v2("type = 'command', command = 'sh -c exit'"), "", "cell 1 of new");
    }

    scratch.write("s.toml", spec(head, &[1, 2]));
    scratch.arena("run s.toml --out new").ok();
    let journal = std::fs::read(scratch.path("new/journal.bin")).unwrap();
    scratch.write("new/journal.bin", &journal[..journal.len() - 1]);
    scratch.arena("compare old new --require not-worse").expect(1, &["lacks games"]);
}

#[test]
fn an_agent_that_completes_nothing_does_not_pass_for_want_of_steps() {
    let agents = "['cycle', 'random', { type = 'random', name = 'twin' }]";
    let scratch = Scratch::with_spec(&format!(
        "game = 'snake'\nruns = 20\nsetup.size = 6\nagents = {agents}"
    ));
    scratch.arena("run s.toml").ok();
    let compare = |flags| scratch.arena(&format!("compare results/s --require not-worse {flags}"));
    compare("--baseline cycle").expect(1, &["random is worse than cycle in completion rate"]);
    compare("--baseline cycle --value avg_steps").expect(1, &["no verdict on the avg steps"]);
    compare("--baseline random --cells twin").ok();
}

#[test]
fn a_name_that_could_mean_two_things_is_refused() {
    let agent = |name| format!("{{ type = 'random', name = '{name}' }}");
    let agents = ["1", "2024", "v1_1", "v11"].map(agent).join(", ");
    let scratch = Scratch::with_spec(&format!("game = 'snake'\nruns = 2\nagents = [{agents}]"));
    scratch.arena("run s.toml").ok();
    let compare =
        |baseline: &str| scratch.arena(&format!("compare results/s --baseline {baseline}"));

    compare("1").expect(2, &["cell=1 or agent=1"]);
    compare("V-11").expect(2, &["`v1_1` or `v11`"]);
    for (typed, name) in [("agent=1", "1"), ("cell=1", "2024"), ("2024", "2024"), ("v11", "v11")] {
        assert_eq!(compare(typed).rows()[0].text("a"), name);
    }
}

#[test]
fn each_ending_has_its_own_heat_map_with_a_scale() {
    let spec = "game = 'pacman'\nruns = 30\nsetup.max_steps = 20\nagents = ['random']";
    let scratch = Scratch::with_spec(spec);
    let row = scratch.arena("run s.toml").rows().remove(0);
    let page = scratch.arena("report results/s --format html");
    for ending in ["died", "capped"] {
        let caption = format!(
            "<b>where it ended: {ending}</b> in {} games; times a tile: <span class=\"scale\"><span><i",
            row.text(ending)
        );
        assert!(page.ok().contains(&caption), "no {caption}");
    }
}

#[test]
fn a_sentence_says_what_differs_and_the_rest_once() {
    let agents = "agents = [{ type = 'alphabeta', depth = [1, 9] }]\nopponents = ['random']";
    let scratch = Scratch::with_spec(&format!("game = 'tictactoe'\nruns = 60\n{agents}"));
    scratch.arena("run s.toml").ok();
    let text = scratch.arena("compare results/s --value avg_score,loss_rate --format markdown -q");
    let sentence = "depth=9 is better than depth=1 (alphabeta vs random), with the higher avg score \
                    and the lower loss rate.";
    assert!(text.ok().replace('\n', " ").contains(sentence), "{}", text.stdout);
    assert_eq!(scratch.arena("report results/s -q").ok(), scratch.read("results/s/summary.csv"));
}
