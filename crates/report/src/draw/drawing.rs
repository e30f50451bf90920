//! A picture as a list of shapes and texts.

use std::hash::{Hash, Hasher};

use super::path::hash_point;
use super::{Colour, Path, Point, TextStyle};

/// One shape or text of a drawing.
#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    /// A filled shape. Unless `tip` is empty, it is the shape's tooltip.
    Fill { path: Path, colour: Colour, opacity: f64, tip: String },
    /// A path of straight lines.
    Stroke { path: Path, colour: Colour, width: f64 },
    /// One line of text. `anchor` is on its baseline.
    Text { anchor: Point, text: String, style: TextStyle },
}

impl Element {
    /// The element enlarged by `scale`, and then moved by an offset.
    pub fn transformed(&self, [right, down]: Point, scale: f64) -> Self {
        let transform = |[x, y]: Point| [right + scale * x, down + scale * y];
        match self {
            Self::Fill { path, colour, opacity, tip } => Self::Fill {
                path: path.mapped(&transform),
                colour: *colour,
                opacity: *opacity,
                tip: tip.clone(),
            },
            Self::Stroke { path, colour, width } => Self::Stroke {
                path: path.mapped(&transform),
                colour: *colour,
                width: width * scale,
            },
            Self::Text { anchor, text, style } => Self::Text {
                anchor: transform(*anchor),
                text: text.clone(),
                style: TextStyle { size: style.size * scale, ..*style },
            },
        }
    }
}

/// No number in an element is NaN.
impl Eq for Element {}

/// For caches. It leaves out what seldom tells two elements apart.
impl Hash for Element {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Fill { path, colour, .. } | Self::Stroke { path, colour, .. } => {
                path.hash(state);
                colour.hash(state);
            }
            Self::Text { anchor, text, .. } => {
                hash_point(*anchor, state);
                text.hash(state);
            }
        }
    }
}

/// Elements on white, of which the later cover the earlier. Its unit is a CSS pixel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub elements: Vec<Element>,
}

impl Drawing {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, elements: Vec::new() }
    }

    /// A drawing that is filled with one colour.
    pub fn with_background(width: f64, height: f64, colour: Colour) -> Self {
        let mut drawing = Self::new(width, height);
        drawing.fill(Path::rectangle([0.0, 0.0], [width, height]), colour);
        drawing
    }

    pub fn push(&mut self, element: Element) {
        self.elements.push(element);
    }

    /// Adds another drawing's elements where they are.
    pub fn append(&mut self, other: Self) {
        self.elements.extend(other.elements);
    }

    pub fn fill(&mut self, path: Path, colour: Colour) {
        self.push(Element::Fill { path, colour, opacity: 1.0, tip: String::new() });
    }

    pub fn stroke(&mut self, path: Path, colour: Colour, width: f64) {
        self.push(Element::Stroke { path, colour, width });
    }

    /// Adds a line of text, unless it is blank.
    pub fn text(&mut self, anchor: Point, style: TextStyle, text: &str) {
        if !text.trim().is_empty() {
            self.push(Element::Text { anchor, text: text.to_owned(), style });
        }
    }

    /// Adds another drawing, enlarged by `scale`, with its top left corner at `corner`.
    pub fn place(&mut self, other: &Self, corner: Point, scale: f64) {
        for element in &other.elements {
            self.push(element.transformed(corner, scale));
        }
    }
}
