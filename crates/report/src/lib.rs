//! The files that arena writes for people: pictures, pages, workbooks and typeset tables.

pub mod chart;
pub mod draw;
pub mod export;
pub mod frames;
pub mod output;
pub mod pages;
pub mod replay;
