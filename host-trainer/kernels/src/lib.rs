//! Fused CPU kernels for a transformer's forward and backward passes, over row-major slices.
//!
//! ```
//! use lexmote_kernels::{Matrix, Precision, multiply};
//!
//! let input = Matrix::new(&[1.0, 2.0], 2);
//! let weight = Matrix::new(&[3.0, 4.0], 2);
//! assert_eq!(multiply(input, weight.transposed(), Some(&[0.5]), Precision::F32), [11.5]);
//! ```
//!
//! Each kernel fuses operations that a tensor library would run as separate passes over memory. The
//! SIMD instruction set is selected at run time. Kernels run on the current rayon pool, and their
//! results do not depend on its thread count. `lexmote-neural` tests every kernel against a
//! reference implementation in burn's tensor operations.

pub mod adamw;
pub mod attention;
mod dropout;
pub mod gelu;
pub mod layer_norm;
mod matmul;
mod matrix;
mod simd;

pub use dropout::Dropout;
pub use matmul::{Precision, QuantizedLinear, multiply};
pub use matrix::{Matrix, sum_rows};
