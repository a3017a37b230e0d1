//! A report as one HTML file that loads nothing, and runs only the script and style whose hashes it names.

use anyhow::Result;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::Report;

/// Lists are cut to keep the data below this.
const MAX_DATA_BYTES: usize = 9_000_000;

macro_rules! embed {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../../dashboard/", $name))),*) };
}

const STYLE: &str = embed!(
    "theme.css",
    "layout.css",
    "lists.css",
    "charts.css",
    "drawer.css"
);
/// Each script may use those before it when it loads.
const SCRIPT: &str = embed!(
    "dom.js",
    "data.js",
    "route.js",
    "parts.js",
    "table.js",
    "treemap.js",
    "map.js",
    "chart.js",
    "overview.js",
    "lists.js",
    "leads.js",
    "drawer.js",
    "main.js"
);

#[derive(Template)]
#[template(path = "page.html", config = "server/dashboard/askama.toml")]
struct Page<'a> {
    report: &'a Report,
    data: &'a str,
    style: Inline,
    script: Inline,
}

/// The text of a `<style>` or `<script>`, and its hash as a content security policy names it.
struct Inline {
    text: String,
    hash: String,
}

impl Inline {
    fn new(text: &str) -> Inline {
        // A browser hashes the text after turning CRLF into LF, and a checkout on Windows may hold CRLF.
        let text = text.replace("\r\n", "\n");
        Inline {
            hash: format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(&text))),
            text,
        }
    }
}

impl Report {
    /// JSON without a `<`, so that no repository text can end the element that holds it.
    fn inert_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?.replace('<', "\\u003c"))
    }

    pub fn into_page(mut self) -> Result<String> {
        let mut data = self.inert_json()?;
        while data.len() > MAX_DATA_BYTES && self.shorten() {
            data = self.inert_json()?;
        }
        let script = Inline::new(&format!("\"use strict\";\n{SCRIPT}"));
        Ok(Page {
            report: &self,
            data: &data,
            style: Inline::new(STYLE),
            script,
        }
        .render()?)
    }
}
