/* Board support for the example on an nRF51. Printing and exiting use semihosting. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint64_t board_id(void);
bool board_erase(void *context, const uint8_t *page);
bool board_write(void *context, const uint8_t *to, const uint8_t *from, size_t len);
void board_print(const uint8_t *bytes, size_t len);
void board_print_number(int32_t number);
_Noreturn void board_exit(bool is_success);
