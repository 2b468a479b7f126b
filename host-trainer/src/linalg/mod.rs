//! Dense and sparse matrices, affine maps, least squares and softmax.

mod affine;
mod matrix;
mod ridge;
mod softmax;
mod sparse;
mod vectorized;

pub(crate) use affine::*;
pub(crate) use matrix::Matrix;
pub(crate) use ridge::Ridge;
pub(crate) use softmax::{argmax, center, softmax};
pub use sparse::SparseMatrix;
pub(crate) use sparse::{SparseEntry, dot, sparse_dot, squared_norm, sum_adjacent_duplicates};
pub(crate) use vectorized::{
    BLOCK_LEN, add_multiple, add_product, approximate_softmax, dot_vectorized, normalize,
    run_vectorized,
};
