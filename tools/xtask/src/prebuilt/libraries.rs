//! Builds the C API for each target and each set of cargo features.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use lexmote_export::prebuilt::{HOST_TARGET, MCU_TARGETS, Variant};
use object::{Object, ObjectSection, ObjectSymbol};
use xshell::{Shell, cmd};

use super::archive::create_archive;
use crate::{cross, setup};

/// The sets of features of `lexmote-core`, each with those that they imply. A model gets the
/// smallest set that has all of its features.
const FEATURE_SETS: [&str; 15] = [
    "",
    "low-rank",
    "recurrent",
    "cleaning",
    "cleaning stemmers",
    "cleaning stemmers low-rank",
    "cleaning ensembles",
    "cleaning ensembles trees",
    "cleaning ensembles kernels",
    "cleaning ensembles networks",
    "cleaning ensembles stemmers",
    "cleaning ensembles stemmers trees",
    "cleaning ensembles stemmers kernels",
    "cleaning ensembles stemmers networks",
    "cleaning ensembles stemmers trees kernels networks low-rank recurrent all-models",
];

/// The prefix of every symbol of the C API.
const SYMBOL_PREFIX: &str = "lexmote_";
/// Sections that a C linker does not need, or cannot use. An unwinding index would link libgcc's
/// unwinder, and old binutils reject the RISC-V extension names that LLVM writes.
const REMOVED_SECTIONS: [&str; 6] =
    [".ARM.ex*", ".eh_frame", ".riscv.attributes", ".comment", ".llvm*", ".debug*"];

/// The libraries of one set of features.
pub struct Build {
    features: Vec<&'static str>,
    has_slots: bool,
    model_size: usize,
    classifier_size: usize,
    libraries: BTreeMap<&'static str, Vec<u8>>,
}

impl Build {
    pub fn to_variant(&self) -> Variant<'_> {
        Variant {
            features: self.features.clone(),
            has_slots: self.has_slots,
            model_size: self.model_size,
            classifier_size: self.classifier_size,
            libraries: self.libraries.iter().map(|(&target, bytes)| (target, &bytes[..])).collect(),
        }
    }
}

/// Builds every variant from the cargo workspace in `directory`.
pub fn build_variants(sh: &Shell, directory: &Path) -> Result<Vec<Build>> {
    let targets = [&MCU_TARGETS[..], &[HOST_TARGET]].concat();
    targets.iter().try_for_each(|target| setup::add_target(sh, target))?;
    let _directory_guard = sh.push_dir(directory);
    FEATURE_SETS.into_iter().map(|features| build_variant(sh, features, &targets)).collect()
}

fn build_variant(sh: &Shell, features: &'static str, targets: &[&'static str]) -> Result<Build> {
    eprintln!("building the C libraries with the features [{features}]");
    let features: Vec<&str> = features.split_whitespace().collect();
    // The slots double the build time, and an update may need any feature.
    let has_slots = features.is_empty() || features.contains(&"all-models");
    let output_directory = cross::get_target_directory().join("prebuilt");
    setup::build_cross_cargo_command(sh)
        .args(["build", "-q", "--locked", "--profile=firmware", "--no-default-features"])
        .args(features.iter().map(|feature| format!("--features=lexmote-core/{feature}")))
        .args(has_slots.then_some("--features=slots"))
        .args(targets.iter().map(|target| format!("--target={target}")))
        .arg("--target-dir")
        .arg(&output_directory)
        // These names have no hash per function, so they compress better.
        .env("RUSTFLAGS", "-Csymbol-mangling-version=v0")
        .quiet()
        .run()?;
    let mut build = Build {
        features,
        has_slots,
        model_size: 0,
        classifier_size: 0,
        libraries: BTreeMap::new(),
    };
    for &target in targets {
        let bytes = link_object(sh, &output_directory.join(target).join("firmware"))?;
        let object = object::File::parse(&*bytes)?;
        if target != HOST_TARGET {
            build.model_size = build.model_size.max(read_size(&object, "lexmote_model_size")?);
            build.classifier_size =
                build.classifier_size.max(read_size(&object, "lexmote_classifier_size")?);
        }
        build.libraries.insert(target, create_archive(&bytes, &list_global_symbols(&object)?));
    }
    Ok(build)
}

/// Links the static library in `directory` into one relocatable object. It contains the compiler
/// builtins that it uses, and only the C API's symbols are global.
fn link_object(sh: &Shell, directory: &Path) -> Result<Vec<u8>> {
    let tools = Path::new(&cmd!(sh, "rustc --print target-libdir").read()?).with_file_name("bin");
    let _directory_guard = sh.push_dir(directory);
    // The tools find LLVM's shared library through the search path that cargo sets for xtask.
    let link = |options: &[String]| {
        cmd!(sh, "{tools}/rust-lld -flavor gnu -r --unique {options...} liblexmote.a -o lexmote.o")
            .quiet()
            .run()
    };
    // A pattern is not a root for `--gc-sections`, so a first link finds the names that match it.
    link(&[format!("--undefined-glob={SYMBOL_PREFIX}*")])?;
    let bytes = sh.read_binary_file("lexmote.o")?;
    let object = object::File::parse(&*bytes)?;
    let names = object.symbols().filter(ObjectSymbol::is_global).flat_map(|symbol| symbol.name());
    let roots =
        names.filter(|name| name.starts_with(SYMBOL_PREFIX)).map(|name| format!("-u{name}"));
    link(&roots.chain(["--gc-sections".into()]).collect::<Vec<_>>())?;
    cmd!(sh, "{tools}/rust-objcopy --wildcard --strip-unneeded")
        .args(REMOVED_SECTIONS.map(|section| format!("--remove-section={section}")))
        .args([&format!("--keep-global-symbol={SYMBOL_PREFIX}*"), "lexmote.o"])
        .quiet()
        .run()?;
    Ok(sh.read_binary_file("lexmote.o")?)
}

/// Returns the global symbols of `object`.
///
/// # Errors
/// A symbol is undefined, or is not part of the C API.
fn list_global_symbols<'a>(object: &object::File<'a>) -> Result<Vec<&'a str>> {
    let symbols = object.symbols().filter(ObjectSymbol::is_global).map(|symbol| {
        let name = symbol.name()?;
        ensure!(
            name.starts_with(SYMBOL_PREFIX) && !symbol.is_undefined(),
            "the library imports or exports the symbol {name}"
        );
        Ok(name)
    });
    symbols.collect()
}

/// Returns the value of the 32-bit constant `name` in `object`.
fn read_size(object: &object::File<'_>, name: &str) -> Result<usize> {
    let read = || {
        let symbol = object.symbol_by_name(name)?;
        let data = object.section_by_index(symbol.section_index()?).ok()?.data().ok()?;
        Some(u32::from_le_bytes(*data.get(symbol.address() as usize..)?.first_chunk()?) as usize)
    };
    read().with_context(|| format!("the library has no constant {name}"))
}
