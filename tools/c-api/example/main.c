/* On a micro:bit: classify, install an update, classify, roll back, classify. */

#include "board.h"
#include "lexmote.h"

enum { KIB = 1024, SCRATCH_LEN = 8 };

/* The keys and the first slot's model must already be in flash. */
static const LexmoteLayout layout = {
    .config = (const uint8_t *)(112 * KIB),
    .slots = {(const uint8_t *)(113 * KIB), (const uint8_t *)(147 * KIB)},
    .slot_len = 34 * KIB,
    .state = (const uint8_t *)(181 * KIB),
    .state_len = 4 * KIB,
};
static const LexmoteFlash flash = {.page_len = KIB, .erase = board_erase, .write = board_write};

/* A length-prefixed .lxu file. Real firmware would receive it by radio or from a memory card. */
static const struct {
    uint32_t len;
    uint8_t file[];
} *const update = (const void *)(192 * KIB);

static LexmoteSlots slots;
static LexmoteModel model;
static LexmoteClassifier classifier;
static int32_t scratch[SCRATCH_LEN];

static void check_status(LexmoteStatus status) {
    if (status != LEXMOTE_STATUS_OK) {
        board_print_number(status);
        board_exit(false);
    }
}

static void classify_text(void) {
    static const uint8_t text[] = "Friendly staff and delicious coffee!";
    LexmoteAnswer answer;

    /* Required only at startup and after the active slot changes. */
    check_status(lexmote_slots_load(&slots, &model));
    check_status(lexmote_start(&classifier, &model, scratch, SCRATCH_LEN));

    lexmote_feed(&classifier, text, sizeof text - 1);
    lexmote_finish(&classifier, &answer, 1);
    if (answer.unknown == LEXMOTE_UNKNOWN_NO) board_print(answer.label, answer.label_len);
    for (size_t index = 0; index < lexmote_scratch_len(&model); index++) {
        board_print_number(scratch[index]);
    }
    board_print((const uint8_t *)"\n", 1);
}

static void install_update(void) {
    const uint8_t *body = update->file + LEXMOTE_HEADER_LEN;
    uint32_t offset, len = update->len - LEXMOTE_HEADER_LEN;

    check_status(lexmote_update_begin(&slots, update->file, &offset));
    for (; offset < len; offset += 100) {
        check_status(lexmote_update_write(&slots, offset, body + offset, len - offset < 100 ? len - offset : 100));
    }
    check_status(lexmote_update_commit(&slots, scratch, SCRATCH_LEN));
}

int main(void) {
    check_status(lexmote_slots_open(&slots, &flash, &layout, board_id(), 0));
    classify_text();
    install_update();
    classify_text();
    check_status(lexmote_slots_roll_back(&slots));
    classify_text();
    return 0;
}
