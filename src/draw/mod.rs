//! Pictures of the board, for a terminal and as SVG.
//!
//! ```
//! use aggravation::draw::{self, Svg};
//! use aggravation::game::{Game, Rules};
//!
//! let (game, position) = Game::at_position(&Rules::czech(), 1, "0:b.b.5.h4/3:b.b.40.c@3")?;
//! println!("{}", draw::text(&game, &position));
//! assert!(Svg::new(&game).numbered_for(3).picture(&position, None).starts_with("<svg"));
//! # Ok::<(), aggravation::Error>(())
//! ```

mod geometry;
mod shapes;
mod svg;
mod text;

pub use svg::Svg;
pub use text::text;

pub(crate) use svg::colour_of;
