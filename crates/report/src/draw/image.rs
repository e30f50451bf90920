//! Pictures in pixels.

use super::Colour;

/// A picture in pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Red, green and blue of each pixel, row by row from the top left.
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    pub(crate) fn filled(width: usize, height: usize, colour: Colour) -> Self {
        Self { width, height, pixels: [colour.0].repeat(width * height) }
    }

    pub(crate) fn row(&self, y: usize) -> &[[u8; 3]] {
        &self.pixels[y * self.width..][..self.width]
    }

    /// Copies in an image that lies wholly inside this one.
    pub(crate) fn paste(&mut self, other: &Self, left: usize, top: usize) {
        for (y, row) in other.pixels.chunks(other.width).enumerate() {
            let start = (top + y) * self.width + left;
            self.pixels[start..start + other.width].copy_from_slice(row);
        }
    }
}
