/* Start-up code and semihosting for QEMU's Cortex-M and RV32 machines, with no C library. */

#include "board.h"

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, EXIT_OK = 0x20026, EXIT_ERROR = 0x20023 };

extern uint32_t bss_start[], bss_end[], stack_top[];
int main(void);

static void call_semihosting(uint32_t operation, const void *argument) {
#ifdef __riscv
    register uint32_t a0 __asm__("a0") = operation;
    register const void *a1 __asm__("a1") = argument;
    __asm__ volatile(".balign 16; .option push; .option norvc;"
                     "slli zero, zero, 0x1f; ebreak; srai zero, zero, 7; .option pop"
                     : "+r"(a0) : "r"(a1) : "memory");
#else
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
#endif
}

void board_print(const char *text) { call_semihosting(SYS_WRITE0, text); }

static _Noreturn void exit_emulator(uintptr_t reason) {
    for (;;) call_semihosting(SYS_EXIT, (const void *)reason);
}

__attribute__((aligned(4), used)) static void handle_fault(void) { exit_emulator(EXIT_ERROR); }

__attribute__((used)) void reset(void) {
#ifdef __ARM_FP
    /* CPACR: enable the FPU. */
    *(volatile uint32_t *)0xE000ED88 |= 0xF << 20;
    __asm__ volatile("dsb; isb");
#endif
    for (volatile uint32_t *word = bss_start; word < bss_end; word++) *word = 0;
    exit_emulator(main() == 0 ? EXIT_OK : EXIT_ERROR);
}

#ifdef __riscv
/* The word is `csrw mtvec, t0`, which needs Zicsr to assemble. */
__asm__(".pushsection .vectors, \"ax\"; la sp, stack_top; la t0, handle_fault; .word 0x30529073;"
        "tail reset; .popsection");
#else
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, handle_fault, handle_fault}};
#endif
