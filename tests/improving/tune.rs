//! `arena tune`, through the real binary.

use crate::common::{Row, Scratch};

/// The cycle is quicker with shortcuts, and starts without any.
const CYCLE: &str = r#"
game = "snake"   # a small board
runs = 300
setup = { size = 6 }
agents = [{ type = "cycle", shortcut_limit = 0 }]

[tune]
games = 600
figure = "avg_steps"

[tune.ranges]
shortcut_limit = { from = 0, to = 1 }
"#;

fn tune(spec: &str) -> Vec<Row> {
    Scratch::with_spec(spec).arena("tune s.toml --no-save").rows()
}

#[test]
fn the_winner_is_reported_from_fresh_games_which_the_written_spec_repeats() {
    let scratch = Scratch::with_spec(CYCLE);
    let rows = scratch.arena("tune s.toml --write best.toml --seed 4").rows();
    let [start, tuned] = &rows[..] else { panic!("{rows:?}") };

    assert_eq!([start.text("agent"), tuned.text("agent")], ["start", "tuned"]);
    assert_eq!((tuned.number("runs"), tuned.text("verdict")), (300.0, "gain"));
    assert!(tuned.number("gain_lo") > 0.0 && tuned.number("shortcut_limit") > 0.2);
    let gain = start.number("avg_steps") - tuned.number("avg_steps");
    assert!((tuned.number("gain") - gain).abs() < 1e-5);

    assert!(scratch.read("best.toml").contains("# a small board"));
    for (flags, row) in [("s.toml --seed 4", start), ("best.toml", tuned)] {
        let plain = scratch.arena(&format!("run {flags} --no-save")).rows();
        assert_eq!(plain[0].text("avg_steps"), row.text("avg_steps"));
    }
    scratch.arena("replay results/s-tune --cell 1 --run 0").ok();
}

#[test]
fn threads_and_a_cut_journal_change_nothing() {
    let scratch = Scratch::with_spec(CYCLE);
    let whole = scratch.arena("tune s.toml -j1 --out one");
    assert_eq!(scratch.arena("tune s.toml -j3 --no-save").ok(), whole.ok());

    // What a kill leaves: the journal ends within a batch.
    let journal = std::fs::read(scratch.path("one/search.bin")).unwrap();
    scratch.write("cut/search.bin", &journal[..journal.len() / 2]);
    assert_eq!(scratch.arena("tune s.toml --out cut --resume").ok(), whole.ok());

    scratch.arena("tune s.toml --out one --resume").expect(0, &["resuming the search"]);
    assert_eq!(std::fs::read(scratch.path("one/search.bin")).unwrap(), journal);
}

#[test]
fn where_nothing_can_be_gained_the_verdict_says_so() {
    let spec = "game = 'tictactoe'\nruns = 200\nagents = [{ type = 'alphabeta', depth = 9 }]\n\
                opponents = ['perfect']\n[tune]\ngames = 300\n\
                ranges = { depth = { from = 1, to = 9 }, ties = ['first', 'random'] }";
    let rows = tune(spec);

    assert_eq!((rows[1].text("verdict"), rows[1].number("avg_score")), ("no gain", 0.5));
}

#[test]
fn set_ups_are_pooled_and_the_start_is_the_opponent_if_none_is_named() {
    let spec = "game = 'gomoku'\nruns = 40\nsetup = { size = [7, 8] }\n\
                agents = [{ type = 'alphabeta', depth = 1, width = 3 }]\n[tune]\ngames = 200\n\
                [tune.ranges]\ndepth = [1, 2]\nscores.two = { from = 10, to = 500, log = true }";
    let rows = tune(spec);

    assert_eq!((rows.len(), rows[0].number("runs"), rows[0].number("avg_score")), (2, 80.0, 0.5));
    assert_eq!(rows[1].number("scores.two").fract(), 0.0);
}

#[cfg(unix)]
#[test]
fn a_program_is_tuned_by_its_params() {
    // With `care` at 2 it plays, and otherwise it forfeits.
    let bot = r#"while read -r line; do case $line in
        *'"start"'*) case $line in *'"care":2}'*) good=1;; *) good=;; esac; echo '{"ready":true}';;
        *'"legal"'*) move=${line#*'"legal":['}; move=${move%%]*}]; [ "$good" ] || move=0
            echo "{\"move\":$move}";;
        esac; done"#;
    let scratch = Scratch::with_spec(
        "game = 'tictactoe'\nruns = 40\nopponents = ['random']\n\
         agents = [{ type = 'command', command = 'sh bot.sh', params = { care = 0 } }]\n\
         [tune]\ngames = 120\n[tune.ranges]\n'params.care' = { from = 0, to = 3 }",
    );
    scratch.write("bot.sh", bot);
    let output = scratch.arena("tune s.toml --no-save");

    let rows = crate::common::rows(&output.stdout);
    assert_eq!((rows[1].text("params.care"), rows[1].text("verdict")), ("2", "gain"));
}

#[test]
fn the_page_shows_the_search_and_what_matters() {
    let scratch = Scratch::with_spec(CYCLE);
    scratch.arena("tune s.toml --no-save -o page.html").ok();
    let page = scratch.read("page.html");

    assert_eq!(page.matches("<svg").count(), 2);
    assert!(page.contains("shortcut_limit") && page.contains("better than the start"));
}

#[test]
fn the_key_that_matters_comes_first_and_the_budget_is_kept() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nruns = 50\nsetup = { size = 5 }\n[[agents]]\ntype = 'formula'\n\
         formula = 'idle * width - greed * food_distance'\nparams = { idle = 0, greed = -1 }\n\
         [tune.ranges]\nparams.idle = { from = 0, to = 1 }\nparams.greed = { from = -1, to = 1 }",
    );

    for budget in [20, 57, 900] {
        scratch.arena(&format!("tune s.toml --no-save --games {budget} -o {budget}.html")).ok();
        let page = scratch.read(&format!("{budget}.html"));
        let spent = page.split("A search of ").nth(1).unwrap().split(' ').next().unwrap();
        assert!((budget - 1..=budget).contains(&spent.parse().unwrap()), "{spent}");
    }

    let page = scratch.read("900.html");
    let stakes = page.rsplit("<svg").next().unwrap();
    assert!(stakes.find("params.greed").unwrap() < stakes.find("params.idle").unwrap());
}

#[test]
fn values_that_the_agent_refuses_never_win() {
    let spec = "game = 'snake'\nruns = 50\nsetup = { size = 5 }\nagents = ['formula']\n\
                [tune]\ngames = 200\nranges.formula = ['score', 'nonsense', '0 - food_distance']";
    let output = Scratch::with_spec(spec).arena("tune s.toml --no-save");

    output.expect(0, &["refused the values"]);
    assert_eq!(crate::common::rows(&output.stdout)[1].text("formula"), "0 - food_distance");
}

#[test]
fn a_bad_tune_is_refused_at_its_line_and_ignored_by_run() {
    let range = "shortcut_limit = { from = 0, to = 1 }";
    let cases = [
        (range, "shortcut_limt = [0, 1]", "did you mean `shortcut_limit`"),
        (range, "shortcut_limit = { from = 0, to = 2 }", "from 0 to 1"),
        (range, "shortcut_limit = { from = 1, to = 0 }", "above `from`"),
        (range, "shortcut_limit = { from = 0, to = 1, log = true }", "start above 0"),
        (range, "shortcut_limit = { from = 0 }", "both `from` and `to`"),
        (range, "shortcut_limit = 0.5", "nothing to choose from"),
        (range, "", "nothing is to be tuned"),
        ("games = 600", "games = 3", "at least 20"),
        ("avg_steps", "avg_step", "did you mean `avg_steps`"),
        ("shortcut_limit = 0 }", "shortcut_limit = [0, 1] }", "one agent is tuned at a time"),
    ];

    for (from, to, message) in cases {
        let scratch = Scratch::with_spec(&CYCLE.replace(from, to));
        scratch.arena("tune s.toml").expect(2, &[message, "s.toml:"]);
        scratch.arena("check s.toml").expect(0, &[message]);
        scratch.arena("run s.toml --runs 1 --no-save").ok();
    }
}

#[test]
fn write_replaces_only_its_own_unedited_file() {
    let scratch = Scratch::with_spec(CYCLE);
    let write = |file| scratch.arena(&format!("tune s.toml --no-save --games 40 --write {file}"));

    write("s.toml").expect(2, &["would replace s.toml"]);
    write("best.toml").ok();
    write("best.toml").ok();
    scratch.write("best.toml", scratch.read("best.toml") + "# my notes\n");
    write("best.toml").expect(2, &["would replace best.toml"]);
}

#[test]
fn write_puts_each_change_where_the_run_applied_it() {
    let spec = "game = 'tictactoe'\nruns = 4\nopponents = ['random', 'mcts']\n\
                [[agents]]\ntype = 'formula'\nformula = 'a - b + c'\n\
                params = { a = 1, b = 2, c = 3 }\n\
                [tune]\ngames = 80\nranges.params.a = [1, 2]";
    let command = "tune s.toml --no-save --write best.toml \
                   --set opponent.simulations=5 --set agent.params={b=7}";
    let scratch = Scratch::with_spec(spec);
    scratch.arena(command).ok();
    let cells = scratch.arena("check best.toml").rows();
    let columns = ["opponent_simulations", "params.b", "params.c"];
    assert_eq!(columns.map(|column| cells[1].number(column)), [5.0, 7.0, 3.0]);

    let mixed = "[{ type = ['random', 'mcts'] }]";
    scratch.write("s.toml", scratch.read("s.toml").replace("['random', 'mcts']", mixed));
    scratch.arena(command).expect(2, &["`simulations`", "a table of its own"]);
}

#[test]
fn write_refuses_a_folder_from_which_the_spec_would_play_other_games() {
    let scratch = Scratch::with_spec(CYCLE);
    let write = |file| scratch.arena(&format!("tune s.toml --no-save --games 40 --write {file}"));
    write("out/best.toml").ok();

    scratch.write(
        "s.toml",
        "game = 'pacman'\nruns = 4\nsetup.layout = 'm.lay'\nagents = ['alphabeta']\n\
         [tune.ranges]\ndepth = [1, 2]",
    );
    scratch.write("m.lay", "%%%%%\n%P..%\n%%%%%\n");
    write("out/best.toml").expect(2, &["out/best.toml", "beside the spec"]);
    scratch.write("out/m.lay", "%%%%%\n%..P%\n%%%%%\n");
    write("out/best.toml").expect(2, &["beside the spec"]);
    write("out/../best.toml").ok();
}

#[test]
fn a_parameter_that_no_formula_names_is_refused() {
    let scratch = Scratch::with_spec(
        "game = 'pacman'\n\
         agents = [{ type = 'formula', formula = 'hunt / nearest_scared', params = { hunt = 1 } }]\n\
         [tune.ranges]\nparams.hnut = { from = 0, to = 500 }",
    );
    scratch.arena("tune s.toml").expect(2, &["s.toml:4", "did you mean `params.hunt`"]);
}
