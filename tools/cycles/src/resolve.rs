//! Resolves a path to the modules that it passes through.

use crate::tree::{ModuleId, ModuleTree, ROOT, Reference};

/// Returns the modules that `reference` in `module` names, or reaches through imports.
pub fn list_reached_modules(
    tree: &ModuleTree,
    module: ModuleId,
    reference: &Reference,
) -> Vec<ModuleId> {
    let mut resolver = Resolver { tree, reached_modules: Vec::new(), pending_lookups: Vec::new() };
    let target = resolver.resolve_path(module, &reference.segments);
    // Outside `use`, a path cannot end at a module, so this one is a variable of the same name.
    if matches!(target, Some(Target::Module(_))) && !reference.is_import {
        return Vec::new();
    }
    resolver.reached_modules
}

/// What a name in the crate refers to.
#[derive(Clone, Copy)]
enum Target {
    Module(ModuleId),
    /// Any other item, or anything in another crate that an import binds.
    Item,
}

struct Resolver<'a> {
    tree: &'a ModuleTree,
    reached_modules: Vec<ModuleId>,
    /// The lookups in progress, which stop the recursion through circular imports.
    pending_lookups: Vec<(ModuleId, &'a str)>,
}

impl<'a> Resolver<'a> {
    /// Returns the target of the path `segments` in `module`, or `None` if it is not in the crate.
    fn resolve_path(&mut self, mut module: ModuleId, segments: &'a [String]) -> Option<Target> {
        for segment in segments {
            module = match segment.as_str() {
                "crate" => ROOT,
                "self" => module,
                "super" => self.tree.modules[module].parent?,
                name => match self.resolve_name(module, name)? {
                    Target::Module(id) => id,
                    Target::Item => return Some(Target::Item),
                },
            };
            self.reached_modules.push(module);
        }
        Some(Target::Module(module))
    }

    fn resolve_name(&mut self, module: ModuleId, name: &'a str) -> Option<Target> {
        if let Some(&child) = self.tree.modules[module].children.get(name) {
            return Some(Target::Module(child));
        }
        if self.pending_lookups.contains(&(module, name)) {
            return None;
        }
        self.pending_lookups.push((module, name));
        let target = self.resolve_binding(module, name);
        self.pending_lookups.pop();
        target
    }

    /// Looks up `name` in the imports of `module`, then in its items, then in its glob imports.
    fn resolve_binding(&mut self, id: ModuleId, name: &'a str) -> Option<Target> {
        let module = &self.tree.modules[id];
        if let Some(paths) = module.imports.get(name) {
            let targets = paths.iter().filter_map(|path| self.resolve_path(id, path));
            return Some(targets.last().unwrap_or(Target::Item));
        }
        if module.items.contains(name) {
            return Some(Target::Item);
        }
        module.glob_imports.iter().find_map(|path| {
            let reached_count = self.reached_modules.len();
            let target = match self.resolve_path(id, path) {
                Some(Target::Module(source)) => self.resolve_name(source, name),
                _ => None,
            };
            if target.is_none() {
                self.reached_modules.truncate(reached_count);
            }
            target
        })
    }
}
