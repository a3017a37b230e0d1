//! Finds the files or functions that change together.
//!
//! If `a` changed in 4 commits and `b` in 3 of them, then `b` is a *partner* of `a` with *support*
//! 3 and *confidence* 0.75. That has a direction: if `b` changed in 30 commits, `a` is no partner
//! of it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::file_log::FileLog;
use super::location::CodeLocation;
use crate::analysis::rounding::rounded;
use crate::history::Scope;
use crate::ledger::Activity;
use crate::model::Symbol;
use crate::verdicts::FilesToRead;

/// A commit that changes more functions than this says nothing about any two of them.
const MAX_FUNCTIONS_IN_COMMIT: usize = 50;
/// Files need no such limit, because the file log leaves out commits to very many files.
const MAX_FILES_IN_COMMIT: usize = usize::MAX;

/// The code that changed often in the window, with an edge from each piece to its partners.
pub struct CouplingGraph<'a> {
    /// Sorted by location.
    vertices: Vec<CouplingVertex<'a>>,
    /// The edges from each vertex, those with the most support first.
    edges: Vec<Vec<CouplingEdge>>,
}

struct CouplingVertex<'a> {
    location: CodeLocation<'a>,
    function: Option<&'a Symbol>,
    /// The commits that changed it, each as a number that is the same throughout the graph.
    commits: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct CouplingEdge {
    /// The partner's vertex.
    pub to: usize,
    pub support: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Partner {
    #[serde(flatten)]
    pub member: CoupledCode,
    /// The commits that changed both.
    pub support: usize,
    /// The share of the first one's commits that also changed this partner.
    pub confidence: f64,
}

/// A file, or a function of it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Member")]
pub struct CoupledCode {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// The qualified name as the language writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
}

impl<'a> CouplingGraph<'a> {
    /// Only the partners of the `wanted` files are right, since only their releases are left out.
    pub fn of_files(scope: &Scope, log: &'a FileLog, wanted: FilesToRead<'_>) -> CouplingGraph<'a> {
        let releases = log.releases_in_window(scope, wanted);
        let mut vertices = Vec::new();
        for (path, edits) in log.edits_by_file() {
            let mut commits = Vec::new();
            for &index in edits {
                let commit = &log.commits()[index as usize];
                if scope.clock.in_window(commit.time) && !releases.contains(&commit.id) {
                    commits.push(index);
                }
            }
            vertices.push(CouplingVertex {
                location: CodeLocation::file(path),
                function: None,
                commits,
            });
        }
        CouplingGraph::connect(scope, vertices, MAX_FILES_IN_COMMIT)
    }

    pub fn of_functions(scope: &Scope, activity: &'a Activity) -> CouplingGraph<'a> {
        let mut vertices = Vec::new();
        for (path, file) in &activity.files {
            for (&position, function) in &file.symbols {
                let symbol = &function.symbol;
                if !symbol.kind.is_callable() {
                    continue;
                }
                let mut commits = Vec::new();
                for &index in &function.commits {
                    let commit = &activity.commits[index as usize];
                    if scope.clock.in_window(commit.time) {
                        commits.push(index);
                    }
                }
                vertices.push(CouplingVertex {
                    location: CodeLocation::function(path, position),
                    function: Some(symbol),
                    commits,
                });
            }
        }
        CouplingGraph::connect(scope, vertices, MAX_FUNCTIONS_IN_COMMIT)
    }

    /// Finds the edges. A commit that changed more than `max_in_commit` vertices supports none.
    fn connect(
        scope: &Scope,
        mut vertices: Vec<CouplingVertex<'a>>,
        max_in_commit: usize,
    ) -> CouplingGraph<'a> {
        let min_support = scope.config.risk.coupling_support.get();
        let min_confidence = scope.config.risk.coupling_confidence.get();
        vertices.retain(|vertex| vertex.commits.len() >= min_support as usize);

        let mut changed_by_commit: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        for (index, vertex) in vertices.iter().enumerate() {
            for commit in &vertex.commits {
                changed_by_commit.entry(*commit).or_default().push(index);
            }
        }
        changed_by_commit.retain(|_, changed| changed.len() <= max_in_commit);

        let mut edges = Vec::with_capacity(vertices.len());
        for (index, vertex) in vertices.iter().enumerate() {
            let support_for_confidence = min_confidence * vertex.commits.len() as f64;
            let needed = f64::from(min_support).max(support_for_confidence);
            edges.push(find_edges(
                index,
                &vertex.commits,
                &changed_by_commit,
                needed,
            ));
        }
        CouplingGraph { vertices, edges }
    }

    /// What usually changes when the code at `location` does, the most usual first.
    pub fn partners(&self, location: CodeLocation<'_>) -> Vec<Partner> {
        let found = self
            .vertices
            .binary_search_by(|vertex| vertex.location.cmp(&location));
        let Ok(vertex) = found else {
            return Vec::new();
        };
        self.edges[vertex]
            .iter()
            .map(|edge| Partner {
                member: self.code(edge.to),
                support: edge.support,
                confidence: self.confidence(vertex, edge.support),
            })
            .collect()
    }

    /// Vertices are numbered from 0.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// Those with the most support come first.
    pub fn edges_from(&self, vertex: usize) -> &[CouplingEdge] {
        &self.edges[vertex]
    }

    pub fn path(&self, vertex: usize) -> &str {
        self.vertices[vertex].location.path
    }

    pub fn code(&self, vertex: usize) -> CoupledCode {
        let function = self.vertices[vertex].function;
        CoupledCode {
            path: self.path(vertex).to_owned(),
            symbol: function.map(|function| function.qualified_name.clone()),
            display_name: function.map(|function| function.display_name().to_owned()),
        }
    }

    pub fn commit_count(&self, vertex: usize) -> usize {
        self.vertices[vertex].commits.len()
    }

    /// The confidence of an edge from `vertex` that has this support.
    pub fn confidence(&self, vertex: usize, support: usize) -> f64 {
        rounded(support as f64 / self.commit_count(vertex) as f64)
    }
}

/// The edges from `vertex` to all others that changed in at least `needed` of its `commits`.
fn find_edges(
    vertex: usize,
    commits: &[u32],
    changed_by_commit: &FxHashMap<u32, Vec<usize>>,
    needed: f64,
) -> Vec<CouplingEdge> {
    // Another vertex is listed once for each commit that it shares, so its support is its count.
    let mut others: Vec<usize> = Vec::new();
    for commit in commits {
        if let Some(changed) = changed_by_commit.get(commit) {
            others.extend(changed.iter().filter(|other| **other != vertex));
        }
    }
    others.sort_unstable();

    let mut edges = Vec::new();
    for same_vertex in others.chunk_by(|a, b| a == b) {
        let support = same_vertex.len();
        if support as f64 >= needed {
            edges.push(CouplingEdge {
                to: same_vertex[0],
                support,
            });
        }
    }
    edges.sort_by_key(|edge| Reverse(edge.support));
    edges
}
