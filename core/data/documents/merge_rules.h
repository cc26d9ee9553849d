/** What a kind tells the merge and the diff about its lists and objects. Each kind's rules are in its merge.c. */
#ifndef BL_DATA_DOCUMENTS_MERGE_RULES_H
#define BL_DATA_DOCUMENTS_MERGE_RULES_H

#include <stdbool.h>

enum { BL_MOST_IDENTITIES = 10 };

/** The key of a kind's only rule, when that is for every list. */
#define BL_ANY_KEY "*"

/** A list with no rule has its items known by `id`, then by `name`. A text of several fields has spaces between. */
typedef struct bl_merge_rule {
    const char *key;  /**< Of the member that it is for, at any depth; "" for the document. NULL ends the rules. */
    const char *noun; /**< What each item or member is called. */
    /** A field that editors make up. Two items that have it are the same item only when it is equal. */
    const char *minted;
    /**
     * Ways to know an item of a list again, best first. Each is one or more fields, of which an item needs the last.
     * They must say what the item is, and not when or where: a time passes to another item when both are shifted.
     */
    const char *identities[BL_MOST_IDENTITIES];
    /** Two people who add items that agree in these fields have added the same one. Else the first identity. */
    const char *position;
    /**
     * An item that differs from an old one only in the fields `renamed` is that item, if its `traits` are too
     * particular for a new item to have by chance.
     */
    const char *renamed, *traits;
    const char *prose;    /**< Fields of words. An item that keeps its `position` and most of those is the same item. */
    const char *named_by; /**< The fields that name an item in a label; else an identity. */
    /** For a file that can't be checked alone: the field, at any depth, whose text is the name of one of these. */
    const char *referred_to_by;
    bool is_tree;      /**< Its items hold such lists too, and may move between them. */
    bool is_unordered; /**< Its order means nothing, so it never clashes. */
    bool is_cosmetic;  /**< What it holds never clashes, but for text. */
    bool is_silent;    /**< Labels leave its key out. */
    bool has_axes;     /**< A list of numbers of which each has a meaning alone. Any other such list is one value. */
} bl_merge_rule;

#endif
