//! A class as each learning platform hands it out, and the roster that takes its marks back.

use crate::common::{Output, Scratch, zipped};

const SPEC: &str = "game = 'tictactoe'\nruns = 2\nopponents = ['random']\n\
    [[agents]]\ntype = 'command'\neach = 'in/*'\nname = '{student}'\ncommand = 'sh agent.sh {path}'\n\
    [[marks]]\nfigure = 'runs'\nat_least = [1, 3]";

fn class(uploads: &[&str]) -> Scratch {
    let scratch = Scratch::with_spec(SPEC);
    scratch.write("agent.sh", include_str!("../fixtures/agent.sh"));
    for upload in uploads {
        scratch.write(&format!("in/{upload}"), "");
    }
    scratch
}

/// Each student's name, and the uploads that count.
fn students(scratch: &Scratch) -> Vec<String> {
    let line = |row: &crate::common::Row| {
        let words = shell_words::split(row.text("command")).unwrap();
        format!("{}: {}", row.text("agent"), words[2..].join(", ").replace("in/", ""))
    };
    scratch.arena("check s.toml").rows().iter().map(line).collect()
}

/// Some columns of each row of the gradebook.
fn columns(output: &Output, names: &[&str]) -> Vec<String> {
    let line = |row: &crate::common::Row| {
        names.iter().map(|it| row.text(it)).collect::<Vec<_>>().join("|")
    };
    output.rows().iter().map(line).collect()
}

#[test]
fn canvas_gives_each_student_the_last_upload() {
    let scratch = class(&[
        "LATE_anon_aB3xZ_462_bot.py",
        "ada_1_99_bot.py",
        "ada_1_100_bot-1.py",
        "ada_1_98_notes.pdf",
        "bo_2_5_bot.py",
        "cy_3_text.html",
        "de_la_mare_LATE_7_1001_bot.py",
        "de_la_mare_8_1002_bot.py",
        "emailed/bot.py",
    ]);
    scratch.write("in/bo_2_6_hw.zip", zipped(&[("hw/bot.py", "1")]));
    scratch.write("in/bo_2_7_final.zip", zipped(&[("bot.py", "2")]));
    let expected = [
        "anon_aB3xZ: LATE_anon_aB3xZ_462_bot.py",
        "ada: ada_1_100_bot-1.py, ada_1_98_notes.pdf",
        "bo: bo_2_7_final.zip",
        "cy: cy_3_text.html",
        "de_la_mare (8): de_la_mare_8_1002_bot.py",
        "de_la_mare (7): de_la_mare_LATE_7_1001_bot.py",
        "emailed: emailed",
    ];
    assert_eq!(students(&scratch), expected);
    scratch.arena("check s.toml").expect(0, &["a download from Canvas"]);
}

#[test]
fn a_new_version_replaces_the_old() {
    let uploads = ["ada_1_1_bot.py", "ada_1_2_bot_v2.py", "bo_2_3_bot.py", "bo_2_4_Bot.py"];
    assert_eq!(students(&class(&uploads)), ["ada: ada_1_2_bot_v2.py", "bo: bo_2_4_Bot.py"]);
}

#[test]
fn names_with_numbers_are_never_merged() {
    for names in [
        ["hw_2024_01_ada/bot.py", "hw_2024_02_bob/bot.py"],
        ["hw_2024_1_ada/bot.py", "hw_2024_2_bob/bot.py"],
        ["hw_2024_01_ada.py", "hw_2024_02_bob.py"],
        ["hw_2024_1_ada.py", "hw_2024_1_bob.py"],
    ] {
        assert_eq!(students(&class(&names)).len(), 2, "{names:?}");
    }

    let sections = class(&["mon/ada/bot.py", "tue/ada/bot.py"]);
    sections.write("s.toml", SPEC.replace("in/*", "in/*/*"));
    assert_eq!(students(&sections), ["ada (mon): mon/ada", "ada (tue): tue/ada"]);
}

#[test]
fn a_file_of_unclear_owner_stops_the_marking() {
    class(&["hw_2024_1_ada.py", "hw_2024_2_bob.py"]).arena("grade s.toml").expect(2, &["unclear"]);
    class(&["p2_2024_1_bot.py", "p2_2024_2_bot.py"]).arena("grade s.toml").expect(2, &["unclear"]);
    let mailed = class(&["ada_1_2_bot.py", "bo_3_4_bot.py", "Ada/bot.py"]);
    mailed.arena("grade s.toml").expect(2, &["replaces ada_1_2_bot.py"]);
    let stray = class(&["ada_1_2_bot.py", "bo_3_4_bot.py", "bot.py"]);
    stray.arena("grade s.toml").expect(2, &["unclear whose", "bot.py is"]);

    let packed = class(&[]);
    packed.write("in/all.zip", zipped(&[("ada_1_2_bot.py", ""), ("bo_3_4_bot.py", "")]));
    packed.arena("grade s.toml").expect(2, &["holds a whole class"]);
}

#[test]
fn a_zip_of_the_class_is_read_as_it_is_now() {
    let scratch = class(&[]);
    scratch.write("s.toml", SPEC.replace("in/*", "all.zip"));
    let names = || columns(&scratch.arena("check s.toml"), &["agent"]);
    scratch.write("all.zip", zipped(&[("hw/ada/bot.py", ""), ("hw/bo/bot.py", "")]));
    assert_eq!(names(), ["ada", "bo"]);
    scratch.write("all.zip", zipped(&[("Cy Young_5_assignsubmission_file/bot.py", "")]));
    assert_eq!(names(), ["Cy Young"]);
}

#[cfg(unix)]
#[test]
fn blackboard_brightspace_and_gradescope_give_names_ids_and_times() {
    let book = |scratch: &Scratch| {
        let output = scratch.arena("grade s.toml --no-sandbox --due 2025-03-01");
        columns(&output, &["agent", "id", "handed_in", "late"])
    };

    let blackboard = class(&[
        "P_2_a_a1_attempt_2025-03-01-10-00-00_old.py",
        "P_2_a_a1_attempt_2025-03-02-00-00-01_bot.py",
        "P_2_b_b2_attempt_2025-03-01-23-59-59_bot.py",
        "P_2_b_b2_attempt_2025-03-01-23-59-59_way.py",
    ]);
    blackboard.write("in/P_2_a_a1_attempt_2025-03-02-00-00-01.txt", "Name: Ann Ash (a_a1)\r\n");
    assert_eq!(
        book(&blackboard),
        ["Ann Ash|a_a1|2025-03-02 00:00|true", "b_b2|b_b2|2025-03-01 23:59|false"]
    );
    assert_eq!(students(&blackboard)[0], "Ann Ash: P_2_a_a1_attempt_2025-03-02-00-00-01_bot.py");

    let brightspace = class(&[
        "41-88 - Ann Ash - Apr 2, 2025 1205 AM - bot.py",
        "41-88 - Ann Ash - Apr 2, 2025 905 AM - bot.py",
        "42-88 - Bo Birch - Feb 28, 2025 1259 PM/bot.py",
        "index.html",
    ]);
    assert_eq!(
        book(&brightspace),
        ["Ann Ash|41|2025-04-02 09:05|true", "Bo Birch|42|2025-02-28 12:59|false"]
    );
    assert_eq!(students(&brightspace)[0], "Ann Ash: 41-88 - Ann Ash - Apr 2, 2025 905 AM - bot.py");

    let gradescope = class(&["submission_7/bot.py"]);
    gradescope.write(
        "in/submission_metadata.yml",
        "---\nsubmission_7:\n  :submitters:\n  - :name: Zoë Ash\n    :sid: '007'\n  - :name: Bo\n    \
         :sid:\n    :email: bo@example.edu\n  :created_at: 2025-03-01 17:34:00.861687000 Z\n",
    );
    assert_eq!(
        book(&gradescope),
        ["Zoë Ash|007|2025-03-01 17:34|false", "Bo|bo@example.edu|2025-03-01 17:34|false"]
    );
}

#[cfg(unix)]
#[test]
fn the_roster_of_canvas_takes_the_marks() {
    let scratch = class(&["ashann_LATE_11_1_bot.py", "gonegil_99_2_bot.py", "Cy Young/bot.py"]);
    let roster = "Student,ID,SIS User ID,SIS Login ID,Section,Snakes (5),Final Score\n\
                  ,,,,,Manual Posting,\n    Points Possible,,,,,10.00,(read only)\n\
                  \"Ash, Ann\",11,s1,aa,A,,80\n\"Ash, Ann\",12,s2,ab,A,EX,70\n\"Young, Cy\",13,s3,cy,B,,\n";
    scratch.write("roster.csv", format!("\u{feff}{roster}"));
    let grade = |flags: &str| {
        scratch.arena(&format!("grade s.toml --no-sandbox --roster roster.csv {flags}"))
    };

    let output = grade("--column snakes -o out.csv");
    output
        .expect(0, &["gonegil is not on the roster", "is out of 10, and these marks are out of 2"]);
    assert_eq!(scratch.read("out.csv"), roster.replace("A,,80", "A,1,80").replace("B,,", "B,1,"));
    let expected = [
        "Cy Young|1|13||",
        "ashann|1|11|true|",
        "gonegil|1|99|false|is not on the roster",
        "Ash, Ann||12||handed in nothing",
    ];
    assert_eq!(columns(&output, &["agent", "total", "id", "late", "problem"]), expected);

    grade("-o out.csv").ok();
    let new_column = crate::common::rows(&scratch.read("out.csv"));
    assert_eq!(
        new_column.iter().map(|row| row.text("s")).collect::<Vec<_>>(),
        ["", "2", "1", "", "1"]
    );
    grade("--column snake").expect(2, &["no column `snake`"]);
    scratch.write("roster.csv", "name,mark\n");
    grade("").expect(2, &["roster.csv", "export the gradebook"]);
}

#[cfg(unix)]
#[test]
fn both_rosters_of_moodle_take_the_marks() {
    let scratch = class(&[
        "Li Wei_31_assignsubmission_file/bot.py",
        "Bo Birch_33_assignsubmission_file_bot.py",
    ]);
    let filled = |roster: &str| {
        scratch.write("roster.csv", roster);
        let output = scratch.arena("grade s.toml --no-sandbox --roster roster.csv -o out.csv");
        (columns(&output, &["agent", "problem"]), scratch.read("out.csv"), output)
    };

    let worksheet = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n\
                     Participant 31,Li Wei,Submitted for grading - 2 hours late,@,2.00,-\n\
                     Participant 32,Li Wei,No submission,,2.00,-\n\
                     Participant 33,Bo Birch,Submitted for grading,@,2.00,-\n";
    let (book, written, output) = filled(&worksheet.replace('@', ""));
    assert_eq!(written, worksheet.replace('@', "1"));
    assert_eq!(book, ["Bo Birch|", "Li Wei|", "Li Wei|handed in nothing"]);
    assert_eq!(columns(&output, &["late"]), ["false", "true", ""]);

    let gradebook = "First name;Last name;Assignment: S (Real)\nLi;Wei;-\nLi;Wei;-\nBo;Birch;-\n";
    let (book, written, _) = filled(gradebook);
    assert_eq!(written, gradebook.replace("Birch;-", "Birch;1"));
    assert_eq!(book[1], "Li Wei|matches several students of the roster");
}
