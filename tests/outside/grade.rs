//! `[[marks]]` and `arena grade`.

use crate::common::{Row, Scratch};

/// On 4×4 `cycle` and `greedy` fill the board in all of these games, and `random` seldom does.
const SNAKES: &str =
    "game = 'snake'\nruns = 40\nsetup.size = 4\nagents = ['cycle', 'greedy', 'random']\n";

fn mark(figure: &str, keys: &str) -> String {
    format!("[[marks]]\nfigure = '{figure}'\n{keys}\n")
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row.text(name)).collect()
}

#[test]
fn points_follow_the_summary_and_add_up_over_specs() {
    let scratch = Scratch::new();
    let scores = mark("avg_score", "at_least = [1, 7, 16]") + &mark("died", "at_most = 0");
    scratch.write("a.toml", format!("{SNAKES}{scores}"));
    let required = mark("completed", "at_least = [30, 40]\nrequired = 20");
    scratch.write("b.toml", format!("{SNAKES}{scores}{required}").replace(" 'greedy',", ""));

    let output = scratch.arena("grade a.toml b.toml");
    assert!(output.ok().starts_with("agent,a,b,total,problem,"), "{}", output.stdout);
    let book = output.rows();
    let summary = scratch.arena("report results/a").rows();
    for (row, figures) in book.iter().zip(&summary) {
        let reached = [1.0, 7.0, 16.0].iter().filter(|&&at| figures.number("avg_score") >= at);
        let expected = reached.count() + usize::from(figures.number("died") == 0.0);
        assert_eq!(row.number("a"), expected as f64);
    }

    assert_eq!(column(&book, "b"), ["6", "", "0"]);
    assert_eq!((book[0].text("total"), book[0].text("problem")), ("10", ""));
    assert!(book[2].text("problem").contains("at least 20 is required"), "{:?}", book[2]);

    scratch.arena("grade a.toml b.toml --resume -o marks.xlsx").expect(0, &["already played"]);
    assert!(std::fs::read(scratch.path("marks.xlsx")).unwrap().starts_with(b"PK"));
    for format in ["table", "json", "markdown", "latex"] {
        let text = scratch.arena(&format!("grade b.toml --no-save --format {format}"));
        assert!(text.ok().contains("required"), "{format}");
    }
}

#[test]
fn a_threshold_inside_the_interval_is_flagged() {
    let scratch = Scratch::with_spec(SNAKES);
    let random = &scratch.arena("run s.toml").rows()[2];
    let close = |marks: String| {
        scratch.write("s.toml", format!("{SNAKES}{marks}"));
        let book = scratch.arena("grade s.toml").rows();
        book.iter().map(|row| !row.text("close").is_empty()).collect::<Vec<_>>()
    };

    let top = random.number("avg_score_hi");
    assert_eq!(
        close(mark("avg_score", &format!("at_least = {}", top - 0.01))),
        [false, false, true]
    );
    assert_eq!(close(mark("avg_score", &format!("at_least = {}", top + 0.01))), [false; 3]);
    // One game short of a count is close. Games that all agree are not.
    let deaths = random.number("died");
    assert!(0.0 < deaths && deaths < 40.0);
    assert_eq!(
        close(mark("died", &format!("at_most = [0, {}]", deaths - 1.0))),
        [false, false, true]
    );
}

#[test]
fn a_cap_that_may_have_cost_points_is_named() {
    let spec =
        "game = 'pacman'\nruns = 5\nsetup = { max_steps = 3, ghosts = 0 }\nagents = ['reflex']\n";
    let problem = |marks: String| {
        let book = Scratch::with_spec(&format!("{spec}{marks}")).arena("grade s.toml").rows();
        book[0].text("problem").to_owned()
    };
    assert!(problem(mark("completed", "at_least = 1")).contains("`max_steps` cut 5 games short"));
    assert_eq!(problem(mark("avg_score", "at_least = -10")), "");
}

#[test]
fn an_agent_is_marked_on_all_of_its_cells() {
    let spec = "game = 'tictactoe'\nruns = 20\nagents = [{ type = 'random', name = 'ada' }, \
                { type = 'perfect', name = 'bob' }, { type = 'perfect', name = 'cyd' }]\n";
    let marks = mark("runs", "at_least = [40, 41]") + &mark("loss_rate", "at_most = 0");
    let scratch = Scratch::with_spec(&format!("{spec}{marks}"));
    let book = scratch.arena("grade s.toml --pages pages").rows();
    assert_eq!(column(&book, "total"), ["1", "2", "2"]);

    // The others are its opponents, and still its page does not name them.
    let page = scratch.read("pages/bob.html");
    let named =
        |name: &str| page.contains(&format!("{name} vs")) || page.contains(&format!("vs {name}"));
    assert!(named("bob") && !named("ada") && !named("cyd"));
}

#[test]
fn bad_marks_are_refused_before_any_game() {
    for (marks, words) in [
        (String::new(), "gives no points"),
        (mark("complete", "at_least = 1"), "did you mean `completed`"),
        (mark("completed", ""), "gives nothing"),
        (mark("completed", "at_least = 1\nat_most = 2"), "write two"),
        (mark("completed", "at_least = ['many']"), "must be a number"),
        (mark("completion_rate", "at_least = 80"), "is a fraction"),
        ("[[marks]]\nat_least = 1".to_owned(), "needs a `figure`"),
    ] {
        let scratch = Scratch::with_spec(&format!("{SNAKES}{marks}"));
        scratch.arena("grade s.toml").expect(2, &[words]);
        assert!(!scratch.path("results").exists());
    }

    let scratch = Scratch::with_spec(&format!("{SNAKES}{}", mark("died", "at_most = 1")));
    scratch.arena("grade s.toml s.toml --no-save").expect(2, &["already has a column `s`"]);
}

#[cfg(unix)]
#[test]
fn a_forfeit_reaches_no_mark() {
    let marks = mark("died", "at_most = [11, 0]")
        + &mark("avg_steps_all", "at_most = 1000")
        + &mark("avg_steps", "at_most = 1000")
        + &mark("timeouts", "at_most = 0");
    let scratch = Scratch::with_spec(&format!(
        "game = 'snake'\nruns = 12\nsetup = {{ size = 6, max_hungry_steps = 1 }}\nagents = [\
         {{ type = 'command', command = 'sh agent.sh', name = 'sound' }}, \
         {{ type = 'command', command = 'sh agent.sh exit', name = 'crashy' }}, \
         {{ type = 'command', command = 'sh never.sh', name = 'never' }}]\n{marks}"
    ));
    scratch.write("agent.sh", include_str!("../fixtures/agent.sh"));
    scratch.write("never.sh", "read -r line; echo '{\"ready\":true}'; read -r line");

    let book = scratch.arena("grade s.toml").rows();
    assert_eq!(column(&book, "total"), ["4", "2", "0"]);
    assert!(book[0].text("problem").contains("avg_steps has no value, as no game was won"));
    assert!(book[1].text("problem").contains("avg_steps_all reaches no mark"));
}

#[test]
fn marks_are_not_given_on_a_stand_in_maze() {
    let spec = "game = 'pacman'\nsetup.layout = 'smallClassic'\nagents = ['reflex']\n";
    let scratch = Scratch::with_spec(&format!("{spec}{}", mark("completed", "at_least = 1")));
    scratch.arena("grade s.toml").expect(2, &["smallClassic"]);
}

#[test]
fn a_page_is_told_from_its_students_side_and_never_changes_owner() {
    let scratch = Scratch::new();
    let grade = |names: [&str; 2]| {
        let agents = format!(
            "[{{ type = 'perfect', name = '{}' }}, {{ type = 'random', name = '{}' }}]",
            names[0], names[1]
        );
        let marks = mark("win_rate", "at_least = 0.5");
        scratch
            .write("s.toml", format!("game = 'tictactoe'\nruns = 20\nagents = {agents}\n{marks}"));
        scratch.arena("grade s.toml --pages pages").ok();
    };
    scratch.write("pages/index.html", "the teacher's own");

    grade(["Li Wei", "O_Neil"]);
    let page = scratch.read("pages/O_Neil.html");
    assert!(page.contains(": loss") && !page.contains(": win"));

    grade(["O?Neil", "O_Neil"]);
    assert!(scratch.read("pages/O_Neil.html").contains("<h1>O_Neil</h1>"));
    assert!(
        scratch.path("pages/index.html").exists() && !scratch.path("pages/Li Wei.html").exists()
    );
    assert_eq!(std::fs::read_dir(scratch.path("pages")).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn each_page_has_its_own_faults_and_nothing_of_the_others() {
    let scratch = Scratch::with_spec(&format!(
        "game = 'snake'\nruns = 12\nseed = 1099511627776\nsetup = {{ size = 4, max_hungry_steps = 10 }}\n\
         [[agents]]\ntype = 'command'\neach = 'in/*'\ncommand = 'sh {{path}}'\n{}{}",
        mark("avg_score", "at_least = 1"),
        mark("crashes", "at_most = 0"),
    ));
    scratch.write("agent.sh", include_str!("../fixtures/agent.sh"));
    scratch.write("in/sound-one.sh", "exec sh agent.sh");
    scratch.write("in/crashy-one.sh", "exec sh agent.sh exit");
    scratch.write("in/broken-one.sh", r#"printf '%s\n' '{"error":"no <b>idea</b>\nline 7"}'"#);

    let output = scratch.arena("grade s.toml --pages pages --no-sandbox");
    let book = output.rows();
    assert_eq!(column(&book, "total"), ["0", "1", "2"]);
    assert_eq!(book[0].text("problem"), "no <b>idea</b>");
    assert!(book[1].text("problem").contains("exited with code 3: out of ideas"), "{:?}", book[1]);
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);

    let secrets =
        [("broken-one", "line 7"), ("crashy-one", "out of ideas"), ("sound-one", "2 of 2")];
    for (name, _) in secrets {
        let page = scratch.read(&format!("pages/{name}.html"));
        for (other, secret) in secrets {
            assert_eq!([page.contains(other), page.contains(secret)], [other == name; 2], "{name}");
        }
        assert!(!page.contains("<b>idea") && page.contains("<data ") == (name != "broken-one"));
    }

    // What stops everyone alike is not marked against anyone.
    let output =
        scratch.arena("grade s.toml -q --no-save --no-sandbox --set agent.command=no-such-program");
    output.expect(1, &["no agent can play s: cannot run"]);
    assert_eq!((output.stdout.len(), output.stderr.lines().count()), (0, 1));
}
