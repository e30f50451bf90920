//! The engine behind `expert`: Monte Carlo search over guesses at the hidden hands, guided by a
//! value network.
//!
//! 1. The [`network`] estimates the chance of winning after each legal play, from the [`features`]
//!    that the seat can see. The best few plays become candidates.
//! 2. The [`sampler`] draws hidden hands that fit the play so far, each as often as the
//!    [`hand_model`] finds it likely. Each draw is a [`determinisation`].
//! 3. The [`search`] runs a [`rollout`] of every candidate in each of them, and drops candidates
//!    that fall clearly behind, until one is left or the budget is spent.
//!
//! With open hands, it runs the exact solver instead of steps 2 and 3.

pub(super) mod determinisation;
pub(super) mod evaluator;
pub(super) mod features;
pub(super) mod hand_model;
pub(super) mod network;
pub(super) mod opponents;
mod rollout;
pub(super) mod sampler;
pub(super) mod search;
#[cfg(test)]
mod tests;
pub(super) mod weights;
