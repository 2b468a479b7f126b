//! Sequential minimal optimization (SMO) with second-order working set selection (Fan, Chen and
//! Lin, 2005).

use std::collections::VecDeque;
use std::rc::Rc;

use super::points::PointSet;

const CACHE_BYTES: usize = 256 << 20;
/// The KKT violation at which SMO stops. Quantization would discard any further precision.
const TOLERANCE: f32 = 0.02;

/// The fixed-point representation of a kernel value of 1 in the cache.
const KERNEL_SCALE: f32 = u16::MAX as f32;

/// A first-in, first-out cache of kernel matrix rows, computed on demand.
pub(super) struct KernelCache {
    points: PointSet,
    gamma: f32,
    rows: Vec<Option<Rc<[u16]>>>,
    buffer: Vec<f32>,
    /// The indices of the cached rows, oldest first.
    eviction_queue: VecDeque<usize>,
}

impl KernelCache {
    pub(super) fn new(points: PointSet, gamma: f32) -> Self {
        Self {
            rows: vec![None; points.matrix.len()],
            points,
            gamma,
            eviction_queue: VecDeque::new(),
            buffer: Vec::new(),
        }
    }

    /// Returns row `index` of the kernel matrix, multiplied by [`KERNEL_SCALE`].
    fn get_row(&mut self, index: usize) -> Rc<[u16]> {
        if let Some(row) = &self.rows[index] {
            return row.clone();
        }
        let is_full = self.eviction_queue.len() * self.rows.len() * size_of::<u16>() >= CACHE_BYTES;
        self.eviction_queue.pop_front_if(|_| is_full).inspect(|&oldest| self.rows[oldest] = None);
        self.eviction_queue.push_back(index);
        let query = self.points.matrix.row(index);
        let row = self.points.compute_rbf_kernel(&[query], self.gamma, &mut self.buffer)[0];
        // Adding 2^23 puts the rounded value in the low mantissa bits, which is faster than a cast.
        let quantized = row
            .iter()
            .map(|kernel| (kernel.min(1.0) * KERNEL_SCALE + 8_388_608.0).to_bits() as u16);
        self.rows[index].insert(quantized.collect()).clone()
    }
}

/// Returns the index and value of the first maximum of `values`. It finds the block with the
/// maximum and then the index within it, because each pass can then be vectorized.
#[inline(always)]
fn find_max(values: &[f32]) -> (usize, f32) {
    const BLOCK_SIZE: usize = 256;
    let max = |left: f32, right: f32| if right > left { right } else { left };
    let find_block_max = |block: &[f32]| {
        let (chunks, remainder) = block.as_chunks::<8>();
        let lane_maxima = chunks.iter().fold([f32::MIN; 8], |maxima, chunk| {
            std::array::from_fn(|lane| max(maxima[lane], chunk[lane]))
        });
        lane_maxima.iter().chain(remainder).copied().fold(f32::MIN, max)
    };
    let block_maxima = values.chunks(BLOCK_SIZE).map(find_block_max).enumerate();
    let (block_index, max_value) =
        block_maxima.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best });
    let block_start = block_index * BLOCK_SIZE;
    let offset = values[block_start..].iter().position(|&value| value == max_value).unwrap_or(0);
    (block_start + offset, max_value)
}

/// Solves the dual of a binary SVM with labels `is_positive` and per-row box constraints
/// `sample_costs`. Returns each row's signed dual variable, and the bias.
pub(super) fn solve(
    cache: &mut KernelCache,
    is_positive: &[bool],
    sample_costs: &[f32],
) -> (Vec<f32>, f32) {
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || solve_inlined(cache, is_positive, sample_costs),
    )
}

#[inline(always)]
fn solve_inlined(
    cache: &mut KernelCache,
    is_positive: &[bool],
    sample_costs: &[f32],
) -> (Vec<f32>, f32) {
    /// Subtracted from a row's priority to exclude the row without a branch.
    const EXCLUDED: f32 = 1e9;
    let row_count = sample_costs.len();
    let bounds: Vec<(f32, f32)> = is_positive
        .iter()
        .zip(sample_costs)
        .map(|(&is_positive, &cost)| if is_positive { (0.0, cost) } else { (-cost, 0.0) })
        .collect();
    // The gradient of the dual objective: each row's label minus its score.
    let mut gradients: Vec<f32> =
        is_positive.iter().map(|&is_positive| if is_positive { 1.0 } else { -1.0 }).collect();
    // `EXCLUDED` where the dual is at its upper (or lower) bound, and 0 elsewhere.
    let mut up_penalties: Vec<f32> =
        is_positive.iter().map(|&is_positive| if is_positive { 0.0 } else { EXCLUDED }).collect();
    let mut down_penalties: Vec<f32> =
        up_penalties.iter().map(|penalty| EXCLUDED - penalty).collect();
    let mut duals = vec![0.0; row_count];
    let mut priorities = vec![0.0; row_count];
    let mut bias = 0.0;
    for _ in 0..100 * row_count {
        priorities
            .iter_mut()
            .zip(&gradients)
            .zip(&up_penalties)
            .for_each(|((priority, gradient), penalty)| *priority = gradient - penalty);
        let (up_index, max_gradient) = find_max(&priorities);
        let up_kernels = cache.get_row(up_index);
        let compute_curvature =
            |kernel: u16| (KERNEL_SCALE + 2.0 - f32::from(kernel)) * (2.0 / KERNEL_SCALE);
        for (((priority, gradient), penalty), &kernel) in
            priorities.iter_mut().zip(&gradients).zip(&down_penalties).zip(up_kernels.iter())
        {
            let violation = max_gradient - gradient - penalty;
            *priority = if violation > TOLERANCE {
                violation * violation / compute_curvature(kernel)
            } else {
                0.0
            };
        }
        let (down_index, gain) = find_max(&priorities);
        bias = max_gradient.max(-1.0) - TOLERANCE / 2.0;
        if gain <= 0.0 {
            break;
        }
        let step = ((max_gradient - gradients[down_index])
            / compute_curvature(up_kernels[down_index]))
        .min(bounds[up_index].1 - duals[up_index])
        .min(duals[down_index] - bounds[down_index].0);
        for (index, delta) in [(up_index, step), (down_index, -step)] {
            duals[index] += delta;
            let (lower_bound, upper_bound) = bounds[index];
            let epsilon = sample_costs[index] * 1e-6;
            up_penalties[index] = if duals[index] < upper_bound - epsilon { 0.0 } else { EXCLUDED };
            down_penalties[index] =
                if duals[index] > lower_bound + epsilon { 0.0 } else { EXCLUDED };
        }
        let down_kernels = cache.get_row(down_index);
        let kernel_pairs = up_kernels.iter().zip(down_kernels.iter());
        gradients.iter_mut().zip(kernel_pairs).for_each(
            |(gradient, (&up_kernel, &down_kernel))| {
                *gradient -= step / KERNEL_SCALE * (f32::from(up_kernel) - f32::from(down_kernel))
            },
        );
    }
    (duals, bias)
}
