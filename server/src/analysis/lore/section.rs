//! Sorts a commit into a section of the answer by its words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tense::CommitPurpose;
use crate::message::{self, pattern::wording_patterns};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    // Fixes and speed-ups.
    Pitfalls,
    // What was tried and reverted.
    AntiPatterns,
    // Refactorings.
    Decisions,
    // Features.
    EntryPoints,
    // Breaking changes, migrations and security.
    Contracts,
}

wording_patterns! {
    /// "Roll back the lock on errors" is something that the product does, and names no change.
    REVERT_VERB = r"
        ^revert(s|ed)?\b
        | ^(back\ ?out|roll\ ?back|undo)\b .* (\x22 | \#\d | \b([0-9a-f]{7,}|commit|changes?)\b)";
    REVERT_NOTICE = r"(?m)^this\ reverts\ commit";
    /// An item in a list of squashed commits.
    SQUASHED_COMMIT = r"(?m)^\*\ ";

    /// Work that teaches nothing, even when it is called a fix.
    TIDYING = r"
        \b( lint(s|er|ing)? | clippy | mypy | ruff | typing | type\ (hints?|annotations?)
            | review\ (feedback|comments?) | unused | dead\ code | benchmarks?
            | whitespace\ only )\b
        | ^(enable|fix)\ (?-i:[A-Z]{1,4}\d{3,4})\b
        | \b(fix(ed)?\ (the\ )?(build|compil\w+)|compiler\ warnings?)\b";
    /// Work that teaches nothing, unless it counts as a fix.
    OTHER_WORK = r"
        ^(docs?|tests?|ci|style|release|bump|wip|fixup|squash|amend|(chore|build)\(deps\S*\))
            \b[(:!\ ]
        | \b(typos?|spelling|rustfmt|gofmt|changelog|readme)\b";

    CONTRACT_SUBJECT = r"
        ^\w+(\([^)]*\))?!: | ^merge\ commit\ from\ fork | \bbreaking\b | \bsecurity\b
        | \bCVE-\d | \bGHSA- | vulnerab | \bmigrat(e|es|ion|ions)\b | \bdeprecate\b
        | \b(xss|csrf|ssrf)\b | (sql|command|shell|header)\ injection
        | (path|directory)\ traversal | drop\ support";
    CONTRACT_BODY = r"(?m)^\W*breaking([\ -]changes?)?\W*: | \bCVE-\d | \bGHSA-
        | this\ is\ a\ breaking\ change";
    SECURITY = r"\b(security|CVE-\d+|GHSA|xss|csrf|ssrf|injection|traversal)\b|vulnerab";
    SPEED_UP = r"^perf\b | \b(speed(s|ed)?\ ?up|faster|optimi[sz]e[sd]?|performance|quadratic)\b
        | \b(avoid|reduce)\ .{0,30}(alloc|cop(y|ies)|memory)";

    REFACTOR_TYPE = r"^refactor";
    REFACTOR_HEADLINE = r"
        ^( refactor | restructur | reorgani[sz] | rework | rewr[io]t | redesign | extract | split
            | unif | consolidat | simplif | mov | replac | switch | convert | decoupl
            | centrali[sz] | factor | inlin | renam | deduplicat | swap )\w*\b
        | \binstead\ of\b | \bin\ favou?r\ of\b";
    FEATURE_TYPE = r"^feat(ure)?\b";
    FEATURE_HEADLINE = r"
        ^( add(s|ed)? | introduc\w+ | implement\w* | support\w* | allow\w* | expos\w+ | teach
            | new | enable\w* | provide\w* )\b";
}

impl Section {
    /// Returns `None` for a commit that teaches nothing.
    pub(super) fn of(subject: &str, body: &str, is_fix: bool) -> Option<Section> {
        let headline = message::headline(subject);
        let reverts_a_revert =
            subject.starts_with("Reapply") || subject.matches("Revert").count() > 1;
        if reverts_a_revert {
            return None;
        }
        // A revert among squashed commits only undid a step of the same work.
        let body_reverts = REVERT_NOTICE.is_match(body) && !SQUASHED_COMMIT.is_match(body);
        if REVERT_VERB.is_match(subject) || REVERT_VERB.is_match(&headline) || body_reverts {
            return Some(Section::AntiPatterns);
        }
        if TIDYING.is_match(subject) || (!is_fix && OTHER_WORK.is_match(subject)) {
            return None;
        }
        if changes_contract(subject, body) {
            return Some(Section::Contracts);
        }
        if is_fix {
            return Some(Section::Pitfalls);
        }
        if FEATURE_TYPE.is_match(subject) {
            return Some(Section::EntryPoints);
        }
        if SPEED_UP.is_match(subject) {
            return Some(Section::Pitfalls);
        }
        if REFACTOR_TYPE.is_match(subject) || REFACTOR_HEADLINE.is_match(&headline) {
            return Some(Section::Decisions);
        }
        if FEATURE_HEADLINE.is_match(&headline) {
            return Some(Section::EntryPoints);
        }
        None
    }
}

/// What the commit with this subject was made for, which tells how to read its body.
pub(super) fn purpose_of(subject: &str, section: Section, is_fix: bool) -> CommitPurpose {
    if section == Section::Pitfalls && SPEED_UP.is_match(subject) {
        return CommitPurpose::SpeedUp;
    }
    match section {
        Section::Pitfalls | Section::AntiPatterns => CommitPurpose::Fix,
        Section::Contracts if is_fix || SECURITY.is_match(subject) => CommitPurpose::Fix,
        _ => CommitPurpose::OtherWork,
    }
}

fn changes_contract(subject: &str, body: &str) -> bool {
    // "refactor: migrate to the new parser" changes nothing for a caller.
    if CONTRACT_SUBJECT.is_match(subject) && !REFACTOR_TYPE.is_match(subject) {
        return true;
    }
    // Conventional commits mark a breaking change as "feat(api)!: …".
    let before_colon = subject.split(':').next().unwrap_or(subject);
    before_colon.ends_with('!') || CONTRACT_BODY.is_match(body)
}
