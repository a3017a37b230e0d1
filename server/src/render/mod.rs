//! Turns answers into text for people: tables, Markdown, SARIF and the dashboard. It never prints.

pub mod annotations;
pub mod backports;
pub mod backtest;
pub mod commit_lists;
pub mod dashboard;
pub mod doctor;
pub mod explain;
pub mod history;
pub mod history_entries;
pub mod history_page;
pub mod index;
pub mod layout;
pub mod lore;
pub mod missing_partner;
pub mod patterns;
pub mod pr;
pub mod record;
pub mod review;
pub mod review_comment;
pub mod risk;
pub mod search;
pub mod show;
pub mod systems;
pub mod table;
pub mod top;
pub mod tried;
mod undone;
