/* Names the directory of the library that suits a compiler and its flags. CMake and PlatformIO read
 * the message; so can you: `arm-none-eabi-gcc YOUR_FLAGS -E lib/detect_target.c`. */

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && !defined(__ARM_BIG_ENDIAN)
#if __ARM_ARCH_ISA_THUMB == 1
#pragma message("lexmote_target=thumbv6m-none-eabi")
#elif !defined(__ARM_PCS_VFP)
#pragma message("lexmote_target=thumbv7m-none-eabi")
#elif defined(__ARM_FEATURE_DSP)
#pragma message("lexmote_target=thumbv7em-none-eabihf")
#else
#pragma message("lexmote_target=thumbv8m.main-none-eabihf")
#endif

#elif defined(__riscv) && __riscv_xlen == 32 && defined(__riscv_mul) && defined(__riscv_compressed)
#if defined(__riscv_float_abi_soft) && !defined(__riscv_abi_rve)
#pragma message("lexmote_target=riscv32imc-unknown-none-elf")
#elif defined(__riscv_float_abi_single)
#pragma message("lexmote_target=riscv32imafc-unknown-none-elf")
#endif

#elif defined(__x86_64__) && defined(__ELF__) && defined(__LP64__)
#pragma message("lexmote_target=x86_64-unknown-none")
#endif

/* ISO C forbids an empty translation unit. */
typedef int lexmote_detect_target;
