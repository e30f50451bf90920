//! `arena init cs188` and `rlcard`, and homework as it is handed in, on a stand-in for the course.

use crate::common::{Scratch, project, zipped};

const MAZE: &str = "%%%%%%%%%%\n%P....%G %\n%%%%%%%%%%\n";
const EASTWARD: &str = "print('loading')\nclass ReflexAgent:\n    def getAction(self, state):\n        \
                        print('thinking')\n        return 'East'\n";
const MARKS: &str = "[[marks]]\nfigure = 'avg_score'\nat_least = [0, 500]";

/// A folder with the stand-in course as `multiagent`.
fn course() -> Scratch {
    let scratch = Scratch::new();
    for name in ["game.py", "layout.py", "pacman.py", "multiAgents.py"] {
        let text = std::fs::read(project("tests/fixtures/course").join(name)).unwrap();
        scratch.write(&format!("multiagent/{name}"), text);
    }
    for name in ["openClassic", "smallClassic", "smallGrid"] {
        scratch.write(&format!("multiagent/layouts/{name}.lay"), MAZE);
    }
    scratch
}

#[test]
fn init_finds_the_course_and_the_class() {
    let scratch = course();
    assert!(scratch.arena("init cs188 -o mine").ok().contains("arena run q1.toml q5.toml"));
    assert_eq!(scratch.arena("check mine/q1.toml mine/q5.toml").rows()[0].text("agent"), "me");

    scratch.write("submissions/ada/pacman.py", "");
    scratch.write("submissions/ada/multiAgents.py", "");
    scratch.arena("init cs188").ok();
    assert_eq!(scratch.arena("check q1.toml q5.toml").rows()[1].text("agent"), "ada");
    let adapter = std::fs::read_to_string(project("scripts/cs188_agent.py")).unwrap();
    assert_eq!(scratch.read("cs188_agent.py"), adapter);

    scratch.write("q1.toml", "edited");
    scratch.arena("init cs188").expect(2, &["q1.toml exists"]);
    scratch.arena("init cs188 --course submissions/nobody").expect(2, &["no pacman.py"]);
    scratch.arena("init snake --course multiagent").expect(2, &["arena init cs188"]);

    scratch.write("multiagent/learningAgents.py", "");
    scratch.arena("init cs188 --course multiagent -o learning").ok();
    assert_eq!(scratch.arena("check learning/qlearning.toml").rows()[0].text("episodes"), "2000");
}

#[test]
fn init_writes_rlcard_with_its_experiments() {
    let scratch = Scratch::new();
    scratch.arena("init rlcard").ok();
    let cells = scratch.arena("check doudizhu_rlcard.toml doudizhu_expert_rlcard.toml").rows();
    assert!(cells.iter().all(|cell| cell.text("opponent_command") == "python3 rlcard_agent.py"));
    assert!(scratch.read("rlcard_agent.py").contains("DouDizhuRuleAgentV1"));
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn submissions_are_marked_as_they_arrive() {
    let scratch = course();
    let hand_in = |path: &str, bytes: &[u8]| scratch.write(&format!("submissions/{path}"), bytes);
    let changed = |new: &str| EASTWARD.replace("return 'East'", new).into_bytes();
    let good = EASTWARD.as_bytes();
    let helped = changed("import helper; return helper.WAY");

    hand_in("a nested/hw 2/multiagent/multiAgents.py", good);
    hand_in("a nested/hw 2/multiagent/pacman.py", b"raise SystemExit");
    hand_in("a other file/myAgents.py", good);
    hand_in("a other file/multiAgents.py", b"print 'unfinished'");
    let litter = ("__MACOSX/multiAgents.py", &b"\0"[..]);
    let zip = zipped(&[litter, ("p/multiAgents.py", &helped), ("p/helper.py", b"WAY = 'East'")]);
    hand_in("a zip.zip", &zip);
    hand_in("A Moodle_31_assignsubmission_file_/work.zip", &zipped(&[("inner.zip", &zip)]));
    hand_in("acanvas_LATE_5_101_multiAgents.py", &changed("return 'Stop'"));
    hand_in("acanvas_LATE_5_102_multiAgents-1.py", &helped);
    hand_in("acanvas_LATE_5_103_helper-91e4aa07-3c58-4d1b-b2f6-7a0c9e13d845.py", b"WAY = 'East'");

    hand_in("crash/multiAgents.py", &changed("return 1 / 0"));
    hand_in("damaged.zip", b"PK");
    hand_in("essay/essay.txt", b"");
    hand_in("loop/multiAgents.py", &changed("while True: pass"));
    hand_in("syntax/multiAgents.py", &changed("return 'East"));

    scratch.arena("init cs188").ok();
    scratch.write("q1.toml", scratch.read("q1.toml") + MARKS);
    let book =
        scratch.arena("grade q1.toml --runs 1 --set agent.move_timeout=3 --pages pages").rows();
    let row = |name: &str| book.iter().find(|row| row.text("agent") == name).unwrap();
    assert_eq!(book.len(), 10);
    for name in ["a nested", "a other file", "a zip", "A Moodle", "acanvas"] {
        assert_eq!((row(name).text("total"), row(name).text("problem")), ("2", ""), "{name}");
    }

    for (name, words) in [
        ("crash", "1 crash: ZeroDivisionError: division by zero (multiAgents.py, line 5)"),
        ("damaged", "cannot unpack damaged.zip"),
        ("essay", "there is no file named *Agents.py"),
        ("loop", "it is still at multiAgents.py, line 5, in getAction"),
        ("syntax", "SyntaxError"),
    ] {
        assert!(row(name).text("problem").contains(words), "{:?}", row(name));
        assert_eq!(row(name).text("total"), "0");
        assert!(!scratch.read(&format!("pages/{name}.html")).contains("cs188_agent"), "{name}");
    }
    assert!(scratch.read("pages/crash.html").contains("return 1 / 0"));
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn a_python_2_course_gets_one_line() {
    let scratch = course();
    scratch.write("multiagent/pacman.py", "if True:\n    print \"Pacman died!\"\n");
    scratch.write("submissions/ada/multiAgents.py", EASTWARD);
    scratch.write("submissions/bob/multiAgents.py", EASTWARD);
    scratch.arena("init cs188").ok();
    scratch.write("q1.toml", scratch.read("q1.toml") + MARKS);

    let output = scratch.arena("grade q1.toml -q");
    assert_eq!(output.expect(1, &["Python 2"]).stderr.lines().count(), 1, "{}", output.stderr);
}

#[test]
#[ignore = "needs python3"]
fn a_course_learner_is_called_as_the_course_calls_it() {
    let scratch = course();
    scratch.write(
        "multiagent/learningAgents.py",
        "class PacmanQAgent:\n  def __init__(self, numTraining=0):\n    \
         self.numTraining, self.seen = numTraining, []\n  \
         def registerInitialState(self, state): self.seen.append('start')\n  \
         def observationFunction(self, state): return self.seen.append(state.getScore()) or 'East'\n  \
         def getAction(self, observation): return observation\n  \
         def final(self, state):\n    self.seen.append((state.getScore(), state.isWin()))\n    \
         print(self.numTraining, *self.seen, file=open('../seen', 'w'))\n",
    );
    scratch.arena("init cs188").ok();
    scratch.arena("run qlearning.toml --runs 1 --set agent.episodes=2").ok();
    let game = " start 0.0 9.0 18.0 27.0 (536.0, True)";
    assert_eq!(scratch.read("seen").trim_end(), format!("2{}", game.repeat(3)));

    scratch.write("qlearning.toml", scratch.read("qlearning.toml").replace("episodes = 2000", ""));
    scratch.arena("run qlearning.toml --runs 1").expect(0, &["plays untrained", "`episodes"]);
}
