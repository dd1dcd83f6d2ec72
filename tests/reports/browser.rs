//! A real browser, for the tests of pages.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Saves the HTML in `folder`, beside any pages that it loads, and opens it in Chromium.
pub(crate) fn page_after_scripts(folder: &Path, html: &str) -> String {
    let page = folder.join("test.html");
    fs::write(&page, html).unwrap();
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let browser = Command::new("chromium")
        .args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"])
        .args(["--disable-component-update", "--disable-sync", "--disable-quic"])
        .args(["--allow-file-access-from-files", "--user-data-dir=profile", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(page)
        .current_dir(folder)
        .output()
        .unwrap();
    String::from_utf8_lossy(&browser.stdout).into_owned()
}
