//! The Boa JavaScript engine, made to give V8's answers.
