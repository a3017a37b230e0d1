//! Vue's and Svelte's components: scripts, which are parsed, in markup, which is only compared.

mod parts;
mod scanner;
mod tag;

pub use parts::Component;
pub use scanner::split;
