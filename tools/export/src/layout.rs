//! The files of each kind of library.

use std::collections::BTreeMap;

use crate::description::Description;
use crate::prebuilt::{
    Bundle, HOST_TARGET, RV32IMC, THUMBV6M, THUMBV7EM_HARD_FLOAT, THUMBV7M, Variant,
};
use crate::template::render_template;

/// Expands to an array of `(path, contents)` for the named files in `templates/`.
macro_rules! include_templates {
    ($($path:literal <- $file:literal,)*) => {
        &[$(($path, include_str!(concat!("../templates/", $file)))),*]
    };
}

/// The output path and the source of each template. A path is a template too.
type Templates = &'static [(&'static str, &'static str)];

const C_TEMPLATES: Templates = include_templates![
    "README.md" <- "c/README.md.jinja",
    "include/{{ name }}_model.h" <- "c/model.h.jinja",
    "src/{{ name }}_model.c" <- "c/model.c.jinja",
    "src/{{ name }}_golden.c" <- "c/golden.c.jinja",
    "example/classify.c" <- "c/example.c.jinja",
    "test/golden_test.c" <- "c/golden_test.c.jinja",
    "lib/detect_target.c" <- "c/detect_target.c",
    "CMakeLists.txt" <- "c/CMakeLists.txt.jinja",
    "cmake/find_library.cmake" <- "c/find_library.cmake.jinja",
    "idf_component.yml" <- "c/idf_component.yml.jinja",
    "library.json" <- "c/library.json.jinja",
    "link_platformio.py" <- "c/link_platformio.py",
    "zephyr/module.yml" <- "c/zephyr_module.yml.jinja",
    "zephyr/Kconfig" <- "c/zephyr_Kconfig.jinja",
    "zephyr/CMakeLists.txt" <- "c/zephyr_CMakeLists.txt.jinja",
];

const ARDUINO_TEMPLATES: Templates = include_templates![
    "README.md" <- "arduino/README.md.jinja",
    "library.properties" <- "arduino/library.properties.jinja",
    "keywords.txt" <- "arduino/keywords.txt.jinja",
    "src/{{ camel_name }}Model.h" <- "arduino/Model.h.jinja",
    "src/{{ name }}_model.h" <- "c/model.h.jinja",
    "src/{{ name }}_model.c" <- "c/model.c.jinja",
    "src/{{ name }}_golden.c" <- "c/golden.c.jinja",
    "examples/Classify/Classify.ino" <- "arduino/Classify.ino.jinja",
    "extras/test/golden_test.c" <- "c/golden_test.c.jinja",
];

const RUST_TEMPLATES: Templates = include_templates![
    "README.md" <- "rust/README.md.jinja",
    "Cargo.toml" <- "rust/Cargo.toml.jinja",
    "src/lib.rs" <- "rust/lib.rs.jinja",
    "src/bytes.rs" <- "rust/bytes.rs.jinja",
    "examples/classify.rs" <- "rust/example.rs.jinja",
    "tests/golden.rs" <- "rust/golden.rs.jinja",
];

/// The directories in which the Arduino builder looks for a library: a board's `build.mcu`, then
/// its `-mfpu` and `-mfloat-abi`. It falls back to the first level, so that has the soft-float ABI.
const ARDUINO_LIBRARIES: [(&str, &str); 19] = [
    ("src/cortex-m0", THUMBV6M),
    ("src/cortex-m0plus", THUMBV6M),
    ("src/cortex-m3", THUMBV7M),
    ("src/cortex-m4", THUMBV7M),
    ("src/cortex-m4/fpv4-sp-d16-hard", THUMBV7EM_HARD_FLOAT),
    ("src/cortex-m7", THUMBV7M),
    ("src/cortex-m7/fpv4-sp-d16-hard", THUMBV7EM_HARD_FLOAT),
    ("src/cortex-m7/fpv5-sp-d16-hard", THUMBV7EM_HARD_FLOAT),
    ("src/cortex-m7/fpv5-d16-hard", THUMBV7EM_HARD_FLOAT),
    ("src/cortex-m33", THUMBV7M),
    ("src/cortex-m33/fpv4-sp-d16-hard", THUMBV7EM_HARD_FLOAT),
    ("src/cortex-m33/fpv5-sp-d16-hard", THUMBV7EM_HARD_FLOAT),
    ("src/rv32imac", RV32IMC),
    ("src/esp32c2", RV32IMC),
    ("src/esp32c3", RV32IMC),
    ("src/esp32c5", RV32IMC),
    ("src/esp32c6", RV32IMC),
    ("src/esp32h2", RV32IMC),
    ("extras/test", HOST_TARGET),
];

/// The paths of files in [`Bundle::sources`].
const HEADER_SOURCE: &str = "lexmote-c/include/lexmote.h";
const CORE_MANIFEST: &str = "lexmote-core/Cargo.toml";

/// A kind of library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A C library for CMake, PlatformIO, ESP-IDF, Zephyr or a makefile.
    C,
    /// An Arduino library.
    Arduino,
    /// A `no_std` crate.
    Rust,
}

type Files = BTreeMap<String, Vec<u8>>;

impl Format {
    /// Returns the library's files. C and Arduino libraries contain the builds of `variant`.
    pub(crate) fn generate_files(
        self,
        description: &Description<'_>,
        bundle: &Bundle<'_>,
        variant: &Variant<'_>,
    ) -> Files {
        let render = |source| render_template(source, description);
        let templates = match self {
            Self::C => C_TEMPLATES,
            Self::Arduino => ARDUINO_TEMPLATES,
            Self::Rust => RUST_TEMPLATES,
        };
        let mut files: Files =
            templates.iter().map(|(path, source)| (render(path), render(source).into())).collect();
        let mut add_file = |path: String, bytes: &[u8]| _ = files.insert(path, bytes.into());
        let create_header = || {
            let preamble = render(include_str!("../templates/c/header_preamble.h.jinja"));
            [preamble.as_bytes(), bundle.sources[HEADER_SOURCE]].concat()
        };
        match self {
            Self::C => {
                add_file("include/lexmote.h".into(), &create_header());
                for (target, library) in &variant.libraries {
                    add_file(format!("lib/{target}/liblexmote.a"), library);
                }
                for (path, bytes) in &bundle.sources {
                    add_file(format!("rust/{path}"), bytes);
                }
            }
            Self::Arduino => {
                add_file("src/lexmote.h".into(), &create_header());
                for (directory, target) in ARDUINO_LIBRARIES {
                    add_file(format!("{directory}/liblexmote.a"), variant.libraries[target]);
                }
                for (path, bytes) in &bundle.sources {
                    add_file(format!("extras/rust/{path}"), bytes);
                }
            }
            Self::Rust => {
                for (&path, bytes) in &bundle.sources {
                    if path.starts_with("lexmote-core/") {
                        add_file(path.into(), bytes);
                    }
                }
                let manifest = add_build_metadata(bundle.sources[CORE_MANIFEST], description);
                add_file(CORE_MANIFEST.into(), manifest.as_bytes());
            }
        }
        files
    }
}

/// Appends the library's package name to the version in `manifest`. A lockfile cannot contain two
/// path dependencies with the same name and version, as two exports in one firmware would have.
fn add_build_metadata(manifest: &[u8], description: &Description<'_>) -> String {
    let version = concat!("\nversion = \"", env!("CARGO_PKG_VERSION"));
    let tagged_version = format!("{version}+{}", description.package);
    String::from_utf8_lossy(manifest).replacen(version, &tagged_version, 1)
}
