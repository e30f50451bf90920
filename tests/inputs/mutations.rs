//! Mutated input is read or refused, and never crashes arena. The parsers of specs, mazes, cards,
//! weights, policies, saved runs and both protocols have such tests beside them.

use arena::model::Rng;
use serde_json::{Value, json};

use super::records::{PSQ, SGF};
use super::states::decisions;
use crate::common::{Scratch, json_lines};

/// A few bytes deleted, replaced, doubled or put in.
fn mutate(clean: &str, rng: &mut Rng) -> String {
    let noise: Vec<char> = "0123456789-,.;:()[]{}\\\"' \n\0éｘxoBWXDSJR".chars().collect();
    let mut text: Vec<char> = clean.chars().collect();
    for _ in 0..=rng.below(3) {
        let at = rng.below(text.len() as u32 + 1) as usize;
        let end = (at + rng.pick(&[0, 1, 1, 1, 4])).min(text.len());
        let new = match rng.below(4) {
            0 => Vec::new(),
            1 => text[at..end].repeat(rng.pick(&[2, 30])),
            _ => vec![rng.pick(&noise)],
        };
        text.splice(at..end, new);
    }
    String::from_iter(text)
}

/// One value somewhere in it changed, so that it stays JSON.
fn mutate_json(json: &mut Value, rng: &mut Rng) {
    let count = json.as_array().map(Vec::len).or(json.as_object().map(|keys| keys.len()));
    let place = rng.below(count.unwrap_or(0).max(1) as u32) as usize;
    match json {
        Value::Array(items) if rng.below(4) == 0 && !items.is_empty() => {
            items.remove(place);
        }
        Value::Array(items) if !items.is_empty() => mutate_json(&mut items[place], rng),
        Value::Object(keys) => mutate_json(keys.values_mut().nth(place).unwrap(), rng),
        Value::String(text) => *text = mutate(text, rng),
        _ => {
            *json =
                json!([0, 1, 2, 3, 1.5, -1, 127, 1e30, null, "", []])[rng.below(11) as usize].take()
        }
    }
}

/// Some must be read, or the mutations test nothing, and some refused.
fn assert_answered(arguments: &str, lines: impl Iterator<Item = Value>) {
    let lines: Vec<_> = lines.map(|line| format!("{line}\n")).collect();
    let output = Scratch::new().pipe(&format!("analyze {arguments}"), &lines.concat());
    let answers = json_lines(&output.stdout);
    assert_eq!(lines.get(answers.len()), None, "{:?}", output.stderr.lines().next_back());

    let read = answers.iter().filter(|answer| answer.get("error").is_none()).count();
    assert!((lines.len() / 20..lines.len()).contains(&read), "{arguments}: {read} were read");
}

#[test]
fn records() {
    let mut rng = Rng::from_seed(1);
    for clean in [PSQ, SGF, "(;GM[4]AB[aa][bb]AW[cc]RU[renju];W[dd])"] {
        let lines = (0..1500).map(|_| json!({ "moves": mutate(clean, &mut rng) }));
        assert_answered("gomoku --agent random", lines);
    }
}

#[test]
fn cards_of_other_programs() {
    let mut rng = Rng::from_seed(2);
    for clean in ["S5 D9 10H BJ RJ", "5S9DBJRJ", "559XD", "5, 14, 17, 20, 30"] {
        let lines = (0..500).map(|_| json!({ "hand": mutate(clean, &mut rng) }));
        assert_answered("doudizhu --agent fsm", lines);
    }
}

#[test]
fn states_and_diagrams() {
    let mut rng = Rng::from_seed(3);
    for (game, setup, agent) in [
        ("snake", "{ size = 4 }", "greedy"),
        ("pacman", "{ layout = 'm.lay' }", "expectimax"),
        ("gomoku", "{ size = 6, rule = 'renju' }", "pattern"),
        ("tictactoe", "{}", "perfect"),
        ("doudizhu", "{ deal = '3445TJ 5689K2' }, { bidding = true }, { players = 4 }", "control"),
    ] {
        let rows = decisions(game, setup, agent);
        let lines = rows.iter().cycle().take(1000).map(|row| {
            let mut state = row["state"].clone();
            state.as_object_mut().unwrap().remove("moves");
            mutate_json(&mut state, &mut rng);
            state
        });
        assert_answered(&format!("{game} --agent {agent}"), lines);
    }
}

#[test]
fn flags_and_commands() {
    let mut rng = Rng::from_seed(4);
    let scratch =
        Scratch::with_spec("game = 'gomoku'\nagents = [{ type = 'command', command = 'a' }]");
    let clean = [
        r#"agent.command=py 'my bots'\a\b.py "x\"y""#,
        "agent.params.k={ from = 0.5, to = 2, step = 0.5 }",
        "setup.rule=[renju, standard]",
    ];

    let mut accepted = 0;
    for flag in clean.iter().cycle().take(150) {
        let flag = mutate(flag, &mut rng).replace('\0', "");
        let output = scratch.command("check s.toml").arg(format!("--set={flag}")).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 2)), "{flag}");
        accepted += usize::from(output.status.success());
    }
    assert!((15..150).contains(&accepted), "{accepted}");
}
