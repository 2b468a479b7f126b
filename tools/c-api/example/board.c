#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define NVMC_READY REGISTER(0x4001E400)
#define NVMC_CONFIG REGISTER(0x4001E504)
#define NVMC_ERASEPAGE REGISTER(0x4001E508)

enum { READ_ONLY, WRITABLE, ERASABLE };

uint64_t board_id(void) { return (uint64_t)REGISTER(0x10000064) << 32 | REGISTER(0x10000060); }

bool board_erase(void *context, const uint8_t *page) {
    (void)context;
    NVMC_CONFIG = ERASABLE;
    NVMC_ERASEPAGE = (uintptr_t)page;
    while (!NVMC_READY) {}
    NVMC_CONFIG = READ_ONLY;
    return true;
}

bool board_write(void *context, const uint8_t *to, const uint8_t *from, size_t len) {
    (void)context;
    NVMC_CONFIG = WRITABLE;
    for (const uint8_t *end = from + len; from < end; from += 4, to += 4) {
        REGISTER(to) = from[0] | from[1] << 8 | from[2] << 16 | (uint32_t)from[3] << 24;
        while (!NVMC_READY) {}
    }
    NVMC_CONFIG = READ_ONLY;
    return true;
}

static void call_semihosting(uint32_t operation, const void *argument) {
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void board_print(const uint8_t *bytes, size_t len) {
    while (len--) call_semihosting(3, bytes++);
}

void board_print_number(int32_t number) {
    uint8_t text[12], *start = text + sizeof text;
    uint32_t magnitude = number < 0 ? -(uint32_t)number : (uint32_t)number;
    do *--start = '0' + magnitude % 10;
    while (magnitude /= 10);
    if (number < 0) *--start = '-';
    *--start = ' ';
    board_print(start, text + sizeof text - start);
}

_Noreturn void board_exit(bool is_success) {
    for (;;) call_semihosting(0x18, (const void *)(is_success ? 0x20026 : 0x20023));
}

extern uint32_t bss_start[], bss_end[], stack_top[];
int main(void);

void reset(void) {
    for (volatile uint32_t *word = bss_start; word < bss_end; word++) *word = 0;
    board_exit(main() == 0);
}

static void handle_fault(void) { board_exit(false); }

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, handle_fault, handle_fault}};
