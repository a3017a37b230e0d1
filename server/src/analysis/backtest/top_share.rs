//! The share of later fixes that the top of a ranking holds.

/// A file or function, as a ranking sees it.
pub struct RankedItem {
    pub score: f64,
    /// What reading it costs: 1 to count files, or its lines.
    pub cost: f64,
    pub later_fixes: f64,
}

/// Reads the items from the highest score down until `share_of_cost` of their whole cost is spent,
/// and gives the share of the fixes that were met. It is `None` without fixes.
///
/// Items of one score are read as one, so that no ranking gains from the order of paths. What
/// straddles the edge counts in proportion: with 10 lines left, 40 lines with 2 fixes give 0.5.
pub fn share_of_fixes_at_top(mut items: Vec<RankedItem>, share_of_cost: f64) -> Option<f64> {
    let all_fixes = total_fixes(&items);
    if all_fixes == 0.0 {
        return None;
    }
    let mut budget = share_of_cost * total_cost(&items);
    items.sort_by(|a, b| b.score.total_cmp(&a.score));

    let mut found = 0.0;
    for tied in items.chunk_by(|a, b| a.score == b.score) {
        let cost = total_cost(tied);
        let part_read = if cost > budget { budget / cost } else { 1.0 };
        found += total_fixes(tied) * part_read;
        budget = (budget - cost).max(0.0);
    }
    Some(found / all_fixes)
}

fn total_fixes(items: &[RankedItem]) -> f64 {
    items.iter().map(|item| item.later_fixes).sum()
}

fn total_cost(items: &[RankedItem]) -> f64 {
    items.iter().map(|item| item.cost).sum()
}
