//! An agent's hook event.
#![no_main]

#[path = "../../server/src/hook/codex_patch.rs"]
mod codex_patch;
#[path = "../../server/src/hook/event.rs"]
mod event;
#[path = "../../server/src/hook/patch_chunk.rs"]
mod patch_chunk;
#[path = "../../server/src/hook/planned_edit.rs"]
mod planned_edit;

use event::{HookEvent, HookTrigger};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let on_edit = HookEvent::parse(input, HookTrigger::Edit);
    let on_read = HookEvent::parse(input, HookTrigger::ReadOrEdit);
    match (on_edit, on_read) {
        (Ok(Some(edit)), Ok(Some(read))) => {
            assert!(edit.files.is_empty() || edit.files == read.files);
            for planned in &edit.edits {
                // Most edits do not apply. None may panic.
                std::hint::black_box(planned.action.apply(input).is_ok());
            }
        }
        (Ok(None), Ok(None)) | (Err(_), Err(_)) => {}
        _ => panic!("the trigger decides whether the input is an event"),
    }
});
