//! The inputs of an answer, and the commits that it is drawn from.
//!
//! A [`Scope`] fixes the repository, its head, the moment and the config. A [`History`] holds the
//! commits of a span of time as a [`Graph`], and knows which of them changed which file. Nothing
//! here decides what is a fix.

mod branch_rules;
mod branches;
mod early_messages;
mod file_edit;
mod graph;
mod head;
mod head_branch;
mod head_tree;
mod imports;
mod long_branches;
mod path_rules;
mod scope;
mod settings;
mod span;
mod staged_renames;
mod subtree;
mod walk;
mod working_tree;

pub use branches::Branch;
pub use early_messages::WantedMessages;
pub use file_edit::{ChangedSymbol, FileEdit};
pub use graph::{Graph, Node};
pub use head::Head;
pub use scope::{Options, Scope};
pub use settings::RepositorySettings;
pub use span::History;
pub use subtree::{subtree_folder, under_folder, without_folder};
pub use walk::has_commits_since;
pub use working_tree::resolve_links;
