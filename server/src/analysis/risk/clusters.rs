//! Joins coupled pairs into groups: if `a` changes with `b` and `b` with `c`, the three are one.
//!
//! Two files or functions are *coupled* if they usually change together. A pair's *support* is the
//! number of commits that changed both, and its *confidence* is their share of the first one's
//! commits.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use super::coupling::{CoupledCode, CouplingGraph};
use crate::paths;

/// A larger cluster lists only its most coupled members, to stay readable.
const MAX_LISTED_MEMBERS: usize = 20;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cluster {
    pub members: Vec<CoupledCode>,
    /// How many members it has, listed or not.
    pub size: usize,
    /// Those of its strongest pair.
    pub support: usize,
    pub confidence: f64,
}

/// The clusters that have a member in `folder`, the strongest first.
pub fn clusters_within(graph: &CouplingGraph<'_>, folder: &str) -> Vec<Cluster> {
    let neighbours = neighbours(graph);
    let mut clusters = Vec::new();
    for mut group in connected_groups(&neighbours) {
        let reaches_folder = group
            .iter()
            .any(|vertex| paths::is_within(graph.path(*vertex), folder));
        if !reaches_folder {
            continue;
        }
        group.sort_by_key(|vertex| (Reverse(neighbours[*vertex].len()), *vertex));
        if let Some(cluster) = cluster_of(graph, &group) {
            clusters.push(cluster);
        }
    }
    clusters.sort_by_key(|cluster| Reverse((cluster.support, cluster.size)));
    clusters
}

/// For each vertex, the other end of each edge from or to it. A mutual partner is listed twice.
fn neighbours(graph: &CouplingGraph<'_>) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); graph.vertex_count()];
    for vertex in 0..graph.vertex_count() {
        for edge in graph.edges_from(vertex) {
            neighbours[vertex].push(edge.to);
            neighbours[edge.to].push(vertex);
        }
    }
    neighbours
}

/// The connected components. A vertex without neighbours is a group of its own.
fn connected_groups(neighbours: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    let mut is_grouped = vec![false; neighbours.len()];
    for first in 0..neighbours.len() {
        if is_grouped[first] {
            continue;
        }
        let mut group = Vec::new();
        let mut pending = vec![first];
        while let Some(vertex) = pending.pop() {
            if is_grouped[vertex] {
                continue;
            }
            is_grouped[vertex] = true;
            group.push(vertex);
            pending.extend(&neighbours[vertex]);
        }
        groups.push(group);
    }
    groups
}

/// `group` has its most coupled members first. A group without an edge is no cluster.
fn cluster_of(graph: &CouplingGraph<'_>, group: &[usize]) -> Option<Cluster> {
    // At equal support, the vertex with fewer commits has the higher confidence.
    let strongest = *group.iter().max_by_key(|&&vertex| {
        let commits = graph.commit_count(vertex);
        (best_support(graph, vertex), Reverse(commits))
    })?;
    let support = best_support(graph, strongest)?;
    let listed = group.iter().take(MAX_LISTED_MEMBERS);
    Some(Cluster {
        members: listed.map(|vertex| graph.code(*vertex)).collect(),
        size: group.len(),
        support,
        confidence: graph.confidence(strongest, support),
    })
}

fn best_support(graph: &CouplingGraph<'_>, vertex: usize) -> Option<usize> {
    graph.edges_from(vertex).first().map(|edge| edge.support)
}
