//! The measures that a program adds to its moves.

use super::assert_close;
use crate::common::{Row, Scratch, rows};

/// Makes the first legal move of tic-tac-toe, with the measures that `measures.sh` sets.
const BOT: &str = r#"
while read -r line; do
    case $line in
    *'"type":"start"'*)
        seed=${line#*\"seed\":}; seed=${seed%%[,\}]*}; turn=0
        echo '{"ready":true}' ;;
    *'"type":"move"'*)
        turn=$((turn + 1))
        move=${line#*\"legal\":[}; move=${move%%]*}]
        . ./measures.sh
        echo "{\"move\":$move,\"measures\":$measures}" ;;
    esac
done
"#;
const AGENT: &str = "{ type = 'command', name = 'bot', command = 'sh bot.sh' }";
const MOVES: &str = r#"measures='{"moves":1,"cost":0.000125}'"#;

fn scratch(script: &str, rest: &str) -> Scratch {
    let scratch = Scratch::with_spec(&format!("game = 'tictactoe'\nruns = 20\n{rest}\n"));
    scratch.write("bot.sh", BOT);
    scratch.write("measures.sh", script);
    scratch
}

fn against_random(script: &str, rest: &str) -> Scratch {
    scratch(script, &format!("agents = [{AGENT}]\nopponents = ['random']\n{rest}"))
}

fn own_moves(game: &Row) -> f64 {
    let steps = game.number("steps") / 2.0;
    if game.text("role") == "first" { steps.ceil() } else { steps.floor() }
}

fn mean(games: &[Row], column: &str) -> f64 {
    let known: Vec<_> = games.iter().filter(|game| !game.text(column).is_empty()).collect();
    known.iter().map(|game| game.number(column)).sum::<f64>() / known.len() as f64
}

#[test]
fn they_are_summed_over_the_game_and_saved() {
    let scratch = against_random(MOVES, "");
    let played = scratch.arena("run s.toml -j 3");
    assert_eq!(scratch.arena("run s.toml --no-save -j 1").ok(), played.ok());

    std::fs::remove_file(scratch.path("bot.sh")).unwrap();
    assert_eq!(scratch.arena("report results/s").ok(), played.ok());
    let games = scratch.arena("report results/s --per-game").rows();
    for game in &games {
        assert_eq!(game.number("moves"), own_moves(game));
        assert_close(1e6 * game.number("cost"), 125.0 * own_moves(game));
    }

    let row = &played.rows()[0];
    assert_close(row.number("avg_moves"), mean(&games, "moves"));
    assert!(row.number("avg_moves_lo") < row.number("avg_moves"));
    assert!(!row.0.contains_key("opponent_avg_moves"));
}

#[test]
fn in_a_round_robin_they_follow_their_agent() {
    let scratch = scratch(MOVES, &format!("agents = ['random', {AGENT}, 'minimax']"));
    let games = scratch.arena("run s.toml --per-game").rows();
    let expected = (mean(&games, "moves") + mean(&games, "opponent_moves")) / 2.0;

    for row in scratch.arena("report results/s --by agent").rows() {
        if row.text("agent") == "bot" {
            assert_close(row.number("avg_moves"), expected);
        } else {
            assert_eq!(row.text("avg_moves"), "");
        }
    }
}

#[test]
fn a_game_without_one_counts_as_0_unless_the_program_failed_first() {
    let script = r#"
        case $((seed % 3)) in 0) exit 1 ;; 1) measures=null ;; 2) measures='{"moves":true}' ;; esac"#;
    let scratch = against_random(script, "");
    let summary = rows(&scratch.arena("run s.toml").expect(1, &[]).stdout);
    let games = scratch.arena("report results/s --per-game").rows();
    for game in &games {
        assert_eq!(game.text("moves").is_empty(), game.text("fault") == "crash");
    }
    assert!(games.iter().any(|game| game.text("moves") == "0"));

    assert_close(summary[0].number("avg_moves"), mean(&games, "moves"));
    let pooled = scratch.arena("report results/s --by agent").rows();
    for column in ["avg_moves", "avg_moves_lo"] {
        assert_eq!(pooled[0].text(column), summary[0].text(column));
    }
}

#[test]
fn one_that_varies_does_not_hide_that_games_repeat() {
    let script = r#"measures="{\"luck\":$((seed % 100))}""#;
    let scratch = scratch(script, &format!("agents = [{AGENT}]\nopponents = [{AGENT}]"));
    let games = scratch.arena("run s.toml --per-game").rows();
    for flags in ["", "--by agent"] {
        let row = &scratch.arena(&format!("report results/s {flags}")).rows()[0];
        assert_eq!(row.number("distinct"), 2.0);
        assert_close(row.number("avg_luck"), mean(&games, "luck"));
        assert_close(row.number("opponent_avg_luck"), mean(&games, "opponent_luck"));
    }
}

#[test]
fn a_spec_can_name_one_before_it_is_reported() {
    let scratch = against_random(MOVES, "stop = { figure = 'avg_moves', width = 1 }");
    let row = &scratch.arena("run s.toml --runs 400").rows()[0];
    assert_eq!((row.text("stopped_by"), row.number("runs")), ("width", 100.0));

    let scratch = against_random(MOVES, "marks = [{ figure = 'avg_moves', at_most = [2, 5] }]");
    assert_eq!(scratch.arena("grade s.toml").rows()[0].number("total"), 1.0);

    let scratch = against_random(MOVES, "marks = [{ figure = 'avg_tokens', at_most = 5 }]");
    assert_eq!(scratch.arena("grade s.toml").rows()[0].number("total"), 0.0);
    let table = scratch.arena("run s.toml --no-save --format table");
    assert!(table.ok().contains("No agent has reported the measure `tokens`"));

    let scratch = against_random(MOVES, "stop = { figure = 'avg_scor', width = 1 }");
    scratch.arena("check s.toml").expect(2, &["did you mean `avg_score`?"]);
}

#[test]
fn a_bad_one_fails_the_cell_and_loses_no_game() {
    let cases = [
        (r#"'{"a":"many"}'"#, "`a` is `\"many\"`, but must be a finite number"),
        (r#"'{"a":NaN}'"#, "`a` is `\"NaN\"`"),
        (r#"'{"a":-Infinity}'"#, "`a` is `\"-inf\"`"),
        (r#"'{"a":6e8}'"#, "`a` is 1.2e9, but the limit is 10^9"),
        ("120", "`measures` is `120`, but must be like"),
        (r#"'{"a b":1}'"#, "cannot be called `a b`"),
        (r#"'{"steps":1}'"#, "`steps` clashes with the column `steps`"),
    ];
    for (measures, words) in cases {
        let output = against_random(&format!("measures={measures}"), "").arena("run s.toml");
        let row = &rows(&output.expect(1, &["bot cannot play: in run ", words]).stdout)[0];
        assert_eq!((row.text("status"), row.number("runs")), ("failed", 0.0));
    }

    let scratch = against_random(r#"measures="{\"a${seed}_$turn\":1}""#, "");
    scratch.arena("run s.toml --runs 100").expect(1, &["over the limit of 100 names"]);
}
