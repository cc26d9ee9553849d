/* libFuzzer's entry points. BACKLOT_FUZZ names the target; without it the program lists them. */
#include "targets/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

static const fuzz_target *target;

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    for (int i = 0; i < fuzz_target_count; i++)
        if (bl_text_equal(getenv("BACKLOT_FUZZ"), fuzz_targets[i].name))
            target = &fuzz_targets[i];
    for (int i = 0; i < fuzz_target_count && !target; i++)
        puts(fuzz_targets[i].name);
    if (!target)
        exit(0);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_target_run(target, bytes, size);
    return 0;
}

/* Most changes to the bytes of JSON only break its syntax. These changes keep it, and so reach what reads it. */

enum { GLB_JSON = 20 };

static const char *const EDGES[] = {
    "0",     "1",     "-1",    "2",      "3",          "0.5",         "-0.0",       "255",
    "65536", "1e-9",  "1e9",   "1e-320", "2147483647", "-2147483649", "4294967295", "9007199254740993",
    "1e19",  "3e38",  "1e308", "-1e308", "null",       "true",        "false",      "\"\"",
    "\"1\"", "\"é\"", "[]",    "{}",     "[null]",     "[{}]",        "[0,0,0]",    "[1e308,-1e308,1e308]"};

static const bl_json_value *pick(const bl_json_value *node, unsigned *seed) {
    while (node->first && rand_r(seed) % (node->parent ? 6 : 200)) {
        int index = rand_r(seed) % bl_json_count(node);
        for (node = node->first; index--;)
            node = node->next;
    }
    return node;
}

/** Writes the text with one value replaced, removed, doubled or given a member from elsewhere. */
static void change_value(const bl_json *json, unsigned *seed, bl_buffer *out) {
    const bl_json_value *at = pick(json->root, seed), *other = pick(json->root, seed);
    size_t start = at->start, end = at->end;
    int choice = rand_r(seed) % 8;
    if (choice == 0 && at->next)
        start = at->key_start, end = at->next->key_start;
    else if (choice <= 2 && at->parent)
        start = end = at->key_start;
    bl_buffer_append(out, json->text, start);
    if (start == end) {
        other = !at->key == !other->key && choice == 1 ? other : at;
        bl_buffer_append(out, json->text + other->key_start, other->end - other->key_start);
        bl_buffer_add(out, ",");
    } else if (choice >= 5) {
        bl_buffer_add(out, EDGES[rand_r(seed) % BL_COUNT(EDGES)]);
    } else if (end == at->end) {
        for (int tries = 0; tries < 8 && other->type != at->type; tries++)
            other = pick(json->root, seed);
        bl_buffer_append(out, json->text + other->start, other->end - other->start);
    }
    bl_buffer_append(out, json->text + end, json->size - end);
}

static void add_to_word(uint8_t *word, size_t amount) {
    uint32_t value;
    memcpy(&value, word, sizeof value);
    value += (uint32_t)amount;
    memcpy(word, &value, sizeof value);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    if (rand_r(&seed) % 3 == 0)
        return LLVMFuzzerMutate(bytes, size, room);
    size_t start = 0, length = size;
    bool is_glb = size > GLB_JSON && memcmp(bytes, "glTF", 4) == 0;
    if (is_glb) {
        uint32_t stated;
        memcpy(&stated, bytes + 12, sizeof stated);
        start = GLB_JSON;
        length = stated < size - start ? stated : size - start;
    } else if (target->part_count > 1) {
        for (int skipped = rand_r(&seed) % 2 ? rand_r(&seed) % target->part_count : 0;; skipped--) {
            const uint8_t *cut = memchr(bytes + start, PART_SEPARATOR, size - start);
            length = cut ? (size_t)(cut - bytes) - start : size - start;
            if (!cut || !skipped)
                break;
            start += length + 1;
        }
    }
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    bl_buffer out = {0};
    if (bl_json_read(&json, bl_arena_copy(&arena, bytes + start, length), length, 0))
        change_value(&json, &seed, &out);
    if (out.size && size - length + out.size <= room) {
        memmove(bytes + start + out.size, bytes + start + length, size - start - length);
        memcpy(bytes + start, out.bytes, out.size);
        if (is_glb) {
            add_to_word(bytes + 8, out.size - length);
            add_to_word(bytes + 12, out.size - length);
        }
        size = size - length + out.size;
    } else {
        size = LLVMFuzzerMutate(bytes, size, room);
    }
    bl_buffer_free(&out);
    bl_arena_free(&arena);
    return size;
}
