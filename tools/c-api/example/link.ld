MEMORY {
  FLASH : ORIGIN = 0, LENGTH = 112K
  RAM   : ORIGIN = 0x20000000, LENGTH = 16K
}
ENTRY(reset)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .data : { *(.data*) } > RAM
  .bss : { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; } > RAM
  /DISCARD/ : { *(.ARM.exidx*) }
}
ASSERT(SIZEOF(.data) == 0, "the start-up code copies no data")
