//! Svelte's components, which differ from Vue's only in the markup around their scripts.

use crate::languages::{ComponentSyntax, Language, Quirks, vue};

pub const LANGUAGE: Language = Language {
    name: "Svelte",
    extensions: &["svelte"],
    quirks: Quirks {
        component: Some(ComponentSyntax::Svelte),
        inline_test_marker: vue::LANGUAGE.quirks.inline_test_marker,
        ..Quirks::NONE
    },
    ..vue::LANGUAGE
};
