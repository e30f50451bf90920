//! The tests of the real binary. They are one program, which builds much sooner than many.

mod common;
mod docs;
mod games;
mod improving;
mod inputs;
mod outside;
mod records;
mod releases;
mod reporting;
mod running;
mod systems;
mod transcripts;
