//! A commit message, read as a commit's and as a merge's.
#![no_main]

#[path = "../../server/src/message/mod.rs"]
mod message;
#[path = "../../server/src/model"]
mod model {
    mod commit;
    mod forge_software;
    mod id;
    pub mod text;

    pub use commit::{Commit, MAX_SUBJECT_CHARACTERS};
    pub use forge_software::ForgeSoftware;
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let message = String::from_utf8_lossy(input);
    message::MessageFacts::of(&message, true);
    message::blamed_commits(&message);
    message::issue_numbers(&message);
    message::headline(&message);
    message::sentences(&message);
    let classification = message::classify(&message);
    assert_eq!(
        message::MessageFacts::of(&message, false)
            .verdict
            .is_candidate(None),
        classification.is_candidate(None)
    );
    assert!(!classification.reasons(None).is_empty());
});
