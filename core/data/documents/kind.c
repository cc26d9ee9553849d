/* Finding a kind in the table, and what the kinds' operations share. */
#include "data/documents/kind.h"

#include "base/limits.h"
#include "base/number.h"
#include "data/documents/kind_table.h"

#include <string.h>

const bl_kind *bl_kind_named(const char *name) {
    const bl_kind *kind;
    for (int i = 0; (kind = bl_kind_at(i)) != NULL; i++)
        if (bl_text_equal(kind->name, name))
            return kind;
    return NULL;
}

const char *bl_kind_name(const bl_kind *kind) {
    return kind ? kind->name : NULL;
}

const bl_syntax *bl_kind_syntax(const bl_kind *kind) {
    return kind && kind->syntax ? kind->syntax : &bl_commented_json;
}

bool bl_path_may_be_document(const char *path) {
    const bl_kind *kind;
    for (int i = 0; (kind = bl_kind_at(i)) != NULL; i++)
        if (bl_text_ends_with_ignoring_case(path, kind->extension))
            return true;
    return false;
}

const bl_kind *bl_kind_of_path(const char *path) {
    const bl_kind *kind;
    for (int i = 0; (kind = bl_kind_at(i)) != NULL; i++)
        if (kind->only_path ? strcmp(path, kind->only_path) == 0
                            : !kind->recognises && bl_text_ends_with_ignoring_case(path, kind->extension))
            return kind;
    return NULL;
}

bool bl_path_is_for_games(const char *path) {
    if (!bl_path_may_be_document(path))
        return false;
    const bl_kind *kind = bl_kind_of_path(path);
    return !kind || !kind->is_for_tools;
}

const bl_kind *bl_kind_of_content(const char *path, const bl_json_value *root) {
    const bl_kind *kind;
    for (int i = 0; (kind = bl_kind_at(i)) != NULL && bl_json_is(root, BL_JSON_OBJECT); i++)
        if (kind->recognises && kind->recognises(path, root))
            return kind;
    return NULL;
}

bool bl_has_only_fields(const bl_json_value *object, const bl_shape *shape) {
    if (!bl_json_is(object, BL_JSON_OBJECT))
        return false;
    bl_names names = BL_NAMES(shape->fields, shape->field_count, name);
    BL_JSON_EACH (member, object) {
        bool is_known = *member->key == '$';
        for (const bl_field *field = shape->fields; !is_known && field < shape->fields + shape->field_count; field++)
            is_known = bl_text_equal(field->name, member->key) || bl_text_equal(field->alias, member->key);
        if (!is_known && !bl_names_nearest(names, member->key))
            return false;
    }
    return true;
}

int bl_count_keys(const bl_json_value *object, const char *const *keys) {
    int count = 0;
    while (*keys)
        count += bl_json_member(object, *keys++) != NULL;
    return count;
}

bool bl_most_members(const bl_json_value *object, bool (*test)(const bl_json_value *member)) {
    int passed = 0, failed = 0, count = bl_json_count(object);
    for (const bl_json_value *member = bl_json_first(object); member && 2 * passed <= count && 2 * failed < count;
         member = member->next)
        ++*(test(member) ? &passed : &failed);
    return 2 * passed > count;
}

const char *bl_counted(bl_arena *arena, int count, const char *noun) {
    return bl_arena_print(arena, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

bl_outcome bl_call_over_reply_limit(bl_call *call, const char *advice) {
    call->failure = bl_arena_print(call->request->json->arena,
                                   "The reply would be larger than the reply limit of %s (max-reply). %s",
                                   bl_size_describe(call->request->limits.reply).text, advice);
    return BL_OVER_LIMIT;
}

bl_outcome bl_call_end(bl_call *call, const char *advice) {
    return call->reply->full ? bl_call_over_reply_limit(call, advice) : BL_DONE;
}

bool bl_call_number(bl_call *call, const char *name, double least, double most, double *value) {
    const char *text = call->parameter(call->context, name);
    if (!text || (bl_number_parse(text, value) && *value >= least && *value <= most))
        return true;
    bl_arena *arena = call->request->json->arena;
    const char *range = most > BL_LARGEST_INTEGER ? bl_arena_print(arena, "of %g or more", least)
                                                  : bl_arena_print(arena, "from %g to %g", least, most);
    call->failure = bl_arena_print(arena, "\"%s\" must be a number %s, not \"%.40s\".", name, range, text);
    return false;
}

const char *bl_operation_match(bl_arena *arena, const bl_operation *operation, const char *rest) {
    const char *route = operation->route;
    size_t start = strcspn(route, "*");
    if (!route[start])
        return strcmp(route, rest) == 0 ? "" : NULL;
    size_t size = strncmp(route, rest, start) == 0 ? strcspn(rest + start, "/") : 0;
    return size && strcmp(route + start + 1, rest + start + size) == 0 ? bl_arena_copy(arena, rest + start, size)
                                                                       : NULL;
}
