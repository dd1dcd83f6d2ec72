//! What the Python package is built on. No part of the public API.
