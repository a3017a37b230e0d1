//! The checks of the set-up, for a terminal.

use super::table::{Heading, Table};
use crate::analysis::doctor::Diagnosis;

pub fn text(diagnosis: &Diagnosis) -> String {
    let mut table = Table::new([
        Heading::Left("check"),
        Heading::Left("status"),
        Heading::Left("detail"),
    ]);
    for check in &diagnosis.checks {
        table.add_row([
            check.name.to_owned(),
            check.status.to_string(),
            check.detail.clone(),
        ]);
    }
    table.text()
}
