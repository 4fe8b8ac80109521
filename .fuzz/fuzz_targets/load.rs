//! Any text, as a puzzle file of any kind.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| puzzlespace_fuzz::exercise(text));
