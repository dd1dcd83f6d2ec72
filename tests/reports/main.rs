//! Reports, made through the library and opened in a browser.
#![allow(clippy::unwrap_used)] // Helpers fail a test just as the test itself would.

mod browser;
mod combined;
mod pages;
mod replay;
