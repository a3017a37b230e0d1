//! A report as one HTML file. It loads nothing, and runs only the script and the style whose hashes
//! it names.

use anyhow::{Context, Result};
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::analysis::report::Report;

/// Lists are cut to keep the data below this, and so the page below 10 MB.
const MAX_DATA_BYTES: usize = 9_000_000;

/// Joins files of `server/dashboard` into one string when the program is compiled.
macro_rules! embed {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../dashboard/", $name))),*) };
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
    "place.js",
    "route.js",
    "search.js",
    "parts.js",
    "table.js",
    "treemap.js",
    "map.js",
    "chart.js",
    "overview.js",
    "lists.js",
    "fixes.js",
    "leads.js",
    "drawer.js",
    "main.js"
);

#[derive(Template)]
#[template(path = "page.html", config = "server/dashboard/askama.toml")]
struct DashboardTemplate<'a> {
    report: &'a Report,
    /// The report as JSON, for the script.
    data: &'a str,
    style: InlineAsset,
    script: InlineAsset,
}

/// The text of a `<style>` or `<script>`, and its hash as a content security policy names it.
struct InlineAsset {
    text: String,
    hash: String,
}

/// The whole page. A report that is too large for one is shortened, and the page says so.
pub fn page(mut report: Report) -> Result<String> {
    let mut data = inert_json(&report)?;
    while data.len() > MAX_DATA_BYTES && report.can_be_shortened() {
        tracing::debug!(bytes = data.len(), "shortening the dashboard's lists");
        report.shorten();
        data = inert_json(&report)?;
    }
    let template = DashboardTemplate {
        report: &report,
        data: &data,
        style: InlineAsset::new(STYLE),
        script: InlineAsset::new(&format!("\"use strict\";\n{SCRIPT}")),
    };
    template.render().context("cannot render the dashboard")
}

/// JSON without a `<`, so that a `</script>` in a commit's subject cannot end the element that
/// holds it.
fn inert_json(report: &Report) -> Result<String> {
    let json = serde_json::to_string(report).context("cannot serialise the report")?;
    Ok(json.replace('<', "\\u003c"))
}

impl InlineAsset {
    fn new(text: &str) -> InlineAsset {
        // A browser hashes the text after turning CRLF into LF, and a checkout on Windows may hold
        // CRLF.
        let text = text.replace("\r\n", "\n");
        let hash = format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(&text)));
        InlineAsset { text, hash }
    }
}
