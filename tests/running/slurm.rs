//! `arena run --slurm`. `scripts/local_slurm.sh` starts the Slurm that the ignored test needs.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::common::processes::signal;
use crate::common::{Output, Scratch};

const SPEC: &str =
    "game = 'snake'\nruns = 90\nsetup = { size = 6 }\nagents = ['greedy', 'cycle']\n";

#[test]
fn the_printed_script_plays_a_shard_from_any_folder() {
    let scratch = Scratch::with_spec(SPEC);
    let flags = "s.toml --seed 4 --set 'setup.size=[4, 5]'";
    let submit = format!(
        "run {flags} --out 'my run' --slurm 3 -j 2 --sbatch '-p short --comment=\"a b\"' --dry-run"
    );
    let script = scratch.arena(&submit).ok().to_owned();

    for line in ["--array=0-2", "--cpus-per-task=2", "-p short", "\"--comment=a b\""] {
        assert!(script.contains(&format!("#SBATCH {line}\n")), "{script}");
    }

    assert!(!scratch.path("my run").exists());
    let play = |index: &str| {
        Output::of(Command::new("sh").env("SLURM_ARRAY_TASK_ID", index).current_dir("/"), &script)
    };
    play("1").ok();
    assert!(scratch.arena(&format!("{submit} --resume")).ok().contains("--array=0,2\n"));
    play("0").ok();
    play("2").ok();

    assert_eq!(
        scratch.arena("merge 'my run' --out all").ok(),
        scratch.arena(&format!("run {flags} --no-save")).ok()
    );
}

#[test]
fn a_machine_without_slurm_is_told_so() {
    let scratch = Scratch::with_spec(SPEC);
    Output::of(scratch.command("run s.toml --slurm 2").env("PATH", ""), "")
        .expect(1, &["no `sbatch`", "--shard"]);
}

#[test]
#[ignore = "needs a running Slurm"]
fn a_cancelled_shard_is_the_only_one_submitted_again() {
    let scratch = Scratch::with_spec(SPEC);
    // The job is held, so that the shard is cancelled before it can finish.
    let mut command = scratch.command("run s.toml --out 'my run' --slurm 3 --sbatch=--hold");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let submitted = stderr.next().unwrap();
    assert!(submitted.contains("submitted shards 0, 1, 2 as"), "{submitted}");
    let job = submitted.rsplit(' ').next().unwrap();
    Output::of(Command::new("scancel").arg(format!("{job}_1")), "").ok();
    Output::of(Command::new("scontrol").args(["release", &format!("{job}_[0,2]")]), "").ok();
    let stderr: String = stderr.collect();
    assert!(stderr.contains("shard 1 did not finish") && stderr.contains("--resume"), "{stderr}");
    let partial = Output::from(child.wait_with_output().unwrap());
    assert_eq!(
        (partial.code, crate::common::rows(&partial.stdout)[0].text("runs")),
        (Some(1), "60")
    );

    let resumed = scratch.arena("run s.toml --out 'my run' --slurm 3 --resume");
    resumed.expect(0, &["submitted shard 1 as"]);
    assert_eq!(resumed.ok(), scratch.arena("run s.toml").ok());
    assert_eq!(scratch.read("my run/summary.md"), scratch.read("results/s/summary.md"));
}

#[test]
fn the_script_throttles_appends_and_refuses_a_line_break() {
    let scratch = Scratch::with_spec(SPEC);
    let script = scratch.arena("run s.toml --slurm 100%10 --dry-run");
    for line in ["--array=0-99%10", "--open-mode=append"] {
        assert!(script.ok().contains(&format!("#SBATCH {line}\n")), "{}", script.stdout);
    }

    scratch.arena("run s.toml --slurm 4%0 --dry-run").expect(2, &["100%10"]);
    scratch.arena("run s.toml --slurm 2 --dry-run --out 'a\ntouch b'").expect(2, &["line break"]);
}

/// `arena run` with scripts in the place of Slurm's commands. `sbatch` ends with `on_submit`, and
/// `squeue` prints the file `queue`.
fn with_fake_slurm(scratch: &Scratch, on_submit: &str, flags: &str) -> Command {
    let sbatch = format!("for script; do :; done\n{on_submit}\necho 7");
    for (name, text) in [
        ("sbatch", &*sbatch),
        ("squeue", "cat queue 2>&-; true"),
        ("scancel", "echo $* >cancelled"),
    ] {
        let path = format!("bin/{name}");
        scratch.write(&path, format!("#!/bin/sh\n{text}\n"));
        Output::of(Command::new("chmod").arg("+x").arg(scratch.path(&path)), "").ok();
    }

    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = scratch.command(&format!("run s.toml --slurm 2 {flags}"));
    command.env("PATH", path);
    command
}

#[test]
fn a_missing_shard_is_submitted_again_and_then_all_are_merged() {
    let scratch = Scratch::with_spec(SPEC);
    let play = |index: u32, flags: &str| {
        let on_submit = format!("SLURM_ARRAY_TASK_ID={index} sh \"$script\"");
        Output::of(&mut with_fake_slurm(&scratch, &on_submit, flags), "")
    };

    play(0, "").expect(1, &["submitted shards 0, 1 as Slurm job 7", "shard 1 did not finish"]);
    let resumed = play(1, "--resume");
    resumed.expect(0, &["submitted shard 1 as", "saved to results/s"]);
    assert_eq!(resumed.ok(), scratch.arena("run s.toml --no-save").ok());
}

#[test]
fn an_interrupt_cancels_the_job_and_a_lost_terminal_does_not() {
    let scratch = Scratch::with_spec(SPEC);
    let enqueue = "echo \"7|PENDING|JobHeldUser|name|$script\" >queue";

    let (arena, _) = until_job(&mut with_fake_slurm(&scratch, enqueue, ""));
    end(arena, "HUP");
    assert!(!scratch.path("cancelled").exists());
    Output::of(&mut with_fake_slurm(&scratch, enqueue, ""), "").expect(1, &["still at work"]);

    let (arena, _) = until_job(&mut with_fake_slurm(&scratch, enqueue, "--resume"));
    end(arena, "INT");
    assert_eq!(scratch.read("cancelled"), "--name=name 7\n");
}

/// Runs one of Slurm's commands.
fn slurm(line: &str) -> String {
    Output::of(Command::new("sh").args(["-c", line]), "").ok().trim().to_owned()
}

/// Starts `command`, and returns it with its job's number once that has been submitted or found.
fn until_job(command: &mut Command) -> (Child, String) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    let line = lines.find(|line| line.contains("Slurm job ")).unwrap();
    let number = line.split("Slurm job ").nth(1).unwrap().split(',').next().unwrap().to_owned();
    assert!(number.parse::<u64>().is_ok(), "{line}");
    (child, number)
}

fn end(child: Child, name: &str) {
    signal(&child, name);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
}

fn state(job: &str) -> String {
    slurm(&format!("squeue --noheader --states=all --format=%T --jobs={job} | sort -u"))
}

#[test]
#[ignore = "needs a running Slurm"]
fn a_strangers_job_with_the_recorded_number_is_left_alone() {
    let scratch = Scratch::with_spec(SPEC);
    let stranger = slurm("sbatch --parsable --hold --job-name=arena-s --wrap=true");
    scratch.write("results/s/shards/slurm.job", &stranger);

    let mut command = scratch.command("run s.toml --slurm 2 --resume --sbatch '--hold -J mine'");
    let (arena, own) = until_job(command.env("SCANCEL_STATE", "RUNNING"));
    end(arena, "INT");

    assert_eq!([state(&stranger), state(&own)], ["PENDING", "CANCELLED"]);
    slurm(&format!("scancel {stranger}"));
}

#[test]
#[ignore = "needs a running Slurm"]
fn a_folder_never_gets_a_second_job() {
    let scratch = Scratch::with_spec(SPEC);
    let submit = "run s.toml --slurm 2 --sbatch=--hold";
    let (arena, job) = until_job(&mut scratch.command(submit));
    end(arena, "HUP");

    // This `squeue` times out as often as the file `failures` has lines.
    let squeue = format!(
        "#!/bin/sh\n[ -s failures ] || exec {} \"$@\"\n\
         sed -i 1d failures; echo 'Socket timed out' >&2; exit 1",
        slurm("command -v squeue")
    );
    scratch.write("bin/squeue", squeue);
    slurm(&format!("chmod +x {}", scratch.path("bin/squeue").display()));
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let again = |failures: usize| {
        scratch.write("failures", "\n".repeat(failures));
        Output::of(scratch.command(submit).env("PATH", &path).env("SQUEUE_STATES", "R"), "")
    };

    again(1).expect(1, &[&format!("job {job} is still at work")]);
    again(9).expect(1, &["timed out", "nothing was submitted"]);
    std::fs::remove_file(scratch.path("results/s/shards/slurm.job")).unwrap();
    again(0).expect(1, &[&format!("job {job} is still at work")]);

    let (arena, found) = until_job(&mut scratch.command(&format!("{submit} --resume")));
    end(arena, "INT");
    assert_eq!((&*found, &*state(&job)), (&*job, "CANCELLED"));
}

#[test]
#[ignore = "needs a running Slurm"]
fn variables_odd_paths_and_an_edited_script_do_no_harm() {
    let scratch = Scratch::with_spec(SPEC);
    let whole = scratch.arena("run s.toml --no-save");
    for (out, log) in [(r"a\b", "slurm-all.log"), ("50%a \"#", "slurm-1.log")] {
        let script = format!("{out}/shards/slurm.sh");
        let log = format!("{out}/shards/{log}");
        scratch.write(&script, "# my own");
        scratch.write(&log, "earlier\n");

        let flags = format!("--out '{out}' --slurm 2%1 --sbatch '-p main'");
        let mut command = scratch.command(&format!("run s.toml {flags}"));
        let variables =
            [("SBATCH_PARTITION", "none"), ("SBATCH_ARRAY_INX", "7"), ("SQUEUE_STATES", "R")];
        assert_eq!(Output::of(command.envs(variables), "").ok(), whole.ok());

        let log = scratch.read(&log);
        assert!(log.starts_with("earlier\n") && log.contains("saved to"), "{log}");
        assert_eq!(scratch.read(&format!("{out}/previous/1/shards/slurm.sh")), "# my own");
    }
}

#[test]
#[ignore = "needs a running Slurm"]
fn too_large_an_array_gets_a_hint() {
    let output = Scratch::with_spec(SPEC).arena("run s.toml --slurm 2000");
    output.expect(1, &["MaxArraySize", "fewer shards"]);
}
