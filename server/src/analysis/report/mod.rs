//! Everything that the dashboard shows, as one value: [`Report`].
//!
//! The sentences of its overview are worked out here too, since they are part of the JSON.

mod data;
mod files;
mod finding;
mod fixes;
mod leads;
mod map;
mod summary;
mod timeline;
mod trend;

pub use data::Report;

#[deprecated(note = "use render::dashboard::page(Report::of(view)?)")]
#[allow(deprecated)]
pub fn render(view: &crate::ledger::View) -> anyhow::Result<String> {
    Report::of(view)?.into_page()
}
