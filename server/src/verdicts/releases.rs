//! Recognises releases: commits that set a version number, and say nothing about the code.

use crate::diff::Lines;
use crate::facts::CommitInfo;
use crate::history::Scope;
use crate::message::pattern::wording_patterns;
use crate::message::without_request_number;
use crate::model::{Change, text};
use crate::store::{Keep, Key};

/// Stands for a string or a number in a line whose values are masked.
const MASK: &str = "§";

wording_patterns! {
    /// A whole subject that only announces a release. "Release the lock" and "Bump serde to 1.2"
    /// are none.
    RELEASE_SUBJECT = r"^
        (?: (?:chore|build|ci|rel) (?:\([^)]*\))? :\ + | \[[^\]]*\]\ + | 🔖\ * )?
        (?:
            # 'v1.2.3', 'Version 1.2', 'Bump version to 1.2', 'Bump version: 1.1 → 1.2'
            (?: (?: (?:bump|bumped|update|set)\ (?:the\ )? )? version :?\ (?:to\ |from\ )?
                | bump\ to\ )?
            v?\d+\.\d\S* (?: \ (?:to|->|→)\ v?\d+\.\d\S* | \ released? )?
            # 'Release 1.2', 'release: plugin@1.2', 'Prepare release version 1.2', 'Cut 1.2'
          | (?: (?:prepare\ (?:for\ )?)? release | cut | publish ) :?\ (?:[\w@/-]+[\ @-])?
            v?\d+\.\d\S*
            # 'Version bump', 'Prepare for the next release'
          | version\ bump | bump\ (?:the\ )?versions? | release
          | prepare\ (?:for\ )?(?:the\ )?(?:next\ )? (?:release|development\ (?:iteration|version))
        )
        \.? (?: \ \[[^\]]*\] )? $";

    /// A string or a number.
    LITERAL = r#" "[^"]*" | '[^']*' | \b\d[\w.]* "#;

    /// A string such as `"1.2.3"` or `"^1.2.3-rc.1"`. `"0.5"` and `"10.0.0.1"` are none.
    VERSION_STRING = r#"^ ["'] [v^~]? \d+\.\d+\.\d+ (?: \.?[a-z+-][\w.+-]* )? ["'] $"#;

    /// A masked line that gives only values to a version's name, as `VERSION = (§, §)` and
    /// `#define APP_VERSION §` do.
    VERSION_DECLARATION = r"^ [^=(]*
        (?: (?:\b|_) (?:version|release_?date) (?:\b|_)
          | (?-i: Version | (?:\b|_) (?:MAJOR|MINOR|PATCH|TINY|Major|Minor|Patch) \b ) )
        [^=(]* (?: = [\s(\[]* )? § [§\s,;()\[\]]* (?:\.freeze)? \s* (?: (?://|\#|/\*) .* )? $";

    /// A masked line that tests a value. Another version there is other behaviour.
    CONDITION = r"[=!<>]= | \s[<>]\s | \b (?:if|elif|elsif|unless|while|case|when) \b";
}

/// Whether a commit is a release, by its subject or because all that it changes in product code is
/// version numbers.
pub fn is_release(scope: &Scope, commit: &CommitInfo, changes: &[Change]) -> bool {
    if RELEASE_SUBJECT.is_match(without_request_number(&commit.subject)) {
        return true;
    }
    let product: Vec<&Change> = changes
        .iter()
        .filter(|change| scope.is_product_change(change))
        .collect();
    !product.is_empty() && product.iter().all(|change| is_version_bump(scope, change))
}

fn is_version_bump(scope: &Scope, change: &Change) -> bool {
    if change.edited().is_none() {
        return false;
    }
    let key = Key::new("version bump", &(&change.path, change.old, change.new));
    scope
        .facts
        .memo(&key, Keep::Always, || match scope.facts.texts(change) {
            Ok((old, new)) => differ_only_in_versions(&Lines::new(&old), &Lines::new(&new)),
            Err(limit) => {
                tracing::debug!("{} is taken for no version bump, as {limit}", change.path);
                false
            }
        })
}

/// A bump neither adds nor removes a line, so the texts are compared without a diff.
fn differ_only_in_versions(old: &Lines<'_>, new: &Lines<'_>) -> bool {
    if old.count() != new.count() {
        return false;
    }
    let mut has_bump = false;
    for line in 0..old.count() {
        if old.get(line) == new.get(line) {
            continue;
        }
        if !is_bumped_line(&text::decode(old.get(line)), &text::decode(new.get(line))) {
            return false;
        }
        has_bump = true;
    }
    has_bump
}

/// Whether only values changed, and these are versions by their name (`MINOR = 4`) or by their
/// form (`return "1.2.3"`).
fn is_bumped_line(old: &str, new: &str) -> bool {
    let masked = LITERAL.replace_all(old, MASK);
    if masked != LITERAL.replace_all(new, MASK) || CONDITION.is_match(&masked) {
        return false;
    }
    if VERSION_DECLARATION.is_match(&masked) {
        return true;
    }
    for (before, after) in LITERAL.find_iter(old).zip(LITERAL.find_iter(new)) {
        let are_versions =
            VERSION_STRING.is_match(before.as_str()) && VERSION_STRING.is_match(after.as_str());
        if before.as_str() != after.as_str() && !are_versions {
            return false;
        }
    }
    true
}
