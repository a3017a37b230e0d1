//! A diff, then after a NUL the text to apply it to.
#![no_main]

#[path = "../../server/src/diff/patch/mod.rs"]
mod patch;

use patch::Side;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (diff, old) = input.split_at(
        input
            .iter()
            .rposition(|byte| *byte == 0)
            .unwrap_or(input.len()),
    );
    let old = old.get(1..).unwrap_or_default();
    for file in patch::parse(diff).unwrap_or_default() {
        let (new, misfits) = patch::apply(old, &file.edits);
        if misfits == 0 {
            let lines = |text: &[u8]| text.split_inclusive(|byte| *byte == b'\n').count();
            let on = |side: Side| {
                file.edits
                    .iter()
                    .flat_map(|edit| &edit.lines)
                    .filter(|line| line.0 == side)
                    .count()
            };
            assert_eq!(lines(&new) + on(Side::Old), lines(old) + on(Side::New));
        }
    }
});
