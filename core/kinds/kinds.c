#include "base/limits.h"
#include "base/number.h"
#include "data/documents/kind.h"

#include <string.h>

/* A .json file gets the first kind that recognises it. */
static const bl_kind *const kinds[] = {
    &bl_weapons_kind, &bl_graphs_kind, &bl_plays_kind, &bl_model_settings_kind, &bl_arsenals_kind, &bl_recordings_kind,
};

const bl_kind *bl_kind_at(int index) {
    return index >= 0 && index < BL_COUNT(kinds) ? kinds[index] : NULL;
}

const bl_kind *bl_kind_named(const char *name) {
    for (int i = 0; i < BL_COUNT(kinds); i++)
        if (bl_text_equal(kinds[i]->name, name))
            return kinds[i];
    return NULL;
}

const char *bl_kind_name(const bl_kind *kind) {
    return kind ? kind->name : NULL;
}

bool bl_path_may_be_document(const char *path) {
    for (int i = 0; i < BL_COUNT(kinds); i++)
        if (bl_text_ends_with_ignoring_case(path, kinds[i]->extension))
            return true;
    return false;
}

const bl_kind *bl_kind_of_path(const char *path) {
    for (int i = 0; i < BL_COUNT(kinds); i++)
        if (!kinds[i]->recognises && bl_text_ends_with_ignoring_case(path, kinds[i]->extension))
            return kinds[i];
    return NULL;
}

bool bl_path_is_for_games(const char *path) {
    if (!bl_path_may_be_document(path))
        return false;
    const bl_kind *kind = bl_kind_of_path(path);
    return !kind || !kind->is_for_tools;
}

const bl_kind *bl_kind_of_content(const bl_json_value *root) {
    for (int i = 0; i < BL_COUNT(kinds) && bl_json_is(root, BL_JSON_OBJECT); i++)
        if (kinds[i]->recognises && kinds[i]->recognises(root))
            return kinds[i];
    return NULL;
}

bool bl_most_members(const bl_json_value *object, bool (*test)(const bl_json_value *member)) {
    int passed = 0;
    BL_JSON_EACH (member, object)
        passed += test(member);
    return passed > bl_json_count(object) / 2;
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
