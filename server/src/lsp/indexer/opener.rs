//! Opens a repository as it is now, with the last config that worked.

use std::path::Path;
use std::sync::Arc;

use tower_lsp_server::ls_types::MessageType;

use crate::config::Config;
use crate::facts::Facts;
use crate::git::Repo;
use crate::lsp::session::Session;
use crate::view::Scope;

#[derive(Default)]
pub struct Opener {
    last_good: Option<Arc<Config>>,
    /// What the user has been told is wrong with the config.
    complaint: Option<String>,
}

impl Opener {
    pub fn open(&mut self, session: &Session, root: &Path) -> Result<Scope, String> {
        let options = session.state().settings.options(&session.flags);
        let repo = Repo::discover(root).map_err(|error| format!("{error:#}"))?;
        let facts = Arc::new(Facts::open(repo, options.cache_dir.as_deref()));
        let with = |config: Arc<Config>| Scope::new(facts.clone(), config, &options);
        let fault = match Scope::read_config(&facts.repo).map(Arc::new).and_then(with) {
            Ok(scope) => {
                (self.last_good, self.complaint) = (Some(scope.config.clone()), None);
                return Ok(scope);
            }
            Err(fault) => format!("{fault:#}"),
        };
        let scope = with(self.last_good.clone().unwrap_or_default()).map_err(|_| fault.clone())?;
        if self.complaint.as_ref() != Some(&fault) {
            let kept = if self.last_good.is_some() {
                "last good"
            } else {
                "default"
            };
            let complaint = format!(
                "{fault}. Until that is mended, {} is counted with the {kept} settings.",
                root.display()
            );
            session.state().editor.tell(MessageType::ERROR, &complaint);
            self.complaint = Some(fault);
        }
        Ok(scope)
    }
}
