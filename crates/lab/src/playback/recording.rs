//! The pictures of one game, which replay without its rules.

use std::io::BufReader;

use arena_core::catalogue::Playback;
use arena_core::model::{
    Definition, Drawable, Error, Frame, Game, Json, Outcome, Params, Picture, Record, Rng, Scoring,
    Seat,
};
use arena_core::play::{Conditions, Seating};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

/// An image counts as one more frame of text for so many pixels.
const PIXELS_PER_FRAME: usize = 500;

/// Every position of a game. It is saved in the journal, so its fields are part of that format.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Recording {
    seats: usize,
    /// One more than there are moves.
    frames: Vec<Frame>,
    moves: Vec<RecordedMove>,
}

#[derive(Clone, Serialize, Deserialize)]
struct RecordedMove {
    seat: Seat,
    #[serde(rename = "move")]
    json: Json,
}

impl Recording {
    pub fn of(playback: &dyn Playback) -> Result<Self, Error> {
        let mut frames = Vec::new();
        let mut moves = Vec::new();
        playback.for_each_moment(&mut |moment| {
            frames.push(moment.state().frame(None));
            let recorded = |seat| RecordedMove { seat, json: playback.move_json(moment.step()) };
            moves.extend(moment.seat().map(recorded));
            Ok(())
        })?;
        Ok(Self { seats: playback.rules().seats(), frames, moves })
    }

    /// The work of making and saving it, in frames of text.
    pub fn size(&self) -> usize {
        let size = |frame: &Frame| match &frame.picture {
            Picture::Image { image, .. } => 1 + image.pixels.len() / PIXELS_PER_FRAME,
            _ => 1,
        };
        self.frames.iter().map(size).sum()
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let json = serde_json::to_vec(self).expect("a recording is plain JSON");
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        std::io::copy(&mut &json[..], &mut encoder)?;
        Ok(encoder.finish()?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let recording: Self =
            serde_json::from_reader(BufReader::new(DeflateDecoder::new(bytes))).ok()?;
        (recording.frames.len() == recording.moves.len() + 1).then_some(recording)
    }

    /// The game, which has this record.
    pub fn into_playback(self, record: &Record, scoring: &Scoring) -> Box<dyn Playback> {
        let codes = (0..self.moves.len() as u64).collect();
        let record = Record { outcome: record.outcome, ..Record::default() };
        let game = RecordedGame { recording: self, outcome: record.outcome };

        // Its moves are the only ones there are, so nobody has to be seated.
        let mut scoring = scoring.clone();
        scoring.sum = None;
        let definition = Definition::new("", "", scoring, move |_| Ok(game.clone())).with_drawing();
        let rules = definition.into_any().rules(&Params::default()).expect("it has no set-up");
        let playback = rules.playback(Conditions::new(0, Seating::First), 0, &codes, &record);
        playback.expect("a recording leads to its own end")
    }
}

/// A game with one way to go. A state is the number of moves so far, and so is the next move.
#[derive(Clone)]
struct RecordedGame {
    recording: Recording,
    /// The agent's.
    outcome: Outcome,
}

impl Game for RecordedGame {
    type State = usize;
    type View<'a> = usize;
    type Move = usize;

    fn seats(&self) -> usize {
        self.recording.seats
    }

    fn start(&self, _: u64, _: &mut Rng) -> usize {
        0
    }

    fn turn(&self, &step: &usize) -> Option<Seat> {
        self.recording.moves.get(step).map(|mv| mv.seat)
    }

    fn view(&self, &step: &usize, _: Seat) -> usize {
        step
    }

    fn legal_moves(&self, step: usize, moves: &mut Vec<usize>) {
        moves.push(step);
    }

    fn play(&self, step: &mut usize, _: usize, _: &mut Rng) {
        *step += 1;
    }

    fn outcome(&self, _: &usize) -> Outcome {
        self.outcome
    }

    fn move_code(&self, step: usize) -> u64 {
        step as u64
    }

    fn move_json(&self, step: usize) -> Json {
        self.recording.moves[step].json.clone()
    }

    fn view_json(&self, step: usize) -> Json {
        serde_json::json!({ "steps": step })
    }
}

impl Drawable for RecordedGame {
    fn frame(&self, &step: &usize, _: Option<Seat>) -> Frame {
        self.recording.frames[step].clone()
    }
}
