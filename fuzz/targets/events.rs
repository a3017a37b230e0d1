//! An agent's hook event.
#![no_main]

#[path = "../../server/src/hook/event.rs"]
mod event;

use event::{HookEvent, HookTrigger};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let on_edit = HookEvent::parse(input, HookTrigger::Edit);
    let on_read = HookEvent::parse(input, HookTrigger::ReadOrEdit);
    match (on_edit, on_read) {
        (Ok(Some(edit)), Ok(Some(read))) => {
            assert!(edit.files.is_empty() || edit.files == read.files);
        }
        (Ok(None), Ok(None)) | (Err(_), Err(_)) => {}
        _ => panic!("the trigger decides whether the input is an event"),
    }
});
