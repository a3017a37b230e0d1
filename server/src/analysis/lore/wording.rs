//! Reduces texts to forms in which they can be compared and searched.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Scripts from here on, such as Chinese and Japanese, put no spaces between their words.
const FIRST_UNSPACED_CHARACTER: char = '\u{2e80}';
/// In those scripts, every run of this many characters is taken for a word.
const UNSPACED_WORD_CHARS: usize = 3;

/// Words that could stand in any commit message, and so say nothing of their own.
const FILLER_WORDS: &str = "a an the and or of to in on for with from by at as is are was be it \
    its this that some more again also when not no now fix fixes fixed fixing bug bugs bugfix \
    hotfix issue issues problem problems error errors wrong stuff thing things code update \
    updates updated change changes changed add adds added new minor small misc various wip tmp \
    temp cleanup clean up refactor refactoring tweak tweaks improve improvement improvements work \
    works working try another one two last final oops feature features file files test tests typo \
    review comments feedback quick real really actually properly broken make it's hopefully \
    attempt part version moved refactored simplified merge commit fork";

/// The words that carry a text's meaning, in lower case.
pub fn key_words(text: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for word in words_and_names(text) {
        let word = word.to_lowercase();
        if word.chars().any(|c| c >= FIRST_UNSPACED_CHARACTER) {
            let characters: Vec<char> = word.chars().collect();
            let runs = characters.chunks(UNSPACED_WORD_CHARS);
            words.extend(runs.map(String::from_iter));
        } else {
            words.insert(word);
        }
    }
    words.retain(|word| word.len() > 1 && word.contains(char::is_alphabetic) && !is_filler(word));
    words
}

fn is_filler(word: &str) -> bool {
    static FILLERS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| FILLER_WORDS.split_whitespace().collect());
    FILLERS.contains(word)
}

/// The runs of letters, digits and underscores in `text`. Some may be empty.
pub fn words_and_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The text on one line, in lower case, and without Markdown's escapes and backticks.
pub fn normalised(text: &str) -> String {
    let plain = text.to_lowercase().replace(['\\', '`'], "");
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}
