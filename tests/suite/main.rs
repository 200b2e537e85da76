//! The integration tests: one module for each topic, in one binary.

mod calls;
mod loading;
mod support;
