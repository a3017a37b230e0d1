//! The rows of the dashboard's list of fixes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::history::body_sentences;
use crate::analysis::links::links_of_fix;
use crate::analysis::lore::why_fixed;
use crate::facts::Facts;
use crate::forge::{Forge, Link};
use crate::ledger::{Fix, View};
use crate::model::{Age, Id, date, text};
use crate::store::{Keep, Key};

/// A subject can be of any length, and the page holds every one.
const MAX_SUBJECT_CHARS: usize = 300;
/// Only the newest commits bring their prose, and only its start, so that it takes 2 MB at most.
const MAX_COMMITS_WITH_PROSE: usize = 2_000;
const MAX_PROSE_CHARS: usize = 600;

#[derive(Serialize, JsonSchema)]
pub struct ReportFix {
    pub commit: Id,
    /// Equal for the commits that are one fix.
    group: Id,
    date: String,
    pub days_ago: Age,
    /// The title that made it count, which can be its pull request's.
    subject: String,
    /// The commit's own subject, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    commit_subject: Option<String>,
    /// The sentence of its message that says why it was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<String>,
    /// The first sentences of its message and of its merge's, for the page's search.
    sentences: Vec<String>,
    tests: Vec<String>,
    links: Vec<Link>,
}

/// A row for every commit that counts, newest first.
pub fn fix_rows(view: &View, forge: Option<&Forge>) -> Vec<ReportFix> {
    let mut rows = Vec::new();
    for fix in view.fixes() {
        let mut row = ReportFix {
            commit: fix.commit,
            group: fix.group,
            date: date(fix.time),
            days_ago: view.scope.clock.age(fix.time),
            subject: clip_subject(&fix.subject),
            commit_subject: None,
            explanation: None,
            sentences: Vec::new(),
            tests: fix.tests.clone(),
            links: links_of_fix(forge, &view.scope, fix),
        };
        if fix.commit_subject != fix.subject {
            row.commit_subject = Some(clip_subject(&fix.commit_subject));
        }
        if rows.len() < MAX_COMMITS_WITH_PROSE {
            let prose = FixProse::of(&view.scope.facts, fix);
            row.explanation = prose.explanation;
            row.sentences = prose.sentences;
        }
        rows.push(row);
    }
    rows
}

/// What the messages of a fix and of its merge say.
#[derive(Serialize, Deserialize)]
struct FixProse {
    explanation: Option<String>,
    sentences: Vec<String>,
}

impl FixProse {
    fn of(facts: &Facts, fix: &Fix) -> FixProse {
        let inputs = (fix.commit, fix.merge, facts.repo.replacements());
        facts.memo(&Key::new("prose", &inputs), Keep::Always, || FixProse {
            explanation: why_fixed(facts, fix),
            sentences: first_sentences(facts, fix),
        })
    }
}

fn first_sentences(facts: &Facts, fix: &Fix) -> Vec<String> {
    let mut commits = vec![fix.commit];
    commits.extend(fix.merge);
    let mut sentences = Vec::new();
    let mut free_chars = MAX_PROSE_CHARS;
    for commit in commits {
        for sentence in body_sentences(facts, &commit) {
            if sentences.contains(&sentence) {
                continue;
            }
            sentences.push(text::clip(&sentence, free_chars).into_owned());
            free_chars = free_chars.saturating_sub(sentence.chars().count());
            if free_chars == 0 {
                return sentences;
            }
        }
    }
    sentences
}

pub fn clip_subject(subject: &str) -> String {
    text::clip(subject, MAX_SUBJECT_CHARS).into_owned()
}
