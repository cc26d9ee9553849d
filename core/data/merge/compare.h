/** What the merge and the diff share: reading versions, comparing values, knowing items again and naming them. */
#ifndef BL_DATA_MERGE_COMPARE_H
#define BL_DATA_MERGE_COMPARE_H

#include "base/hash.h"
#include "data/documents/document.h"
#include "data/documents/merge_rules.h"
#include "data/merge/merge.h"

/** `node` is NULL where a version has no such value. */
typedef struct bl_value {
    const bl_json *json;
    const bl_json_value *node;
} bl_value;

typedef struct bl_comparison {
    bl_arena *arena;
    const bl_merge_rule *rules; /**< May be NULL. */
    size_t work_spent;          /**< On looking for items that are nearly equal. */
} bl_comparison;

/* versions.c */

typedef struct bl_parsed_version {
    bl_document *document; /**< NULL when the file is not there or was not read. */
    bl_json upgraded;
    bl_value root; /**< Its node is NULL unless the file is JSON. */
} bl_parsed_version;

/** Reads versions of one file into one form, and returns their kind. End with bl_versions_free(). */
const bl_kind *bl_versions_parse(bl_arena *arena, const bl_merge_options *options, const bl_version *versions,
                                 bl_parsed_version *parsed, int count);
void bl_versions_free(bl_parsed_version *parsed, int count);
/** May give NULL. */
const bl_merge_rule *bl_rules_for(const char *path, const bl_kind *kind);
bool bl_versions_equal(bl_version a, bl_version b);

/* values.c */

/** Equal for values that differ only in layout, key order and number spelling; 0 for a missing one. */
uint64_t bl_value_hash(bl_value value);

/** The same, with what is cosmetic left out. */
uint64_t bl_value_meaning(const bl_comparison *comparison, bl_value value);

bool bl_values_equal(bl_value a, bl_value b);

/** The value as its file spells it, or NULL for a missing one. */
const char *bl_value_text(bl_arena *arena, bl_value value);

/** The rule for a list or an object. Never NULL. */
const bl_merge_rule *bl_rule_of(const bl_comparison *comparison, const bl_json_value *node);

/** A list of numbers. */
bool bl_value_is_vector(bl_value value);

/* pairs.c */

enum { BL_UNPAIRED = -1, BL_SET_ASIDE = -2 };

typedef struct bl_item {
    bl_value value;
    int partner;    /**< An index in the other list, or one of the above. */
    bool is_guess;  /**< It was paired by its position alone. */
    bool is_unsure; /**< It may as well be another item than its partner, even if the two are equal. */
} bl_item;

typedef struct bl_items {
    bl_item *at;
    int count;
} bl_items;

/** The items or members of `container`, unpaired. None when out of memory. */
bl_items bl_items_of(bl_arena *arena, bl_value container);

/** Finds which items of two versions of a list or an object are the same item. */
void bl_items_pair(bl_comparison *comparison, const bl_merge_rule *rule, bl_items older, bl_items newer);

/** The same for items that two people have added, which are never paired by a guess. */
void bl_items_pair_added(bl_comparison *comparison, const bl_merge_rule *rule, bl_items mine, bl_items theirs);

/* labels.c */

/** Such as "posture ready: rotationZ"; "" for the document. */
const char *bl_label_of(const bl_comparison *comparison, bl_value value);

/** A value in a few characters, for a sentence. */
const char *bl_value_brief(bl_arena *arena, bl_value value);

/** A list's items by their names, as a JSON array. */
const char *bl_item_names(const bl_comparison *comparison, bl_value list);

#endif
