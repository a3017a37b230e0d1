//! Words the hint that a change leaves out a file that usually goes with it.

use crate::analysis::risk::MissingPartner;
use crate::model::text::percent;

/// For example, "tax.py was in 6 of the commits to pay.py (75%)."
pub fn sentence(missing: &MissingPartner) -> String {
    let partner = &missing.partner;
    format!(
        "{} was in {} of the commits to {} ({}).",
        partner.member.path,
        partner.support,
        missing.changes_with,
        percent(partner.confidence)
    )
}
