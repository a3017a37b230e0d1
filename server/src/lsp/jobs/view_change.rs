//! Tidies up after a repository's view (its fixes and their counts) has been replaced: saves the
//! index and frees memory.

use crate::ledger::View;
use crate::threads;

pub struct ViewChangeJob {
    pub old: Option<View>,
    pub new: Option<View>,
    pub has_new_numbers: bool,
}

impl ViewChangeJob {
    pub fn run(mut self) {
        if let Some(new) = &self.new {
            new.scope.facts.save_and_free_memory();
        }
        self.old = None; // Its memory must be free before it can be returned to the system.
        if self.has_new_numbers {
            threads::return_memory();
        }
    }
}
