//! Seats an engine that speaks the Gomocup protocol.
//!
//! Each game gets a new process. Engines keep their hash tables over `START` and `RESTART`, so a
//! game would otherwise depend on which games the same thread had played before.

mod engine;
mod limits;

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use arena_agents::process::Program;
use arena_core::model::{Agent, AgentType, Context, Fault, FaultKind, Outcome, Param, Seat};
use engine::{Engine, LineEnd};
use limits::Limits;

use crate::gomoku::{Board, Gomoku, Point, Rule};

pub(super) fn agent_type() -> AgentType<Gomoku> {
    let help = "Runs an engine that speaks the Gomocup protocol";
    AgentType::prepared("gomocup", help, |_: &Gomoku, params, _| {
        let program = Program::new(params)?;
        let limits = Limits::new(params);
        let line_end = match params.optional_text("line_end") {
            Some("lf") => LineEnd::Lf.into(),
            Some(_) => LineEnd::CrLf.into(),
            None => OnceLock::new(),
        };
        let shared = Arc::new(SharedEngine { program, limits, line_end });
        Ok(move |_: &Gomoku| Gomocup { shared: shared.clone(), engine: None })
    })
    .params(Program::params())
    .params(Limits::params())
    .params([Param::choice("line_end", &["lf", "crlf"], "How the lines that it gets end")
        .computed_default("lf, or crlf if it does not start with that")])
    .resolve(|_, params, lookup| {
        Program::resolve(params, lookup)?;
        Limits::resolve(params, lookup)
    })
    .outside()
}

/// What the copies of the engine in one cell share.
struct SharedEngine {
    program: Program,
    limits: Limits,
    /// Unless the spec sets it, the first start does.
    line_end: OnceLock<LineEnd>,
}

impl SharedEngine {
    /// The protocol asks for CR LF, but many bots were tried only with managers that send LF, and
    /// fail on CR. Few need it, so it is the second try.
    fn start(&self, size: usize, rule: u8, cancel: &AtomicBool) -> Result<Engine, Fault> {
        let start = |end| Engine::start(&self.program, end, size, rule, &self.limits, cancel);
        if let Some(&line_end) = self.line_end.get() {
            return start(line_end);
        }

        let (engine, line_end) = match start(LineEnd::Lf) {
            Ok(engine) => (engine, LineEnd::Lf),
            Err(fault) if fault.lacking().is_some() => return Err(fault),
            Err(fault) => (start(LineEnd::CrLf).map_err(|_| fault)?, LineEnd::CrLf),
        };
        self.line_end.get_or_init(|| line_end);
        Ok(engine)
    }
}

struct Gomocup {
    shared: Arc<SharedEngine>,
    engine: Option<Engine>,
}

impl Gomocup {
    fn end_engine(&mut self) {
        if let Some(engine) = self.engine.take() {
            engine.end();
        }
    }
}

impl Agent<Gomoku> for Gomocup {
    fn start(&mut self, game: &Gomoku, _: Seat, context: &mut Context) -> Result<(), Fault> {
        self.end_engine();
        let program = &self.shared.program;
        let rule = match game.rule() {
            Rule::Freestyle => 0,
            Rule::Standard => 1,
            Rule::Renju => 4,
        };

        let cancel = context.cancel_flag();
        let start = || self.shared.start(game.size(), rule, cancel);
        let probe = |_| start().map(Engine::end).is_ok();
        self.engine = Some(program.start_with_probes(start, probe, cancel)?);
        Ok(())
    }

    fn choose(&mut self, _: &Gomoku, board: &Board, context: &mut Context) -> Result<Point, Fault> {
        let Some(mut engine) = self.engine.take() else {
            return Err(Fault::new(FaultKind::Crash, "the engine is not running"));
        };

        let moves: Vec<_> = board.moves().iter().map(|p| (p.x() as i64, p.y() as i64)).collect();
        let limits = &self.shared.limits;
        let chosen = engine.choose(&moves, limits, context.cancel_flag());
        match chosen.and_then(|(x, y)| free_point(board, x, y)) {
            Ok(point) => {
                self.engine = Some(engine);
                Ok(point)
            }
            Err(fault) if fault.kind() == FaultKind::Timeout && !limits.has_clock() => {
                let hint = "if it ignores `nodes` and `depth`, give it a `move_time`";
                Err(engine.fail(&Fault::new(fault.kind(), format!("{fault}; {hint}"))))
            }
            Err(fault) => Err(engine.fail(&fault)),
        }
    }

    fn finish(&mut self, _: &Gomoku, _: Outcome) {
        self.end_engine();
    }
}

impl Drop for Gomocup {
    fn drop(&mut self) {
        self.end_engine();
    }
}

fn free_point(board: &Board, x: i64, y: i64) -> Result<Point, Fault> {
    let cause = match Point::on_board(x, y, board.size()) {
        Some(point) if board.is_free(point) => return Ok(point),
        Some(_) => "is taken",
        None => "is off the board",
    };
    Err(Fault::new(FaultKind::IllegalMove, format!("chose {x},{y}, which {cause}")))
}
