//! The integration tests: one module for each topic, in one binary.

mod calls;
mod docs;
mod explaining;
mod formatting;
mod loading;
mod mistakes;
mod rendering;
mod serving;
mod support;
mod testing;
