//! A crate's modules, with the names that each binds and the paths that each mentions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// An index into [`ModuleTree::modules`].
pub type ModuleId = usize;

/// The crate's root module.
pub const ROOT: ModuleId = 0;

/// A path in a module's source code.
pub struct Reference {
    pub segments: Vec<String>,
    /// Whether the path is in a `use` declaration.
    pub is_import: bool,
    pub file: PathBuf,
}

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub parent: Option<ModuleId>,
    pub children: BTreeMap<String, ModuleId>,
    /// The names of the items that the module defines, other than modules.
    pub items: BTreeSet<String>,
    /// The paths that `use` declarations bind to each name. A name has several if it is imported
    /// in several blocks, namespaces or configurations.
    pub imports: BTreeMap<String, Vec<Vec<String>>>,
    /// The paths before the `*` of glob imports.
    pub glob_imports: Vec<Vec<String>>,
    pub references: Vec<Reference>,
}

pub struct ModuleTree {
    pub modules: Vec<Module>,
}

impl ModuleTree {
    /// Returns the child `name` of `parent`, and creates it if it does not exist.
    pub fn get_or_insert_child(&mut self, parent: ModuleId, name: &str) -> ModuleId {
        let next_id = self.modules.len();
        let id = *self.modules[parent].children.entry(name.into()).or_insert(next_id);
        if id == next_id {
            self.modules.push(Module {
                name: name.into(),
                parent: Some(parent),
                ..Module::default()
            });
        }
        id
    }

    /// Returns the modules from the root to `id`, inclusive.
    pub fn list_ancestors(&self, id: ModuleId) -> Vec<ModuleId> {
        let mut ancestors: Vec<_> =
            std::iter::successors(Some(id), |&id| self.modules[id].parent).collect();
        ancestors.reverse();
        ancestors
    }

    /// Returns the path of `id` below the crate's root, such as `heads::linear`.
    pub fn format_path(&self, id: ModuleId) -> String {
        let ancestors = self.list_ancestors(id).into_iter().skip(1);
        ancestors.map(|id| self.modules[id].name.as_str()).collect::<Vec<_>>().join("::")
    }
}
