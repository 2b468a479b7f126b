/* Prints everything that an export named `subject` computes for each text of texts.h. */

#include "board.h"
#include "subject_model.h"
#include "texts.h"

_Static_assert(sizeof(SubjectClassifier) == SUBJECT_STATE_BYTES, "SUBJECT_STATE_BYTES is not exact");

enum { MAX_CLASS_COUNT = 255, TOP_COUNT = 3 };
#define STACK_PAINT 0xCCCCCCCC

uint64_t other_divide(uint64_t dividend, uint64_t divisor);

static SubjectClassifier classifier;
static LexmoteAnswer answers[SUBJECT_TASK_COUNT], classes[MAX_CLASS_COUNT];
static uint16_t probabilities[MAX_CLASS_COUNT];

/* Uses libgcc's 64-bit division. */
static void print_number(int64_t number) {
    char text[24], *start = text + sizeof text;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    *--start = 0;
    do *--start = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (number < 0) *--start = '-';
    *--start = ' ';
    board_print(start);
}

static void print_classes(const LexmoteAnswer *list, size_t count) {
    board_print(" |");
    for (size_t index = 0; index < count; index++) {
        print_number(list[index].index);
        print_number(list[index].per_ten_thousand);
        print_number(list[index].label_len);
    }
}

static void print_prediction(size_t task) {
    const LexmoteClassifier *handle = &classifier.handle;
    print_classes(&answers[task], 1);
    board_print(" ");
    board_print(lexmote_get_unknown_name(answers[task].unknown));
    print_number(lexmote_get_out_of_scope_probability(handle, task));
    size_t class_count = lexmote_get_probabilities(handle, task, probabilities, MAX_CLASS_COUNT);
    for (size_t index = 0; index < class_count; index++) {
        print_number(probabilities[index]);
        print_number(lexmote_get_probability(handle, task, index));
        print_number(lexmote_is_class_selected(handle, task, index));
    }
    print_classes(classes, lexmote_get_top_classes(handle, task, classes, TOP_COUNT));
    print_classes(classes, lexmote_get_selected_classes(handle, task, classes, MAX_CLASS_COUNT));
}

static void print_tasks(void) {
    LexmoteTask task;
    LexmoteClass description;
    for (size_t task_index = 0; lexmote_get_task(&classifier.model, task_index, &task); task_index++) {
        print_number(task.kind);
        print_number(task.class_count);
        print_number(task.min_probability);
        print_number(task.name_len);
        for (size_t index = 0; lexmote_get_class(&classifier.model, task_index, index, &description); index++) {
            print_number(description.threshold);
            for (size_t offset = 0; offset < description.label_len; offset++) print_number(description.label[offset]);
        }
        board_print("\n");
    }
}

/* Initializes the classifier and calls each function on each text. Returns the peak stack. */
static __attribute__((noinline)) size_t measure_stack(void) {
    volatile uint32_t *word, *stack_pointer = board_get_stack_pointer();
    for (word = bss_end; word < stack_pointer; word++) *word = STACK_PAINT;
    if (subject_init(&classifier) != LEXMOTE_STATUS_OK) return 0;
    for (size_t index = 0; index < TEXT_COUNT; index++) {
        subject_classify(&classifier, texts[index].start, texts[index].len, NULL);
        lexmote_get_probabilities(&classifier.handle, 0, probabilities, MAX_CLASS_COUNT);
        lexmote_get_top_classes(&classifier.handle, 0, classes, TOP_COUNT);
        lexmote_get_selected_classes(&classifier.handle, 0, classes, MAX_CLASS_COUNT);
    }
    for (word = bss_end; *word == STACK_PAINT; word++) {}
    return (size_t)(stack_pointer - word) * sizeof *word;
}

int main(void) {
    size_t stack_bytes = measure_stack();
    if (stack_bytes == 0 || other_divide(12, 4) != 9) return 1;
    print_number(stack_bytes + SUBJECT_STATE_BYTES);
    board_print("\n");
    print_tasks();

    for (size_t index = 0; index < TEXT_COUNT; index++) {
        size_t half = texts[index].len / 2;
        subject_feed(&classifier, texts[index].start, half);
        /* A feed invalidates the last text's predictions. */
        print_number(lexmote_get_top_classes(&classifier.handle, 0, classes, TOP_COUNT));
        print_number(subject_classify(&classifier, texts[index].start + half, texts[index].len - half, answers));
        for (size_t score = 0; score < SCORE_COUNT; score++) print_number(classifier.scratch[score]);
        for (size_t task = 0; task < SUBJECT_TASK_COUNT; task++) print_prediction(task);
        print_number(lexmote_get_top_classes(&classifier.handle, SUBJECT_TASK_COUNT, classes, TOP_COUNT));
        board_print("\n");
    }
    return subject_count_golden_failures(&classifier) != 0;
}
