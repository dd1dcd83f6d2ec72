//! Searches a strategy's parameters.
