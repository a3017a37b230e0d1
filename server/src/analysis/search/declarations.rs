//! Finds the files that declare a frame's function, for a frame whose path does not tell.
//!
//! Parsing every file would take seconds, so the word index first says which files have the name.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::corpus::{SearchCorpus, SearchedFile};
use crate::history::Scope;
use crate::message::search_words;
use crate::message::stack_trace::StackFrame;

/// The names of deeper frames weigh too little to be worth a parse.
const MAX_NAMES: usize = 20;
/// A name that more files have is that of a helper, which is seldom at fault.
const MAX_PARSED_FILES: usize = 12;

pub(super) struct Declarations<'a> {
    scope: &'a Scope,
    corpus: &'a SearchCorpus,
    /// For the bare name of a frame's function, the files whose text has it.
    mentions: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Declarations<'a> {
    pub fn of(
        scope: &'a Scope,
        corpus: &'a SearchCorpus,
        frames: &'a [StackFrame],
    ) -> Result<Self> {
        let mut names = Vec::new();
        let mut stems = Vec::new();
        for frame in frames {
            // The last word of an identifier is the whole of it.
            if let Some(name) = frame.function.as_deref()
                && let Some(word) = search_words(name).pop()
                && names.len() < MAX_NAMES
                && !names.contains(&name)
            {
                names.push(name);
                stems.push(word.stem);
            }
        }
        let mut mentions = FxHashMap::default();
        if !names.is_empty() {
            let texts: Vec<_> = corpus.files.iter().map(SearchedFile::text).collect();
            let found = scope.facts.documents().find(&texts, &stems)?;
            for (name, hits) in names.into_iter().zip(found.hits) {
                mentions.insert(name, hits.iter().map(|hit| hit.document).collect());
            }
        }
        Ok(Declarations {
            scope,
            corpus,
            mentions,
        })
    }

    /// The files with a function of this name, as positions in the corpus's files. `qualified` is
    /// the name with its owner, if the frame has one.
    pub fn files_declaring(&self, name: &str, qualified: &str) -> Vec<usize> {
        let mut files = Vec::new();
        if let Some(mentioning) = self.mentions.get(name)
            && mentioning.len() <= MAX_PARSED_FILES
        {
            files.clone_from(mentioning);
        }
        files.retain(|file| self.declares(&self.corpus.files[*file], name, qualified));
        files
    }

    fn declares(&self, file: &SearchedFile, name: &str, qualified: &str) -> bool {
        match self.scope.facts.outline(&file.path, file.blob) {
            Ok(symbols) => symbols.iter().any(|symbol| {
                symbol.name == name && !symbol.is_test && symbol.is_called(qualified)
            }),
            Err(limit) => {
                tracing::debug!("cannot look for {name} in {}: {limit}", file.path);
                false
            }
        }
    }
}
