/* 2 MiB in sectors of 4 KiB. */
__lexmote_flash  = 0x10000000;
__lexmote_config = __lexmote_flash + 252K;
__lexmote_slot_a = __lexmote_flash + 256K;
__lexmote_slot_b = __lexmote_flash + 512K;
__lexmote_state  = __lexmote_flash + 768K;
__lexmote_log    = __lexmote_flash + 784K;
__lexmote_end    = __lexmote_flash + 2048K;
