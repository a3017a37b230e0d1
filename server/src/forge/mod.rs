//! The site that hosts a repository: links to its pages, and questions about its pull requests.
//!
//! Links are built offline, from the URL of a remote. Only [`gh`] reaches a network.

pub mod gh;
mod link;
mod pages;
mod remote;
mod site;

pub use link::{Link, LinkKind};
pub use site::{FixMessages, Forge};
