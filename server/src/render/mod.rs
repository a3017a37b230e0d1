//! Turns answers into text for people: tables, Markdown, SARIF and the dashboard. It never prints.

pub mod commit_lists;
pub mod dashboard;
pub mod lore;
pub mod missing_partner;
