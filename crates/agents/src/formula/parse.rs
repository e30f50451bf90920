//! Reads a formula into a tree. Operators bind as in Python.

use arena_core::text::words;

use super::operator::Operator;
use super::tokens::{self, Token};
use super::{FormulaError, Span};

const MAX_CHARACTERS: usize = 4000;
/// Bounds the recursion of everything that walks the tree.
const MAX_DEPTH: usize = 50;

pub(super) struct Expression<'a> {
    pub syntax: Syntax<'a>,
    pub span: Span,
}

/// A chain of operators is a list, so that a long sum is not a deep tree.
pub(super) enum Syntax<'a> {
    Number(f64),
    Name(&'a str),
    Text(&'a str),
    Call(&'a str, Vec<Expression<'a>>),
    Unary(Operator, Box<Expression<'a>>),
    /// Operands with an operator between each two, applied from the left.
    Arithmetic(Vec<Expression<'a>>, Vec<Operator>),
    /// As `0 < x < 2`.
    Comparisons(Vec<Expression<'a>>, Vec<Operator>),
    All(Vec<Expression<'a>>),
    Any(Vec<Expression<'a>>),
}

type Parsed<'a> = Result<Expression<'a>, FormulaError>;

pub(super) fn parse(text: &str) -> Parsed<'_> {
    if let Some((over, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        let limit = words::grouped(MAX_CHARACTERS as u64);
        let message = format!("the formula is too long: the limit is {limit} characters");
        return Err(FormulaError::new(&(over..over), message + "; shorten it"));
    }

    let mut parser = Parser { text, tokens: tokens::split(text)?, next: 0, depth: 0 };
    let whole = parser.conditional()?;
    match parser.peek() {
        Token::End => Ok(whole),
        Token::Symbol(")") => Err(parser.error("this bracket closes nothing; remove it")),
        _ => Err(parser.unexpected_token()),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn conditional(&mut self) -> Parsed<'a> {
        let start = self.start();
        let value = self.any()?;
        if !self.take("if") {
            return Ok(value);
        }

        let condition = self.any()?;
        if !self.take("else") {
            return Err(self.error("`else` is missing; write a if condition else b"));
        }
        let otherwise = self.nested(Self::conditional)?;
        Ok(self.spanning_from(start, Syntax::Call("if", vec![condition, value, otherwise])))
    }

    fn any(&mut self) -> Parsed<'a> {
        self.chain(&[("or", ())], Self::all, |operands, _| Syntax::Any(operands))
    }

    fn all(&mut self) -> Parsed<'a> {
        self.chain(&[("and", ())], Self::negation, |operands, _| Syntax::All(operands))
    }

    fn negation(&mut self) -> Parsed<'a> {
        let start = self.start();
        if !self.take("not") {
            return self.chain(&Operator::COMPARISONS, Self::sum, Syntax::Comparisons);
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.spanning_from(start, Syntax::Unary(Operator::Not, operand.into())))
    }

    fn sum(&mut self) -> Parsed<'a> {
        self.chain(&Operator::SUMS, Self::product, Syntax::Arithmetic)
    }

    fn product(&mut self) -> Parsed<'a> {
        self.chain(&Operator::PRODUCTS, Self::signed, Syntax::Arithmetic)
    }

    fn signed(&mut self) -> Parsed<'a> {
        let start = self.start();
        if self.take("+") {
            return self.nested(Self::signed);
        }
        if self.take("-") {
            let operand = self.nested(Self::signed)?;
            return Ok(self.spanning_from(start, Syntax::Unary(Operator::Negate, operand.into())));
        }

        let base = self.atom()?;
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self
            .spanning_from(start, Syntax::Arithmetic(vec![base, exponent], vec![Operator::Power])))
    }

    fn atom(&mut self) -> Parsed<'a> {
        let start = self.start();
        let is_call = matches!(self.tokens.get(self.next + 1), Some((Token::Symbol("("), _)));
        let syntax = match self.peek() {
            Token::Name(name) if is_call => self.call(name)?,
            Token::Symbol("if") if is_call => self.call("if")?,
            Token::Symbol("(") => {
                let open = self.advance();
                let inner = self.nested(Self::conditional)?;
                self.close(&open)?;
                // A name's own place is needed for its errors.
                if let Syntax::Name(_) | Syntax::Call(..) = inner.syntax {
                    return Ok(inner);
                }
                inner.syntax
            }
            Token::Number(value) => {
                self.advance();
                Syntax::Number(value)
            }
            Token::Name(name) => {
                self.advance();
                Syntax::Name(name)
            }
            Token::Text(text) => {
                self.advance();
                Syntax::Text(text)
            }
            Token::Symbol("if") => return Err(self.error("write `if` as if(condition, a, b)")),
            Token::Symbol(sign) => {
                return Err(self.error(format!("a number or a name must come before `{sign}`")));
            }
            Token::End if self.next == 0 => {
                return Err(self.error("the formula is empty; write one, such as \"score\""));
            }
            Token::End => {
                return Err(self.error("the formula ends here; a number or a name must follow"));
            }
        };
        Ok(self.spanning_from(start, syntax))
    }

    fn call(&mut self, name: &'a str) -> Result<Syntax<'a>, FormulaError> {
        self.advance();
        let open = self.advance();
        let mut arguments = Vec::new();
        while self.peek() != Token::Symbol(")") {
            arguments.push(self.nested(Self::conditional)?);
            if !self.take(",") {
                break;
            }
        }

        self.close(&open)?;
        Ok(Syntax::Call(name, arguments))
    }

    /// One `operand`, or several with `signs` between them, which `join` makes into one.
    fn chain<T: Copy>(
        &mut self,
        signs: &[(&'static str, T)],
        operand: fn(&mut Self) -> Parsed<'a>,
        join: fn(Vec<Expression<'a>>, Vec<T>) -> Syntax<'a>,
    ) -> Parsed<'a> {
        let start = self.start();
        let mut operands = vec![operand(self)?];
        let mut between = Vec::new();
        while let Some(&(_, meaning)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            between.push(meaning);
            operands.push(operand(self)?);
        }

        if between.is_empty() {
            Ok(operands.remove(0))
        } else {
            Ok(self.spanning_from(start, join(operands, between)))
        }
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(format!(
                "the formula is nested too deep: the limit is {MAX_DEPTH} levels; remove brackets"
            )));
        }

        self.depth += 1;
        let parsed = part(self);
        self.depth -= 1;
        parsed
    }

    fn close(&mut self, open: &Span) -> Result<(), FormulaError> {
        match self.peek() {
            _ if self.take(")") => Ok(()),
            Token::End => Err(FormulaError::new(open, "this bracket is never closed; add a `)`")),
            _ => Err(self.unexpected_token()),
        }
    }

    /// The error for a token that follows a whole value.
    fn unexpected_token(&self) -> FormulaError {
        let typed = &self.text[self.tokens[self.next].1.clone()];
        let missing = format!("an operator is missing before `{typed}`, such as + or *");
        self.error(match self.peek() {
            Token::Symbol(",") => {
                "a comma parts a function's values; a number takes a decimal point"
            }
            Token::Symbol("else") | Token::Name("then") => "write `if` as if(condition, a, b)",
            Token::Name("for") => "a sum needs no `for`; write it as sum(1 / ghost.distance)",
            _ => &missing,
        })
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn advance(&mut self) -> Span {
        self.next += 1;
        self.tokens[self.next - 1].1.clone()
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let found = self.peek() == Token::Symbol(sign);
        self.next += usize::from(found);
        found
    }

    fn start(&self) -> usize {
        self.tokens[self.next].1.start
    }

    fn spanning_from(&self, start: usize, syntax: Syntax<'a>) -> Expression<'a> {
        Expression { syntax, span: start..self.tokens[self.next - 1].1.end }
    }

    fn error(&self, message: impl Into<String>) -> FormulaError {
        FormulaError::new(&self.tokens[self.next].1, message)
    }
}
