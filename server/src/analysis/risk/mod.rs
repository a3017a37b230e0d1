//! Where bugs live: files or functions ranked by five signals, each with its reason.
//!
//! A [`Survey`] gathers the signals' values for each [`CodeUnit`], which is a file or a function.
//! `score` weighs them into one number, and [`risk`] lists the units in that order.

mod bots;
mod clusters;
mod code_unit;
mod coupling;
mod entry;
mod file_log;
mod location;
mod missing_partners;
mod ownership;
mod ranking;
mod request;
mod score;
mod signal;
mod survey;

pub(super) use bots::is_bot;
pub use clusters::Cluster;
pub use code_unit::CodeUnit;
pub use coupling::CoupledCode;
pub use entry::RiskEntry;

pub use missing_partners::{MissingPartner, missing_partners};
pub use ownership::AuthorNames;
pub use ranking::{RiskRanking, risk};
pub use request::{RankBy, RiskRequest};
pub use signal::Signal;
pub use survey::Survey;
