//! A commit message, read as a commit's and as a merge's.
#![no_main]

#[path = "../../server/src/message/mod.rs"]
mod classify;
#[path = "../../server/src/model"]
mod model {
    pub mod text;
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let message = String::from_utf8_lossy(input);
    message::MessageFacts::of(&message, true);
    message::fixed_commits(&message);
    let reading = message::read(&message);
    assert_eq!(
        message::MessageFacts::of(&message, false).lean.is_candidate(None),
        reading.is_candidate(None)
    );
    assert!(!reading.reasons(None).is_empty());
});
