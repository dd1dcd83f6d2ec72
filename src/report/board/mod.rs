//! Pictures of the board, for a terminal and as SVG.

mod geometry;
#[cfg(feature = "report")]
mod heat;
mod shapes;
mod style;
mod svg;
mod terminal;
mod text;

pub use svg::Svg;
pub use text::text;

pub(crate) use style::STYLES;
#[cfg(feature = "report")]
pub(crate) use svg::lone_marble;
pub(crate) use terminal::{for_player, painted};
