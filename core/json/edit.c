#include "json/edit.h"

#include "base/table.h"

#include <string.h>

/* In steps along a list. Making a node costs more, since it takes memory. */
enum { WORK_ALLOWED = 400000000, WORK_OF_A_NODE = 100 };

static bool spend(bl_editor *editor, int64_t work) {
    editor->work_left -= work;
    return bl_editor_is_ok(editor);
}

bool bl_editor_is_ok(const bl_editor *editor) {
    return editor->work_left >= 0 && !editor->arena->failed;
}

bl_edit *bl_edit_create(bl_editor *editor, const bl_json *origin, const bl_json_value *value) {
    bl_edit *edit = spend(editor, WORK_OF_A_NODE) ? bl_arena_take(editor->arena, 1, sizeof *edit) : NULL;
    if (edit) {
        edit->value = value;
        edit->origin = origin;
    }
    return edit;
}

bool bl_editor_start(bl_editor *editor, bl_arena *arena, const bl_json *document, size_t nesting) {
    *editor = (bl_editor){.arena = arena, .document = document, .nesting = nesting, .work_left = WORK_ALLOWED};
    editor->root = bl_edit_create(editor, document, document->root);
    if (editor->root)
        editor->root->in_place = true;
    return editor->root != NULL;
}

static void link_item(bl_edit *container, bl_edit *item, bl_edit *before) {
    item->next = before;
    item->previous = before ? before->previous : container->last;
    *(item->previous ? &item->previous->next : &container->first) = item;
    *(before ? &before->previous : &container->last) = item;
    container->count++;
}

static void unlink_item(bl_edit *container, bl_edit *item) {
    *(item->previous ? &item->previous->next : &container->first) = item->next;
    *(item->next ? &item->next->previous : &container->last) = item->previous;
    container->count--;
}

void bl_edit_open(bl_editor *editor, bl_edit *container) {
    if (container->is_open || !bl_json_is(container->value, BL_JSON_OBJECT | BL_JSON_ARRAY))
        return;
    container->is_open = true;
    BL_JSON_EACH (value, container->value) {
        bl_edit *item = bl_edit_create(editor, container->origin, value);
        if (!item)
            return;
        item->in_place = container->in_place;
        item->original = container->in_place ? value : NULL;
        item->key = value->key;
        link_item(container, item, NULL);
    }
}

static bl_edit *copy_down(bl_editor *editor, const bl_edit *original, size_t depth) {
    if (depth > editor->nesting)
        editor->work_left = -1;
    bl_edit *copy = bl_edit_create(editor, original->origin, original->value);
    if (!copy)
        return NULL;
    copy->key = original->key;
    copy->is_open = original->is_open;
    for (const bl_edit *item = original->first; item; item = item->next) {
        bl_edit *item_copy = copy_down(editor, item, depth + 1);
        if (!item_copy)
            return NULL;
        link_item(copy, item_copy, NULL);
    }
    return copy;
}

bl_edit *bl_edit_copy(bl_editor *editor, const bl_edit *original) {
    return copy_down(editor, original, 0);
}

/** False for a member whose key the document has twice, with the other one counting. */
static bool counts(const bl_edit *member) {
    return !(member->original ? member->original : member->value)->repeated;
}

bl_edit *bl_edit_member(bl_editor *editor, bl_edit *object, const char *key) {
    bl_edit_open(editor, object);
    for (bl_edit *member = object->first; member && spend(editor, 1); member = member->next)
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0 && counts(member))
            return member;
    return NULL;
}

bl_edit *bl_edit_item(bl_editor *editor, bl_edit *array, int index) {
    bl_edit_open(editor, array);
    if (index >= array->count || !spend(editor, index))
        return NULL;
    bl_edit *item = array->first;
    while (index-- > 0)
        item = item->next;
    return item;
}

void bl_edit_insert(bl_editor *editor, bl_edit *container, bl_edit *item, const char *key, bl_edit *before) {
    bl_edit_open(editor, container);
    item->key = key;
    item->original = NULL;
    link_item(container, item, before);
}

void bl_edit_drop_repeats(bl_editor *editor, bl_edit *object, const bl_edit *member) {
    bool may_repeat = member->key && (object->origin->has_repeats || editor->document->has_repeats);
    for (bl_edit *other = may_repeat ? object->first : NULL; other && spend(editor, 1); other = other->next)
        if (other != member && !counts(other) && strcmp(other->key, member->key) == 0)
            unlink_item(object, other);
}

void bl_edit_remove(bl_editor *editor, bl_edit *container, bl_edit *item) {
    /* A key that was given twice goes altogether; otherwise its other value would come to count. */
    bl_edit_drop_repeats(editor, container, item);
    unlink_item(container, item);
}

void bl_edit_clear(bl_edit *container) {
    container->first = container->last = NULL;
    container->count = 0;
}

void bl_edit_put_back(bl_edit *container, bl_edit *item) {
    link_item(container, item, NULL);
}

/** The members that count, by key. */
static bl_table index_members(bl_editor *editor, bl_edit *object) {
    bl_table members = {.arena = editor->arena};
    bl_edit_open(editor, object);
    for (bl_edit *member = object->first; member && spend(editor, WORK_OF_A_NODE); member = member->next)
        if (counts(member))
            bl_table_claim(&members, member->key, member);
    return members;
}

static bool objects_equal(bl_editor *editor, bl_edit *a, bl_edit *b) {
    bl_table of_a = index_members(editor, a), of_b = index_members(editor, b);
    if (of_a.count != of_b.count)
        return false;
    size_t cursor = 0;
    for (bl_edit *member; (member = bl_table_next(&of_a, &cursor)) != NULL;) {
        bl_edit *other = bl_table_get(&of_b, member->key);
        if (!other || !bl_edit_equal(editor, member, other))
            return false;
    }
    return true;
}

static bool is_in_plain_digits(const char *text, size_t size) {
    return !memchr(text, '.', size) && !memchr(text, 'e', size) && !memchr(text, 'E', size);
}

/** Two ids of 64 bits can be one double, so the digits of such integers decide. */
static bool numbers_equal(const bl_edit *a, const bl_edit *b) {
    if (a->value->number != b->value->number)
        return false;
    const char *text_a = a->origin->text + a->value->start, *text_b = b->origin->text + b->value->start;
    size_t size_a = a->value->end - a->value->start, size_b = b->value->end - b->value->start;
    return a->value->number == 0 || !is_in_plain_digits(text_a, size_a) || !is_in_plain_digits(text_b, size_b) ||
           (size_a == size_b && memcmp(text_a, text_b, size_a) == 0);
}

bool bl_edit_equal(bl_editor *editor, bl_edit *a, bl_edit *b) {
    if (a->value->type != b->value->type || !spend(editor, 1))
        return false;
    switch (a->value->type) {
    case BL_JSON_NUMBER:
        return numbers_equal(a, b);
    case BL_JSON_STRING:
        return strcmp(a->value->text, b->value->text) == 0;
    case BL_JSON_OBJECT:
        return objects_equal(editor, a, b);
    case BL_JSON_ARRAY:
        bl_edit_open(editor, a);
        bl_edit_open(editor, b);
        if (a->count != b->count)
            return false;
        for (bl_edit *x = a->first, *y = b->first; x && y; x = x->next, y = y->next)
            if (!bl_edit_equal(editor, x, y))
                return false;
        return true;
    default:
        return true;
    }
}

static void assign_members(bl_editor *editor, bl_edit *target, bl_edit *value) {
    bl_table had = index_members(editor, target), wanted = index_members(editor, value);
    for (bl_edit *member = target->first; member; member = member->next)
        if (!bl_table_get(&wanted, member->key))
            unlink_item(target, member);
    for (bl_edit *member = value->first, *next; member; member = next) {
        next = member->next;
        if (bl_table_get(&wanted, member->key) != member)
            continue;
        bl_edit *old = bl_table_get(&had, member->key);
        if (old)
            bl_edit_assign(editor, old, member);
        else
            bl_edit_insert(editor, target, member, member->key, NULL);
    }
}

/** Items that are equal at both ends stay, so that adding or removing one item rewrites no other. */
static void assign_items(bl_editor *editor, bl_edit *target, bl_edit *value) {
    bl_edit_open(editor, target);
    bl_edit_open(editor, value);
    int old_count = target->count, new_count = value->count;
    bl_edit *old = target->first, *item = value->first, *tail = NULL;
    if (old_count != new_count) {
        for (; old && item && bl_edit_equal(editor, old, item); old = old->next, item = item->next)
            old_count--, new_count--;
        for (bl_edit *x = target->last, *y = value->last; old_count && new_count && bl_edit_equal(editor, x, y);
             x = x->previous, y = y->previous) {
            old_count--, new_count--;
            tail = x;
        }
    }
    for (bl_edit *next; item && new_count > 0; item = next, new_count--) {
        next = item->next;
        if (old && old != tail) {
            bl_edit_assign(editor, old, item);
            old = old->next;
        } else {
            bl_edit_insert(editor, target, item, NULL, tail);
        }
    }
    for (; old && old != tail; old = old->next)
        unlink_item(target, old);
}

void bl_edit_assign(bl_editor *editor, bl_edit *target, bl_edit *value) {
    bool same_type = target->value->type == value->value->type;
    if (same_type && bl_json_is(target->value, BL_JSON_OBJECT)) {
        assign_members(editor, target, value);
    } else if (same_type && bl_json_is(target->value, BL_JSON_ARRAY)) {
        assign_items(editor, target, value);
    } else if (!bl_edit_equal(editor, target, value)) {
        bl_edit replacement = *value;
        replacement.original = target->original;
        replacement.key = target->key;
        replacement.next = target->next;
        replacement.previous = target->previous;
        *target = replacement;
    }
}
