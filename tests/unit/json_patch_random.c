/* Random patches of randomly laid out texts, against a plain implementation of both RFCs on cJSON's trees. */
#include "support/unit.h"
#include "json/patch.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

static const char *const keys[] = {"a", "b", "A", "", "é"};

static void write_random(bl_buffer *out, uint64_t *seed, int depth) {
    static const char *const scalars[] = {"1", "1.0", "2e0", "\"x\"", "\"\\u0078\"", "\"{,\\\"\"", "true", "null"};
    static const char *const spaces[] = {"", "", " ", "\n  ", "\r\n\t"};
    int type = depth ? choose(seed, 5) : 0;
    if (type == 0) {
        bl_buffer_add(out, CHOOSE(seed, scalars));
        return;
    }
    bool is_object = type > 2;
    bl_buffer_add(out, is_object ? "{" : "[");
    for (int i = 0, count = choose(seed, 5), first_key = choose(seed, 5); i < count; i++) {
        bl_buffer_print(out, "%s%s", i ? "," : "", CHOOSE(seed, spaces));
        if (is_object)
            bl_buffer_print(out, "\"%s\"%s:", keys[(first_key + i) % BL_COUNT(keys)], CHOOSE(seed, spaces));
        bl_buffer_add(out, CHOOSE(seed, spaces));
        write_random(out, seed, depth - 1);
        bl_buffer_add(out, CHOOSE(seed, spaces));
    }
    bl_buffer_add(out, is_object ? "}" : "]");
}

static const char *random_text(uint64_t *seed, int depth) {
    bl_buffer out = {0};
    write_random(&out, seed, depth);
    return take_text(&out);
}

static const char *text_of_tree(const cJSON *tree) {
    char *printed = cJSON_PrintUnformatted(tree);
    const char *text = text_of("%s", printed);
    free(printed);
    return text;
}

static void assert_patch_gives(const char *text, bl_patch_form form, const char *change, const cJSON *expected) {
    bl_arena arena = {0};
    bl_json document = {.arena = &arena}, patch = document, result = document;
    bl_buffer out = {0};
    assert_true(bl_json_read(&document, text, strlen(text), 0) && bl_json_read(&patch, change, strlen(change), 0));
    bool applied = bl_patch_apply(&document, &patch, form, NULL, &out) == BL_PATCH_APPLIED;
    cJSON *actual = cJSON_Parse(bl_buffer_text(&out));
    if (!applied || !bl_json_read(&result, out.bytes, out.size, 0) || result.diagnostic_count ||
        !cJSON_Compare(actual, expected, true))
        fail_msg("%s\npatched by %s\ngave %s\nnot %s", text, change, bl_buffer_text(&out), text_of_tree(expected));
    cJSON *before = cJSON_Parse(text);
    bool is_unchanged = cJSON_Compare(before, expected, true);
    cJSON_Delete(before);
    if (form == BL_MERGE_PATCH && is_unchanged)
        assert_string_equal(out.bytes, text);
    cJSON_Delete(actual);
    bl_buffer_free(&out);
    bl_arena_free(&arena);
}

/** The algorithm in section 2 of RFC 7396. It takes over `target`. */
static cJSON *merge(cJSON *target, const cJSON *patch) {
    if (!cJSON_IsObject(patch) || !cJSON_IsObject(target)) {
        cJSON_Delete(target);
        target = cJSON_IsObject(patch) ? cJSON_CreateObject() : cJSON_Duplicate(patch, true);
    }
    for (const cJSON *member = cJSON_IsObject(patch) ? patch->child : NULL; member; member = member->next) {
        cJSON *old = cJSON_DetachItemFromObjectCaseSensitive(target, member->string);
        if (cJSON_IsNull(member))
            cJSON_Delete(old);
        else
            cJSON_AddItemToObject(target, member->string, merge(old, member));
    }
    return target;
}

TEST(merges_as_the_plain_algorithm_does) {
    uint64_t seed = 6;
    for (int round = 0; round < 4000; round++) {
        const char *text = random_text(&seed, 3), *change = random_text(&seed, 3);
        cJSON *patch = cJSON_Parse(change), *expected = merge(cJSON_Parse(text), patch);
        assert_patch_gives(text, BL_MERGE_PATCH, change, expected);
        cJSON_Delete(patch);
        cJSON_Delete(expected);
    }
}

/** A place in a tree. The whole document is the member "" of a holder, so that every place has a parent. */
typedef struct place {
    cJSON *parent;
    const char *key; /**< NULL in an array. */
    int index;
    const char *pointer;
} place;

static cJSON *item_at(place at) {
    return at.key ? cJSON_GetObjectItemCaseSensitive(at.parent, at.key) : cJSON_GetArrayItem(at.parent, at.index);
}

static place random_place(uint64_t *seed, cJSON *holder, bool may_be_new) {
    place at = {holder, "", 0, ""};
    for (cJSON *item; (item = item_at(at)) != NULL && (item->type & (cJSON_Array | cJSON_Object)) && choose(seed, 5);) {
        int count = cJSON_GetArraySize(item);
        if (count == 0 && !may_be_new)
            break;
        int index = choose(seed, count + may_be_new);
        if (cJSON_IsArray(item)) {
            at = (place){item, NULL, index, text_of("%s/%d", at.pointer, index)};
        } else {
            const char *key =
                index == count ? CHOOSE(seed, keys) : text_of("%s", cJSON_GetArrayItem(item, index)->string);
            at = (place){item, key, 0, text_of("%s/%s", at.pointer, key)};
        }
    }
    return at;
}

static void put(place at, cJSON *value) {
    if (at.key) {
        cJSON_DeleteItemFromObjectCaseSensitive(at.parent, at.key);
        cJSON_AddItemToObject(at.parent, at.key, value);
    } else {
        /* Debian's cJSON 1.7.15 can't insert in the middle of an array, so the later items go round to the end. */
        int later = cJSON_GetArraySize(at.parent) - at.index;
        cJSON_AddItemToArray(at.parent, value);
        while (later-- > 0)
            cJSON_AddItemToArray(at.parent, cJSON_DetachItemFromArray(at.parent, at.index));
    }
}

/** Applies a random operation to the tree, and returns it as JSON. */
static const char *operate(uint64_t *seed, cJSON *holder) {
    enum { ADD, REMOVE, REPLACE, MOVE, COPY, CHECK };
    static const char *const verbs[] = {"add", "remove", "replace", "move", "copy", "test"};
    int verb = choose(seed, BL_COUNT(verbs));
    place from = random_place(seed, holder, false), to = from;
    if (!*from.pointer && (verb == REMOVE || verb == MOVE))
        verb = CHECK;
    const char *value = verb == ADD || verb == REPLACE ? random_text(seed, 2) : text_of_tree(item_at(from));
    if (verb == REMOVE || verb == REPLACE || verb == MOVE)
        cJSON_Delete(cJSON_DetachItemViaPointer(from.parent, item_at(from)));
    if (verb == ADD || verb == MOVE || verb == COPY)
        to = random_place(seed, holder, true);
    /* The RFC forbids a target below the source, even when the removal has made that another item. */
    if (verb == MOVE && bl_text_starts_with(to.pointer, text_of("%s/", from.pointer)))
        to = from;
    if (verb != REMOVE && verb != CHECK)
        put(to, cJSON_Parse(value));
    return text_of("{\"op\":\"%s\",\"from\":\"%s\",\"path\":\"%s\",\"value\":%s}", verbs[verb], from.pointer,
                   to.pointer, value);
}

TEST(applies_operations_as_the_plain_algorithm_does) {
    uint64_t seed = 7;
    for (int round = 0; round < 4000; round++) {
        const char *text = random_text(&seed, 3);
        cJSON *holder = cJSON_Parse(text_of("{\"\":%s}", text));
        bl_buffer change = {0};
        for (int i = 0, count = 1 + choose(&seed, 6); i < count; i++)
            bl_buffer_print(&change, "%s%s", i ? "," : "", operate(&seed, holder));
        assert_patch_gives(text, BL_JSON_PATCH, text_of("[%s]", take_text(&change)), holder->child);
        cJSON_Delete(holder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merges_as_the_plain_algorithm_does),
        cmocka_unit_test(applies_operations_as_the_plain_algorithm_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
