/** What a kind tells the merge and the diff about its lists and objects. Each kind's rules are in its merge.c. */
#ifndef BL_DATA_DOCUMENTS_MERGE_RULES_H
#define BL_DATA_DOCUMENTS_MERGE_RULES_H

#include <stdbool.h>

enum { BL_MOST_IDENTITIES = 8 };

/** A list with no rule has its items known by `id`, then by `name`. */
typedef struct bl_merge_rule {
    const char *key;  /**< Of the member that it is for, at any depth; "" for the document. NULL ends the rules. */
    const char *noun; /**< What each item or member is called. */
    /** A field that editors make up. Two items that have it are the same item only when it is equal. */
    const char *minted;
    /**
     * Ways to know an item of a list again, best first. Each is one or more fields with spaces between, of which an
     * item needs the last. The first also names the item, and says when two people have added the same one.
     */
    const char *identities[BL_MOST_IDENTITIES];
    const char *named_by; /**< The fields that name an item, when the first identity says too much. */
    bool is_unordered;    /**< Its order means nothing, so it never clashes. */
    bool is_cosmetic;     /**< What it holds never clashes, but for text. */
    bool is_silent;       /**< Labels leave its key out. */
} bl_merge_rule;

#endif
