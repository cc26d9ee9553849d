/** The inside of bl_items_pair(): keys that items are known by, and groups of items that share a key. */
#ifndef BL_DATA_MERGE_PAIRING_H
#define BL_DATA_MERGE_PAIRING_H

#include "data/merge/compare.h"

typedef struct bl_pairing {
    bl_comparison *comparison;
    const bl_merge_rule *rule;
    bl_items older, newer;
} bl_pairing;

typedef struct bl_keyed {
    uint64_t key;
    int index;
} bl_keyed;

/** Items of one list, by key and then in the list's order. */
typedef struct bl_keys {
    bl_keyed *at;
    int count;
} bl_keys;

/** The items of both lists that have one key. Either may have none. */
typedef struct bl_group {
    bl_keys older, newer;
} bl_group;

/* keys.c */

/** An item's key in one pass, or 0 when it has none. */
typedef uint64_t (*bl_key_function)(const bl_pairing *pairing, const bl_item *item, const char *fields);

uint64_t bl_key_of_name(const bl_pairing *pairing, const bl_item *item, const char *fields);
uint64_t bl_key_of_content(const bl_pairing *pairing, const bl_item *item, const char *fields);
uint64_t bl_key_of_fields(const bl_pairing *pairing, const bl_item *item, const char *fields);

/** Of its texts alone, so that items which differ only in numbers share it. */
uint64_t bl_key_of_texts(const bl_pairing *pairing, const bl_item *item, const char *fields);

/** Of all that a rename leaves as it was; 0 when the rule's traits are not particular in this item. */
uint64_t bl_key_of_unnamed(const bl_pairing *pairing, const bl_item *item, const char *fields);

void bl_keys_sort(bl_keys keys);

/** Takes the group with the least key off the front of `rest`, which is sorted. Returns false at the end. */
bool bl_group_next(bl_group *rest, bl_group *group);

/** True for objects that differ in one member and share another. False too once the work allowed for this is spent. */
bool bl_are_lookalikes(bl_comparison *comparison, bl_value a, bl_value b);

bool bl_has_work_left(const bl_comparison *comparison);

/** True for objects that differ in one member, or in fewer than they share beside those with text. */
bool bl_are_near(const bl_comparison *comparison, bl_value a, bl_value b);

/** True when a text in one of `fields` has been corrected or added to, and is plainly still the same words. */
bool bl_is_reworded(bl_value older, bl_value newer, const char *fields);

/* pairs.c */

/** Pairs the older item `a` with the newer `b`, unless their minted ids differ. The pair is unsure if either item is.
 */
void bl_pair(const bl_pairing *pairing, int a, int b);

static inline bool bl_is_free(bl_items items, int index) {
    return index < items.count && items.at[index].partner == BL_UNPAIRED;
}

/* twins.c */

/**
 * Pairs a group whose key does not tell its items apart, and marks the pairs that are unsure. `is_named` says
 * that the key is an identity, and not just the items' texts.
 */
void bl_pair_twins(const bl_pairing *pairing, bl_group group, bool is_named);

#endif
