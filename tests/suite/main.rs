//! The integration tests: one module for each topic, in one binary.

mod bots;
mod calls;
mod docs;
mod explaining;
mod formatting;
mod lab;
mod loading;
mod long_runs;
mod mistakes;
mod rendering;
mod serving;
mod support;
mod testing;
