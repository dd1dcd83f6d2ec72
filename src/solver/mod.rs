//! Exact chances in small two-player games.
