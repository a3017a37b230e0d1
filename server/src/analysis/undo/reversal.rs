//! Compares one fix with one edit, and says where the edit reverses it.

use super::fate::{RegionEdits, is_undone};
use super::functions::{CodeChange, compare};
use super::moved::{NetLoss, is_moved_back};
use super::regions::{AlignedCode, Region};
use super::replaced::is_replaced;
use super::restore::{are_near, lines_of_regions};
use super::significance::{UndoneSize, is_significant};
use crate::diff::Hunk;
use crate::model::Symbol;

pub struct Reversal {
    /// The lines of the base and of the edited text, in order. There is at least one.
    pub hunks: Vec<Hunk>,
    /// The display name of the first function among them.
    pub function: Option<String>,
}

/// `outline` is that of the base, and `net_loss` that of the whole change.
pub fn find_reversal(
    fix: &CodeChange<'_>,
    edit: &CodeChange<'_>,
    outline: &[Symbol],
    net_loss: &NetLoss,
) -> Option<Reversal> {
    let mut reversal = Reversal {
        hunks: Vec::new(),
        function: None,
    };
    let mut size = UndoneSize::default();
    for compared in compare(fix, edit, outline) {
        let code = &compared.code;
        let mut regions = undone_regions(code, net_loss);
        // A constant or a field that a fix added serves its functions, which come first here.
        if compared.function.is_none() && size.terms == 0 && !fix.kept_functions().is_empty() {
            regions.retain(|region| !RegionEdits::of(code, region).fix_removed.is_empty());
        }
        if regions.is_empty() {
            continue;
        }
        let sizes = regions
            .iter()
            .map(|region| RegionEdits::of(code, region).reversed_size());
        let terms: usize = sizes.sum();
        size.terms += terms;
        if compared.function.is_some() && regions.len() == code.regions.len() {
            size.in_whole_function = size.in_whole_function.max(terms);
        }
        for hunk in lines_of_regions(edit, code, &regions) {
            // A nested function is compared by itself, and as part of the one around it.
            if !reversal.hunks.iter().any(|known| are_near(known, &hunk)) {
                reversal.hunks.push(hunk);
            }
        }
        reversal.function = reversal.function.or(compared.function);
    }
    if reversal.hunks.is_empty() || !is_significant(fix, &size) {
        return None;
    }
    reversal.hunks.sort_by_key(|hunk| hunk.new.start);
    Some(reversal)
}

fn undone_regions<'a>(code: &'a AlignedCode, net_loss: &NetLoss) -> Vec<&'a Region> {
    let mut reversed: Vec<&Region> = code.regions.iter().collect();
    reversed.retain(|region| is_undone(code, region));
    let mut undone = reversed.clone();
    undone.retain(|region| {
        is_moved_back(code, region, &reversed)
            || !(net_loss.is_moved(code, region) || is_replaced(code, region))
    });
    undone
}
