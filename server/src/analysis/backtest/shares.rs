//! The share of later fixes that the top of a ranking holds.

/// A file or function, as a ranking sees it.
#[derive(Clone, Copy)]
pub struct Ranked {
    pub score: f64,
    /// What reading it costs: 1 to count files, or its lines.
    pub cost: f64,
    pub later_fixes: f64,
}

/// The share of the fixes in the best `part` of the cost; `None` without fixes.
///
/// What straddles the edge counts in proportion, and so do ties: no ranking gains from the order of paths.
pub fn held(mut items: Vec<Ranked>, part: f64) -> Option<f64> {
    let sums = |items: &[Ranked]| {
        items.iter().fold((0.0, 0.0), |sum, item| {
            (sum.0 + item.cost, sum.1 + item.later_fixes)
        })
    };
    let (all_cost, all_fixes) = sums(&items);
    items.sort_by(|a, b| b.score.total_cmp(&a.score));
    let (mut budget, mut found) = (part * all_cost, 0.0);
    for (cost, fixes) in items.chunk_by(|a, b| a.score == b.score).map(sums) {
        found += fixes * if cost > budget { budget / cost } else { 1.0 };
        budget = (budget - cost).max(0.0);
    }
    (all_fixes > 0.0).then(|| found / all_fixes)
}
