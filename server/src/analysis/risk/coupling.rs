//! Files or functions that change together.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::footprints::Footprints;
use super::rounded;
use crate::history::Scope;
use crate::ledger::Activity;
use crate::model::text::percent;

/// A commit that changes more functions than this says nothing about any two of them.
const MAX_FUNCTIONS: usize = 50;
/// A larger cluster lists its most coupled members.
const MAX_MEMBERS: usize = 20;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Member {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Partner {
    #[serde(flatten)]
    pub member: Member,
    /// The commits that changed both.
    pub support: usize,
    /// The share of the first one's commits that also changed this partner.
    pub confidence: f64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Cluster {
    pub members: Vec<Member>,
    /// How many members it has, listed or not.
    pub size: usize,
    /// Those of its strongest pair.
    pub support: usize,
    pub confidence: f64,
}

/// A file, or the function at a line and column of it.
type Place<'a> = (&'a str, Option<(u32, u32)>);

struct Item<'a> {
    place: Place<'a>,
    name: Option<&'a str>,
    commits: Vec<u32>,
}

pub struct Couplings<'a> {
    /// Sorted by place.
    items: Vec<Item<'a>>,
    /// For each item, its partners' indexes with the commits that they share, most first.
    links: Vec<Vec<(usize, usize)>>,
}

impl<'a> Couplings<'a> {
    pub fn of_files(scope: &Scope, footprints: &'a Footprints) -> Couplings<'a> {
        let is_recent = |at: &u32| {
            footprints
                .get(&[*at])
                .any(|commit| scope.clock.in_window(commit.time))
        };
        let items = footprints.files.iter().map(|(path, trail)| Item {
            place: (path, None),
            name: None,
            commits: trail.edits.iter().copied().filter(is_recent).collect(),
        });
        Couplings::link(scope, items.collect(), usize::MAX)
    }

    pub fn of_functions(scope: &Scope, activity: &'a Activity) -> Couplings<'a> {
        let counts = |at: &u32| {
            activity
                .within(scope, &[*at])
                .any(|commit| !commit.is_sweep)
        };
        let items = activity.files.iter().flat_map(|(path, file)| {
            file.symbols
                .iter()
                .filter(|(_, (symbol, _))| symbol.kind.is_callable())
                .map(|(at, (symbol, commits))| {
                    let commits = commits.iter().copied().filter(counts).collect();
                    Item {
                        place: (path, Some(*at)),
                        name: Some(&symbol.qualified_name),
                        commits,
                    }
                })
        });
        Couplings::link(scope, items.collect(), MAX_FUNCTIONS)
    }

    fn link(scope: &Scope, mut items: Vec<Item<'a>>, most_in_commit: usize) -> Couplings<'a> {
        let (support, confidence) = (
            scope.config.risk.coupling_support.0,
            scope.config.risk.coupling_confidence.0,
        );
        let mut by_commit: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        items.retain(|item| item.commits.len() >= support as usize);
        for (index, item) in items.iter().enumerate() {
            item.commits
                .iter()
                .for_each(|commit| by_commit.entry(*commit).or_default().push(index));
        }
        by_commit.retain(|_, changed| changed.len() <= most_in_commit);
        let partners = |(index, item): (usize, &Item<'_>)| {
            let together = item
                .commits
                .iter()
                .filter_map(|commit| by_commit.get(commit))
                .flatten();
            let mut others: Vec<usize> =
                together.copied().filter(|other| *other != index).collect();
            others.sort_unstable();
            let needed = f64::from(support).max(confidence * item.commits.len() as f64);
            let shared = others
                .chunk_by(|a, b| a == b)
                .map(|run| (run[0], run.len()));
            let mut links: Vec<_> = shared
                .filter(|(_, shared)| *shared as f64 >= needed)
                .collect();
            links.sort_by_key(|(_, shared)| Reverse(*shared));
            links
        };
        Couplings {
            links: items.iter().enumerate().map(partners).collect(),
            items,
        }
    }

    fn member(&self, index: usize) -> Member {
        Member {
            path: self.items[index].place.0.to_owned(),
            symbol: self.items[index].name.map(str::to_owned),
        }
    }

    fn confidence(&self, index: usize, shared: usize) -> f64 {
        rounded(shared as f64 / self.items[index].commits.len() as f64)
    }

    /// What usually changes when this does, the most usual first.
    pub fn partners(&self, place: Place<'_>) -> Vec<Partner> {
        let Ok(index) = self.items.binary_search_by(|item| item.place.cmp(&place)) else {
            return Vec::new();
        };
        let partner = |&(other, support): &(usize, usize)| Partner {
            member: self.member(other),
            support,
            confidence: self.confidence(index, support),
        };
        self.links[index].iter().map(partner).collect()
    }

    /// The groups that pairs join into and that have a member in a `wanted` file, the strongest first.
    pub fn clusters(&self, wanted: impl Fn(&str) -> bool) -> Vec<Cluster> {
        let mut neighbours = vec![Vec::new(); self.items.len()];
        for (index, (other, _)) in self
            .links
            .iter()
            .enumerate()
            .flat_map(|(at, links)| links.iter().map(move |link| (at, link)))
        {
            neighbours[index].push(*other);
            neighbours[*other].push(index);
        }
        let (mut clusters, mut is_taken) = (Vec::new(), vec![false; self.items.len()]);
        for first in 0..self.items.len() {
            let (mut group, mut pending) = (Vec::new(), vec![first]);
            while let Some(index) = pending.pop() {
                if !std::mem::replace(&mut is_taken[index], true) {
                    group.push(index);
                    pending.extend(&neighbours[index]);
                }
            }
            if group.iter().any(|index| wanted(self.items[*index].place.0)) {
                group.sort_by_key(|index| (Reverse(neighbours[*index].len()), *index));
                clusters.extend(self.cluster(&group));
            }
        }
        clusters.sort_by_key(|cluster| Reverse((cluster.support, cluster.size)));
        clusters
    }

    fn cluster(&self, group: &[usize]) -> Option<Cluster> {
        let strongest = group
            .iter()
            .filter_map(|index| Some((*index, self.links[*index].first()?.1)));
        let (index, support) = strongest
            .max_by_key(|(index, shared)| (*shared, Reverse(self.items[*index].commits.len())))?;
        Some(Cluster {
            members: group
                .iter()
                .take(MAX_MEMBERS)
                .map(|index| self.member(*index))
                .collect(),
            size: group.len(),
            support,
            confidence: self.confidence(index, support),
        })
    }
}

/// A file that usually changes with one of a change's files, and is not in that change.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MissingPartner {
    #[serde(flatten)]
    pub partner: Partner,
    /// The changed file that it usually goes with.
    pub changes_with: String,
}

impl MissingPartner {
    pub fn sentence(&self) -> String {
        let Partner {
            member,
            support,
            confidence,
        } = &self.partner;
        format!(
            "{} was in {support} of the commits to {} ({}).",
            member.path,
            self.changes_with,
            percent(*confidence)
        )
    }
}

/// The usual partners of the `changed` files that are not among them, the most usual first.
pub fn missing_partners(scope: &Scope, changed: &[&str]) -> Vec<MissingPartner> {
    if changed.is_empty() {
        return Vec::new();
    }
    let footprints = Footprints::since(scope, scope.since());
    let couplings = Couplings::of_files(scope, &footprints);
    let of_file = |path: &&str| {
        let named = |partner| MissingPartner {
            partner,
            changes_with: (*path).to_owned(),
        };
        couplings
            .partners((path, None))
            .into_iter()
            .map(named)
            .collect::<Vec<_>>()
    };
    let mut missing: Vec<MissingPartner> = changed.iter().flat_map(of_file).collect();
    let strength = |one: &MissingPartner| (one.partner.confidence, one.partner.support);
    missing.sort_by(|a, b| {
        strength(b)
            .partial_cmp(&strength(a))
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    let mut named: rustc_hash::FxHashSet<String> =
        changed.iter().map(|path| (*path).to_owned()).collect();
    missing.retain(|one| named.insert(one.partner.member.path.clone()));
    missing
}
