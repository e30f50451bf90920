//! Files and programs as people have them, and input that is too large or damaged.

mod cards;
mod mutations;
#[cfg(target_os = "linux")]
mod oversized;
#[cfg(unix)]
mod programs;
mod records;
mod states;
mod texts;

use serde_json::Value;

use crate::common::{Scratch, json_lines};

/// The answers of `arena analyze`, whether or not they are errors.
fn analyze(arguments: &str, input: &str) -> Vec<Value> {
    let output = Scratch::new().pipe(&format!("analyze {arguments}"), input);
    assert!(matches!(output.code, Some(0 | 2)), "{}", output.stderr);
    json_lines(&output.stdout)
}
