//! Explains, diagnoses and explores the order in which a script's callbacks run.

pub mod controlled;
pub mod explore;
