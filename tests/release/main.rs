//! What release 0.1.0 did, and every later one must: `record.sh` took it from that release.
#![allow(clippy::unwrap_used)] // Helpers fail a test just as the test itself would.

mod api;
#[cfg(all(unix, feature = "cli"))]
mod commands;
