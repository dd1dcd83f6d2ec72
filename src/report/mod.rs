//! Charts and HTML pages from CSV files.
