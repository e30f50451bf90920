//! Compiles a choice among values, of which only the one that is taken is computed.

use super::{Compiled, Compiler, Operand};
use crate::formula::program::{Register, Step};
use crate::formula::{FormulaError, Span};

/// A choice that is being compiled.
pub(super) struct Branches {
    to: Register,
    span: Span,
    /// The steps that end a branch, and have yet to learn how far to skip.
    branch_ends: Vec<usize>,
    /// How many terms are known after the first condition, which alone is sure to be computed.
    always_read: Option<usize>,
    was_in_branch: bool,
}

impl Compiler<'_> {
    pub(super) fn begin_branches(&mut self, span: &Span) -> Result<Branches, FormulaError> {
        let to = self.allocate(0.0, span)?;
        let was_in_branch = self.is_in_branch;
        Ok(Branches {
            to,
            span: span.clone(),
            branch_ends: Vec::new(),
            always_read: None,
            was_in_branch,
        })
    }

    /// Adds the value that is taken if `condition` is the first to hold.
    pub(super) fn branch(
        &mut self,
        branches: &mut Branches,
        condition: Operand,
        value: impl FnOnce(&mut Self) -> Compiled,
    ) -> Result<(), FormulaError> {
        let condition = self.register_of(condition, &branches.span)?;
        let test = self.steps().len();
        let known = self.already_read.len();
        self.steps().push(Step::SkipUnless { condition, skip: 0 });
        branches.always_read.get_or_insert(known);
        self.is_in_branch = true;

        self.end_branch(branches, value)?;
        self.skip_to_here(test);
        self.forget_terms_after(known);
        Ok(())
    }

    /// Adds the value that is taken if no condition holds.
    pub(super) fn end_branches(
        &mut self,
        mut branches: Branches,
        otherwise: impl FnOnce(&mut Self) -> Compiled,
    ) -> Compiled {
        self.end_branch(&mut branches, otherwise)?;
        for &step in &branches.branch_ends {
            self.skip_to_here(step);
        }
        self.forget_terms_after(branches.always_read.unwrap_or(usize::MAX));
        self.is_in_branch = branches.was_in_branch;
        Ok(Operand::In(branches.to))
    }

    fn end_branch(
        &mut self,
        branches: &mut Branches,
        value: impl FnOnce(&mut Self) -> Compiled,
    ) -> Result<(), FormulaError> {
        let value = value(self)?;
        let from = self.register_of(value, &branches.span)?;
        branches.branch_ends.push(self.steps().len());
        self.steps().push(Step::EndBranch { to: branches.to, from, skip: 0 });
        Ok(())
    }

    fn skip_to_here(&mut self, step: usize) {
        let steps = self.steps();
        let distance = (steps.len() - step - 1) as u16;
        if let Step::EndBranch { skip, .. } | Step::SkipUnless { skip, .. } = &mut steps[step] {
            *skip = distance;
        }
    }

    fn forget_terms_after(&mut self, count: usize) {
        // A fold's terms are read before its loop, whatever branch of the body names them.
        if self.body.is_none() {
            self.already_read.truncate(count);
        }
    }
}
