#include "json/patch.h"

#include "base/limits.h"
#include "base/number.h"
#include "json/diagnostics.h"
#include "json/edit.h"

#include <string.h>

typedef enum verb { ADD, REMOVE, REPLACE, MOVE, COPY, TEST } verb;
static const char *const verbs[] = {"add", "remove", "replace", "move", "copy", "test", NULL};

typedef struct patcher {
    bl_editor editor;
    bl_json *patch;
} patcher;

/** Where a JSON Pointer leads. */
typedef struct target {
    bl_edit *container; /**< NULL for the whole document. */
    bl_edit *item;      /**< NULL when only the container exists. */
    const char *key;    /**< NULL in an array. */
} target;

static bool is_pointer(const char *text) {
    for (const char *tilde = strchr(text, '~'); tilde; tilde = strchr(tilde + 1, '~'))
        if (tilde[1] != '0' && tilde[1] != '1')
            return false;
    return !*text || *text == '/';
}

static void check_pointer(bl_json *patch, const bl_json_value *operation, const char *key) {
    const char *pointer = bl_json_text(operation, key);
    if (!pointer || !is_pointer(pointer))
        bl_report(patch, BL_ERROR, "patch", bl_field_place(operation, key),
                  "\"%s\" must be a JSON Pointer, such as \"/postures/0/name\".", key);
}

static void check_operation(bl_json *patch, const bl_json_value *operation) {
    const char *name = bl_json_text(operation, "op");
    int found = bl_names_find(bl_names_of(verbs), name);
    if (found < 0) {
        bl_report(patch, BL_ERROR, "patch", bl_field_place(operation, "op"),
                  "An operation is an object whose \"op\" is add, remove, replace, move, copy or test.%s",
                  name ? bl_suggest(patch, bl_names_of(verbs), name) : "");
        return;
    }
    BL_JSON_EACH (member, operation)
        if (member->repeated)
            bl_report(patch, BL_ERROR, "patch", member,
                      "An operation with two \"%.80s\" has no one meaning. Remove one.", member->key);
    check_pointer(patch, operation, "path");
    if (found == MOVE || found == COPY)
        check_pointer(patch, operation, "from");
    else if (found != REMOVE && !bl_json_member(operation, "value"))
        bl_report(patch, BL_ERROR, "patch", operation, "\"%s\" needs a \"value\".", name);
}

/** Takes the part of a pointer after the `/` at `*pointer`, unescaped. */
static const char *take_token(bl_arena *arena, const char **pointer) {
    size_t size = strcspn(++*pointer, "/");
    char *token = bl_arena_copy(arena, *pointer, size);
    *pointer += size;
    if (!token)
        return "";
    char *out = token;
    for (const char *at = token; *at; at++)
        *out++ = (char)(*at != '~' ? *at : *++at == '0' ? '~' : '/');
    *out = '\0';
    return token;
}

/** The index that `token` names, which may be one past the last item; or -1. */
static int index_in(const bl_edit *array, const char *token) {
    int64_t index;
    if (strcmp(token, "-") == 0)
        return array->count;
    bool plain = bl_is_digit(token[0]) && (token[0] != '0' || !token[1]);
    return plain && bl_integer_parse(token, &index) && index <= array->count ? (int)index : -1;
}

static void report_missing(patcher *p, const bl_json_value *pointer, const char *end, const target *at) {
    const char *hint = "";
    if (at->key) {
        const char **keys = bl_arena_take(p->editor.arena, (size_t)at->container->count, sizeof *keys);
        int count = 0;
        for (const bl_edit *member = at->container->first; keys && member; member = member->next)
            keys[count++] = member->key;
        hint = bl_suggest(p->patch, (bl_names){keys, count, sizeof *keys}, at->key);
    }
    int length = (int)(end - pointer->text);
    bl_report(p->patch, BL_ERROR, "patch-target", pointer, "The document has nothing at \"%.*s\".%s",
              length < 200 ? length : 200, pointer->text, hint);
}

/** Follows a pointer. With `may_be_new`, its last part need not exist yet. */
static bool follow(patcher *p, const bl_json_value *pointer, bool may_be_new, target *at) {
    *at = (target){.item = p->editor.root};
    for (const char *rest = pointer->text; *rest;) {
        const char *token = take_token(p->editor.arena, &rest);
        bl_edit *container = at->item;
        *at = (target){.container = container};
        bool has_room = false;
        if (bl_json_is(container->value, BL_JSON_OBJECT)) {
            at->key = token;
            at->item = bl_edit_member(&p->editor, container, token);
            has_room = true;
        } else if (bl_json_is(container->value, BL_JSON_ARRAY)) {
            bl_edit_open(&p->editor, container);
            int index = index_in(container, token);
            has_room = index >= 0;
            at->item = has_room ? bl_edit_item(&p->editor, container, index) : NULL;
        }
        if (!bl_editor_is_ok(&p->editor))
            return false;
        if (!at->item && (*rest || !may_be_new || !has_room)) {
            report_missing(p, pointer, rest, at);
            return false;
        }
    }
    return true;
}

static bl_patch_result add(patcher *p, const bl_json_value *pointer, bl_edit *value) {
    target at;
    if (!value || !follow(p, pointer, true, &at))
        return BL_PATCH_NO_TARGET;
    if (at.item && (at.key || !at.container))
        bl_edit_assign(&p->editor, at.item, value);
    else
        bl_edit_insert(&p->editor, at.container, value, at.key, at.item);
    return BL_PATCH_APPLIED;
}

static bl_patch_result move(patcher *p, const bl_json_value *from, const bl_json_value *to) {
    target at;
    if (!follow(p, from, false, &at))
        return BL_PATCH_NO_TARGET;
    if (strcmp(from->text, to->text) == 0) {
        bl_edit_drop_repeats(&p->editor, at.container, at.item);
        return BL_PATCH_APPLIED;
    }
    size_t length = strlen(from->text);
    if (!at.container || (bl_text_starts_with(to->text, from->text) && to->text[length] == '/')) {
        bl_report(p->patch, BL_ERROR, "patch", to, "A value can't be moved into itself.");
        return BL_PATCH_MALFORMED;
    }
    bl_edit_remove(&p->editor, at.container, at.item);
    /* Among its siblings a value has the same margin, so it keeps its own text. */
    size_t parent_length = (size_t)(strrchr(from->text, '/') - from->text) + 1;
    bool among_siblings = strncmp(from->text, to->text, parent_length) == 0 && !strchr(to->text + parent_length, '/');
    return add(p, to, among_siblings ? at.item : bl_edit_copy(&p->editor, at.item));
}

static bl_patch_result apply_operation(patcher *p, const bl_json_value *operation) {
    verb action = (verb)bl_names_find(bl_names_of(verbs), bl_json_text(operation, "op"));
    const bl_json_value *path = bl_json_member(operation, "path"), *from = bl_json_member(operation, "from");
    bl_edit *value = bl_edit_create(&p->editor, p->patch, bl_json_member(operation, "value"));
    target at;
    if (action == ADD)
        return add(p, path, value);
    if (action == MOVE)
        return move(p, from, path);
    if (!value || !follow(p, action == COPY ? from : path, false, &at))
        return BL_PATCH_NO_TARGET;
    if (action == COPY)
        return add(p, path, bl_edit_copy(&p->editor, at.item));
    if (action == REPLACE) {
        bl_edit_assign(&p->editor, at.item, value);
    } else if (action == TEST && !bl_edit_equal(&p->editor, at.item, value)) {
        bl_report(p->patch, BL_ERROR, "patch-test", operation, "The test failed: \"%.200s\" has another value.",
                  path->text);
        return BL_PATCH_TEST_FAILED;
    } else if (action == REMOVE && !at.container) {
        bl_report(p->patch, BL_ERROR, "patch", path, "The whole document can't be removed. Delete the file.");
        return BL_PATCH_MALFORMED;
    } else if (action == REMOVE) {
        bl_edit_remove(&p->editor, at.container, at.item);
    }
    return BL_PATCH_APPLIED;
}

static bl_patch_result apply_operations(patcher *p) {
    if (!bl_json_is(p->patch->root, BL_JSON_ARRAY))
        bl_report(p->patch, BL_ERROR, "patch", p->patch->root,
                  "A JSON Patch is a list of operations. Send an object as application/merge-patch+json.");
    else
        BL_JSON_EACH (operation, p->patch->root)
            check_operation(p->patch, operation);
    bl_patch_result result = p->patch->error_count ? BL_PATCH_MALFORMED : BL_PATCH_APPLIED;
    for (const bl_json_value *operation = p->patch->root->first; operation && !result; operation = operation->next)
        result = apply_operation(p, operation);
    return result;
}

/** Gives the value that a merge patch makes when it has no target: the patch without its null members. */
static bl_edit *without_nulls(bl_editor *editor, bl_edit *value) {
    if (value && bl_json_is(value->value, BL_JSON_OBJECT)) {
        bl_edit_open(editor, value);
        for (bl_edit *member = value->first; member; member = member->next) {
            if (bl_json_is(member->value, BL_JSON_NULL))
                bl_edit_remove(editor, value, member);
            else
                without_nulls(editor, member);
        }
    }
    return value;
}

static void merge(patcher *p, bl_edit *into, const bl_json_value *change) {
    bl_editor *editor = &p->editor;
    if (!bl_json_is(change, BL_JSON_OBJECT) || !bl_json_is(into->value, BL_JSON_OBJECT)) {
        bl_edit *value = without_nulls(editor, bl_edit_create(editor, p->patch, change));
        if (value)
            bl_edit_assign(editor, into, value);
        return;
    }
    BL_JSON_EACH (member, change) {
        if (member->repeated)
            continue;
        bl_edit *old = bl_edit_member(editor, into, member->key);
        if (old && bl_json_is(member, BL_JSON_NULL)) {
            bl_edit_remove(editor, into, old);
        } else if (old) {
            merge(p, old, member);
        } else if (!bl_json_is(member, BL_JSON_NULL)) {
            bl_edit *value = without_nulls(editor, bl_edit_create(editor, p->patch, member));
            if (value)
                bl_edit_insert(editor, into, value, member->key, NULL);
        }
    }
}

static bl_patch_result print_result(patcher *p, const bl_limits *limits, bl_buffer *out) {
    out->limit = limits->document;
    if (!bl_editor_print(&p->editor, out))
        bl_report(p->patch, BL_ERROR, "limit", NULL,
                  "The result is nested deeper than the nesting limit of %d levels (max-nesting).",
                  (int)limits->nesting);
    else if (out->full)
        bl_report(p->patch, BL_ERROR, "limit", NULL,
                  "The result is larger than the document limit of %s (max-document).",
                  bl_size_describe(limits->document).text);
    else
        return out->failed ? BL_PATCH_NO_MEMORY : BL_PATCH_APPLIED;
    return BL_PATCH_TOO_LARGE;
}

bl_patch_result bl_patch_apply(const bl_json *document, bl_json *patch, bl_patch_form form, const bl_limits *limits,
                               bl_buffer *out) {
    bl_limits resolved = bl_limits_resolve(limits);
    bl_arena scratch = {.allocator = patch->arena->allocator};
    patcher p = {.patch = patch};
    bl_patch_result result = BL_PATCH_APPLIED;
    if (bl_editor_start(&p.editor, &scratch, document, resolved.nesting)) {
        if (form == BL_JSON_PATCH)
            result = apply_operations(&p);
        else
            merge(&p, p.editor.root, patch->root);
    }
    if (scratch.failed) {
        result = BL_PATCH_NO_MEMORY;
    } else if (!bl_editor_is_ok(&p.editor)) {
        bl_report(patch, BL_ERROR, "limit", NULL, "This patch is too much work. Split it, or send the whole document.");
        result = BL_PATCH_TOO_LARGE;
    } else if (result == BL_PATCH_APPLIED) {
        result = print_result(&p, &resolved, out);
    }
    bl_arena_free(&scratch);
    return result;
}

const bl_json_value *bl_json_at(bl_arena *arena, const bl_json_value *root, const char *pointer) {
    const bl_json_value *node = is_pointer(pointer) ? root : NULL;
    while (node && *pointer) {
        const char *token = take_token(arena, &pointer);
        int64_t index;
        if (!bl_json_is(node, BL_JSON_ARRAY)) {
            node = bl_json_member(node, token);
            continue;
        }
        node = bl_integer_parse(token, &index) && index >= 0 ? node->first : NULL;
        while (node && index--)
            node = node->next;
    }
    return node;
}
