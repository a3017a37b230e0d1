//! Judges what the word "fix" in a subject applies to: "Fix the totals" or only "Fix the docs".

use std::sync::LazyLock;

use super::verb::is_predicate;
use crate::message::words::{Stem, Word, stems};

/// A noun phrase with more words than this is too specific for its last word to classify it.
const MAX_NOUNS: usize = 3;

/// Words that change nothing about the object: "a few minor lint errors" is about lint.
static FILLERS: LazyLock<Vec<Stem>> = LazyLock::new(|| {
    stems(
        "a an the some more few minor small tiny various several up all other another remaining \
         two couple code and or error issue problem failure violation broken failing bad wrong \
         incorrect missing outdated stale inconsistent new trailing unit integration again misc \
         trivial my last dead source",
    )
});
static CHORE_NOUNS: LazyLock<Vec<Stem>> = LazyLock::new(|| {
    stems(
        "format formatting fmt style styling cs lint linter linting clippy eslint prettier \
         rubocop pylint ruff black shellcheck whitespace indent indentation spacing spelling \
         grammar punctuation docs doc documentation readme changelog comment javadoc docstring \
         docblock phpdoc copyright license nit naming terminology capitalization casing phrasing \
         isort stylelint phpcs ktlint spotless detekt swiftlint biome",
    )
});
static BUILD_NOUNS: LazyLock<Vec<Stem>> =
    LazyLock::new(|| stems("ci build compilation compile benchmark"));
/// Nouns that rarely name behaviour, whatever follows them.
static DOUBTFUL_NOUNS: LazyLock<Vec<Stem>> =
    LazyLock::new(|| stems("warning typing deprecation offense tidy performance perf"));
/// Nouns that name behaviour only when narrowed to a case: "Fix import of CSV files", but not
/// "Fix imports".
static DOUBTFUL_UNLESS_NARROWED: LazyLock<Vec<Stem>> = LazyLock::new(|| {
    stems(
        "import include type annotation example version dependency deps merge review conflict \
         rebase link name visibility script",
    )
});
/// Words that end a noun phrase and say where it is.
static PLACE_WORDS: LazyLock<Vec<Stem>> =
    LazyLock::new(|| stems("in from at by across throughout"));
/// Words that end a noun phrase and narrow it to a case.
static CASE_WORDS: LazyLock<Vec<Stem>> = LazyLock::new(|| {
    stems("of for when with after on if to while during that where under without")
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FixObject {
    /// Nothing suggests that it is other than behaviour.
    #[default]
    Anything,
    /// "Fix the build".
    Build,
    /// "Fix imports", which may or may not be behaviour.
    Doubtful,
    /// "Fix formatting" or "docs fix".
    Chore,
}

impl FixObject {
    /// Judges the noun phrase that `words` start with.
    pub fn of(words: &[Word]) -> FixObject {
        // The object of "fix for the docs" starts after the preposition.
        let words = match words {
            [first, rest @ ..] if ends_noun_phrase(first) => rest,
            _ => words,
        };
        let (phrase, after) = words.split_at(noun_phrase_length(words));
        let mut nouns: Vec<Stem> = phrase.iter().map(|word| word.stem).collect();
        nouns.retain(|noun| !FILLERS.contains(noun));
        let Some(last_noun) = nouns.last() else {
            return FixObject::Anything;
        };

        // "Formatting of dates" and "the docs link in the footer returns 404" are behaviour.
        let is_narrowed = after
            .iter()
            .any(|word| CASE_WORDS.contains(&word.stem) || is_predicate(word));
        if !is_narrowed && nouns.iter().all(|noun| CHORE_NOUNS.contains(noun)) {
            return FixObject::Chore;
        }
        if nouns.len() > MAX_NOUNS {
            return FixObject::Anything;
        }
        if BUILD_NOUNS.contains(last_noun) {
            return FixObject::Build;
        }
        if DOUBTFUL_NOUNS.contains(last_noun)
            || (!is_narrowed && DOUBTFUL_UNLESS_NARROWED.contains(last_noun))
        {
            return FixObject::Doubtful;
        }
        FixObject::Anything
    }
}

fn noun_phrase_length(words: &[Word]) -> usize {
    for (position, word) in words.iter().enumerate().skip(1) {
        if word.opens_clause || ends_noun_phrase(word) {
            return position;
        }
    }
    words.len()
}

fn ends_noun_phrase(word: &Word) -> bool {
    PLACE_WORDS.contains(&word.stem) || CASE_WORDS.contains(&word.stem)
}
