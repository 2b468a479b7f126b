//! How a table's rows and cells become texts and classes.

mod headers;
mod labels;
mod layouts;
mod multi_label;
