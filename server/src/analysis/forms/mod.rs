//! Where the code that an edit repairs also stands, unrepaired.
//!
//! A *form* is a short run of tokens from before the edit, in which each local variable stands for
//! any other: `order.customer` or `parse(text, 10)`. `edit` reads the forms of a small change, with
//! `guard`, `clean_up` and `small_edit` for the kinds of repair. `word_filter` picks the few files
//! that may hold a form, and `places` keeps the matches that lack the repair and are worth a look.
//! All of it works on the lexer's tokens, and so in every language whose functions can be found.

mod clean_up;
mod edit;
mod expression;
mod form;
mod guard;
mod hunk;
mod past_fix;
mod places;
mod small_edit;
mod tokens;
mod word_filter;

pub use edit::{EditedText, MAX_EDITED_FILES, repaired_forms};
pub use form::RepairedForm;
pub use past_fix::{forms_of_commit, path_with_repair};
pub use places::{FormPlace, FormSupport, StandingForm, UnrepairedMatches};
pub use word_filter::{SearchedFiles, files_in_languages_of};
