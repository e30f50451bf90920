//! PNG: four chunks around compressed pixels.

use std::io::{self, Write};

use super::compressed;
use crate::draw::Image;

/// A drawing's units in a metre, at 96 to the inch.
const UNITS_PER_METRE: f64 = 96.0 / 0.0254;
/// Eight bits each of red, green and blue, not interlaced.
const TRUE_COLOUR: [u8; 5] = [8, 2, 0, 0, 0];
const NO_FILTER: u8 = 0;
const IN_METRES: u8 = 1;

/// `scale` is the pixels to a unit, from which a document knows how large to show the picture.
pub(super) fn write(image: &Image, scale: f64, out: &mut dyn Write) -> io::Result<()> {
    let mut rows = Vec::new();
    for row in image.pixels.chunks(image.width) {
        rows.push(NO_FILTER);
        rows.extend_from_slice(row.as_flattened());
    }

    let [width, height] = [image.width, image.height].map(|side| (side as u32).to_be_bytes());
    let density = ((scale * UNITS_PER_METRE) as u32).to_be_bytes();
    out.write_all(b"\x89PNG\r\n\x1a\n")?;
    chunk(b"IHDR", &[&width[..], &height, &TRUE_COLOUR].concat(), out)?;
    chunk(b"pHYs", &[&density[..], &density, &[IN_METRES]].concat(), out)?;
    chunk(b"IDAT", &compressed(&rows)?, out)?;
    chunk(b"IEND", &[], out)
}

fn chunk(name: &[u8; 4], data: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let body = [name, data].concat();
    out.write_all(&(data.len() as u32).to_be_bytes())?;
    out.write_all(&body)?;
    out.write_all(&crc32fast::hash(&body).to_be_bytes())
}
