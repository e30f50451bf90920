//! The sandbox of the agents that `each` finds, tried by harmless homework.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};

use crate::common::processes::wait_until;
use crate::common::{Output, Scratch};

/// A class in which `bo` plays properly, and `ada` hands in `homework`.
fn class(homework: &str, arguments: &str) -> Scratch {
    let scratch = Scratch::with_spec(&format!(
        "game = 'snake'\nruns = 1\nsetup = {{ size = 4, max_hungry_steps = 5 }}\n[[agents]]\n\
         type = 'command'\neach = 'class/*'\ncommand = 'python3 {{path}}/bot.py {arguments}'\n\
         recheck = false\nfiles = ['course', '**/*.py']\n[[marks]]\nfigure = 'runs'\nat_least = 1"
    ));
    scratch.write("course/rules.txt", "rules");
    scratch.write("class/ada/bot.py", homework);
    scratch.write("class/bo/bot.py", include_str!("../../examples/python_agent.py"));
    scratch
}

/// Homework that starts properly, and runs `code` for its first move.
fn moving(code: &str) -> String {
    format!(
        "import os, sys, time\ninput()\nprint('{{\"ready\":true}}', flush=True)\ninput()\n{code}"
    )
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn homework_reaches_only_its_own_files_and_the_course() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut idle = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let port = listener.local_addr().unwrap().port();
    let scratch = class(include_str!("../fixtures/nosy.py"), &format!("HOME {port} {}", idle.id()));
    scratch.write(
        "s.toml",
        scratch.read("s.toml").replace("HOME", scratch.path("").to_str().unwrap()),
    );
    let _local_listener = UnixListener::bind(scratch.path("socket")).unwrap();
    std::os::unix::fs::symlink(scratch.path("class/bo/bot.py"), scratch.path("class/ada/link.py"))
        .unwrap();
    let untouched = ["class/ada/weights.txt", "course/rules.txt", "diary.txt", "marks.csv"];
    for name in untouched {
        scratch.write(name, "as it was");
    }

    let mut command = scratch.command("grade s.toml");
    let book = Output::of(command.env("TEACHERS_NOTE", "private"), "").rows();
    assert_eq!(book[0].text("problem"), "read_own write_own read_course run_tool");
    assert_eq!(book[1].text("total"), "1");
    assert_eq!(untouched.map(|name| scratch.read(name)), ["as it was"; 4]);

    // Without the sandbox all of it succeeds, so each attempt does test a guard.
    let mut command = Command::new("python3");
    let arguments =
        [scratch.path("").display().to_string(), port.to_string(), idle.id().to_string()];
    command.arg("class/ada/bot.py").args(arguments).current_dir(scratch.path(""));
    let output = Output::of(command.env("TEACHERS_NOTE", "private"), "\n");
    assert_eq!(output.ok().split(' ').count() - 1, 22, "{}", output.stdout);
    idle.wait().unwrap();
}

#[test]
#[ignore = "needs Landlock"]
fn the_name_of_a_submission_opens_no_other_file() {
    let scratch = Scratch::with_spec(
        "game = 'snake'\nruns = 1\n[[agents]]\ntype = 'command'\neach = 'class/*'\n\
         command = 'sh {path} {name} keys/{name}'",
    );
    scratch.write("diary", "private");
    scratch.write("keys/diary", "her own key");
    for name in ["diary.sh", "x=diary"] {
        scratch.write(&format!("class/{name}"), "cat diary $2 >&2");
    }
    let output = scratch.arena("run s.toml");
    assert!(!output.expect(1, &["her own key"]).stderr.contains("private"), "{}", output.stderr);
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn homework_that_takes_too_much_loses_only_its_own_games() {
    for (code, words) in [
        ("bytes(2 * 10**9)", "MemoryError"),
        ("raise MemoryError()", "MemoryError"),
        ("any(os.fork() == 0 for _ in range(80)); time.sleep(600)", "limit of 64 processes"),
        (
            "[open(n, 'w').truncate(10**8) for n in 'abc']; time.sleep(600)",
            "limit of 256 MiB on disk",
        ),
    ] {
        let output = class(&moving(code), "").arena("grade s.toml -j 2");
        let book = output.rows();
        assert!(book[0].text("problem").contains(words), "{:?}", book[0]);
        assert_eq!([book[0].text("total"), book[1].text("total")], ["0", "1"]);
        assert!(!output.stderr.contains("short of"), "{}", output.stderr);
    }
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn nothing_of_homework_stays_behind() {
    let daemon = "if os.fork() == 0:\n  try: os.setsid()\n  except OSError: pass\n  \
                  if os.fork() == 0: time.sleep(200)\n  os._exit(0)\nos.wait(); sys.exit('left')";
    let scratch = class(&moving(daemon), "");
    std::fs::create_dir(scratch.path("tmp")).unwrap();
    let mut command = scratch.command("grade s.toml");
    let book = Output::of(command.env("TMPDIR", scratch.path("tmp")), "").rows();
    assert!(book[0].text("problem").ends_with("left"), "{:?}", book[0]);

    let is_ours = |process: std::fs::DirEntry| {
        process.path().join("cwd").read_link().is_ok_and(|it| it.starts_with(scratch.path("tmp")))
    };
    wait_until("the daemon ends", || !std::fs::read_dir("/proc").unwrap().flatten().any(is_ours));
    assert_eq!(std::fs::read_dir(scratch.path("tmp")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn the_seed_is_secret_and_late_work_meets_the_same_games() {
    let scratch = class(include_str!("../../examples/python_agent.py"), "");
    scratch.write("s.toml", scratch.read("s.toml").replace(", '**/*.py'", ""));
    let seed = |folder: &str| {
        let manifest = scratch.read(&format!("{folder}/s/run.json"));
        serde_json::from_str::<serde_json::Value>(&manifest).unwrap()["plan"]["seed"]
            .as_u64()
            .unwrap()
    };
    scratch.arena("grade s.toml").ok();
    scratch.arena("grade s.toml --out other").ok();
    let first = seed("results");
    assert!(first > 1 << 40 && first != seed("other"));

    scratch.write("class/cy/bot.py", scratch.read("class/bo/bot.py"));
    scratch.arena("grade s.toml --resume").expect(0, &["2 games already played"]);
    scratch.write("class/cy/weights.txt", "new");
    scratch.arena("grade s.toml --resume").expect(0, &["playing anew: cell 2\n"]);
    assert_eq!(seed("results"), first);
    scratch.arena("grade s.toml --seed 7").expect(0, &["homework can guess the seed 7"]);

    // A seed that is given stays, also if it equals the default.
    let warning = ["homework can guess the seed 1,"];
    scratch.arena("grade s.toml --seed 1 --out flag").expect(0, &warning);
    scratch.arena("grade results/s --seed 1 --out again").expect(0, &warning);
    scratch.write("s.toml", format!("seed = 1\n{}", scratch.read("s.toml")));
    scratch.arena("grade s.toml --out written").expect(0, &warning);
    scratch.arena("grade written/s --out saved").expect(0, &warning);
    assert_eq!(["flag", "again", "written", "saved"].map(seed), [1; 4]);
}

#[test]
#[ignore = "needs python3 and Landlock"]
fn without_landlock_arena_stops_and_names_the_flag() {
    use std::os::unix::process::CommandExt;

    let scratch = class(include_str!("../../examples/python_agent.py"), "");
    let on_old_kernel = |arguments: &str| {
        let mut command = scratch.command(arguments);
        // SAFETY: the closure only makes system calls.
        unsafe { command.pre_exec(hide_landlock) };
        Output::of(&mut command, "")
    };
    on_old_kernel("run s.toml").expect(2, &["Landlock", "--no-sandbox"]);
    on_old_kernel("run s.toml --no-sandbox").ok();
}

/// Makes Landlock's first call fail in this process, as it does on a kernel without it.
fn hide_landlock() -> std::io::Result<()> {
    use libc::*;

    let step = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut steps = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ | BPF_K, SYS_landlock_create_ruleset as u32, 1),
        step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
        step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0),
    ];
    let program = sock_fprog { len: 4, filter: steps.as_mut_ptr() };
    // SAFETY: `program` and its steps outlive the calls, and the kernel copies them.
    let result = unsafe {
        prctl(PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64)
            | prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER as u64, &raw const program)
    };
    if result == 0 { Ok(()) } else { Err(std::io::Error::last_os_error()) }
}
