//! Compute device selection, and dispatch to the matching burn backend.

use std::fmt;
use std::str::FromStr;

use burn_autodiff::Autodiff;
use burn_flex::Flex;
use burn_tensor::backend::AutodiffBackend;
use lexmote_kernels::{Precision, QuantizedLinear};
use lexmote_train::error::TeacherError;
use lexmote_train::{Error, Result};

use crate::ops::TransformerOps;

/// A kind of compute device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceKind {
    /// The CPU, on the threads of the current rayon pool.
    Cpu,
    /// An NVIDIA GPU.
    Cuda,
    /// Any GPU with a Vulkan driver.
    Vulkan,
}

impl FromStr for DeviceKind {
    type Err = &'static str;

    fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
        match name {
            "cpu" => Ok(Self::Cpu),
            "cuda" => Ok(Self::Cuda),
            "vulkan" => Ok(Self::Vulkan),
            _ => Err("unknown device; expected cpu, cuda or vulkan"),
        }
    }
}

/// An available compute device, and the precision of its matrix multiplications.
#[derive(Clone, Debug)]
pub struct Device {
    handle: DeviceHandle,
    name: String,
    precision: Precision,
    has_int8_inference: bool,
    fallback_reason: Option<String>,
}

#[derive(Clone, Debug)]
enum DeviceHandle {
    Cpu,
    #[cfg(feature = "cuda")]
    Cuda,
    #[cfg(feature = "vulkan")]
    Vulkan(burn_wgpu::WgpuDevice),
}

/// A computation that is generic over the burn backend. [`Device::run_job`] selects the backend.
pub(crate) trait BackendJob {
    type Output;

    fn run<B>(self, device: B::Device, precision: Precision) -> Self::Output
    where
        B: TransformerOps + AutodiffBackend<InnerBackend: TransformerOps>;
}

impl Device {
    /// Returns a CUDA GPU if there is one, or else a discrete Vulkan GPU, or else the CPU.
    pub fn best() -> Self {
        find_cuda_device().unwrap_or_else(|error| {
            let is_gpu_unused =
                matches!(error, Error::Teacher(TeacherError::MissingCudaComponent(_)));
            let device = find_vulkan_device(true).unwrap_or_else(|_| Self::cpu());
            Self { fallback_reason: is_gpu_unused.then(|| error.to_string()), ..device }
        })
    }

    fn new(handle: DeviceHandle, name: String, precision: Precision) -> Self {
        Self { handle, name, precision, has_int8_inference: false, fallback_reason: None }
    }

    /// Returns what to install, if [`Self::best`] found an NVIDIA GPU that it could not use.
    pub fn fallback_reason(&self) -> Option<&str> {
        self.fallback_reason.as_deref()
    }

    /// Returns the first device of `kind`.
    ///
    /// # Errors
    ///
    /// Fails if the cargo feature for `kind` is disabled, or if no driver or GPU is found.
    pub fn from_kind(kind: DeviceKind) -> Result<Self> {
        match kind {
            DeviceKind::Cpu => Ok(Self::cpu()),
            DeviceKind::Cuda => find_cuda_device(),
            DeviceKind::Vulkan => find_vulkan_device(false),
        }
    }

    /// Returns the CPU. If it has the instructions, it trains with bfloat16 matrix multiplication,
    /// and runs a trained model with 8-bit integers.
    pub fn cpu() -> Self {
        let device = Self::new(DeviceHandle::Cpu, "CPU".into(), Precision::detect_fastest());
        Self { has_int8_inference: QuantizedLinear::is_supported(), ..device }
    }

    /// Returns this device with all arithmetic in `f32`.
    pub fn with_f32_precision(self) -> Self {
        Self { precision: Precision::F32, has_int8_inference: false, ..self }
    }

    pub(crate) fn has_int8_inference(&self) -> bool {
        self.has_int8_inference
    }

    /// Returns the token budget of one forward pass in inference. Quantized weights are packed only
    /// once, so a batch can be small enough for its activations to stay in the level 2 cache.
    pub(crate) fn max_inference_batch_tokens(&self) -> usize {
        if self.has_int8_inference { 192 } else { self.max_training_batch_tokens() }
    }

    /// Returns the token budget of one forward pass: small enough for a CPU's cache, or large
    /// enough to saturate a GPU.
    pub(crate) fn max_training_batch_tokens(&self) -> usize {
        if matches!(self.handle, DeviceHandle::Cpu) { 2048 } else { 8192 }
    }

    /// Returns a nominal rate of multiply-adds per second, which depends only on the kind of device.
    pub(crate) fn get_nominal_throughput(&self) -> f32 {
        if matches!(self.handle, DeviceHandle::Cpu) { 6e10 } else { 3e12 }
    }

    /// Runs `job` on this device's backend, and returns its output.
    pub(crate) fn run_job<J: BackendJob>(&self, job: J) -> J::Output {
        match &self.handle {
            DeviceHandle::Cpu => job.run::<Autodiff<Flex>>(Default::default(), self.precision),
            #[cfg(feature = "cuda")]
            DeviceHandle::Cuda => {
                job.run::<Autodiff<burn_cuda::Cuda>>(Default::default(), self.precision)
            }
            #[cfg(feature = "vulkan")]
            DeviceHandle::Vulkan(wgpu_device) => {
                job.run::<Autodiff<burn_wgpu::Vulkan>>(wgpu_device.clone(), self.precision)
            }
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, in {}", self.name, format!("{:?}", self.precision).to_lowercase())?;
        f.write_str(if self.has_int8_inference { " (int8 for inference)" } else { "" })
    }
}

#[cfg(feature = "cuda")]
impl TransformerOps for burn_cuda::Cuda {}
#[cfg(feature = "cuda")]
impl TransformerOps for Autodiff<burn_cuda::Cuda> {}

#[cfg(feature = "cuda")]
#[expect(unsafe_code, reason = "probing for a shared library loads it")]
fn find_cuda_device() -> Result<Device> {
    use cudarc::{driver, nvrtc};

    // SAFETY: these calls only load NVIDIA's shared libraries, as every later CUDA call would.
    let (has_driver, has_nvrtc) =
        unsafe { (driver::sys::is_culib_present(), nvrtc::sys::is_culib_present()) };
    if !has_driver {
        return Err(Error::Teacher(TeacherError::MissingCudaDriver));
    }
    let (name, (major_version, _)) = driver::CudaContext::new(0)
        .and_then(|context| Ok((context.name()?, context.compute_capability()?)))
        .map_err(|error| Error::Teacher(TeacherError::NoCudaDevice(format!("{:?}", error.0))))?;
    let report_missing = |component| Error::Teacher(TeacherError::MissingCudaComponent(component));
    if !has_nvrtc {
        return Err(report_missing("the run-time compiler NVRTC (libnvrtc)"));
    }
    let toolkit_directory = cubecl_cuda::install::cuda_path();
    if !toolkit_directory.is_some_and(|path| path.join("include/cuda_runtime.h").exists()) {
        return Err(report_missing("the toolkit's headers (include/cuda_runtime.h)"));
    }
    // bfloat16 requires compute capability 8.0 (Ampere).
    let precision = if major_version >= 8 { Precision::Bf16 } else { Precision::F32 };
    Ok(Device::new(DeviceHandle::Cuda, format!("{name} (CUDA)"), precision))
}

#[cfg(feature = "vulkan")]
impl TransformerOps for burn_wgpu::Vulkan {}
#[cfg(feature = "vulkan")]
impl TransformerOps for Autodiff<burn_wgpu::Vulkan> {}

#[cfg(feature = "vulkan")]
fn find_vulkan_device(must_be_discrete: bool) -> Result<Device> {
    use burn_wgpu::WgpuDevice;
    use wgpu::{Backends, DeviceType, Instance, InstanceDescriptor};

    let backends = Backends::VULKAN;
    let instance = Instance::new(InstanceDescriptor {
        backends,
        ..InstanceDescriptor::new_without_display_handle()
    });
    let adapters = pollster::block_on(instance.enumerate_adapters(backends));
    let preference_order = [
        (DeviceType::DiscreteGpu, WgpuDevice::DiscreteGpu(0)),
        (DeviceType::IntegratedGpu, WgpuDevice::IntegratedGpu(0)),
        (DeviceType::VirtualGpu, WgpuDevice::VirtualGpu(0)),
        (DeviceType::Cpu, WgpuDevice::Cpu),
    ];
    let mut candidates =
        preference_order.into_iter().take(if must_be_discrete { 1 } else { usize::MAX });
    let device = candidates.find_map(|(device_type, wgpu_device)| {
        let info = adapters
            .iter()
            .map(|adapter| adapter.get_info())
            .find(|info| info.device_type == device_type)?;
        let name = format!("{} (Vulkan)", info.name);
        Some(Device::new(DeviceHandle::Vulkan(wgpu_device), name, Precision::F32))
    });
    device.ok_or(Error::Teacher(TeacherError::NoVulkanDevice))
}

#[cfg(not(feature = "cuda"))]
fn find_cuda_device() -> Result<Device> {
    Err(Error::Teacher(TeacherError::BackendDisabled { backend: "CUDA", feature: "cuda" }))
}

#[cfg(not(feature = "vulkan"))]
fn find_vulkan_device(_must_be_discrete: bool) -> Result<Device> {
    Err(Error::Teacher(TeacherError::BackendDisabled { backend: "Vulkan", feature: "vulkan" }))
}
