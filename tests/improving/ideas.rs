//! Your own idea in Gomoku, tic-tac-toe and Dou Dizhu: patterns, formulas and rewards.

use serde_json::{Value, json};

use crate::common::{Scratch, json_lines, summary};

const PAGE: &str = include_str!("../../docs/formulas.md");

/// Without mirrors, which a table adds.
const BUILT_IN_TABLE: &str = "patterns = { XXXXX = 50000, '.XXXX.' = 4320, '.XXX.' = 800, \
    'XXXX.' = 800, '.XX.X.' = 720, 'XX.XX' = 720, '.XXX.X' = 720, 'XXX.X' = 700, '..XX..' = 120, \
    '.X.X.' = 100, '..X..' = 20 }";

/// Every move of some games of one agent, whose keys follow the spec's `head`.
fn moves(head: &str, agent: &str) -> Vec<String> {
    let scratch = Scratch::with_spec(&format!("{head}\n[[agents]]\n{agent}"));
    let rows = scratch.arena("run s.toml --no-save --per-move").rows();
    rows.iter().map(|row| row.text("move").to_owned()).collect()
}

fn analyze(arguments: &str, position: Value) -> Value {
    let output = Scratch::new().pipe(&format!("analyze {arguments}"), &position.to_string());
    json_lines(output.ok()).remove(0)
}

#[test]
fn the_built_in_table_written_out_makes_the_same_moves() {
    let head = "game = 'gomoku'\nruns = 4\nsetup.rule = ['freestyle', 'renju']\n\
                opponents = ['pattern']";
    for agent in ["type = 'pattern'", "type = 'alphabeta'\ndepth = 2"] {
        let built_in = moves(head, agent);
        assert_eq!(moves(head, &format!("{agent}\n{BUILT_IN_TABLE}")), built_in);

        let in_thousands = BUILT_IN_TABLE.replace(", '", "e-3, '").replace(" }", "e-3 }");
        assert_eq!(moves(head, &format!("{agent}\n{in_thousands}")), built_in);
        assert_ne!(moves(head, &format!("{agent}\npatterns.XX = 1")), built_in);
    }
}

#[test]
fn a_table_tells_an_open_three_from_a_blocked_four() {
    // Black has a blocked three along the top edge, and an open two in the middle.
    let moves = json!([
        [0, 0],
        [14, 14],
        [1, 0],
        [14, 10],
        [2, 0],
        [10, 14],
        [7, 7],
        [0, 14],
        [8, 7],
        [0, 10]
    ]);
    let row_chosen = |three: u32| {
        let table = format!("--set agent.patterns.OXXXX.=800 --set agent.patterns..XXX.={three}");
        analyze(&format!("gomoku --agent pattern {table}"), json!({ "moves": moves }))["move"][1]
            .clone()
    };
    assert_eq!([row_chosen(700), row_chosen(900)], [0, 7]);
}

#[test]
fn the_documented_formulas_make_the_moves_of_the_built_in_searches() {
    let section = PAGE.split("### The built-in searches").nth(1).unwrap();
    let formulas: Vec<_> = section.split("\"\"\"").skip(1).step_by(2).collect();
    let heads = [
        "game = 'gomoku'\nruns = 4\nsetup.rule = ['freestyle', 'renju']\nopponents = ['pattern']",
        "game = 'tictactoe'\nruns = 20\nopponents = ['random']",
    ];
    for (head, formula) in heads.iter().zip(formulas) {
        let agent = "type = 'alphabeta'\ndepth = [2, 3]\nwidth = 5";
        let agent =
            if head.contains("gomoku") { agent } else { "type = 'alphabeta'\ndepth = [3, 9]" };
        let restated = format!("{agent}\nformula = '''{formula}'''");
        assert_eq!(moves(head, &restated), moves(head, agent));
    }
}

#[test]
fn a_search_that_looks_back_does_not_reuse_values() {
    let head = "game = 'tictactoe'\nruns = 20\nopponents = ['random']";
    let agent = |formula| format!("type = 'minimax'\ndepth = 3\nformula = '{formula}'");
    let gain = agent("9 * (won - lost) + my_corners + 20 * before(steps)");
    assert_eq!(moves(head, &gain), moves(head, &agent("9 * (won - lost) + my_corners")));
}

fn assert_terms(game: &str, position: Value, expected: Value) {
    let terms = &analyze(game, position)["terms"];
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&terms[name], value, "{name}");
    }
}

#[test]
fn analyze_gives_the_terms_for_the_side_to_move() {
    let moves = json!([[7, 7], [0, 0], [8, 7], [1, 1], [9, 7], [2, 2], [14, 3], [3, 3]]);
    let expected = json!({
        "won": 0, "steps": 8, "first": 1, "my_turn": 1, "mine('.XXX.')": 1, "theirs('.XXX.')": 0,
        "theirs('OXXXX.')": 1, "my_threats": 0, "their_threats": 1, "my_centre": 18.0 / 7.0,
        "centre_distance": 4, "size": 15,
    });
    assert_terms("gomoku", json!({ "moves": moves }), expected);

    let expected = json!({
        "first": 0, "theirs('XX.')": 1, "mine('.X.')": 2, "my_threats": 0, "their_threats": 1,
        "my_centre": 1, "their_corners": 1,
    });
    assert_terms("tictactoe", json!({ "moves": [[0, 0], [1, 1], [1, 0]] }), expected);

    let expected = json!({
        "landlord": 1, "leading": 0, "partner_led": 0, "cards_left": 14, "plays_left": 5,
        "solos": 2, "pairs": 1, "chains": 1, "bombs": 1, "controls": 2, "control_cards": 2,
        "split_value": 124, "piece.rank": [9, 3, 11, 15, 17], "unseen_cards": 39,
        "unseen_control_cards": 4, "passed": 0, "play_rank": 0,
    });
    assert_terms("doudizhu", json!({ "hand": "345679999JJ2R8", "last": "4" }), expected);
}

#[test]
fn a_formula_rates_each_play_and_the_hand_that_it_leaves() {
    let values = |formula: &str| {
        let arguments = format!("doudizhu --agent formula --set agent.formula={formula}");
        let answer = analyze(&arguments, json!({ "hand": "55AAAA2", "last": "K" }));
        let value = |play| {
            let place = answer["legal"].as_array().unwrap().iter().position(|legal| legal == play);
            answer["values"][place.unwrap()].as_f64().unwrap()
        };
        ["pass", "A", "2", "AAAA"].map(value)
    };
    assert_eq!(values("play_rank"), [0.0, 14.0, 15.0, 14.0]);
    assert_eq!(values("passed+2*play_solo+3*play_bomb"), [1.0, 2.0, 2.0, 3.0]);
    assert_eq!(values("10*plays_left+bombs"), [31.0, 20.0, 21.0, 20.0]);
    assert_eq!(values("unseen_higher"), [0.0, 3.0, 2.0, 0.0]);
}

#[test]
fn a_formula_plays_dou_dizhu_under_every_set_up() {
    let rows = summary(
        "game = 'doudizhu'\nruns = 60\nsetup = { players = [3, 4], bidding = [false, true] }\n\
         opponents = ['random']\n[[agents]]\ntype = 'formula'\n\
         formula = '-plays_left - 0.1 * cards_left - 2 * (partner_led and not passed)'",
    );
    assert_eq!(rows.len(), 4);
    assert!(rows.iter().all(|row| row.number("win_rate") > 0.6), "{rows:?}");
}

#[test]
fn the_rewards_of_td_default_to_the_originals_and_each_matters() {
    let head = "game = 'tictactoe'\nruns = 30\nopponents = ['random']";
    let td = |keys: &str| moves(head, &format!("type = 'td'\nepisodes = 2000\n{keys}"));
    let original = td("");
    assert_eq!(td("win_reward = 1\ndraw_reward = 0.5\nloss_reward = 0"), original);
    for keys in ["win_reward = 0", "draw_reward = 2", "loss_reward = -1"] {
        assert_ne!(td(keys), original, "{keys}");
    }
}

#[test]
fn a_bad_pattern_or_term_is_shown_with_the_nearest_right_one() {
    for (game, keys, words) in [
        ("gomoku", "patterns = { '_XXX_' = 5 }", &["s.toml:5:", "did you mean `.XXX.`?"][..]),
        ("gomoku", "patterns = { '01112' = 5 }", &["did you mean `.XXXO`?"]),
        ("gomoku", "patterns = { '.OOO.' = 5 }", &["has no X", "did you mean `.XXX.`?"]),
        ("gomoku", "patterns = { 'X.......' = 5 }", &["too long for a table"]),
        ("gomoku", "patterns = { XX = 5, xx = 6 }", &["twice"]),
        ("gomoku", "patterns = { XX = -5 }", &["`XX` must be from 0 to 10000000"]),
        ("gomoku", "patterns = { XX = 'high' }", &["must be a number"]),
        ("gomoku", "patterns.XX = 5\nscores.two = 5", &["replaces the whole table"]),
        ("gomoku", "formula = '1 + mine(\"-XX-\")'", &["s.toml:5:21", "did you mean `.XX.`?"]),
        ("gomoku", "formula = 'mine(.XXX.)'", &["write \".XXX.\""]),
        ("gomoku", "formula = 'mine(XXX)'", &["as in mine(\".XXX.\")"]),
        ("gomoku", "formula = 'mine(\".X.)'", &["never closed"]),
        ("gomoku", "formula = '2 * \".X.\"'", &["only in a term"]),
        ("tictactoe", "formula = 'their(\"XX.\")'", &["did you mean `theirs`?"]),
        ("tictactoe", "formula = 'my_center'", &["did you mean `my_centre`?"]),
        ("tictactoe", "formula = 'theirs'", &["as in theirs(\"XX.\")"]),
    ] {
        let spec = format!(
            "game = '{game}'\nopponents = ['random']\n[[agents]]\ntype = 'alphabeta'\n{keys}"
        );
        Scratch::with_spec(&spec).arena("check s.toml").expect(2, words);
    }
}
