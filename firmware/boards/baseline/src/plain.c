/* A straightforward classifier: tokenize, hash, binary search, float weights.
 *
 * It extracts the core's unigrams, bigrams, negations and character n-grams, with the same hashes.
 * It omits Unicode, emoticons, chunked input, abstention and probabilities. */

#include <stddef.h>
#include <stdint.h>

enum { MAX_CLASSES = 8, MAX_LETTERS = 16, MAX_NEGATORS = 64, NEGATION_SCOPE = 4 };

struct table {
    uint32_t feature_count, class_count, negator_count, ngram_length_count;
    uint32_t negator_hashes[MAX_NEGATORS]; /* sorted */
    float bias[MAX_CLASSES];
    uint32_t keys[]; /* sorted; followed by one weight per key and class, except class 0 */
};

struct state {
    const struct table *table;
    float scores[MAX_CLASSES];
    uint32_t previous_hash, scope_remaining, squared_norm;
    uint8_t recent_tags[256];
};

static const uint32_t BOUNDARY_HASH = 0x6C786D21, NEGATION_SALT = 0xA54FF53A;

static uint32_t mix_hash(uint32_t value) {
    value *= 0x9E3779B1u;
    return value ^ value >> 15;
}

static uint32_t hash_bigram(uint32_t first, uint32_t second) {
    return mix_hash((first << 13 | first >> 19) * 0x85EBCA6Bu ^ second);
}

static int find_key(const uint32_t *keys, uint32_t count, uint32_t key) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (keys[middle] < key) low = middle + 1;
        else high = middle;
    }
    return low < count && keys[low] == key ? (int)low : -1;
}

static int add_feature(struct state *state, uint32_t hash) {
    const struct table *table = state->table;
    int index = find_key(table->keys, table->feature_count, hash);
    if (index < 0) return 0;
    const float *row =
        (const float *)(table->keys + table->feature_count) + index * (table->class_count - 1);
    for (uint32_t class = 1; class < table->class_count; class++)
        state->scores[class] += row[class - 1];
    return 1;
}

static int insert_recent(struct state *state, uint32_t hash) {
    uint8_t tag = hash >> 24 | 1;
    uint8_t old_tag = state->recent_tags[hash & 255];
    state->recent_tags[hash & 255] = tag;
    return old_tag != tag;
}

static void add_token(struct state *state, uint32_t hash, const uint8_t *letters, uint32_t len) {
    uint32_t scope = len ? state->scope_remaining : 0;
    uint32_t salt = scope ? NEGATION_SALT : 0;
    uint32_t bigram = hash_bigram(state->previous_hash, hash);
    int is_negator =
        find_key(state->table->negator_hashes, state->table->negator_count, hash) >= 0;
    state->scope_remaining = is_negator ? NEGATION_SCOPE : scope ? scope - 1 : 0;
    state->previous_hash = hash;
    int is_new = insert_recent(state, hash ^ salt);
    if (is_new || insert_recent(state, bigram)) add_feature(state, bigram);
    if (!is_new) return;
    state->squared_norm += len + 2;
    if (add_feature(state, hash ^ salt) || !len) return;
    for (uint32_t trim_len = 0; trim_len < state->table->ngram_length_count; trim_len++) {
        uint32_t window = '<';
        for (uint32_t index = 0; index <= len; index++) {
            window = window << 8 | (index < len ? letters[index] : '>');
            if (index + trim_len >= 2)
                add_feature(state, mix_hash(mix_hash(window & ~0u >> 8 * trim_len)) ^ salt);
        }
    }
}

uint16_t plain_classify(const struct table *table, const uint8_t *text, size_t len) {
    struct state state = {.table = table, .previous_hash = BOUNDARY_HASH, .squared_norm = 12};
    union { uint8_t letters[MAX_LETTERS]; uint32_t lane[4]; } word = {{0}};
    uint32_t count = 0;
    for (size_t index = 0; index <= len; index++) {
        uint8_t byte = index < len ? text[index] : ' ';
        if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
        if ((byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') ||
            (byte == '\'' && count)) {
            if (count < MAX_LETTERS) word.letters[count++] = byte;
            continue;
        }
        if (count) {
            uint32_t *lane = word.lane;
            uint32_t suffix_hash = (mix_hash(lane[2]) ^ lane[3]) * 0x85EBCA6Bu;
            add_token(&state, mix_hash(mix_hash(mix_hash(lane[0]) ^ lane[1]) + suffix_hash),
                      word.letters, count);
            count = lane[0] = lane[1] = lane[2] = lane[3] = 0;
        }
        if (byte > ' ' && byte < 127)
            add_token(&state, mix_hash(mix_hash(~(uint32_t)byte)), NULL, 0);
    }
    add_feature(&state, hash_bigram(state.previous_hash, BOUNDARY_HASH));

    uint32_t norm = 3;
    while (norm * norm < state.squared_norm) norm++;
    uint16_t best_class = 0;
    for (uint16_t class = 0; class < table->class_count; class++) {
        state.scores[class] += table->bias[class] * (float)norm;
        if (state.scores[class] > state.scores[best_class]) best_class = class;
    }
    return best_class;
}
