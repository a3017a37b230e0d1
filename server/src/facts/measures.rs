//! How long and how tangled a blob is. Only the analyses that rank code ask, so the editor never pays for it.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Facts;
use super::contents::is_passing;
use crate::diff::Lines;
use crate::model::{Id, Limit, Measures};
use crate::store::{Keep, Key};
use crate::syntax;
use crate::threads::guarded;

/// Git looks this far for a NUL, too.
const BINARY_PROBE: usize = 8_000;

#[derive(Serialize, Deserialize)]
pub struct Size {
    pub lines: u32,
    pub is_binary: bool,
    /// It has a "do not edit" header.
    pub is_generated: bool,
    pub measures: Result<Measures, Limit>,
}

impl Facts {
    /// The size of each file, in order.
    pub fn sizes(&self, files: &[(String, Id)]) -> Vec<Size> {
        let keys: Vec<Key> = files
            .iter()
            .map(|(path, blob)| Key::new("size", &(blob, syntax::dialect(path))))
            .collect();
        let stored = self.store.get_all::<Size>(&keys);
        self.progress
            .expect(stored.iter().filter(|size| size.is_none()).count());
        let complete = |((stored, key), (path, blob)): ((Option<Size>, &Key), &(String, Id))| {
            stored.unwrap_or_else(|| {
                let size = self.size(path, *blob);
                if !size
                    .measures
                    .as_ref()
                    .is_err_and(|limit| is_passing(*limit))
                {
                    self.store.put(key, Keep::Always, &size);
                }
                self.progress.advance();
                size
            })
        };
        stored
            .into_par_iter()
            .zip(&keys)
            .zip(files)
            .with_max_len(4)
            .map(complete)
            .collect()
    }

    fn size(&self, path: &str, blob: Id) -> Size {
        let text = match self.text(Some(blob)) {
            Ok(text) => text,
            Err(limit) => {
                return Size {
                    lines: 0,
                    is_binary: false,
                    is_generated: false,
                    measures: Err(limit),
                };
            }
        };
        let is_binary = text[..text.len().min(BINARY_PROBE)].contains(&0);
        let measures = guarded(|| syntax::measure(path, &text)).unwrap_or(Err(Limit::Failed));
        Size {
            lines: measures
                .as_ref()
                .map_or_else(|_| Lines::new(&text).count(), |measures| measures.lines),
            is_binary,
            is_generated: syntax::is_generated(path, &text),
            measures,
        }
    }
}
