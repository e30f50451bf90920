//! Drawings as SVG, PNG and PDF files.

use std::io::Write;

use arena_core::model::Error;
use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::Size;
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::{Document, SerializeSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::{Drawing, tree};

/// A PNG has this many pixels to the unit, which is sharp on a slide and in print.
const PNG_SCALE: f64 = 3.0;
/// A larger drawing gets a smaller scale.
const MAX_PIXELS: f64 = 3e7;
/// A drawing has 96 units to the inch.
const UNITS_PER_METRE: f64 = 96.0 / 0.0254;
const POINTS_PER_UNIT: f32 = 72.0 / 96.0;

/// A file format for one still picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    /// Vectors, with text in the reader's fonts.
    Svg,
    /// Pixels.
    Png,
    /// One page of the picture's size, with real text in embedded fonts.
    Pdf,
}

impl Drawing {
    /// Writes the drawing as a file. `name` says what it shows, for those who cannot see it.
    pub fn write(
        &self,
        format: PictureFormat,
        name: &str,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let bytes = match format {
            PictureFormat::Svg => (self.to_svg(name) + "\n").into_bytes(),
            PictureFormat::Png => self.to_png()?,
            PictureFormat::Pdf => self.to_pdf(name)?,
        };
        Ok(out.write_all(&bytes)?)
    }

    fn to_png(&self) -> Result<Vec<u8>, Error> {
        self.check_fonts()?;
        let scale = PNG_SCALE.min((MAX_PIXELS / (self.width * self.height)).sqrt());
        let width = (self.width * scale).ceil() as u32;
        let height = (self.height * scale).ceil() as u32;
        let mut pixmap = Pixmap::new(width, height).expect("a drawing has an area");
        pixmap.fill(Color::WHITE);
        let transform = Transform::from_scale(scale as f32, scale as f32);
        resvg::render(&tree::of_drawing(self), transform, &mut pixmap.as_mut());

        encode_png(&pixmap, (scale * UNITS_PER_METRE) as u32)
            .map_err(|cause| Error::Failed(format!("cannot make the PNG: {cause}")))
    }

    fn to_pdf(&self, title: &str) -> Result<Vec<u8>, Error> {
        self.check_fonts()?;
        let tree = tree::of_drawing(self);
        let width = tree.size().width() * POINTS_PER_UNIT;
        let height = tree.size().height() * POINTS_PER_UNIT;
        let size = Size::from_wh(width, height).expect("a tree has an area");

        // pdfLaTeX warns of pictures in a version that is newer than its own.
        let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf14).finish();
        let configuration = configuration.expect("no validator rules the version out");
        let mut document =
            Document::new_with(SerializeSettings { configuration, ..SerializeSettings::default() });
        document.set_metadata(Metadata::new().title(title.to_owned()).producer("arena".to_owned()));

        let mut page = document.start_page_with(PageSettings::new(size));
        page.surface().draw_svg(&tree, size, SvgSettings::default());
        page.finish();
        document.finish().map_err(|cause| Error::Failed(format!("cannot make the PDF: {cause}")))
    }
}

/// Encodes an opaque pixmap. The resolution tells a word processor how large to show it.
fn encode_png(pixmap: &Pixmap, pixels_per_metre: u32) -> Result<Vec<u8>, png::EncodingError> {
    let pixels = pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
    let pixels: Vec<[u8; 3]> = pixels.collect();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgb);
    // Flat colours compress best as they are.
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: pixels_per_metre,
        yppu: pixels_per_metre,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
