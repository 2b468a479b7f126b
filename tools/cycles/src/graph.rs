//! The dependency graph of sibling modules, and its cycles.

use std::fmt;

use petgraph::Directed;
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::GraphMap;

use crate::resolve::list_reached_modules;
use crate::tree::{ModuleId, ModuleTree, Reference};

/// A strongly connected set of sibling modules.
pub struct Cycle {
    /// The modules' paths, sorted.
    pub modules: Vec<String>,
    /// A description of each dependency among them, with the first reference that causes it.
    dependencies: Vec<String>,
}

impl fmt::Display for Cycle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "import cycle among {}", self.modules.join(", "))?;
        self.dependencies.iter().try_for_each(|dependency| write!(f, "\n  {dependency}"))
    }
}

/// Returns the cycles at every depth of `tree`.
pub fn find_cycles(tree: &ModuleTree) -> Vec<Cycle> {
    let graph = build_graph(tree);
    let describe_component = |component: Vec<ModuleId>| {
        let mut modules: Vec<_> = component.iter().map(|&id| tree.format_path(id)).collect();
        modules.sort();
        let edges = graph
            .all_edges()
            .filter(|(source, target, _)| component.contains(source) && component.contains(target));
        let dependencies = edges.map(|(source, target, reference)| {
            let [source, target] = [source, target].map(|id| &tree.modules[id].name);
            format!(
                "{source} -> {target}: {} in {}",
                reference.segments.join("::"),
                reference.file.display()
            )
        });
        Cycle { modules, dependencies: dependencies.collect() }
    };
    tarjan_scc(&graph)
        .into_iter()
        .filter(|component| component.len() > 1)
        .map(describe_component)
        .collect()
}

/// Returns the graph whose edges join the siblings at which a reference's source and target diverge.
fn build_graph(
    tree: &ModuleTree,
) -> GraphMap<ModuleId, &Reference, Directed, std::hash::RandomState> {
    let mut graph = GraphMap::default();
    for (id, module) in tree.modules.iter().enumerate() {
        let source_ancestors = tree.list_ancestors(id);
        for reference in &module.references {
            for target in list_reached_modules(tree, id, reference) {
                let mut pairs = source_ancestors.iter().copied().zip(tree.list_ancestors(target));
                if let Some((source, target)) = pairs.find(|(source, target)| source != target)
                    && !graph.contains_edge(source, target)
                {
                    graph.add_edge(source, target, reference);
                }
            }
        }
    }
    graph
}
