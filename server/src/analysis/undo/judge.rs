//! Finds the fixes that a change undoes, by taking each of its files through the steps.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::functions::CodeChange;
use super::moved::NetLoss;
use super::restore::{place, restoring_edits};
use super::reversal::find_reversal;
use super::suspects::{find_suspects, summarise};
use super::tokens::{FileCode, Term, name_hash};
use super::trigrams::TrigramChange;
use super::undone_fix::UndoneFix;
use crate::diff;
use crate::facts::GeneratedHeader;
use crate::history::Scope;
use crate::ledger::fix_of_any_age;
use crate::model::{Delta, Shape, Symbol};
use crate::threads::catch_panic_in;
use crate::tracking::{LoggedChange, file_logs};

/// Following a function back to another file takes a walk of history by itself. In a change of
/// more files than this, hundreds of such walks would take minutes.
const MAX_FILES_TO_FOLLOW_MOVES: usize = 50;

/// One file of a change. Added files belong here too, since code that moves into one is not undone.
pub struct EditedFile<'a> {
    /// Its path at the base, unless the change adds it.
    pub base_path: Option<&'a str>,
    pub path: &'a str,
    /// Its decoded text after the change.
    pub text: &'a [u8],
}

/// The fixes of any age in the history of `base` that the edits undo, by path and line. The first
/// question about a file reads all of its history; later ones read what is new.
pub fn find_undone(base: &Scope, files: &[EditedFile<'_>]) -> Vec<UndoneFix> {
    let Some(head) = &base.head else {
        return Vec::new();
    };
    let product: Vec<&EditedFile<'_>> = files
        .iter()
        .filter(|file| base.is_product(file.path))
        .collect();
    let base_texts: Vec<Vec<u8>> = product.iter().map(|file| base_text(base, file)).collect();
    let versions: Vec<FileVersions<'_>> = product
        .par_iter()
        .zip(&base_texts)
        .filter_map(|(file, text)| catch_panic_in(file.path, || FileVersions::new(file, text)))
        .collect();

    let mut edited: Vec<&FileVersions<'_>> = versions.iter().collect();
    edited.retain(|file| !file.old.terms.is_empty() && !file.trigrams.is_empty());
    let base_paths: Vec<String> = edited
        .iter()
        .map(|file| file.base_path.to_owned())
        .collect();
    let logs = file_logs(&base.facts, head.id, &base_paths);

    let judge = UndoJudge {
        base,
        versions: &versions,
        net_loss: OnceLock::new(),
    };
    let mut undone: Vec<UndoneFix> = edited
        .par_iter()
        .zip(logs)
        .flat_map_iter(|(file, log)| {
            catch_panic_in(file.path, || judge.judge_file(file, log)).unwrap_or_default()
        })
        .collect();
    undone.sort_by_key(|found| (found.path.clone(), found.places[0].lines.start));
    undone
}

/// Reads the history of some files of the head into the index, so that a judgement is quick.
pub fn read_ahead(base: &Scope, paths: &[String]) {
    let Some(head) = &base.head else {
        return;
    };
    let mut paths = paths.to_vec();
    paths.retain(|path| base.is_product(path));
    for log in file_logs(&base.facts, head.id, &paths) {
        summarise(&base.facts, log);
    }
    base.facts.save();
}

/// It is empty for a file that the change adds, and for one that cannot be read.
fn base_text(base: &Scope, file: &EditedFile<'_>) -> Vec<u8> {
    let Some(path) = file.base_path else {
        return Vec::new();
    };
    let text = base.facts.text_or_empty(path, base.blob(path));
    text.unwrap_or_else(|limit| {
        tracing::debug!("no fix to {path} can be found undone: {limit}");
        Vec::new()
    })
}

/// A file before and after the change.
struct FileVersions<'a> {
    base_path: &'a str,
    path: &'a str,
    old: FileCode<'a>,
    new: FileCode<'a>,
    trigrams: TrigramChange,
}

impl<'a> FileVersions<'a> {
    fn new(file: &EditedFile<'a>, base_text: &'a [u8]) -> FileVersions<'a> {
        let base_path = file.base_path.unwrap_or(file.path);
        let old = FileCode::new(base_path, base_text);
        let new = FileCode::new(file.path, file.text);
        FileVersions {
            base_path,
            path: file.path,
            trigrams: TrigramChange::between(&old.terms, &new.terms),
            old,
            new,
        }
    }

    /// The functions of the base's `outline` that have a changed line.
    fn touched_functions(&self, outline: &[Symbol]) -> Vec<Symbol> {
        let hunks = diff::diff(&self.old.lines, &self.new.lines);
        let mut touched = outline.to_vec();
        touched.retain(|symbol| {
            symbol.kind.is_callable()
                && !symbol.is_test
                && hunks.iter().any(|hunk| {
                    hunk.old.start <= symbol.end_line + 1 && symbol.start_line < hunk.old.end
                })
        });
        touched
    }
}

struct UndoJudge<'a> {
    base: &'a Scope,
    versions: &'a [FileVersions<'a>],
    /// Worked out when a fix is first compared.
    net_loss: OnceLock<NetLoss>,
}

/// An edit of one file's code, whose result may lie in another file.
struct JudgedEdit<'a> {
    result: &'a FileVersions<'a>,
    delta: Delta,
}

impl<'a> UndoJudge<'a> {
    fn judge_file(&self, file: &'a FileVersions<'a>, log: Vec<LoggedChange>) -> Vec<UndoneFix> {
        let facts = &self.base.facts;
        let outline = self.outline_at_base(file.base_path);
        let mut functions = Vec::new();
        if self.versions.len() <= MAX_FILES_TO_FOLLOW_MOVES {
            functions = file.touched_functions(&outline);
        }
        let suspects = find_suspects(facts, &summarise(facts, log), &file.trigrams, &functions);
        let mut fixes = Vec::new();
        for suspect in suspects {
            if let Some(fix) = fix_of_any_age(self.base, &suspect) {
                fixes.push((fix, suspect.change));
            }
        }
        if fixes.is_empty() {
            return Vec::new();
        }
        let delta = self.delta_of(file);
        if delta.shape != Shape::CodeFix {
            return Vec::new();
        }
        let mut edits = self.moves_out_of(file, &delta);
        edits.push(JudgedEdit {
            result: file,
            delta,
        });

        let mut undone = Vec::new();
        for (fix, change) in fixes {
            let Ok((before, after)) = facts.texts(&change) else {
                continue; // Its summary was made when the clone still had these blobs.
            };
            let past = CodeChange {
                old: &FileCode::new(change.old_path(), &before),
                new: &FileCode::new(&change.path, &after),
                delta: &facts.file_delta(&change, GeneratedHeader::Ignore),
            };
            tracing::debug!(commit = %fix.commit, file.path, "comparing with a fix");
            for JudgedEdit { result, delta } in &edits {
                let edit = CodeChange {
                    old: &file.old,
                    new: &result.new,
                    delta,
                };
                let Some(reversal) = find_reversal(&past, &edit, &outline, self.net_loss()) else {
                    continue;
                };
                undone.push(UndoneFix {
                    fix: fix.clone(),
                    change: change.clone(),
                    path: result.path.to_owned(),
                    function: reversal.function,
                    places: reversal.hunks.iter().map(|it| place(&edit, it)).collect(),
                    restore: restoring_edits(&past, &edit, &reversal.hunks),
                });
            }
        }
        undone
    }

    /// An edit for each other file of the change that gains a function which `file` loses.
    fn moves_out_of(&self, file: &FileVersions<'_>, delta: &Delta) -> Vec<JudgedEdit<'a>> {
        let mut moves = Vec::new();
        let deleted = delta.edits.iter().filter(|edit| edit.new.is_none());
        let deleted: Vec<&Symbol> = deleted.filter_map(|edit| edit.old.as_ref()).collect();
        for other in self.versions {
            let mut names = deleted.iter().map(|old| name_hash(old.name.as_bytes()));
            if other.path == file.path || !names.any(|name| other.trigrams.gains_word(name)) {
                continue;
            }
            let mut moved = Delta::without_edits(Shape::CodeFix, None);
            moved.changes_top_level_code = false;
            for mut added in self.delta_of(other).edits {
                if let (None, Some(new)) = (&added.old, &added.new)
                    && new.kind.is_callable()
                    && let Some(old) = deleted.iter().find(|old| old.name == new.name)
                {
                    added.old = Some((*old).clone());
                    moved.edits.push(added);
                }
            }
            moves.push(JudgedEdit {
                result: other,
                delta: moved,
            });
        }
        moves
    }

    /// It is empty for a file without a grammar.
    fn outline_at_base(&self, path: &str) -> Vec<Symbol> {
        let blob = self.base.blob(path);
        match blob.map(|blob| self.base.facts.outline(path, blob)) {
            Some(Ok(outline)) => outline,
            Some(Err(limit)) => {
                tracing::debug!("{path} is judged without its functions: {limit}");
                Vec::new()
            }
            None => Vec::new(),
        }
    }

    fn delta_of(&self, file: &FileVersions<'_>) -> Delta {
        let facts = &self.base.facts;
        facts.delta_of_edit(file.path, file.old.lines.text, file.new.lines.text)
    }

    fn net_loss(&self) -> &NetLoss {
        self.net_loss.get_or_init(|| {
            let old: Vec<&[Term]> = self.versions.iter().map(|file| &*file.old.terms).collect();
            let new: Vec<&[Term]> = self.versions.iter().map(|file| &*file.new.terms).collect();
            NetLoss::between(&old, &new)
        })
    }
}
