/* 256 KiB in pages of 1 KiB. The HAL gives the chip's memory map. */
__lexmote_flash  = 0;
__lexmote_config = 112K;
__lexmote_slot_a = 113K;
__lexmote_slot_b = 147K;
__lexmote_state  = 181K;
__lexmote_log    = 185K;
__lexmote_end    = 256K;
