#include "schema/values.h"

#include "base/hash.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

static int count_distinct(const bl_json_value *object, int64_t *budget) {
    int count = 0;
    BL_JSON_EACH (member, object)
        count += !member->repeated;
    *budget -= bl_json_count(object);
    return count;
}

bool bl_schema_values_equal(const bl_json_value *a, const bl_json_value *b, int64_t *budget) {
    --*budget;
    if (!b || a->type != b->type)
        return false;
    if (a->type == BL_JSON_NUMBER)
        return a->number == b->number;
    if (a->type == BL_JSON_STRING) {
        *budget -= (a->end - a->start) / 256;
        return strcmp(a->text, b->text) == 0;
    }
    if (a->type == BL_JSON_OBJECT) {
        BL_JSON_EACH (member, a)
            if (!member->repeated && !bl_schema_values_equal(member, bl_json_member(b, member->key), budget))
                return false;
        return count_distinct(a, budget) == count_distinct(b, budget);
    }
    for (a = a->first, b = b->first; a; a = a->next, b = b->next)
        if (!bl_schema_values_equal(a, b, budget))
            return false;
    return !b;
}

static uint64_t hash_of(const bl_json_value *value) {
    double number = value->number == 0 ? 0 : value->number;
    if (value->type == BL_JSON_NUMBER)
        return bl_hash_bytes(0, &number, sizeof number);
    if (value->type == BL_JSON_STRING)
        return bl_hash_bytes(1, value->text, strlen(value->text));
    uint64_t hash = value->type;
    BL_JSON_EACH (item, value)
        if (!item->repeated)
            hash += item->key ? bl_hash_bytes(hash_of(item), item->key, strlen(item->key))
                              : bl_hash_combine(hash_of(item), item->index);
    return hash;
}

typedef struct hashed {
    uint64_t hash;
    const bl_json_value *item;
} hashed;

static int by_hash(const void *left, const void *right) {
    const hashed *a = left, *b = right;
    return a->hash != b->hash ? (a->hash < b->hash ? -1 : 1) : (int)a->item->index - (int)b->item->index;
}

const bl_json_value *bl_schema_find_repeat(bl_arena *arena, const bl_json_value *list, int64_t *budget) {
    size_t count = (size_t)bl_json_count(list);
    hashed *all = count > 1 ? bl_allocate(&arena->allocator, count, sizeof *all) : NULL;
    arena->failed |= count > 1 && !all;
    if (!all)
        return NULL;
    *budget -= list->end - list->start;
    BL_JSON_EACH (item, list)
        all[item->index] = (hashed){hash_of(item), item};
    qsort(all, count, sizeof *all, by_hash);
    const bl_json_value *repeat = NULL;
    for (size_t i = 1; i < count; i++)
        for (size_t k = i;
             k-- > 0 && all[k].hash == all[i].hash && *budget > 0 && (!repeat || all[i].item->index < repeat->index);)
            repeat = bl_schema_values_equal(all[k].item, all[i].item, budget) ? all[i].item : repeat;
    bl_free(&arena->allocator, all);
    return repeat;
}
