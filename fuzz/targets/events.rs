//! An agent's hook event.
#![no_main]

#[path = "../../server/src/hook/event.rs"]
mod event;

use event::Event;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (edits, all) = (Event::parse(input, false), Event::parse(input, true));
    assert_eq!(edits.is_some(), all.is_some());
    if let Some((edits, all)) = edits.zip(all) {
        assert!(edits.files.is_empty() || edits.files == all.files);
    }
});
