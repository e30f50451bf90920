//! The game of doudizhu.
