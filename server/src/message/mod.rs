//! Parses commit messages, and decides whether one says that it corrects wrong behaviour.
//!
//! [`ParsedMessage::parse`] takes a message apart: the `wrapper` that a forge put around it, the
//! `title` with its type and scope, the `description`, and its `references` to other commits. The
//! `classifier` judges that value by the phrases in `cues/`, and [`MessageFacts`] is the outcome
//! that the index stores.
//!
//! A body is read in two ways. `prose` keeps whatever may hint at a fix, for the classifier, and
//! `quotable` keeps only whole sentences that can be shown to a person.
//!
//! Everything here is a pure function of the text.

mod classifier;
mod commit_list;
mod description;
mod facts;
mod footer;
mod issues;
mod markup;
mod merge;
mod parsed;
pub mod pattern;
mod prose;
mod quotable;
mod references;
mod request_number;
mod revert_trailers;
mod search_words;
pub mod stack_trace;
mod subject;
mod title;
mod tracker_keys;
mod undoes;
mod unwrapped;
mod words;
mod work_kind;
mod wrapper;

pub use classifier::{
    Classification, DiffSize, LineCounts, MessageVerdict, classify, classify_in_module, scoring,
};
pub use facts::{MessageFacts, ModuleReading};
pub use issues::{closed_numbers, issue_numbers};
pub use merge::MergeMessage;
pub use parsed::ParsedMessage;
pub use quotable::{headline, sentences, sentences_by_paragraph};
pub use references::{blamed_commits, may_revert, reference_words, reverted_subject};
pub use request_number::without_request_number;
pub use search_words::{SearchWord, SearchWordKind, search_words, word_pairs};
pub use tracker_keys::tracker_keys;
pub use undoes::{undone_hashes, without_git_comments};
pub use unwrapped::{UnwrappedMessage, shown_subject};
