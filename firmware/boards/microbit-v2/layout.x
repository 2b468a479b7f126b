/* 512 KiB in pages of 4 KiB. The HAL gives the chip's memory map. */
__lexmote_flash  = 0;
__lexmote_config = 156K;
__lexmote_slot_a = 160K;
__lexmote_slot_b = 260K;
__lexmote_state  = 360K;
__lexmote_log    = 376K;
__lexmote_end    = 512K;
