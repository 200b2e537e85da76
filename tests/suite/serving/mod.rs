//! The server, over HTTP on loopback. tests/browser plays its page.

mod attachments;
mod client;
mod clocks;
mod corrections;
mod dropping_out;
mod fog_and_hands;
mod friends;
mod kept_by_releases;
mod luck;
mod restarts;
mod safety;
mod saved_rules;
mod secrecy;
mod series;
mod tables;
mod workshop;
