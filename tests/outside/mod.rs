//! Agents in other programs, and a class of them.

mod autograder;
mod commands;
mod course;
mod downloads;
mod gomocup;
mod grade;
mod learners;
mod python;
#[cfg(target_os = "linux")]
mod sandbox;
mod versions;
