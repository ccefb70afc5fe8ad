//! What a group of test files does in the default order, and how another run differs from that.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::controlled::{Declared, Epoch, Mark, TestEvent, TestKey};
use crate::explore::run::Run;
use crate::explore::{Ending, Failure, Gap};

/// The index of the node that stands for the whole process.
pub(super) const ROOT: usize = 0;

/// The name of the difference that a test makes by passing.
pub(super) const PASSES: &str = "Passes";

/// A test, a suite, or the root.
pub(super) struct Node {
    /// `None` for the root.
    pub(super) declared: Option<Declared>,
    pub(super) parent: usize,
    /// The index of the mark at which it ended.
    pub(super) end: Option<usize>,
    /// What was refused or out of control while it, and nothing inside it, ran.
    pub(super) outsider: Option<Gap>,
}

pub(super) struct Baseline {
    /// In the order in which they started.
    pub(super) nodes: Vec<Node>,
    by_key: FxHashMap<TestKey, usize>,
    pub(super) marks: Vec<Mark>,
    /// For each number of marks passed, the innermost nodes that are then running.
    pub(super) running: Vec<Vec<usize>>,
    /// The errors that no test was blamed for.
    pub(super) strays: Vec<Failure>,
    pub(super) ending: Ending,
    pub(super) epoch: Epoch,
    pub(super) has_drawn: bool,
}

fn strays_of(run: &Run) -> impl Iterator<Item = &Failure> {
    run.failures.iter().filter(|failure| !failure.names_a_test())
}

impl Baseline {
    pub(super) fn new(survey: &Run) -> Self {
        let mut this = Self {
            nodes: vec![Node { declared: None, parent: ROOT, end: None, outsider: None }],
            by_key: FxHashMap::default(),
            marks: survey.marks.clone(),
            running: vec![vec![ROOT]],
            strays: strays_of(survey).cloned().collect(),
            ending: survey.ending,
            epoch: survey.epoch,
            has_drawn: survey.has_drawn,
        };
        let mut running = vec![ROOT];
        for (index, mark) in survey.marks.iter().enumerate() {
            if let TestEvent::Started(test) = &mark.event {
                let parent = this.node_of(test.parent);
                running.push(this.nodes.len());
                this.by_key.insert(test.key, this.nodes.len());
                this.nodes.push(Node { declared: Some(test.clone()), parent, end: None, outsider: None });
            } else {
                let node = this.node_of(mark.event.ended());
                this.nodes[node].end = Some(index);
                running.retain(|&other| other != node || node == ROOT);
            }
            this.running.push(this.innermost(&running));
        }
        for (marks, gap) in &survey.outsiders {
            for &node in &this.running[*marks] {
                this.nodes[node].outsider.get_or_insert_with(|| gap.clone());
            }
        }
        this
    }

    /// The root stands for any test that the default order does not have.
    pub(super) fn node_of(&self, key: Option<TestKey>) -> usize {
        key.and_then(|key| self.by_key.get(&key)).copied().unwrap_or(ROOT)
    }

    pub(super) fn key_of(&self, node: usize) -> Option<TestKey> {
        self.nodes[node].declared.as_ref().map(|declared| declared.key)
    }

    /// The node and those around it, from the inside out.
    pub(super) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != ROOT).then(|| self.nodes[node].parent))
    }

    /// The names of the suites around a node, and its own.
    pub(super) fn path(&self, node: usize) -> Vec<String> {
        let names = self.lineage(node).filter_map(|node| Some(self.nodes[node].declared.as_ref()?.name.clone()));
        let mut path: Vec<_> = names.collect();
        path.reverse();
        path
    }

    pub(super) fn is_test(&self, node: usize) -> bool {
        self.nodes[node].declared.as_ref().is_some_and(|declared| !declared.is_suite)
    }

    fn innermost(&self, nodes: &[usize]) -> Vec<usize> {
        let parents: FxHashSet<_> =
            nodes.iter().filter(|&&node| node != ROOT).map(|&node| self.nodes[node].parent).collect();
        nodes.iter().copied().filter(|node| !parents.contains(node)).collect()
    }

    /// How it ended, if it did.
    pub(super) fn result(&self, node: usize) -> Option<&TestEvent> {
        self.nodes[node].end.map(|end| &self.marks[end].event)
    }

    pub(super) fn failure(&self, node: usize) -> Option<&Failure> {
        if let Some(TestEvent::Failed(_, failure)) = self.result(node) { Some(failure) } else { None }
    }

    /// What a run did that the default order does not. `awaited` are the tests that it was to see to their end.
    pub(super) fn differences(&self, run: &Run, awaited: &[TestKey]) -> Vec<Failure> {
        let mut differences = Vec::new();
        let mut unfinished: Vec<_> = awaited.iter().map(|&key| self.node_of(Some(key))).collect();
        for Mark { event, .. } in &run.marks {
            let node = self.node_of(if let TestEvent::Started(test) = event { Some(test.key) } else { event.ended() });
            unfinished.retain(|&other| other != node);
            let test = self.key_of(node);
            match (event, self.failure(node)) {
                (TestEvent::Started(_), _) if node != ROOT => unfinished.push(node),
                (TestEvent::Failed(_, failure), None) => differences.push(Failure { test, ..failure.clone() }),
                (TestEvent::Passed(_), Some(_)) => differences.push(Failure::plain(PASSES, String::new(), test)),
                _ => {}
            }
        }
        let is_new = |stray: &&Failure| self.strays.iter().all(|known| known.way() != stray.way());
        differences.extend(strays_of(run).filter(is_new).cloned());
        // How much time a run is given says nothing about the test.
        if run.has_left_scope || run.ending == Ending::TimedOut {
            return differences;
        }
        let cut_off = self.innermost(&unfinished).into_iter().filter(|&node| self.nodes[node].end.is_some());
        differences.extend(cut_off.map(|node| unfinished_failure(run.ending, self.key_of(node))));
        if differences.is_empty() && run.ending != self.ending {
            differences.push(unfinished_failure(run.ending, None));
        }
        differences
    }
}

/// The failure of a test, or of the whole process, that this ending has brought about.
pub(super) fn unfinished_failure(ending: Ending, test: Option<TestKey>) -> Failure {
    let text = ending.to_string();
    match text.strip_prefix("hangs: ") {
        Some(how) => Failure::plain("Hangs", how.to_owned(), test),
        None => Failure::plain("The process ends", text, test),
    }
}
