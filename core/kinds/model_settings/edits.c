/* Changing one model: each of these works out a JSON Patch for the whole file. */
#include "data/documents/document.h"
#include "kinds/model_settings/settings.h"
#include "json/writer.h"

#include <string.h>

/** The next entry from `member` on that has this id, however its key is spelled; or NULL. */
static const bl_json_value *find_entry(const bl_json_value *member, int id) {
    int own;
    while (member && !(bl_model_id_parse(member->key, &own) && own == id))
        member = member->next;
    return member;
}

typedef struct target {
    int id;
    const bl_json_value *entry; /**< NULL when the file has none. */
    const char *pointer;
} target;

static bl_outcome not_found(bl_call *call, const char *why) {
    call->failure = bl_arena_print(call->request->json->arena, "The model \"%.80s\" %s", call->part, why);
    return BL_NOT_FOUND;
}

static bool find_target(bl_call *call, target *found) {
    bl_arena *arena = call->request->json->arena;
    if (!bl_model_id_parse(call->part, &found->id)) {
        not_found(call, "can't exist: a model id is a whole number.");
        return false;
    }
    found->entry = find_entry(bl_json_first(call->document->json.root), found->id);
    found->pointer = found->entry ? bl_json_pointer(arena, found->entry) : bl_arena_print(arena, "/%d", found->id);
    return true;
}

/** Writes a value of the request in the sender's own spelling. */
static void write_sent(bl_call *call, const char *key, const bl_json_value *value) {
    bl_write_raw(call->reply, key, call->request->json->text + value->start, value->end - value->start);
}

static void write_change(bl_call *call, const char *operation, const char *pointer, const bl_json_value *value) {
    bl_write_operation(call->reply, operation, pointer);
    if (value)
        write_sent(call, "value", value);
    bl_write_object_end(call->reply);
}

static bool check_body(bl_call *call, int types) {
    const bl_json_value *body = call->request->json->root;
    if (!bl_json_is(body, types))
        bl_fault(call->request, "wrong-type", body, "Send the model's settings as an object, such as {\"mass\": 2}.");
    return bl_json_is(body, types);
}

bl_outcome bl_models_put(bl_call *call) {
    target model;
    if (!find_target(call, &model))
        return BL_NOT_FOUND;
    if (!check_body(call, BL_JSON_OBJECT))
        return BL_REFUSED;
    bl_write_array(call->reply, NULL);
    write_change(call, model.entry ? "replace" : "add", model.pointer, call->request->json->root);
    bl_write_array_end(call->reply);
    return BL_DONE;
}

/** No setting is an object, so a merge goes one level deep. */
static void write_merge(bl_call *call, const target *model) {
    bl_arena *arena = call->request->json->arena;
    BL_JSON_EACH (setting, call->request->json->root) {
        const char *pointer = bl_arena_print(arena, "%s%s", model->pointer, bl_json_pointer(arena, setting));
        bool is_there = bl_json_member(model->entry, setting->key) != NULL;
        if (setting->repeated)
            continue;
        if (setting->type != BL_JSON_NULL)
            write_change(call, is_there ? "replace" : "add", pointer, setting);
        else if (is_there)
            write_change(call, "remove", pointer, NULL);
    }
}

/** Moves a JSON Patch of the model under its key. What is malformed in it stays so, for the patch's own checks. */
static void write_moved_patch(bl_call *call, const target *model) {
    BL_JSON_EACH (operation, call->request->json->root) {
        bl_write_object(call->reply, NULL);
        for (const bl_json_value *member = operation->type == BL_JSON_OBJECT ? operation->first : NULL; member;
             member = member->next) {
            const char *text = member->text;
            bool names_place = strcmp(member->key, "path") == 0 || strcmp(member->key, "from") == 0;
            if (names_place && text && (*text == '/' || !*text))
                bl_write_text(call->reply, member->key,
                              bl_arena_print(call->request->json->arena, "%s%s", model->pointer, text));
            else
                write_sent(call, member->key, member);
        }
        bl_write_object_end(call->reply);
    }
}

bl_outcome bl_models_patch(bl_call *call) {
    target model;
    if (!find_target(call, &model))
        return BL_NOT_FOUND;
    if (!model.entry && !bl_model_settings_find(bl_document_model_settings(call->document), model.id))
        return not_found(call, "is in neither the file nor the catalogue. Add it with PUT.");
    if (!check_body(call, BL_JSON_OBJECT | BL_JSON_ARRAY))
        return BL_REFUSED;
    bl_write_array(call->reply, NULL);
    if (!bl_json_is(model.entry, BL_JSON_OBJECT)) {
        bl_write_operation(call->reply, "add", model.pointer);
        bl_write_raw(call->reply, "value", "{}", 2);
        bl_write_object_end(call->reply);
    }
    (call->request->json->root->type == BL_JSON_ARRAY ? write_moved_patch : write_merge)(call, &model);
    bl_write_array_end(call->reply);
    return BL_DONE;
}

bl_outcome bl_models_delete(bl_call *call) {
    target model;
    if (!find_target(call, &model))
        return BL_NOT_FOUND;
    if (!model.entry)
        return not_found(call, "has no entry in the file.");
    bl_write_array(call->reply, NULL);
    /* Other spellings of the id must go too. A key that is repeated exactly is removed along with the first. */
    for (const bl_json_value *entry = model.entry; entry; entry = find_entry(entry->next, model.id))
        if (!entry->repeated)
            write_change(call, "remove", bl_json_pointer(call->request->json->arena, entry), NULL);
    bl_write_array_end(call->reply);
    return BL_DONE;
}
