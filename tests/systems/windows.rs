//! Programs, signals and files under Wine, with a Windows Python that is called only `python`.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::processes::wait_until;
use crate::common::{Output, Scratch, project, rows};

/// A folder with the starter, whose agent first runs `statement` at each move.
fn with_agent(statement: &str, keys: &str) -> Scratch {
    let scratch = Scratch::with_spec(&format!(
        "game = 'tictactoe'\nruns = 6\nopponents = ['random']\n\
         [[agents]]\ntype = 'command'\ncommand = 'python3 \"我的 程序\\bot.py\"'\n{keys}"
    ));
    let starter = scratch.arena("init python-agent");
    let choice = "return random.choice(legal)";
    assert!(starter.ok().contains(choice));
    let agent = starter.stdout.replace(choice, &format!("{statement}; {choice}"));
    scratch.write("我的 程序/bot.py", agent);
    scratch
}

/// An agent that starts a child, and hangs. Each holds a connection for as long as it lives.
struct HangingAgent {
    scratch: Scratch,
    listener: TcpListener,
}

impl HangingAgent {
    fn new(keys: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port();
        let hang = format!(
            "import socket, time; held = socket.create_connection(('127.0.0.1', {port})); \
             time.sleep(600)"
        );
        let start_child =
            format!("import subprocess; subprocess.Popen([sys.executable, '-c', {hang:?}])");
        Self { scratch: with_agent(&format!("{start_child}; {hang}"), keys), listener }
    }

    /// Waits until both hang.
    fn connections(&self) -> [TcpStream; 2] {
        [(); 2].map(|()| {
            let connection = std::cell::OnceCell::new();
            wait_until("the agent connects", || {
                self.listener.accept().is_ok_and(|(stream, _)| connection.set(stream).is_ok())
            });
            connection.into_inner().unwrap()
        })
    }
}

#[track_caller]
fn assert_ended(connections: [TcpStream; 2]) {
    for mut connection in connections {
        connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let read = connection.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(read, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "it still runs");
    }
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn an_agent_that_hangs_forfeits_and_is_ended_with_its_child() {
    let agent = HangingAgent::new("move_timeout = 20");
    let arena = agent.scratch.spawn("run s.toml --runs 1 --set setup.seat=first --out 'my runs'");
    let connections = agent.connections();

    let output = Output::from(arena.wait_with_output().unwrap());
    output.expect(1, &["lost the game", "arena replay \"my runs\""]);
    assert_eq!(rows(&output.stdout)[0].text("timeouts"), "1");
    assert_ended(connections);
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn agents_end_when_arena_is_killed() {
    let agent = HangingAgent::new("move_timeout = 600");
    let mut arena = agent.scratch.spawn("run s.toml -j 1");
    let connections = agent.connections();

    arena.kill().unwrap();
    arena.wait().unwrap();
    assert_ended(connections);
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn ctrl_c_costs_an_agent_no_game_and_the_run_resumes() {
    let pause = "import os, time; sys.moves = getattr(sys, 'moves', 0) + 1; \
                 'PAUSE' in os.environ and sys.moves > 200 and (os.mkdir('paused'), time.sleep(600))";
    let scratch = with_agent(pause, "move_timeout = 600");
    let run = "run s.toml --runs 100 -j 1 --out '结果 1'";

    let arena = scratch.command(run);
    let mut console = Command::new(arena.get_program());
    console.arg("python").arg(project("tests/fixtures/ctrl_c.py")).args(arena.get_args());
    console.current_dir(scratch.path("")).env("PAUSE", "1");
    console.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let console = console.spawn().unwrap();
    wait_until("the agent pauses", || scratch.path("paused").exists());

    let interrupted = Output::from(console.wait_with_output().unwrap());
    interrupted.expect(130, &["--out \"结果 1\" --resume"]);
    assert!(!interrupted.stderr.contains("lost the game"), "{}", interrupted.stderr);
    let saved = scratch.arena("report '结果 1' --per-game").rows().len();
    assert!((1..100).contains(&saved), "{saved} games were saved");

    let resumed = scratch.arena(&format!("{run} --resume"));
    assert_eq!(resumed.ok(), scratch.arena("run s.toml --runs 100 --no-save").ok());
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn an_edited_agent_plays_anew_and_only_its_own_files_count() {
    let scratch = with_agent("import socket", "");
    scratch.arena("run s.toml").ok();
    let journal = std::fs::read(scratch.path("results/s/journal.bin")).unwrap();
    let journal = String::from_utf8_lossy(&journal);
    assert!(journal.contains("bot.py") && !journal.contains("_socket.pyd"), "{journal}");

    let agent = scratch.read("我的 程序/bot.py");
    scratch.write("我的 程序/bot.py", agent.replace("random.choice(legal)", "legal[0]"));
    let resumed = scratch.arena("run s.toml --resume");
    resumed.expect(0, &["我的 程序/bot.py"]);
    assert_eq!(resumed.ok(), scratch.arena("run s.toml --no-save").ok());
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn an_agents_words_keep_their_letters() {
    let scratch = with_agent("sys.exit(self.params['word'])", "params.word = '蛇 é'");
    scratch.arena("run s.toml").expect(1, &["蛇 é"]);
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn a_script_is_told_to_need_its_interpreter() {
    let scratch =
        Scratch::with_spec("game = 'snake'\nagents = [{ type = 'command', command = './bot.py' }]");
    scratch.write("bot.py", "print()\n".repeat(100));
    scratch.arena("run s.toml").expect(1, &["put its interpreter before it"]);
}

#[test]
#[ignore = "needs .ci/other-systems"]
fn wildcards_are_expanded() {
    let scratch = Scratch::with_spec("game = 'snake'\nruns = 4\nagents = ['greedy']");
    for shard in 0..2 {
        scratch.arena(&format!("run *.toml --shard {shard}/2 --out parts/{shard}")).ok();
    }
    let merged = scratch.arena(r"merge 'parts\*' --out results/s");
    assert_eq!(merged.rows()[0].number("runs"), 4.0);
    assert_eq!(scratch.arena("report results/*").ok(), merged.ok());
}
