//! What an opening tag of a component says about its contents.

use crate::languages::ComponentSyntax;

/// The tags of HTML that are never closed, so that `<br>` means `<br />`.
const VOID_TAGS: &str = "area base br col embed hr img input link meta source track wbr";

pub(super) struct OpeningTag<'a> {
    pub name: &'a [u8],
    /// The value of `lang`, else the last part of `type`: the `json` of `application/ld+json`.
    language: Option<&'a [u8]>,
}

pub(super) enum TagContents<'a> {
    Nothing,
    Markup,
    Script {
        has_jsx: bool,
    },
    /// Text in another language, whose files have this extension.
    Foreign {
        extension: &'a [u8],
    },
}

impl<'a> OpeningTag<'a> {
    pub fn named(name: &'a [u8]) -> OpeningTag<'a> {
        OpeningTag {
            name,
            language: None,
        }
    }

    pub fn note_attribute(&mut self, name: &[u8], value: &'a [u8]) {
        if name == b"lang" {
            self.language = Some(value);
        } else if name == b"type" && self.name == b"script" && self.language.is_none() {
            self.language = value.rsplit(|byte| b"/+".contains(byte)).next();
        }
    }

    /// `open_templates` counts the `<template>` tags around this one. Outside all of them, Vue
    /// takes any tag for a block in another language, such as `<i18n>` or `<template lang="pug">`.
    pub fn contents(&self, syntax: ComponentSyntax, open_templates: usize) -> TagContents<'a> {
        let is_block = syntax == ComponentSyntax::Vue && open_templates == 0;
        match (self.name, self.language) {
            (b"script", Some(b"tsx" | b"jsx")) => TagContents::Script { has_jsx: true },
            (b"script", None | Some(b"ts" | b"js" | b"typescript" | b"javascript" | b"module")) => {
                TagContents::Script { has_jsx: false }
            }
            (b"style", None | Some(b"postcss")) => TagContents::Foreign { extension: b"css" },
            // Both give a meaning to indentation.
            (b"style", Some(b"stylus")) => TagContents::Foreign { extension: b"sass" },
            (b"script" | b"style", Some(extension)) => TagContents::Foreign { extension },
            (b"template", None | Some(b"html")) => TagContents::Markup,
            _ if self.is_void() => TagContents::Nothing,
            (_, language) if is_block => TagContents::Foreign {
                extension: language.unwrap_or(b""),
            },
            _ => TagContents::Markup,
        }
    }

    fn is_void(&self) -> bool {
        VOID_TAGS.split(' ').any(|tag| tag.as_bytes() == self.name)
    }
}
