//! Results for people: summaries, pictures of the board, charts and pages.

pub mod board;
#[cfg(feature = "report")]
mod chart;
#[cfg(feature = "report")]
mod latex;
#[cfg(feature = "report")]
mod markdown;
#[cfg(feature = "report")]
mod output;
#[cfg(feature = "report")]
mod page;
#[cfg(feature = "report")]
mod replay;
#[cfg(feature = "report")]
mod seal;
#[cfg(feature = "report")]
mod sections;
pub(crate) mod summary;

#[cfg(feature = "report")]
pub use output::{Report, ReportResult};
pub use summary::PlayView;
