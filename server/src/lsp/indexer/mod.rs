//! One thread for each repository: it keeps the view current, and hands it to the documents.

mod handover;
mod opener;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::editor::Task;
use super::repository::Standing;
use super::session::Session;
use crate::model::{AsOf, Completeness, DAY, now};
use crate::store::Key;
use crate::threads::{self, guarded};
use crate::view::{History, Scope, View};
use handover::Handover;
use opener::Opener;

/// How long the first build waits for the editor to say which files are open.
const FIRST_FILES: Duration = Duration::from_millis(100);
/// How long open files wait for a build that is expected to be short.
const PATIENCE: Duration = Duration::from_millis(300);
/// A history of fewer commits is read whole about as soon as for one file.
const SMALL_HISTORY: usize = 100;
/// Hints follow typing after this pause.
const PAUSE: Duration = Duration::from_millis(60);
/// The longest time, in seconds, that the counts of files which are not open go without ageing.
const AGEING: i64 = 300;
const BUG: &str = "fixlens hit a bug of its own here; run `RUST_BACKTRACE=1 fixlens index` and report what it prints.";

pub enum Wake {
    /// HEAD, the config or the settings may have changed.
    Refresh,
    Opened,
    Edited,
    /// `None` if the build panicked.
    Built(Option<Box<View>>),
    Stop,
}

/// A full build under way on another thread.
struct Build {
    scope: Scope,
    key: Key,
    /// When open files stop waiting for it.
    patience: Option<Instant>,
}

struct Indexer {
    handover: Handover,
    opener: Opener,
    wakes: Receiver<Wake>,
    shown: Option<(Key, View)>,
    build: Option<Build>,
    task: Option<Task>,
    is_outdated: bool,
    typing_until: Option<Instant>,
    /// When a number changes by age alone.
    ages_at: Option<i64>,
}

pub fn start(session: Arc<Session>, root: PathBuf) -> Arc<Sender<Wake>> {
    let (sender, wakes) = channel();
    let sender = Arc::new(sender);
    let indexer = Indexer {
        handover: Handover {
            session,
            root,
            sender: sender.clone(),
        },
        opener: Opener::default(),
        wakes,
        shown: None,
        build: None,
        task: None,
        is_outdated: true,
        typing_until: None,
        ages_at: None,
    };
    threads::spawn(|| indexer.run());
    sender
}

/// All that the numbers of a view depend on, beside its key.
fn ages(view: &View) -> impl PartialEq + use<> {
    let clock = &view.scope.clock;
    let ages: Vec<_> = view.fixes().map(|fix| clock.age(fix.time)).collect();
    (
        ages,
        clock.as_of_date(),
        clock.window_days,
        view.is_stale(),
        view.completeness(),
    )
}

impl Indexer {
    fn run(mut self) {
        let deadline = Instant::now() + FIRST_FILES;
        let mut first =
            std::iter::from_fn(|| self.wakes.recv_timeout(deadline - Instant::now()).ok());
        let mut wake = first.find(|wake| !matches!(wake, Wake::Refresh));
        loop {
            for wake in wake
                .into_iter()
                .chain(self.wakes.try_iter())
                .collect::<Vec<_>>()
            {
                match wake {
                    Wake::Refresh | Wake::Opened => self.is_outdated = true,
                    Wake::Edited => self.typing_until = Some(Instant::now() + PAUSE),
                    Wake::Built(view) => self.finish_build(view),
                    Wake::Stop => return,
                }
            }
            if guarded(|| self.work()).is_none() {
                self.fail(BUG.to_owned());
            }
            wake = match self.next_deadline() {
                Some(deadline) => self.wakes.recv_timeout(deadline - Instant::now()).ok(),
                None => self.wakes.recv().ok(),
            };
        }
    }

    fn next_deadline(&self) -> Option<Instant> {
        let ageing = self
            .ages_at
            .map(|at| Instant::now() + Duration::from_secs((at - now()).clamp(0, AGEING) as u64));
        let patience = self.build.as_ref().and_then(|build| build.patience);
        [ageing, patience, self.typing_until]
            .into_iter()
            .flatten()
            .min()
    }

    fn work(&mut self) {
        self.is_outdated |= self.ages_at.take_if(|at| *at <= now()).is_some();
        if self.build.is_none() && std::mem::take(&mut self.is_outdated) {
            self.refresh();
        }
        if let Some(build) = &mut self.build {
            build.patience.take_if(|until| *until <= Instant::now());
            if build.patience.is_none() {
                self.handover.focus(&build.scope, true);
            }
        }
        self.typing_until.take_if(|until| *until <= Instant::now());
        if self.typing_until.is_none() {
            // During a build HEAD has moved, and a checkout would pass for an edit.
            self.handover.review(
                self.shown
                    .as_ref()
                    .filter(|_| self.build.is_none())
                    .map(|(_, view)| view),
            );
            self.plan_ageing();
        }
        if let Some(task) = self.task.take_if(|_| self.build.is_none()) {
            let _ = task.send(self.handover.message());
        }
    }

    fn plan_ageing(&mut self) {
        if self
            .shown
            .as_ref()
            .is_some_and(|(_, view)| view.scope.clock.as_of == AsOf::Now)
        {
            let (moment, times) = (now(), self.handover.fix_times());
            let wait = times
                .into_iter()
                .map(|time| (time - moment).rem_euclid(DAY) + 1)
                .fold(AGEING, i64::min);
            self.ages_at = Some(self.ages_at.unwrap_or(i64::MAX).min(moment + wait));
        }
    }

    fn refresh(&mut self) {
        let scope = match self
            .opener
            .open(&self.handover.session, &self.handover.root)
        {
            Ok(scope) => scope,
            Err(why) => return self.fail(why),
        };
        let key = scope.key("view", &());
        let same = self
            .shown
            .as_ref()
            .filter(|(shown, _)| *shown == key)
            .map(|(_, view)| view);
        let kept = same
            .filter(|view| view.completeness() != Completeness::Partial)
            .map(|view| {
                let mut view = view.clone();
                view.scope = scope.clone();
                view
            });
        let known = kept.or_else(|| View::stored(&scope));
        let is_news = same
            .zip(known.as_ref())
            .is_none_or(|(old, new)| ages(old) != ages(new));
        if self.task.is_none() && (known.is_none() || self.shown.is_none()) {
            self.task = Some(
                self.handover
                    .session
                    .state()
                    .editor
                    .start_task(scope.facts.progress.clone()),
            );
        }
        match known {
            Some(view) => self.show(key, view, is_news),
            None => self.start_build(key, scope),
        }
    }

    fn start_build(&mut self, key: Key, scope: Scope) {
        let is_first = self.shown.is_none();
        if is_first {
            self.handover.stand(Standing::Indexing(Default::default()));
        }
        let is_long = is_first
            && !View::is_warm(&scope)
            && History::of(&scope).commits().len() >= SMALL_HISTORY;
        if is_long {
            self.handover.focus(&scope, false);
            self.handover.review(None);
        }
        let (sender, own) = (self.handover.sender.clone(), scope.clone());
        threads::spawn(move || {
            threads::lower_priority();
            let _ = sender.send(Wake::Built(guarded(|| Box::new(View::of(own)))));
        });
        self.build = Some(Build {
            scope,
            key,
            patience: (is_first && !is_long).then(|| Instant::now() + PATIENCE),
        });
    }

    fn finish_build(&mut self, view: Option<Box<View>>) {
        match (self.build.take(), view) {
            (Some(build), Some(view)) => self.show(build.key, *view, true),
            _ => self.fail(BUG.to_owned()),
        }
    }

    fn show(&mut self, key: Key, view: View, is_news: bool) {
        let before = self.shown.replace((key, view.clone()));
        if is_news {
            self.handover.show(&view);
        } else {
            self.handover.swap(&view);
        }
        if before.is_some_and(|(_, old)| old.scope.config.source != view.scope.config.source) {
            self.handover.session.pages.rewrite(&view);
        }
        view.scope.facts.rest();
        if is_news {
            threads::return_memory();
        }
    }

    fn fail(&mut self, why: String) {
        self.shown = None;
        self.handover.stand(Standing::Unavailable(why));
    }
}
