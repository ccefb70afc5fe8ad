//! Tests of `minode explain` and `minode doctor`, the guide that shows them, and the examples.

mod doctor;
mod examples;
mod explain;
mod exports;
mod guide;
mod races;
#[path = "../support/mod.rs"]
mod support;
