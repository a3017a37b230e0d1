//! Why a commit counts as a fix, or why not.

use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Config;
use crate::facts::{CommitInfo, MAX_COMMIT_FILES};
use crate::history::{History, Node, Scope};
use crate::message::{self, DiffSize};
use crate::model::{Change, Delta, Id, Shape, date, text, timestamp};
use crate::verdicts::{self, Candidates, ClaimSource, DropReason, Ruling, Sweep};

#[derive(Serialize, JsonSchema)]
pub struct Explanation {
    pub commit: Id,
    pub date: String,
    pub subject: String,
    /// Its message, or its pull request's title, says that it corrects wrong behaviour.
    pub candidate: bool,
    pub shape: Shape,
    /// A candidate that changes product code, at any age.
    pub fix: bool,
    /// It is in today's numbers.
    pub counted: bool,
    pub reasons: Vec<String>,
    pub files: Vec<ExplainedFile>,
    /// What may tip an unclear message.
    #[schemars(skip)]
    pub diff_size: Option<DiffSize>,
}

#[derive(Serialize, JsonSchema)]
pub struct ExplainedFile {
    pub path: String,
    pub shape: Shape,
    /// The functions and types that existed before and whose own code changed.
    pub symbols: Vec<String>,
    pub qualified_symbols: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Verdict {
    pub candidate: bool,
    pub reasons: Vec<String>,
}

/// The verdict on a bare message.
pub fn explain_message(config: &Config, message: &str, diff: Option<&DiffSize>) -> Verdict {
    if let Some(candidate) = config.fixes.by_pattern(|| message.to_owned()) {
        let key = if candidate { "patterns" } else { "exclude" };
        return Verdict {
            candidate,
            reasons: vec![format!(
                "the message matches [fixes] {key} in .fixlens.toml"
            )],
        };
    }
    let reading = message::read(message);
    Verdict {
        candidate: reading.is_candidate(diff),
        reasons: reading.reasons(diff),
    }
}

fn files(scope: &Scope, changes: &[Change]) -> Vec<ExplainedFile> {
    let explain = |change: &Change| {
        let by_path = || {
            Arc::new(Delta::bare(
                if change.old == change.new {
                    Shape::Empty
                } else {
                    scope.path_shape(&change.path)
                },
                None,
            ))
        };
        let delta = if changes.len() > MAX_COMMIT_FILES {
            by_path()
        } else {
            scope.delta(change)
        };
        let changed = delta
            .edits
            .iter()
            .filter_map(|edit| edit.changed())
            .filter(|_| delta.shape == Shape::CodeFix);
        let (symbols, qualified_symbols) = changed
            .map(|symbol| (symbol.name.clone(), symbol.qualified_name.clone()))
            .unzip();
        ExplainedFile {
            path: change.path.clone(),
            shape: delta.shape,
            symbols,
            qualified_symbols,
        }
    };
    changes
        .par_iter()
        .filter(|change| !scope.is_ignored(&change.path))
        .map(explain)
        .collect()
}

struct Explainer<'a> {
    history: &'a History<'a>,
    candidates: Candidates<'a>,
    /// The window's rulings, when a commit in it was asked about.
    rulings: Vec<Ruling>,
}

impl Explainer<'_> {
    fn name(&self, node: Node) -> String {
        self.history.commit(node).id.short()
    }

    fn evidence(
        &self,
        note: &CommitInfo,
        origin: Option<ClaimSource>,
        diff: Option<&DiffSize>,
    ) -> Vec<String> {
        let scope = self.history.scope;
        let title = |merge: &CommitInfo| {
            scope
                .facts
                .message_facts(merge)
                .merge
                .as_ref()
                .map(|merge| merge.title.clone())
                .unwrap_or_default()
        };
        let own = || explain_message(&scope.config, &scope.facts.message(&note.id), diff);
        match origin {
            Some(ClaimSource::Always) => {
                vec!["[fixes] always in .fixlens.toml lists it".to_owned()]
            }
            Some(ClaimSource::Title(merge)) => vec![format!(
                "the title of its pull request says that it is a fix: {:?}",
                title(self.history.commit(merge))
            )],
            _ if note.is_merge() && crate::verdicts::listed_verdict(scope, note).is_none() => {
                vec![format!(
                    "its title {} that it is a fix: {:?}",
                    if origin.is_some() {
                        "says"
                    } else {
                        "does not say"
                    },
                    title(note)
                )]
            }
            None if crate::verdicts::listed_verdict(scope, note).is_some() || own().candidate => {
                vec!["[fixes] never in .fixlens.toml lists it or its merge".to_owned()]
            }
            _ => own().reasons,
        }
    }

    /// The newer commit of the same branch that stands for all of this one's files and functions.
    fn superseded(&self, ruling: &Ruling) -> Option<Node> {
        let members = &self.history.branch(ruling.node)?.members;
        let order = |node: Node| (self.history.commit(node).time, node);
        let is_newer = |other: &&Ruling| {
            other.dropped.is_none()
                && members.contains(&other.node)
                && order(other.node) > order(ruling.node)
        };
        let newer: Vec<&Ruling> = self.rulings.iter().filter(is_newer).collect();
        let later = |path: &str| {
            newer
                .iter()
                .flat_map(|other| &other.edits)
                .filter(|touch| touch.change.old_path() == path)
                .collect::<Vec<_>>()
        };
        let is_covered = ruling.edits.iter().all(|touch| {
            let later = later(&touch.change.path);
            let is_later = |symbol| {
                later
                    .iter()
                    .flat_map(|touch| &touch.symbols)
                    .any(|changed| changed.old.same_name(symbol))
            };
            !later.is_empty() && touch.symbols.iter().all(|changed| is_later(&changed.new))
        });
        newer
            .last()
            .filter(|_| is_covered)
            .map(|ruling| ruling.node)
    }

    /// Why a fix is not in today's numbers.
    fn obstacle(&self, note: &CommitInfo, node: Option<Node>) -> Option<String> {
        let clock = &self.history.scope.clock;
        if !clock.in_window(note.time) {
            return Some(format!(
                "its date, {}, is outside the last {}{}",
                date(note.time),
                clock.window(),
                clock.as_of_suffix()
            ));
        }
        let Some(ruling) = self.rulings.iter().find(|ruling| Some(ruling.node) == node) else {
            return Some("it is not in the history of the revision being read".to_owned());
        };
        Some(match ruling.dropped {
            None => {
                format!(
                    "it is one fix with {}, a newer commit of the same branch",
                    self.name(self.superseded(ruling)?)
                )
            }
            Some(DropReason::ChangesMissing) => {
                "what it changed is missing from this clone".to_owned()
            }
            Some(DropReason::Sweep(Sweep::Wide {
                product_files: files,
            })) => {
                format!("it is a sweep over {}", text::count(files, "product file"))
            }
            Some(DropReason::Sweep(Sweep::Listed)) => {
                "it is a sweep, listed in .git-blame-ignore-revs".to_owned()
            }
            Some(DropReason::NoExistingCode) => {
                "it only creates or deletes product files, and a new file was never broken"
                    .to_owned()
            }
            Some(DropReason::RepairsOwnBranch) => {
                "it only repairs lines that its own branch added, which never shipped".to_owned()
            }
            Some(DropReason::RevertedBy(revert)) => format!("{} reverted it", self.name(revert)),
            Some(DropReason::CopyOf(original)) => {
                format!("it is a cherry-picked copy of {}", self.name(original))
            }
        })
    }

    fn explain(&self, note: &CommitInfo) -> Explanation {
        let (scope, node) = (self.history.scope, self.history.graph.find(&note.id));
        let origin = node.map_or_else(
            || verdicts::own_claim(scope, note),
            |node| self.candidates.claim(node),
        );
        let changes = if note.is_merge() {
            Some(Arc::default())
        } else {
            scope.facts.paired(note)
        };
        let files = files(scope, changes.as_deref().unwrap_or_default());
        let shape = files
            .iter()
            .map(|file| file.shape)
            .min()
            .unwrap_or(Shape::Empty);
        let diff_size = (!note.is_merge())
            .then(|| verdicts::diff_size(scope, note))
            .flatten();
        let obstacle = match changes {
            _ if origin.is_none() => None,
            _ if note.is_merge() => {
                Some("a merge is no fix itself; the commits that it brought in can be".to_owned())
            }
            None if note.is_boundary => {
                Some("it is the edge of a shallow clone, so what it changed is unknown".to_owned())
            }
            None => Some("what it changed is missing from this clone".to_owned()),
            Some(changes) if files.is_empty() && !changes.is_empty() => {
                Some("it changes only ignored paths".to_owned())
            }
            Some(_) if shape != Shape::CodeFix => Some(format!(
                "it changes no product code, only {}",
                shape.description()
            )),
            Some(_) => self.obstacle(note, node),
        };
        Explanation {
            commit: note.id,
            date: timestamp(note.time),
            subject: note.subject.clone(),
            candidate: origin.is_some(),
            shape,
            fix: origin.is_some() && shape == Shape::CodeFix,
            counted: origin.is_some() && obstacle.is_none(),
            reasons: self
                .evidence(note, origin, diff_size.as_ref())
                .into_iter()
                .chain(obstacle.map(|why| format!("not counted: {why}")))
                .collect(),
            files,
            diff_size,
        }
    }
}

/// Explains each of the commits that `specs` name, in order.
pub fn explain(scope: &Scope, specs: &[String]) -> Result<Vec<Explanation>> {
    let read = |spec: &String| {
        scope
            .facts
            .commit_info(&scope.repo().resolve(spec)?.id)
            .with_context(|| format!("commit {} cannot be read", text::plain(spec)))
    };
    let notes = specs.iter().map(read).collect::<Result<Vec<_>>>()?;
    let history = History::since(
        scope,
        notes
            .iter()
            .map(|note| note.time)
            .fold(scope.since(), i64::min),
    );
    let candidates = Candidates::new(&history);
    let mut recent = history.commits();
    recent.retain(|node| history.commit(*node).time >= scope.since());
    let is_asked = |node: &Node| {
        notes.iter().any(|note| note.id == history.commit(*node).id) && candidates.contains(*node)
    };
    let rulings = if recent.iter().any(is_asked) {
        verdicts::rule(&candidates, &candidates.among(&recent), None)
    } else {
        Vec::new()
    };
    let explainer = Explainer {
        history: &history,
        candidates,
        rulings,
    };
    Ok(notes
        .par_iter()
        .map(|note| explainer.explain(note))
        .collect())
}
