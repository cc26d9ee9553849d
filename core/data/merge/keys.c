/* What items are known by, and how alike two of them are. */
#include "data/merge/pairing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Members compared in searches for lookalikes, the only work that is not n log n. */
enum { WORK_ALLOWED = 2000000 };

/* One number may be shared by chance, as two events share a time. Two numbers, or a text, are particular. */
enum { PARTICULAR = 2 };

uint64_t bl_key_of_name(const bl_pairing *pairing, const bl_item *item, const char *fields) {
    (void)pairing, (void)fields;
    return bl_hash_bytes(0, item->value.node->key, strlen(item->value.node->key));
}

uint64_t bl_key_of_content(const bl_pairing *pairing, const bl_item *item, const char *fields) {
    (void)pairing, (void)fields;
    return bl_value_hash(item->value);
}

/** The member that the first of `*fields` names. Moves on to the next. */
static bl_value take_field(bl_value object, const char **fields) {
    char field[32] = {0};
    size_t size = strcspn(*fields, " ");
    memcpy(field, *fields, size < sizeof field ? size : sizeof field - 1);
    *fields += size + ((*fields)[size] == ' ');
    return (bl_value){object.json, bl_json_given(object.node, field)};
}

uint64_t bl_key_of_fields(const bl_pairing *pairing, const bl_item *item, const char *fields) {
    (void)pairing;
    const char *last = strrchr(fields, ' ');
    last = last ? last + 1 : fields;
    if (!take_field(item->value, &last).node)
        return 0;
    uint64_t key = 0;
    while (*fields)
        key = bl_hash_combine(key, bl_value_hash(take_field(item->value, &fields)));
    return key;
}

static uint64_t hash_member(uint64_t of_value, const bl_json_value *member) {
    return of_value ? bl_hash_bytes(of_value, member->key, strlen(member->key)) : 0;
}

uint64_t bl_key_of_texts(const bl_pairing *pairing, const bl_item *item, const char *fields) {
    (void)pairing, (void)fields;
    bl_value value = item->value;
    if (!bl_json_is(value.node, BL_JSON_OBJECT | BL_JSON_ARRAY))
        return bl_value_hash(value);
    uint64_t key = (uint64_t)value.node->type;
    BL_JSON_EACH (member, value.node)
        if (member->key && bl_json_is(member, BL_JSON_STRING))
            key += hash_member(bl_value_hash((bl_value){value.json, member}), member);
    return key;
}

/** 0, 1 and -1 are what new items start with, so they count for nothing. */
static int particularity(const bl_json_value *node) {
    if (bl_json_is(node, BL_JSON_STRING))
        return *node->text ? PARTICULAR : 0;
    int sum = bl_json_is(node, BL_JSON_NUMBER) && node->number != 0 && fabs(node->number) != 1;
    for (const bl_json_value *item = bl_json_first(node); item && sum < PARTICULAR; item = item->next)
        sum += particularity(item);
    return sum;
}

static bool is_among(bl_value object, const bl_json_value *member, const char *fields) {
    while (*fields)
        if (take_field(object, &fields).node == member)
            return true;
    return false;
}

uint64_t bl_key_of_unnamed(const bl_pairing *pairing, const bl_item *item, const char *fields) {
    int sum = 0;
    for (const char *traits = pairing->rule->traits; *traits;)
        sum += particularity(take_field(item->value, &traits).node);
    uint64_t key = 0;
    BL_JSON_EACH (member, sum >= PARTICULAR ? item->value.node : NULL)
        if (!is_among(item->value, member, fields))
            key += hash_member(bl_value_meaning(pairing->comparison, (bl_value){item->value.json, member}), member);
    return key;
}

static int compare_keyed(const void *a, const void *b) {
    const bl_keyed *x = a, *y = b;
    return x->key != y->key ? (x->key < y->key ? -1 : 1) : x->index - y->index;
}

void bl_keys_sort(bl_keys keys) {
    if (keys.count > 1)
        qsort(keys.at, (size_t)keys.count, sizeof *keys.at, compare_keyed);
}

static bl_keys take_run(bl_keys *rest, uint64_t key) {
    bl_keys run = {rest->at, 0};
    while (run.count < rest->count && run.at[run.count].key == key)
        run.count++;
    if (run.count)
        *rest = (bl_keys){rest->at + run.count, rest->count - run.count};
    return run;
}

bool bl_group_next(bl_group *rest, bl_group *group) {
    if (!rest->older.count || !rest->newer.count)
        return false;
    uint64_t key = rest->older.at->key < rest->newer.at->key ? rest->older.at->key : rest->newer.at->key;
    group->older = take_run(&rest->older, key);
    group->newer = take_run(&rest->newer, key);
    return true;
}

typedef struct likeness {
    int different, shared, shared_texts;
    size_t work;
} likeness;

/** Stops once more than `most_different` members differ. */
static likeness compare_members(const bl_comparison *comparison, bl_value a, bl_value b, int most_different) {
    likeness found = {.work = 1};
    if (!bl_json_is(a.node, BL_JSON_OBJECT) || !bl_json_is(b.node, BL_JSON_OBJECT))
        return found;
    for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
        bl_value one = is_reversed ? b : a, other = is_reversed ? a : b;
        for (const bl_json_value *member = one.node->first; member && found.different <= most_different;
             member = member->next) {
            bl_value counterpart = {other.json, bl_json_member(other.node, member->key)};
            size_t size = member->end - member->start;
            found.work += 1 + (size + (counterpart.node ? counterpart.node->end - counterpart.node->start : 0)) / 64;
            if (bl_rule_of(comparison, member)->is_cosmetic || (is_reversed && counterpart.node))
                continue;
            bool is_shared = bl_values_equal((bl_value){one.json, member}, counterpart);
            ++*(is_shared ? &found.shared : &found.different);
            found.shared_texts += is_shared && bl_json_is(member, BL_JSON_STRING);
        }
    }
    return found;
}

bool bl_has_work_left(const bl_comparison *comparison) {
    return comparison->work_spent <= WORK_ALLOWED;
}

bool bl_are_lookalikes(bl_comparison *comparison, bl_value a, bl_value b) {
    if (!bl_has_work_left(comparison))
        return false;
    likeness found = compare_members(comparison, a, b, 1);
    comparison->work_spent += found.work;
    return found.different <= 1 && found.shared > 0;
}

bool bl_are_near(const bl_comparison *comparison, bl_value a, bl_value b) {
    likeness found = compare_members(comparison, a, b, INT32_MAX);
    return found.shared > 0 && (found.different <= 1 || found.different < found.shared - found.shared_texts);
}

static bool is_more_than_digits(const char *text, size_t size) {
    return strspn(text, "0123456789") < size;
}

/** Texts that differ only in a number, such as "Take number 1" and "Take number 4", are two texts. */
static bool is_rewording(const char *a, const char *b) {
    enum { LEAST_SHARED = 8 };
    size_t a_size = strlen(a), b_size = strlen(b), shorter = a_size < b_size ? a_size : b_size, start = 0, end = 0;
    while (start < shorter && a[start] == b[start])
        start++;
    while (start + end < shorter && a[a_size - 1 - end] == b[b_size - 1 - end])
        end++;
    size_t shared = start + end, longer = a_size + b_size - shorter;
    return shared >= LEAST_SHARED && (shared == shorter || shared * 4 >= longer * 3) &&
           (is_more_than_digits(a + start, a_size - shared) || is_more_than_digits(b + start, b_size - shared));
}

bool bl_is_reworded(bl_value older, bl_value newer, const char *fields) {
    while (*fields) {
        const char *same_field = fields;
        const bl_json_value *a = take_field(older, &same_field).node, *b = take_field(newer, &fields).node;
        if (bl_json_is(a, BL_JSON_STRING) && bl_json_is(b, BL_JSON_STRING) && is_rewording(a->text, b->text))
            return true;
    }
    return false;
}
