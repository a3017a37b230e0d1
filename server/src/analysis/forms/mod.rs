//! Where the code that an edit repairs also stands, unrepaired.
//!
//! A *form* is a short run of tokens from before the edit, in which each local variable stands for
//! any other: `order.customer.` or `parse(text, 10)`. `edit` reads the forms that a small change
//! guards or replaces, `word_filter` picks the few files that may hold one, and `places` keeps the
//! matches that lack the repair and resemble the repaired code. All of it works on the lexer's
//! tokens, and so in every language whose functions can be found.

mod edit;
mod form;
mod places;
mod tokens;
mod word_filter;

pub use edit::{EditedText, MAX_EDITED_FILES, repaired_forms};
pub use form::RepairedForm;
pub use places::{FormPlace, FormSupport, StandingForm, unrepaired_places};
pub use word_filter::{SearchedFiles, files_in_languages_of};
