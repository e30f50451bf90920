//! GIF: images in one palette, each stored as what differs from the one before.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use crate::draw::Image;

/// The last place of the palette, which stands for a pixel that stays as it is.
const UNCHANGED: u8 = u8::MAX;

type Pixel = [u8; 3];

/// A GIF in the making, which plays in a loop.
pub struct Animation<'a> {
    encoder: Encoder<&'a mut dyn Write>,
    palette: Vec<Pixel>,
    /// The nearest in the palette to each colour met so far.
    nearest: HashMap<Pixel, u8>,
    last: Option<Image>,
}

impl<'a> Animation<'a> {
    /// The samples, of which there is at least one, set the size and the colours.
    pub fn new(samples: &[Image], out: &'a mut dyn Write) -> io::Result<Self> {
        let [Ok(width), Ok(height)] = [samples[0].width, samples[0].height].map(u16::try_from)
        else {
            return Err(io::Error::other("the board is too large for a GIF"));
        };

        let palette = palette(samples);
        let mut table = palette.clone();
        table.resize(usize::from(UNCHANGED) + 1, Pixel::default());
        let mut encoder =
            Encoder::new(out, width, height, table.as_flattened()).map_err(output_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(output_error)?;
        Ok(Self { encoder, palette, nearest: HashMap::new(), last: None })
    }

    /// Adds an image that shows for some hundredths of a second.
    pub fn add(&mut self, image: Image, delay: u16) -> io::Result<()> {
        let last = self.last.take();
        let [across, down] = match &last {
            Some(last) => changed_area(last, &image),
            None => [0..image.width, 0..image.height],
        };

        let mut indices = Vec::with_capacity(across.len() * down.len());
        let mut recent = (self.palette[0], 0);
        for y in down.clone() {
            for at in y * image.width + across.start..y * image.width + across.end {
                let pixel = image.pixels[at];
                if last.as_ref().is_some_and(|last| last.pixels[at] == pixel) {
                    indices.push(UNCHANGED);
                    continue;
                }
                if recent.0 != pixel {
                    recent = (pixel, self.index(pixel));
                }
                indices.push(recent.1);
            }
        }

        self.last = Some(image);
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: across.start as u16,
            top: down.start as u16,
            width: across.len() as u16,
            height: down.len() as u16,
            buffer: indices.into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(output_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(output_error)
    }

    fn index(&mut self, pixel: Pixel) -> u8 {
        *self.nearest.entry(pixel).or_insert_with(|| {
            let places = (0..=UNCHANGED).zip(&self.palette);
            places.min_by_key(|(_, known)| distance(**known, pixel)).map_or(0, |(index, _)| index)
        })
    }
}

/// The columns and rows that hold every difference. It is never empty.
fn changed_area(old: &Image, new: &Image) -> [Range<usize>; 2] {
    let mut area: Option<[Range<usize>; 2]> = None;
    for (y, (old, new)) in
        old.pixels.chunks(old.width).zip(new.pixels.chunks(new.width)).enumerate()
    {
        if old.as_flattened() == new.as_flattened() {
            continue;
        }

        let differs = |x: &usize| old[*x] != new[*x];
        let left = (0..new.len()).find(differs).unwrap_or(0);
        let right = (0..new.len()).rfind(differs).unwrap_or(0) + 1;
        let [across, down] = area.unwrap_or([left..right, y..y]);
        area = Some([across.start.min(left)..across.end.max(right), down.start..y + 1]);
    }

    area.unwrap_or([0..1, 0..1])
}

/// The commonest colours, kept just so far apart that every other is near one of them.
fn palette(samples: &[Image]) -> Vec<Pixel> {
    let mut counts: HashMap<Pixel, usize> = HashMap::new();
    for run in samples.iter().flat_map(|image| image.pixels.chunk_by(|a, b| a == b)) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    let mut colours: Vec<_> =
        counts.into_iter().map(|(pixel, count)| (Reverse(count), pixel)).collect();
    colours.sort();

    let mut least = 16;
    loop {
        let mut palette: Vec<Pixel> = Vec::new();
        for &(_, pixel) in &colours {
            if palette.iter().all(|&known| distance(known, pixel) >= least) {
                palette.push(pixel);
            }
        }
        if palette.len() <= usize::from(UNCHANGED) {
            return palette;
        }
        least *= 2;
    }
}

/// Squared.
fn distance(a: Pixel, b: Pixel) -> u32 {
    (0..3).map(|part| u32::from(a[part].abs_diff(b[part])).pow(2)).sum()
}

/// The crate's own error would hide a closed pipe.
fn output_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
