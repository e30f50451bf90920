//! PDF: one page of just the drawing's size, with real text in an embedded font, as journals ask.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::compressed;
use crate::draw::font::{self, Glyph};
use crate::draw::path::{Step, brief};
use crate::draw::{Colour, Drawing, Lettering, Mark, Path, Spot};

const POINTS_PER_UNIT: f64 = 0.75;

/// The page's operators, and what they use.
#[derive(Default)]
struct Content {
    text: String,
    glyphs: BTreeMap<u16, Glyph>,
    opacities: Vec<f64>,
}

pub(super) fn write(drawing: &Drawing, name: &str, out: &mut dyn Write) -> io::Result<()> {
    let [width, height] = [drawing.width, drawing.height].map(|side| side.ceil() * POINTS_PER_UNIT);
    // PDF counts upwards from the bottom.
    let text = format!("{POINTS_PER_UNIT} 0 0 -{POINTS_PER_UNIT} 0 {height} cm 1 j\n");
    let mut content = Content { text, ..Content::default() };
    content.fill(
        &Path::rectangle([0.0; 2], [drawing.width.ceil(), drawing.height.ceil()]),
        Colour::WHITE,
        1.0,
    );
    for mark in &drawing.marks {
        match mark {
            Mark::Fill { path, .. } | Mark::Stroke { path, .. } if path.0.is_empty() => {}
            Mark::Fill { path, colour, opacity, .. } => content.fill(path, *colour, *opacity),
            Mark::Stroke { path, colour, width } => content.stroke(path, *colour, *width),
            Mark::Text { spot, text, lettering } => content.write(*spot, text, lettering),
        }
    }

    let state = |(index, opacity)| format!("/O{index} << /ca {opacity} >> ");
    let states: String = content.opacities.iter().enumerate().map(state).collect();
    let width_of = |glyph: &Glyph| format!("{} [{}] ", glyph.number, brief(1000.0 * glyph.width));
    let widths: String = content.glyphs.values().map(width_of).collect();
    let title: String = name.encode_utf16().map(|unit| format!("{unit:04X}")).collect();

    // Objects refer to each other by their place in this list, from 1.
    let objects = [
        dictionary("/Type /Catalog /Pages 3 0 R"),
        dictionary(&format!("/Title <FEFF{title}> /Producer (arena)")),
        dictionary("/Type /Pages /Kids [4 0 R] /Count 1"),
        dictionary(&format!(
            "/Type /Page /Parent 3 0 R /MediaBox [0 0 {width} {height}] /Contents 5 0 R \
             /Resources << /Font << /F 6 0 R >> /ExtGState << {states}>> >>"
        )),
        stream("", content.text.as_bytes())?,
        dictionary(
            "/Type /Font /Subtype /Type0 /BaseFont /ArenaSans /Encoding /Identity-H \
             /DescendantFonts [7 0 R] /ToUnicode 10 0 R",
        ),
        dictionary(&format!(
            "/Type /Font /Subtype /CIDFontType2 /BaseFont /ArenaSans /CIDToGIDMap /Identity \
             /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> \
             /FontDescriptor 8 0 R /W [{widths}]"
        )),
        dictionary(
            "/Type /FontDescriptor /FontName /ArenaSans /Flags 4 /FontBBox [-210 -310 1100 920] \
             /ItalicAngle 0 /Ascent 905 /Descent -212 /CapHeight 688 /StemV 80 /FontFile2 9 0 R",
        ),
        stream(&format!("/Length1 {}", font::FILE.len()), font::FILE)?,
        stream("", content.letters().as_bytes())?,
    ];
    out.write_all(&document(&objects))
}

fn dictionary(entries: &str) -> Vec<u8> {
    format!("<< {entries} >>").into_bytes()
}

fn stream(entries: &str, bytes: &[u8]) -> io::Result<Vec<u8>> {
    let packed = compressed(bytes)?;
    let head = dictionary(&format!("/Filter /FlateDecode /Length {} {entries}", packed.len()));
    Ok([&head[..], b"\nstream\n", &packed, b"\nendstream"].concat())
}

/// The objects, and the table of where each starts.
fn document(objects: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n".to_vec();
    let size = objects.len() + 1;
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", bytes.len());
        bytes.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }

    table += &format!("trailer\n<< /Size {size} /Root 1 0 R /Info 2 0 R >>\n");
    table += &format!("startxref\n{}\n%%EOF\n", bytes.len());
    [bytes, table.into_bytes()].concat()
}

fn components(colour: Colour) -> String {
    colour.0.map(|part| format!("{:.3}", f64::from(part) / 255.0)).join(" ")
}

fn operators(path: &Path) -> String {
    let pair = |[x, y]: Spot| format!("{} {}", brief(x), brief(y));
    let operator = |step: &Step| match *step {
        Step::Move(spot) => pair(spot) + " m ",
        Step::Line(spot) => pair(spot) + " l ",
        Step::Curve(spots) => spots.map(pair).join(" ") + " c ",
    };
    path.0.iter().map(operator).collect()
}

impl Content {
    fn fill(&mut self, path: &Path, colour: Colour, opacity: f64) {
        let state =
            self.opacities.iter().position(|&known| known == opacity).unwrap_or_else(|| {
                self.opacities.push(opacity);
                self.opacities.len() - 1
            });
        self.text += &format!("q /O{state} gs {} rg {}f Q\n", components(colour), operators(path));
    }

    fn stroke(&mut self, path: &Path, colour: Colour, width: f64) {
        self.text +=
            &format!("{} RG {} w {}S\n", components(colour), brief(width), operators(path));
    }

    fn write(&mut self, spot: Spot, text: &str, lettering: &Lettering) {
        let glyphs = font::glyphs(text);
        self.glyphs.extend(glyphs.iter().map(|glyph| (glyph.number, *glyph)));
        let numbers: String = glyphs.iter().map(|glyph| format!("{:04X}", glyph.number)).collect();

        let [x, y] = lettering.start(spot, text).map(brief);
        let turn = if lettering.upward { "0 -1 -1 0" } else { "1 0 0 -1" };
        let colour = components(lettering.colour);
        let size = brief(lettering.size);
        // Mode 2 strokes the letters as well as filling them.
        let mode = 2 * u8::from(lettering.bold);
        let pen = brief(font::BOLDNESS * size);
        self.text += &format!(
            "{colour} rg {colour} RG {pen} w BT /F {size} Tf {mode} Tr {turn} {x} {y} Tm <{numbers}> Tj ET\n"
        );
    }

    /// The letter of each glyph, by which text can be searched and copied.
    fn letters(&self) -> String {
        let entry = |glyph: &Glyph| {
            format!(
                "1 beginbfchar <{:04X}> <{:04X}> endbfchar\n",
                glyph.number,
                u32::from(glyph.letter)
            )
        };
        format!(
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n\
             /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n\
             /CMapName /Adobe-Identity-UCS def /CMapType 2 def\n\
             1 begincodespacerange <0000> <FFFF> endcodespacerange\n{}\
             endcmap CMapName currentdict /CMap defineresource pop end end\n",
            self.glyphs.values().map(entry).collect::<String>()
        )
    }
}
