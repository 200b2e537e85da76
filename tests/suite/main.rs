//! The integration tests: one module for each topic, in one binary.

mod calls;
mod formatting;
mod loading;
mod mistakes;
mod rendering;
mod serving;
mod support;
