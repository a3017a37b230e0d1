//! The shape of a change to one file: by config, by attributes, by its name, and last by its contents.

use std::sync::Arc;

use super::{Scope, paths_by_name};
use crate::model::{Change, Delta, Shape};

impl Scope {
    pub fn is_ignored(&self, path: &str) -> bool {
        self.config.paths.ignore.matches(path)
    }

    /// The shape by path alone, and whether a "do not edit" header may still overrule it.
    fn judge_path(&self, path: &str) -> (Shape, bool) {
        if let Some(shape) = self.config.shapes.of(path) {
            return (shape, false);
        }
        match self.attributes(path) {
            (Some(true), _) => (Shape::Generated, false),
            (_, Some(true)) => (Shape::DocOnly, false),
            (generated, documentation) => {
                let shape = paths_by_name::shape(path, generated.is_none(), documentation.is_none());
                (shape, generated.is_none())
            }
        }
    }

    /// What any change to this file is, at most: `CodeFix` for product code.
    pub fn path_shape(&self, path: &str) -> Shape {
        self.judge_path(path).0
    }

    /// Whether a "do not edit" header makes this file generated; the config and attributes can say otherwise.
    pub fn heeds_header(&self, path: &str) -> bool {
        self.judge_path(path).1
    }

    /// Whether fixes to this file can count.
    pub fn is_product(&self, path: &str) -> bool {
        self.path_shape(path) == Shape::CodeFix && !self.is_ignored(path)
    }

    /// Whether a change is to the contents of a product file.
    pub fn is_product_change(&self, change: &Change) -> bool {
        change.old != change.new && !change.is_link && self.is_product(&change.path)
    }

    /// What a change is only in, with the symbols that it touched. Only product files are read.
    pub fn examine(&self, change: &Change) -> Arc<Delta> {
        match self.judge_path(&change.path) {
            (Shape::CodeFix, heed_header) => self.facts.delta(change, heed_header),
            _ if change.old == change.new => Arc::new(Delta::bare(Shape::Empty, None)),
            (shape, _) => Arc::new(Delta::bare(shape, None)),
        }
    }

    /// Every product file of the head, with its blob; empty when its trees are missing.
    pub fn product_files(&self) -> Vec<(String, crate::model::Id)> {
        let mut files = self.head.as_ref().and_then(|head| self.repo().files(head.tree)).unwrap_or_default();
        files.retain(|(path, _)| self.is_product(path));
        files
    }
}
