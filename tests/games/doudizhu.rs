//! Dou Dizhu through the real binary.

mod team;

use std::collections::BTreeSet;

use crate::common::{Row, Scratch, json_lines, project, shared, summary};
use serde_json::{Value, json};

fn spec(runs: u32, setup: &str, agent: &str, opponent: &str) -> String {
    format!(
        "game = 'doudizhu'\nruns = {runs}\n[setup]\n{setup}\n\
         [[agents]]\n{agent}\n[[opponents]]\ntype = '{opponent}'\n"
    )
}

fn duel(runs: u32, setup: &str, agent: &str, opponent: &str) -> Vec<Row> {
    summary(&spec(runs, setup, agent, opponent))
}

fn analyze(options: &str, positions: &str) -> Vec<Value> {
    json_lines(Scratch::new().pipe(&format!("analyze doudizhu {options}"), positions).ok())
}

fn conforms(file: &str, key: &str, cases: usize) {
    let text = std::fs::read_to_string(shared(file)).unwrap();
    let expected = json_lines(&text);
    let found = analyze("", &text);
    assert_eq!((expected.len(), found.len()), (cases, cases));

    let sorted = |answer: &Value| {
        let mut plays: Vec<_> =
            answer[key].as_array().unwrap().iter().map(Value::to_string).collect();
        plays.sort();
        plays
    };

    for (expected, found) in expected.iter().zip(&found) {
        assert_eq!(sorted(found), sorted(expected), "{expected}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn legal_plays_match_rlcard() {
    conforms("doudizhu/legal.jsonl", "legal", 600);
}

#[test]
#[ignore = "needs ../shared"]
fn endgames_match_the_reference() {
    conforms("doudizhu/endgames.jsonl", "winning_leads", 60);
}

#[test]
fn only_the_six_wins_with_567_against_568() {
    let positions = r#"{"first": "567", "second": "568"}
        {"first": "8 6 5", "second": 567}"#;
    let answers = analyze("--agent solver", positions);
    assert_eq!(answers[0]["winning_leads"], json!(["6"]));
    assert_eq!((&answers[0]["move"], &answers[0]["value"]), (&json!("6"), &json!(1)));
    assert_eq!(answers[1]["winning_leads"], json!(["5", "6"]));

    let leads = "type = 'lead'\ncard = ['low', 'middle', 'high']";
    let rows = duel(2, "deal = '567 568'\nseat = 'first'", leads, "solver");
    assert_eq!(rows.iter().map(|row| row.number("win_rate")).collect::<Vec<_>>(), [0.0, 1.0, 0.0]);
}

#[test]
fn a_typed_hand_gets_its_plays_split_and_resource() {
    let answers = analyze(
        "",
        r#"{"hand": "r b 2 a k q j 10 7 6 5 5 4 3 3", "last": "a"}
        {"hand": "567"}"#,
    );
    assert_eq!(answers[0]["legal"], json!(["2", "B", "R", "BR", "pass"]));
    assert_eq!(answers[0]["split"], json!(["BR", "34567", "TJQKA", "3", "5", "2"]));
    assert_eq!(answers[1]["R"], json!(-2.3571));
}

#[test]
fn every_agent_answers_any_position_legally() {
    let positions = r#"{"hand": "3"}
        {"hand": "3", "last": "2"}
        {"hand": "33334444555566667777", "last": "8888"}
        {"hand": "3456BR", "last": "777888999TTTJJJQQKKA"}
        {"first": "3456", "second": "789", "last": "4"}
        {"hand": "33344455566677788899TTJJQQKKAABBR", "players": 4}
        {"hand": "333333334BBRR", "last": "5566778899TTJJQQKKAA", "players": 4}"#;
    for agent in ["split", "fsm", "control", "tree", "expert"] {
        for answer in analyze(&format!("--agent {agent}"), positions) {
            assert!(
                answer["legal"].as_array().unwrap().contains(&answer["move"]),
                "{agent}: {answer}"
            );
        }
    }
}

#[test]
fn a_random_landlord_wins_35_percent() {
    let rows = duel(200_000, "seat = 'first'", "type = 'random'", "random");
    rows[0].assert_near("win_rate", 0.352, 0.0005);
    rows[0].assert_near("avg_score", -0.87, 0.03);
    assert!((rows[0].number("avg_steps") - 60.9).abs() < 0.5);
}

#[test]
fn the_middle_card_is_the_best_lead() {
    let leads = "type = 'lead'\ncard = ['low', 'middle', 'high']";
    let rows = duel(40_000, "deal = 'three-singles'\nseat = 'first'", leads, "solver");
    for (row, wins) in rows.iter().zip([105_755.0, 126_139.0, 83_369.0]) {
        row.assert_near("win_rate", wins / 183_196.0, 0.0);
    }
}

#[test]
fn the_heuristics_beat_random_play() {
    for (agent, runs, floor) in [
        ("type = 'split'", 4000, 0.9),
        ("type = 'fsm'", 10_000, 0.95),
        ("type = 'control'", 4000, 0.9),
        ("type = 'tree'\nbudget = 1000", 400, 0.9),
    ] {
        let rate = duel(runs, "", agent, "random")[0].number("win_rate");
        assert!(rate >= floor, "{agent} wins {rate}");
    }
}

#[test]
fn every_agent_bids_and_plays_four_handed() {
    let setup = "players = [3, 4]\nbidding = true";
    for agent in ["'split'", "'fsm'", "'control'", "'tree'\nbudget = 200", "'expert'\nbudget = 0"] {
        for row in duel(200, setup, &format!("type = {agent}"), "random") {
            assert!(row.number("avg_score_lo") > 0.0, "{row:?}");
        }
    }
}

#[test]
fn both_games_of_a_pair_share_the_deal() {
    for setup in ["players = [2, 3, 4]", "players = [3, 4]\nbidding = true"] {
        for row in duel(200, setup, "type = 'fsm'", "fsm") {
            assert_eq!((row.number("win_rate"), row.number("avg_score")), (0.5, 0.0), "{row:?}");
        }
    }
}

#[test]
fn pruning_shrinks_the_tree() {
    let row = &duel(20, "", "type = 'tree'\nbudget = 4000", "fsm")[0];
    assert!(row.number("avg_unpruned_nodes") > 3.0 * row.number("avg_nodes"), "{row:?}");
}

#[test]
fn expert_beats_the_state_machine() {
    for row in duel(200, "players = [3, 4]", "type = 'expert'\nbudget = 300", "fsm") {
        assert!(row.number("win_rate_lo") > 0.6, "{row:?}");
    }
}

#[test]
fn playing_for_the_stake_wins_more_of_it() {
    let agent = "type = 'expert'\nbudget = 0\ngoal = ['win', 'stake']";
    let rows = duel(4000, "", agent, "fsm");
    assert!(rows[1].number("avg_score_lo") > rows[0].number("avg_score"), "{rows:?}");

    let rows = duel(40, "players = 4", agent, "fsm");
    assert_eq!(rows[0].number("avg_steps"), rows[1].number("avg_steps"));
}

#[test]
fn searches_repeat_at_any_thread_count() {
    let expert = "type = 'expert'\nbudget = 1000\ngoal = ['win', 'stake']";
    for agent in [expert, "type = 'tree'\nbudget = 1000"] {
        let scratch = Scratch::with_spec(&spec(24, "bidding = true", agent, "fsm"));
        let run =
            |threads| scratch.arena(&format!("run s.toml --no-save -j {threads}")).ok().to_owned();
        assert_eq!(BTreeSet::from([1, 3].map(run)).len(), 1);
    }
}

#[test]
fn a_wrong_set_up_names_its_cause() {
    for (setup, agent, cause) in [
        ("deal = 'three-single'", "fsm", "did you mean `three-singles`"),
        ("deal = '567 56Z'", "fsm", "`Z` is not a card"),
        ("deal = '5555 5'", "fsm", "too many of the card 5"),
        ("deal = '567 568'\nplayers = 3", "fsm", "is for 2 players"),
        ("players = 2\nbidding = true", "fsm", "bidding needs 3 or 4 players"),
        ("", "solver", "needs open hands"),
    ] {
        let scratch = Scratch::with_spec(&spec(2, setup, &format!("type = '{agent}'"), "random"));
        scratch.arena("check s.toml").expect(2, &[cause]);
    }
}

#[test]
fn expert_proves_open_endgames_and_keeps_to_its_budget_in_others() {
    let setup = "deal = 'three-singles'\nseat = 'first'";
    let rates = ["expert", "solver"].map(|agent| {
        duel(500, setup, &format!("type = '{agent}'"), "solver")[0].number("win_rate")
    });
    assert_eq!(rates[0], rates[1]);
    let row = &duel(100, "players = 2", "type = 'expert'\nbudget = 1000", "fsm")[0];
    assert!(row.number("win_rate_lo") > 0.5 && row.number("avg_nodes") < 20_000.0, "{row:?}");
}

#[test]
fn a_short_training_already_beats_the_greedy_split() {
    let agent = "type = 'expert'\nbudget = 0\nweights = 'w.txt'";
    let scratch = Scratch::with_spec(&spec(2000, "", agent, "split"));
    scratch.arena("train doudizhu --games 8000 -o w.txt").ok();
    let rows = scratch.arena("run s.toml --no-save").rows();
    assert!(rows[0].number("win_rate_lo") > 0.5, "{rows:?}");
    scratch.arena("check s.toml --set setup.players=4").expect(2, &["w.txt", "--players 4"]);
}

/// The steps of each game that the network of a weights file plays against `random`.
fn steps_with(scratch: &Scratch, weights: &str) -> Vec<f64> {
    let agent = format!("type = 'expert'\nbudget = 0\nweights = '{weights}'");
    scratch.write("s.toml", spec(12, "", &agent, "random"));
    let games = scratch.arena("run s.toml --no-save --per-game").rows();
    games.iter().map(|game| game.number("steps")).collect()
}

#[test]
fn training_keeps_a_given_network_of_either_version() {
    for version in ["trained_v1", "trained_v2"] {
        let scratch = Scratch::new();
        let sample = project("tests/fixtures").join(version);
        scratch.write("old.txt", std::fs::read(sample.join("doudizhu_weights.txt")).unwrap());
        scratch.arena("train doudizhu --network old.txt --games 50 -o new.txt").ok();
        assert_eq!(steps_with(&scratch, "new.txt"), steps_with(&scratch, "old.txt"));

        let wrong = "train doudizhu --players 4 --network old.txt -o four.txt";
        scratch.arena(wrong).expect(2, &["old.txt", "4 players"]);
    }
}
