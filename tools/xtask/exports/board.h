#include <stdint.h>

/* The end of the static data. The memory from here to the stack is free. */
extern uint32_t bss_end[];

void board_print(const char *text);

static inline __attribute__((always_inline)) uint32_t *board_get_stack_pointer(void) {
    uint32_t *pointer;
#ifdef __riscv
    __asm__ volatile("mv %0, sp" : "=r"(pointer));
#else
    __asm__ volatile("mov %0, sp" : "=r"(pointer));
#endif
    return pointer;
}
