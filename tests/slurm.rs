//! `arena run --slurm`. `scripts/local_slurm.sh` starts the Slurm that the ignored test needs.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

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
