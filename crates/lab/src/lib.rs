//! Experiments on any game. Data flows one way: spec, plan, records, tables.

pub mod analysis;
pub mod class;
pub mod env;
pub mod host;
pub mod playback;
pub mod runner;
pub mod spec;
pub mod stats;
pub mod store;
pub mod table;
pub mod tasks;
