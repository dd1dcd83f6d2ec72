//! Pictures of the board, for a terminal and as SVG.

mod geometry;
mod shapes;
mod svg;
mod text;

pub use svg::Svg;
pub use text::text;

pub(crate) use svg::colour_of;
