/* 1 MiB. The firmware has the five small sectors; the other seven are 128 KiB each. */
__lexmote_flash  = 0x08000000;
__lexmote_config = 0x08020000;
__lexmote_slot_a = 0x08040000;
__lexmote_slot_b = 0x08060000;
__lexmote_state  = 0x08080000;
__lexmote_log    = 0x080C0000;
__lexmote_end    = 0x08100000;
