//! Declares the long regular expressions that describe the wording of messages.

/// Declares a static `Regex` for each `NAME = r"pattern";`, compiled when first used.
///
/// A pattern ignores case and its own white space, so that it can span lines. It has `\ ` for a
/// space and `\#` for a number sign. One that does not compile panics with its name.
macro_rules! wording_patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:literal;)+) => {
        $(
            $(#[$doc])*
            static $name: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
                regex::Regex::new(concat!("(?ix)", $pattern))
                    .expect(concat!("the pattern ", stringify!($name), " is valid"))
            });
        )+

        #[test]
        fn every_wording_pattern_compiles() {
            $(std::sync::LazyLock::force(&$name);)+
        }
    };
}

pub(crate) use wording_patterns;
