//! Dou Dizhu's `team`, which gives each role to another agent.

use serde_json::Value;

use crate::common::{Scratch, json_lines, project, summary};

/// The moves of an agent's games against itself, or against `opponent`.
fn moves(agent: &str, opponent: &str, setup: &str) -> Vec<Value> {
    let spec = format!(
        "game = 'doudizhu'\nruns = 10\nagents = [{agent}]\nopponents = [{opponent}]\nsetup = {{ {setup} }}"
    );
    let flags = "--per-move --format jsonl --columns run,seat,state,move";
    json_lines(Scratch::with_spec(&spec).arena(&format!("run s.toml --no-save {flags}")).ok())
}

#[test]
fn a_team_of_one_agent_plays_as_that_agent() {
    let team = "{ type = 'team', landlord = 'tree budget=30', peasants = 'tree budget=30' }";
    for setup in ["players = 2", "bidding = true"] {
        assert_eq!(
            moves(team, "'fsm'", setup),
            moves("{ type = 'tree', budget = 30 }", "'fsm'", setup)
        );
    }
}

#[test]
fn each_role_is_played_by_its_own_member() {
    for (players, roles) in [(3, 3), (4, 4)] {
        let members = ["split", "fsm", "control", "split"];
        let team = "{ type = 'team', landlord = 'split', peasant1 = 'fsm', peasants = 'control', \
                    peasant3 = 'split', bidder = 'random' }";
        let rows = moves(team, team, &format!("players = {players}, bidding = true"));

        // `analyze` says what a member plays alone.
        let ask = |member: &str, rows: &[&Value]| -> Vec<Value> {
            let states: String = rows.iter().map(|row| format!("{}\n", row["state"])).collect();
            let flags =
                format!("--agent {member} --set setup.players={players} --set setup.bidding=true");
            let answers = Scratch::new().pipe(&format!("analyze doudizhu {flags}"), &states);
            json_lines(answers.ok()).into_iter().map(|answer| answer["move"].clone()).collect()
        };
        let role = |row: &Value| {
            Some((row["seat"].as_u64()? + players - row["state"]["landlord"].as_u64()?) % players)
        };
        let of_role = |wanted| rows.iter().filter(|row| role(row) == wanted).collect::<Vec<_>>();
        let made = |rows: &[&Value]| rows.iter().map(|row| row["move"].clone()).collect::<Vec<_>>();

        for index in 0..roles {
            let own = of_role(Some(index as u64));
            assert_eq!(made(&own), ask(members[index], &own));
            assert_ne!(made(&own), ask(members[(index + 1) % 3], &own));
        }
        assert_ne!(made(&of_role(None)), ask("split", &of_role(None)));
    }
}

#[test]
fn a_bad_member_is_named_with_its_line() {
    for (member, words) in [
        ("exprt", "`expert`"),
        ("command", "cannot seat `command`"),
        ("expert budgt=1", "`budget`"),
        ("expert budget=-1", "must be from 0"),
        ("expert 100", "KEY=VALUE"),
        ("expert weights=none.txt", "none.txt"),
        ("solver", "players"),
    ] {
        let spec = format!("game = 'doudizhu'\n[[agents]]\ntype = 'team'\npeasant2 = '{member}'");
        Scratch::with_spec(&spec).arena("check s.toml").expect(2, &[words, "s.toml:4"]);
    }
}

#[test]
fn what_a_member_counts_does_not_reach_the_measures() {
    let rows = summary(
        "game = 'doudizhu'\nruns = 2\nopponents = ['random']\nmeasures = { seats = 'players' }\n\
         agents = [{ type = 'team', landlord = 'tree budget=200', peasants = 'tree budget=200' }]",
    );
    assert_eq!(rows[0].number("avg_seats"), 3.0);
    assert!(rows[0].number("avg_nodes") > 0.0);
}

#[test]
fn a_members_files_are_read_as_any_agents_are() {
    let scratch = Scratch::new();
    scratch.arena("train doudizhu qlearning --episodes 2 -o policy.json").ok();
    // A policy may be over the limit for other files.
    scratch.write("specs/large.json", scratch.read("policy.json") + &" ".repeat(16 << 20));
    scratch.write("specs/small.json", scratch.read("policy.json"));
    let weights = project("crates/games/src/doudizhu/engine/weights/three_players.txt");
    scratch.write("specs/weights.txt", std::fs::read(weights).unwrap());

    for member in [
        "qlearning policy=large.json",
        r"qlearning policy='.\small.json'",
        "qlearning episodes=2 training_opponents='expert budget=0 weights=weights.txt'",
    ] {
        let spec = format!(
            "game = 'doudizhu'\nruns = 2\nopponents = ['random']\n\
             [[agents]]\ntype = 'team'\npeasants = 'random'\nlandlord = {member:?}"
        );
        scratch.write("specs/s.toml", spec);
        assert_eq!(scratch.arena("run specs/s.toml --no-save").rows()[0].text("status"), "done");
    }
}
