//! The flags that several commands share.

pub(super) mod output;
pub(super) mod rows;
pub(super) mod slurm;
pub(super) mod specs;
pub(super) mod wildcards;
pub(super) mod work;
