//! Snapshots of what the real binary prints, so that any change of a format or a message is a diff.
//!
//! If a change is meant, run the tests with `INSTA_UPDATE=always`, and review `snapshots/`.
// Messages hold paths and the system's own words for its errors.
#![cfg(unix)]

mod errors;
mod formats;

use crate::common::{Output, Scratch, project};

/// A command with its stdout, its stderr after `! `, and its exit code unless that is 0.
fn transcript(scratch: &Scratch, arguments: &str) -> String {
    let mut command = scratch.command(arguments);
    command.env_remove("COLUMNS");
    let output = Output::of(&mut command, "");

    let mut text = format!("$ arena {arguments}\n{}", output.stdout);
    for line in output.stderr.lines() {
        text += format!("! {line}").trim_end();
        text += "\n";
    }
    let code = output.code.expect("a signal ended arena");
    if code != 0 {
        text += &format!("exit code {code}\n");
    }
    text
}

/// Compares transcripts with `snapshots/NAME.snap`.
fn assert_snapshot(name: &str, transcripts: &[String]) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(project("tests/transcripts/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, transcripts.join("\n")));
}

/// Runs the commands in order, and compares what they print with a snapshot.
fn assert_commands(name: &str, scratch: &Scratch, commands: &[&str]) {
    let transcripts: Vec<_> = commands.iter().map(|command| transcript(scratch, command)).collect();
    assert_snapshot(name, &transcripts);
}
