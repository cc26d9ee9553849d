/* The designer's actions on the list of postures, each as a JSON Patch. */
#include "kinds/weapons/weapon.h"
#include "json/writer.h"

#include <string.h>

enum { ADD, DUPLICATE, DELETE, SET_DEFAULT };

typedef struct action {
    const bl_json_value *source;
    int verb, index;
    const char *posture, *id, *name;
} action;

static const char *const verbs[] = {"add", "duplicate", "delete", "setDefault", NULL};
static const bl_field action_fields[] = {
    {"action", BL_CHOICE, BL_AT(action, verb), .rules = BL_REQUIRED, .choices = verbs},
    {"posture", BL_TEXT, BL_AT(action, posture), .rules = BL_REQUIRED, .only = ~(1U << ADD)},
    {"index", BL_INTEGER, BL_AT(action, index), .only = ~(1U << ADD)},
    {"id", BL_TEXT, BL_AT(action, id), .only = 1U << ADD | 1U << DUPLICATE},
    {"name", BL_TEXT, BL_AT(action, name), .only = 1U << ADD | 1U << DUPLICATE},
};
static const bl_shape action_shape = {"action", BL_FIELDS(action, action_fields), .tagged = true};

typedef struct editing {
    bl_reader *request;
    bl_arena *arena;
    bl_buffer *patch;
    const bl_weapon *weapon;
    const bl_posture *posture; /**< The one that the action applies to. */
    int index;
} editing;

static void write_operation(const editing *e, const char *verb, const char *path, const char *key, const char *text) {
    bl_write_operation(e->patch, verb, path);
    bl_write_optional_text(e->patch, key, text);
    bl_write_object_end(e->patch);
}

static void set_default(const editing *e, const bl_posture *posture) {
    const bl_posture *found = bl_weapon_posture(e->weapon, posture->id);
    bool is_found_by_id = found == posture || (found == e->posture && posture != e->posture);
    write_operation(e, "add", "/defaultPostureId", "value", is_found_by_id ? posture->id : posture->name);
}

static void check_given(const editing *e, const action *a, const char *key, const char *name) {
    if (name && bl_text_is_blank(name))
        bl_fault(e->request, "blank", bl_field_place(a->source, key), "\"%s\" is blank. Give it a value.", key);
    else if (name && bl_weapon_posture(e->weapon, name))
        bl_fault(e->request, "posture-collision", bl_field_place(a->source, key),
                 "A posture goes by \"%.80s\" already. Choose another %s.", name, key);
}

/** Makes up what the action leaves out: "posture_3" and "Posture 3", or "ready_copy_2" and "Ready Copy 2". */
static void name_copy(const editing *e, action *a) {
    bl_table taken = {.arena = e->arena};
    for (const bl_posture *p = e->weapon->postures; p < e->weapon->postures + e->weapon->posture_count; p++) {
        bl_table_put(&taken, bl_text_folded(e->arena, p->id), p);
        bl_table_put(&taken, bl_text_folded(e->arena, p->name), p);
    }
    const char *id_start = a->verb == ADD ? "posture" : bl_arena_print(e->arena, "%s_copy", e->posture->id);
    const char *name_start = a->verb == ADD ? "Posture" : bl_arena_print(e->arena, "%s Copy", e->posture->name);
    const char *id, *name;
    int number = a->verb == ADD ? e->weapon->posture_count + 1 : 1;
    do {
        id = number > 1 ? bl_arena_print(e->arena, "%s_%d", id_start, number) : id_start;
        name = number > 1 ? bl_arena_print(e->arena, "%s %d", name_start, number) : name_start;
        number++;
    } while (!e->arena->failed && (bl_table_get(&taken, bl_text_folded(e->arena, id)) ||
                                   bl_table_get(&taken, bl_text_folded(e->arena, name))));
    a->id = a->id ? a->id : id;
    a->name = a->name ? a->name : name;
}

/** A copy keeps the spelling of each number, and any key that Backlot doesn't know. */
static void copy_posture(const editing *e, action *a) {
    check_given(e, a, "id", a->id);
    check_given(e, a, "name", a->name);
    name_copy(e, a);
    const char *to = bl_arena_print(e->arena, "/postures/%d", a->verb == ADD ? e->weapon->posture_count : e->index + 1);
    write_operation(e, "copy", to, "from", bl_arena_print(e->arena, "/postures/%d", e->index));
    write_operation(e, "replace", bl_arena_print(e->arena, "%s/id", to), "value", a->id);
    write_operation(e, "replace", bl_arena_print(e->arena, "%s/name", to), "value", a->name);
}

static void delete_posture(const editing *e, const action *a) {
    if (e->weapon->posture_count == 1) {
        bl_fault(e->request, "last-posture", bl_field_place(a->source, "posture"),
                 "A weapon must keep at least one posture. Add another first.");
        return;
    }
    write_operation(e, "remove", bl_arena_print(e->arena, "/postures/%d", e->index), NULL, NULL);
    if (e->posture == e->weapon->default_posture)
        set_default(e, &e->weapon->postures[e->index == 0]);
}

/** Several postures may have one id, and then only the index tells them apart. */
static const bl_posture *posture_at_index(const editing *e, const action *a) {
    if (a->index >= 0 && a->index < e->weapon->posture_count && !strcmp(e->weapon->postures[a->index].id, a->posture))
        return &e->weapon->postures[a->index];
    bl_fault(e->request, "unknown-posture", bl_field_place(a->source, "index"),
             "The posture at index %d doesn't have the id \"%.80s\".", a->index, a->posture);
    return NULL;
}

bl_outcome bl_weapon_edit_postures(bl_call *call) {
    bl_json *json = call->request->json;
    action a;
    if (!bl_read_object(call->request, json->root, &action_shape, &a) || json->error_count)
        return BL_REFUSED;
    editing e = {call->request, json->arena, call->reply, bl_document_weapon(call->document),
                 bl_weapon_ask(call, a.posture)};
    if (!e.posture)
        return BL_NOT_FOUND;
    if (a.verb != ADD && bl_json_given(a.source, "index"))
        e.posture = posture_at_index(&e, &a);
    if (!e.posture)
        return BL_REFUSED;
    e.index = (int)(e.posture - e.weapon->postures);
    bl_write_array(e.patch, NULL);
    if (a.verb == SET_DEFAULT)
        set_default(&e, e.posture);
    else if (a.verb == DELETE)
        delete_posture(&e, &a);
    else
        copy_posture(&e, &a);
    bl_write_array_end(e.patch);
    return json->error_count || json->arena->failed ? BL_REFUSED : BL_DONE;
}
