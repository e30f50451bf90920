//! Agents in other programs, and a class of them.

mod commands;
mod course;
mod gomocup;
mod grade;
mod learners;
mod python;
mod versions;
