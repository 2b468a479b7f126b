/* The command line defines flash_start and ram_start. */
ENTRY(reset)
stack_top = ram_start + 16K;

SECTIONS {
  .text flash_start : { KEEP(*(.vectors)) *(.text*) *(.rodata* .srodata*) }
  .data ram_start : { *(.data* .sdata*) }
  .bss ram_start : { bss_start = .; *(.bss* .sbss*) . = ALIGN(4); bss_end = .; }
  /DISCARD/ : { *(.ARM.exidx*) *(.eh_frame) }
}
ASSERT(SIZEOF(.data) == 0, "the start-up code copies no data")
