//! GIF: images in one palette, each stored as its difference from the one before.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use itertools::Itertools;

use super::Image;

/// The last index of the palette. A pixel that has it stays as it was.
const TRANSPARENT: u8 = u8::MAX;

type Pixel = [u8; 3];

/// Writes a GIF that plays in a loop.
pub struct GifEncoder<'a> {
    encoder: Encoder<&'a mut dyn Write>,
    palette: Palette,
    previous: Option<Image>,
}

impl<'a> GifEncoder<'a> {
    /// The samples, of which there is at least one, set the size and the colours.
    pub fn new(samples: &[Image], out: &'a mut dyn Write) -> io::Result<Self> {
        let too_large = |_| io::Error::other("the board is too large for a GIF");
        let width = u16::try_from(samples[0].width).map_err(too_large)?;
        let height = u16::try_from(samples[0].height).map_err(too_large)?;

        let palette = Palette::of(samples);
        let mut table = palette.colours.clone();
        table.resize(usize::from(TRANSPARENT) + 1, Pixel::default());
        let mut encoder =
            Encoder::new(out, width, height, table.as_flattened()).map_err(to_io_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(to_io_error)?;
        Ok(Self { encoder, palette, previous: None })
    }

    /// Adds an image that shows for `delay` hundredths of a second.
    pub fn add(&mut self, image: Image, delay: u16) -> io::Result<()> {
        let Area { columns, rows } = match &self.previous {
            Some(previous) => Area::of_changes(previous, &image),
            None => Area { columns: 0..image.width, rows: 0..image.height },
        };

        let mut indices = vec![TRANSPARENT; columns.len() * rows.len()];
        for (y, row_indices) in rows.clone().zip(indices.chunks_mut(columns.len())) {
            let row = &image.row(y)[columns.clone()];
            let old_row = self.previous.as_ref().map(|old| &old.row(y)[columns.clone()]);
            self.palette.index_changes(old_row, row, row_indices);
        }
        self.previous = Some(image);

        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(TRANSPARENT),
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            buffer: indices.into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(to_io_error)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(to_io_error)?;
        Ok(())
    }
}

/// The crate's own error would hide a closed pipe.
fn to_io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// A rectangle of pixels.
struct Area {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Area {
    /// The smallest area that holds every difference. It is never empty.
    fn of_changes(old: &Image, new: &Image) -> Self {
        let mut area: Option<Self> = None;
        for y in 0..new.height {
            let old_row = old.row(y);
            let new_row = new.row(y);
            if old_row.as_flattened() == new_row.as_flattened() {
                continue;
            }

            let differs = |&x: &usize| old_row[x] != new_row[x];
            let left = (0..new.width).find(differs).unwrap_or(0);
            let right = (0..new.width).rfind(differs).unwrap_or(0) + 1;
            let area = area.get_or_insert(Self { columns: left..right, rows: y..y });
            area.columns.start = area.columns.start.min(left);
            area.columns.end = area.columns.end.max(right);
            area.rows.end = y + 1;
        }

        area.unwrap_or(Self { columns: 0..1, rows: 0..1 })
    }
}

/// The colours of a GIF.
struct Palette {
    colours: Vec<Pixel>,
    /// The index of the nearest colour to each pixel met so far.
    nearest: HashMap<Pixel, u8>,
    /// The last pixel and its index. Most pixels equal their neighbour, so this saves hashing.
    last_lookup: (Pixel, u8),
}

impl Palette {
    /// The commonest colours, kept just so far apart that every other is near one of them.
    fn of(samples: &[Image]) -> Self {
        let mut counts: HashMap<Pixel, usize> = HashMap::new();
        for run in samples.iter().flat_map(|image| image.pixels.chunk_by(|a, b| a == b)) {
            *counts.entry(run[0]).or_default() += run.len();
        }
        let by_count = counts.into_iter().sorted_by_key(|&(pixel, count)| (Reverse(count), pixel));
        let candidates: Vec<Pixel> = by_count.map(|(pixel, _)| pixel).collect();

        let mut min_distance = 16;
        loop {
            let colours = spaced_apart(&candidates, min_distance);
            if colours.len() <= usize::from(TRANSPARENT) {
                return Self { last_lookup: (colours[0], 0), colours, nearest: HashMap::new() };
            }
            min_distance *= 2;
        }
    }

    /// Sets the index of each pixel that differs from the old row's.
    fn index_changes(&mut self, old_row: Option<&[Pixel]>, row: &[Pixel], indices: &mut [u8]) {
        // Most rows are unchanged, and comparing one whole is quick.
        if old_row.map(<[Pixel]>::as_flattened) == Some(row.as_flattened()) {
            return;
        }
        for (x, (&pixel, index)) in row.iter().zip(indices).enumerate() {
            if old_row.is_none_or(|old_row| old_row[x] != pixel) {
                *index = self.index(pixel);
            }
        }
    }

    /// The index of the nearest colour.
    fn index(&mut self, pixel: Pixel) -> u8 {
        if self.last_lookup.0 != pixel {
            let index = *self.nearest.entry(pixel).or_insert_with(|| {
                let distances = self.colours.iter().map(|&colour| squared_distance(colour, pixel));
                distances.position_min().unwrap_or(0) as u8
            });
            self.last_lookup = (pixel, index);
        }
        self.last_lookup.1
    }
}

/// Each candidate whose squared distance from all that were taken before is large enough.
fn spaced_apart(candidates: &[Pixel], min_distance: u32) -> Vec<Pixel> {
    let mut taken: Vec<Pixel> = Vec::new();
    for &candidate in candidates {
        if taken.iter().all(|&colour| squared_distance(colour, candidate) >= min_distance) {
            taken.push(candidate);
        }
    }
    taken
}

fn squared_distance(a: Pixel, b: Pixel) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}
