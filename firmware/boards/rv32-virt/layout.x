/* The machine cannot run code from flash that it is writing. So the firmware is kept in the first
   page and runs from a copy in RAM, as after a boot ROM. Pages are 256 KiB. */
MEMORY {
  CODE : ORIGIN = 0x80000000, LENGTH = 256K
  RAM  : ORIGIN = 0x80040000, LENGTH = 32K
}
REGION_ALIAS("REGION_TEXT", CODE);
REGION_ALIAS("REGION_RODATA", CODE);
REGION_ALIAS("REGION_DATA", RAM);
REGION_ALIAS("REGION_BSS", RAM);
REGION_ALIAS("REGION_HEAP", RAM);
REGION_ALIAS("REGION_STACK", RAM);

__lexmote_flash  = 0x22000000;
__lexmote_config = 0x22040000;
__lexmote_slot_a = 0x22080000;
__lexmote_slot_b = 0x220C0000;
__lexmote_state  = 0x22100000;
__lexmote_log    = 0x22180000;
__lexmote_end    = 0x22200000;
