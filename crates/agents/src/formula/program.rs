//! Compiled formulas, and the machine that runs them: a list of steps over a file of registers.

use arena_core::model::{Game, Scene, Term, TermFunction};

use super::Span;
use super::operator::Operator;

/// A power of two, so that a register's number needs no range check.
pub(super) const MAX_REGISTERS: usize = 4096;

/// The number of a place that holds a constant or a result.
pub(super) type Register = u16;

/// A term, and how it is to be measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Reading {
    pub term: u16,
    pub is_before: bool,
    pub by_maze: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Apply {
        operator: Operator,
        to: Register,
        a: Register,
        b: Register,
    },
    Read {
        to: Register,
        reading: Reading,
    },
    Fold {
        to: Register,
        fold: u16,
    },
    /// Ends a branch: copies its value, and skips the others.
    EndBranch {
        to: Register,
        from: Register,
        skip: u16,
    },
    SkipUnless {
        condition: Register,
        skip: u16,
    },
}

/// A `sum`, `mean`, `min` or `max` over a list of things.
#[derive(Debug)]
pub(super) struct Fold {
    pub operator: Operator,
    /// The result for an empty list.
    pub start: f64,
    pub is_mean: bool,
    /// The lists, each with the register that takes its numbers in turn.
    pub lists: Vec<(Reading, Register)>,
    /// What is computed for each thing. It reads no terms.
    pub body: Vec<Step>,
    pub value: Register,
}

/// A term with the pattern that a formula gives it. Readings number these after the game's terms.
#[derive(Debug)]
pub(super) struct PatternUse {
    pub term: usize,
    pub pattern: String,
    /// The formula and the part of it where the pattern first stands.
    pub origin: (usize, Span),
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub patterns: Vec<PatternUse>,
    pub steps: Vec<Step>,
    pub folds: Vec<Fold>,
    /// What each register holds at first.
    pub constants: Vec<f64>,
    /// For each register, the formula and the part of it whose value it holds.
    pub origins: Vec<(usize, Span)>,
    /// The register of each formula's value.
    pub results: Vec<Register>,
}

/// Where a NaN arose, and from what operation unless a term gave it.
pub(super) struct NanOrigin {
    pub register: Register,
    pub operation: Option<(Operator, f64, f64)>,
}

/// The working memory of one copy of a program.
#[derive(Clone)]
pub(super) struct Machine {
    registers: Box<[f64; MAX_REGISTERS]>,
    /// The lists of the fold in progress, one after another.
    list_values: Vec<f64>,
}

impl Machine {
    pub fn new(program: &Program) -> Self {
        let mut registers = Box::new([0.0; MAX_REGISTERS]);
        registers[..program.constants.len()].copy_from_slice(&program.constants);
        Self { registers, list_values: Vec::new() }
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> f64 {
        self.registers[usize::from(register) % MAX_REGISTERS]
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: f64) {
        self.registers[usize::from(register) % MAX_REGISTERS] = value;
    }

    /// Stops at the first NaN, which `min` or a comparison would otherwise hide.
    pub fn run<G: Game>(
        &mut self,
        steps: &[Step],
        inputs: &Inputs<G>,
    ) -> Result<(), Box<NanOrigin>> {
        let mut next = 0;
        while let Some(step) = steps.get(next) {
            next += 1;
            match *step {
                Step::Apply { operator, to, a, b } => {
                    let value = apply(operator, to, self.get(a), self.get(b))?;
                    self.set(to, value);
                }
                Step::Read { to, reading } => {
                    let value = match inputs.locate(reading) {
                        (TermFunction::One(measure), scene) => measure(&scene),
                        (TermFunction::Closure(measure), scene) => measure(&scene),
                        _ => continue,
                    };
                    if value.is_nan() {
                        return Err(nan_origin(to, None));
                    }
                    self.set(to, value);
                }
                Step::Fold { to, fold } => {
                    let value = self.fold(&inputs.folds[usize::from(fold)], to, inputs)?;
                    self.set(to, value);
                }
                Step::EndBranch { to, from, skip } => {
                    self.set(to, self.get(from));
                    next += usize::from(skip);
                }
                Step::SkipUnless { condition, skip } => {
                    if self.get(condition) == 0.0 {
                        next += usize::from(skip);
                    }
                }
            }
        }

        Ok(())
    }

    #[inline(always)]
    fn fold<G: Game>(
        &mut self,
        fold: &Fold,
        to: Register,
        inputs: &Inputs<G>,
    ) -> Result<f64, Box<NanOrigin>> {
        self.list_values.clear();
        let mut count = 0;
        for (index, &(reading, _)) in fold.lists.iter().enumerate() {
            let (TermFunction::Each(measure), scene) = inputs.locate(reading) else { continue };
            measure(&scene, &mut self.list_values);
            match index {
                0 => count = self.list_values.len(),
                // A list that is too short reads as NaN, and so is reported.
                _ => self.list_values.resize((index + 1) * count, f64::NAN),
            }
        }

        let mut total = fold.start;
        for thing in 0..count {
            for (index, &(_, register)) in fold.lists.iter().enumerate() {
                let value = self.list_values[index * count + thing];
                if value.is_nan() {
                    return Err(nan_origin(register, None));
                }
                self.set(register, value);
            }
            if !fold.body.is_empty() {
                self.run(&fold.body, inputs)?;
            }
            total = apply(fold.operator, to, total, self.get(fold.value))?;
        }

        Ok(if fold.is_mean && count > 0 { total / count as f64 } else { total })
    }
}

/// What a run reads.
pub(super) struct Inputs<'a, G: Game> {
    pub folds: &'a [Fold],
    pub terms: &'a [Term<G>],
    pub scene: &'a Scene<'a, G>,
}

impl<G: Game> Inputs<'_, G> {
    #[inline(always)]
    fn locate(&self, reading: Reading) -> (&TermFunction<G>, Scene<'_, G>) {
        let mut scene = Scene { by_maze: reading.by_maze, ..*self.scene };
        if reading.is_before {
            scene.state = scene.before;
            scene.memo = None;
        }
        (&self.terms[usize::from(reading.term)].function, scene)
    }
}

#[inline(always)]
fn apply(operator: Operator, to: Register, a: f64, b: f64) -> Result<f64, Box<NanOrigin>> {
    let value = operator.apply(a, b);
    if value.is_nan() { Err(nan_origin(to, Some((operator, a, b)))) } else { Ok(value) }
}

#[cold]
fn nan_origin(register: Register, operation: Option<(Operator, f64, f64)>) -> Box<NanOrigin> {
    Box::new(NanOrigin { register, operation })
}
