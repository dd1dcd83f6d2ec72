//! Looks closely at one position or one game.
