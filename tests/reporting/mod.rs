//! Figures, tables, pages and pictures.

mod browser;
mod caveats;
mod inference;
mod labels;
mod latex;
mod measures;
mod names;
mod pictures;
mod pooling;
mod reports;
mod rows;
mod tables;
mod versions;
mod viewer;
mod wording;
