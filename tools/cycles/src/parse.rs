//! Parses a crate's source files into a [`ModuleTree`].

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, ExprLit, Item, ItemMod, Lit, Meta, Token, UseTree};

use crate::tree::{Module, ModuleId, ModuleTree, ROOT, Reference};

/// Parses the crate whose root is `root_file`.
///
/// # Errors
///
/// A module's file cannot be read or parsed.
pub fn parse_crate(root_file: &Path) -> Result<ModuleTree> {
    let mut tree = ModuleTree { modules: vec![Module::default()] };
    parse_file(&mut tree, ROOT, root_file, root_file.with_file_name(""))?;
    Ok(tree)
}

/// Adds the contents of `file` to the module `id`, whose children are in `child_directory`.
fn parse_file(
    tree: &mut ModuleTree,
    id: ModuleId,
    file: &Path,
    child_directory: PathBuf,
) -> Result<()> {
    let source =
        std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let syntax =
        syn::parse_file(&source).with_context(|| format!("cannot parse {}", file.display()))?;
    let path_directory = file.with_file_name("");
    let mut collector =
        Collector { tree, id, file, child_directory, path_directory, result: Ok(()) };
    collector.visit_file(&syntax);
    collector.result
}

/// A visitor that records one file's bindings and references.
struct Collector<'a> {
    tree: &'a mut ModuleTree,
    id: ModuleId,
    file: &'a Path,
    child_directory: PathBuf,
    /// The directory that a `path` attribute is relative to.
    path_directory: PathBuf,
    /// The first error from a child module's file.
    result: Result<()>,
}

impl Collector<'_> {
    fn get_module(&mut self) -> &mut Module {
        &mut self.tree.modules[self.id]
    }

    fn add_reference(&mut self, segments: Vec<String>, is_import: bool) {
        let file = self.file.into();
        self.get_module().references.push(Reference { segments, is_import, file });
    }

    /// Records the imports of `use_tree`, which follows the path `segments`.
    fn add_use_tree(&mut self, use_tree: &UseTree, mut segments: Vec<String>) {
        let (ident, alias) = match use_tree {
            UseTree::Path(path) => {
                segments.push(path.ident.unraw().to_string());
                return self.add_use_tree(&path.tree, segments);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.add_use_tree(item, segments.clone()));
            }
            UseTree::Glob(_) => {
                self.get_module().glob_imports.push(segments.clone());
                return self.add_reference(segments, true);
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.unraw().to_string())),
        };
        if ident != "self" {
            segments.push(ident.unraw().to_string());
        }
        if let Some(name) = alias.or_else(|| segments.last().cloned()) {
            self.get_module().imports.entry(name).or_default().push(segments.clone());
        }
        self.add_reference(segments, true);
    }

    /// Records each sequence `a::b::c` in `tokens`, the unparsed arguments of a macro or attribute.
    fn add_token_paths(&mut self, tokens: TokenStream) {
        let mut segments = Vec::new();
        let mut colon_count = 0;
        for token in tokens {
            if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
                colon_count += 1;
                continue;
            }
            if std::mem::take(&mut colon_count) != 2 || !matches!(token, TokenTree::Ident(_)) {
                self.add_reference(std::mem::take(&mut segments), false);
            }
            match token {
                TokenTree::Ident(ident) => segments.push(ident.unraw().to_string()),
                TokenTree::Group(group) => self.add_token_paths(group.stream()),
                _ => {}
            }
        }
        self.add_reference(segments, false);
    }

    /// Parses the module that `declaration` declares, from every file that a `cfg` can select.
    fn add_child(&mut self, declaration: &ItemMod) -> Result<()> {
        let name = declaration.ident.unraw().to_string();
        let id = self.tree.get_or_insert_child(self.id, &name);
        let child_directory = self.child_directory.join(&name);
        if let Some((_, items)) = &declaration.content {
            let path_directory = child_directory.clone();
            let mut collector = Collector {
                tree: self.tree,
                id,
                file: self.file,
                child_directory,
                path_directory,
                result: Ok(()),
            };
            items.iter().for_each(|item| collector.visit_item(item));
            return collector.result;
        }
        for path in declaration.attrs.iter().flat_map(|attribute| list_paths(&attribute.meta)) {
            let file = self.path_directory.join(path);
            parse_file(self.tree, id, &file, file.with_file_name(""))?;
        }
        if declaration.attrs.iter().any(|attribute| attribute.path().is_ident("path")) {
            return Ok(());
        }
        let flat_file = child_directory.with_extension("rs");
        let file = if flat_file.exists() { flat_file } else { child_directory.join("mod.rs") };
        parse_file(self.tree, id, &file, child_directory)
    }
}

/// Returns the values of the `path` attributes in `meta`, including those inside a `cfg_attr`.
fn list_paths(meta: &Meta) -> Vec<String> {
    match meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => vec![path.value()],
            _ => Vec::new(),
        },
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let arguments = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
            arguments.iter().flatten().skip(1).flat_map(list_paths).collect()
        }
        _ => Vec::new(),
    }
}

/// Returns the name that `item` defines, unless it is a module, an import or unnamed.
fn get_item_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

impl Visit<'_> for Collector<'_> {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(declaration) if self.result.is_ok() => {
                self.result = self.add_child(declaration)
            }
            Item::Use(declaration) if declaration.leading_colon.is_none() => {
                self.add_use_tree(&declaration.tree, Vec::new())
            }
            _ => {
                self.get_module()
                    .items
                    .extend(get_item_name(item).map(|name| name.unraw().to_string()));
                visit::visit_item(self, item);
            }
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() {
            let segments = path.segments.iter().map(|segment| segment.ident.unraw().to_string());
            self.add_reference(segments.collect(), false);
        }
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.add_token_paths(tokens.clone());
    }
}
