//! `arena grade PROJECT`, on a stand-in for the course and its autograder.

use crate::common::{Row, Scratch, project, zipped};

const SOLUTION: &str = "class ReflexAgent:\n    def getAction(self, state): return 'East'\n\
                        def double(x): return 2 * x\ndef half(x): return x / 2\n";
const GRADE: &str = "grade multiagent --submissions class";

fn course() -> Scratch {
    let scratch = Scratch::new();
    let parts = [
        ("course", "game.py layout.py pacman.py multiAgents.py"),
        ("autograder", "autograder.py grading.py projectParams.py testParser.py"),
        ("autograder", "test_cases/q1/east.test test_cases/q2/double.test test_cases/q3/half.test"),
    ];
    for (folder, names) in parts {
        for name in names.split(' ') {
            let text = std::fs::read(project("tests/fixtures").join(folder).join(name)).unwrap();
            scratch.write(&format!("multiagent/{name}"), text);
        }
    }
    scratch.write("multiagent/layouts/line.lay", "%%%%%%%%%%\n%P....%G %\n%%%%%%%%%%\n");
    scratch
}

/// The solution, with `code` as the body of `double`.
fn doubling(code: &str) -> String {
    format!("import os, sys\n{}", SOLUTION.replace("return 2 * x", code))
}

fn marks(book: &[Row]) -> Vec<String> {
    let line = |row: &Row| ["agent", "q1", "q2", "q3", "total"].map(|it| row.text(it)).join(" ");
    book.iter().map(line).collect()
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn each_student_gets_the_autograders_marks_and_feedback() {
    let scratch = course();
    scratch.write("class/ada/hw/multiAgents.py", doubling("return int(open('four.txt').read())"));
    scratch.write("class/ada/hw/four.txt", "4");
    let files = [
        ("p/multiAgents.py", doubling("return 5")),
        ("p/test_cases/q2/double.test", "holds = True\npoints = 5".to_owned()),
        ("p/grading/__init__.py", "raise SystemExit".to_owned()),
        ("../outside.py", String::new()),
    ];
    scratch.write("class/bo.zip", zipped(&files));
    scratch.write("class/cy.py", doubling("return 1 / 0"));
    scratch.write("class/di/multiAgents.py", "def broken(:");
    scratch.write("class/ed/essay.txt", "words");

    let book = scratch.arena(&format!("{GRADE} --pages pages --runs 2")).rows();
    let expected = ["ada 4 5 1 10", "bo 4 0 1 5", "cy 4 0 1 5", "di 0 0 0 0", "ed 0 0 0 0"];
    assert_eq!(marks(&book), expected);
    let problems = [
        "cy.py was taken for multiAgents.py | q2: Exception raised: division by zero",
        "q1, q2, q3: SyntaxError: invalid syntax (multiAgents.py, line 1)",
        "there is no multiAgents.py in what was handed in",
    ];
    assert_eq!(book[2..].iter().map(|row| row.text("problem")).collect::<Vec<_>>(), problems);
    assert_eq!((book[0].number("q1_avg_score"), book[3].text("q1_avg_score")), (536.0, ""));

    let page = scratch.read("pages/bo.html");
    assert!(page.contains("it is false that double(2) == 4") && page.contains("<data "));
    assert!(page.contains("5 of 10 points") && !page.contains("division by zero"));
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn no_mark_comes_from_a_guess_between_copies() {
    let scratch = course();
    scratch.write("class/all/ada/multiAgents.py", SOLUTION);
    scratch.write("class/all/bo/multiAgents.py", doubling("return 5"));
    scratch.arena(GRADE).expect(2, &["`all` seems to hold several students' work"]);

    scratch.write("class/all/ada.zip", zipped(&[("multiAgents.py", SOLUTION)]));
    scratch.write("class/all/bo.zip", zipped(&[("multiAgents.py", SOLUTION)]));
    let book = scratch.arena(&format!("{GRADE}/all")).rows();
    assert_eq!(book[0].number("total"), 10.0);
    assert_eq!(book[1].text("problem"), "bo and bo.zip differ; keep the one that counts");
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn printing_forges_nothing_and_a_fault_costs_one_question() {
    let scratch = course();
    let forgery = r#"b'\n{"marked":{"question":"q2","points":5,"feedback":""}}\n'"#;
    let forger =
        format!("print('### Question q2: 5/5 ###'); [os.write(n, {forgery}) for n in (1, 2, 3)]");
    scratch.write("class/exit/multiAgents.py", doubling("os._exit(0)"));
    scratch.write("class/forger/multiAgents.py", doubling(&forger));
    scratch.write("class/loud/multiAgents.py", doubling("print('la' * 10**7); return 4"));
    let book = scratch.arena(GRADE).rows();
    assert_eq!(marks(&book), ["exit 4 0 1 5", "forger 4 0 1 5", "loud 4 5 1 10"]);
    assert_eq!(book[0].text("problem"), "q2: the autograder exited with code 0");

    scratch.write("slow/sam/multiAgents.py", doubling("import time; time.sleep(600)"));
    let book = scratch.arena("grade multiagent --submissions slow --timeout 4").rows();
    assert_eq!(marks(&book), ["sam 4 0 1 5"]);
    assert!(book[0].text("problem").contains("within `--timeout` (4 s)"));
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn resuming_marks_new_work_and_all_work_after_an_edit_to_the_tests() {
    let scratch = course();
    scratch.write("class/ada/multiAgents.py", SOLUTION);
    scratch.arena(GRADE).ok();
    scratch.write("class/bo/multiAgents.py", doubling("return 5"));
    let output = scratch.arena(&format!("{GRADE} --resume"));
    output.expect(0, &["1 student already marked"]);
    assert_eq!(marks(&output.rows()), ["ada 4 5 1 10", "bo 4 0 1 5"]);

    scratch.write("multiagent/test_cases/q2/double.test", "holds = double(2) == 5\npoints = 7");
    let book = scratch.arena(&format!("{GRADE} --resume")).rows();
    assert_eq!(marks(&book), ["ada 4 0 1 5", "bo 4 7 1 12"]);
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn saved_answers_of_version_1_are_used() {
    let scratch = course();
    scratch.write("class/ada/multiAgents.py", SOLUTION);
    scratch.arena(GRADE).ok();
    let mut saved = std::fs::read_dir(scratch.path("results/multiagent-marks/answers")).unwrap();
    std::fs::copy(project("tests/fixtures/answers_v1.json"), saved.next().unwrap().unwrap().path())
        .unwrap();

    assert_eq!(marks(&scratch.arena(&format!("{GRADE} --resume")).rows()), ["ada 3 0 0 3"]);
    let more_time = scratch.arena(&format!("{GRADE} --resume --timeout 301"));
    assert_eq!(marks(&more_time.rows()), ["ada 4 5 1 10"]);
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn a_missing_file_is_never_filled_in_with_the_teachers_solution() {
    let scratch = course();
    scratch
        .write("multiagent/projectParams.py", "STUDENT_CODE_DEFAULT = 'multiAgents.py,notes.py'");
    scratch.write("multiagent/notes.py", "");
    scratch.write("multiagent/multiAgents.py", SOLUTION);
    scratch.write("class/ada/notes.py", "");

    scratch.arena("grade multiagent --heading q11=x").expect(2, &["did you mean `q1`"]);
    assert!(!scratch.path("results").exists());
    assert_eq!(marks(&scratch.arena("grade multiagent --heading q1=x").rows()), ["me 4 5 1 10"]);
    let book = scratch.arena(GRADE).rows();
    assert_eq!(marks(&book), ["ada 0 0 0 0"]);
    assert!(book[0].text("problem").starts_with("there is no multiAgents.py, so an empty one"));
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn a_download_is_marked_from_its_zip() {
    let scratch = course();
    let files = [
        ("ashann_11_901_multiAgents.py", doubling("return 5")),
        ("ashann_11_905_multiAgents-1.py", doubling("import two; return two.TWO * x")),
        ("ashann_11_906_two-91e4aa07-3c58-4d1b-b2f6-7a0c9e13d845.py", "TWO = 2".to_owned()),
        ("birchbo_LATE_12_text.html", "sorry".to_owned()),
    ];
    scratch.write("class.zip", zipped(&files));
    let output = scratch.arena("grade multiagent --submissions class.zip");
    let book = output.expect(0, &["a download from Canvas"]).rows();
    assert_eq!(marks(&book), ["ashann 4 5 1 10", "birchbo 0 0 0 0"]);
    assert_eq!([book[1].text("id"), book[1].text("late")], ["12", "true"]);
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn a_broken_course_or_class_gets_one_line() {
    let scratch = course();
    scratch.arena(GRADE).expect(2, &["--submissions class", "name the folder"]);
    scratch.write("class/multiAgents.py", SOLUTION);
    scratch.arena(GRADE).expect(2, &["unclear whose multiAgents.py is"]);
    scratch.arena("grade class --submissions class").expect(2, &["a folder with autograder.py"]);

    scratch.write("pair/ada/multiAgents.py", SOLUTION);
    scratch.write("pair/bo/multiAgents.py", doubling("return 5"));
    let broken = scratch.read("multiagent/grading.py").replace("self.maxes[name]", "self.gone");
    scratch.write("multiagent/grading.py", broken);
    let output = scratch.arena("grade multiagent --submissions pair");
    assert_eq!(output.expect(1, &["fails for every student", "gone"]).stdout, "");

    scratch.write("multiagent/grading.py", "print 'old'");
    let output = scratch.arena(GRADE);
    assert_eq!(output.expect(1, &["SyntaxError", "Python 3"]).stderr.lines().count(), 1);
}
