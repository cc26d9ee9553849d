/* Which editor each control of an instance is from, so that it ends when that editor leaves and others stay. */
#include "live/games.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

/* A control beyond these limits lasts until the last editor that may control the instance has left. */
enum { MOST_CLAIMS = 512, LONGEST_NAME = 1024 };

/** The editor that last sent a control. */
struct bl_claim {
    const bl_watch *watch;
    const char *action;
    struct bl_claim *next;
    char name[]; /**< Empty for an action that an instance has only one of. */
};

static const struct {
    const char *action;
    const char *claimed; /**< The action that undoes it when cleared. */
    bool has_many;
} actions[] = {
    {"pause", "pause"},
    {"step", "pause"},
    {"resume", "pause"},
    {"timeScale", "timeScale"},
    {"state", "state"},
    {"set", "set"},
    {"input", "input", true},
    {"ik", "ik", true},
    {"breakOnState", "breakOnState", true},
    {"breakOnEvent", "breakOnEvent", true},
    {"breakWhen", "breakWhen", true},
};

static const char *text_in(const bl_json_value *object, const char *key) {
    const bl_json_value *value = bl_json_member(object, key);
    return bl_json_is(value, BL_JSON_STRING) ? value->text : "";
}

static void drop(bl_claim **link) {
    bl_claim *claim = *link;
    *link = claim->next;
    free(claim);
}

/** NULL is every action, and an empty name every one of the action's. Returns how many claims are left. */
static int drop_matching(bl_instance *instance, const char *action, const char *name) {
    int left = 0;
    for (bl_claim **link = &instance->claims; *link;) {
        if ((!action || strcmp((*link)->action, action) == 0) && (!*name || strcmp((*link)->name, name) == 0)) {
            drop(link);
        } else {
            link = &(*link)->next;
            left++;
        }
    }
    return left;
}

void bl_watch_claim_control(const bl_watch *watch, const bl_message *control) {
    bl_instance *instance = watch->instance;
    const char *action = text_in(control->source, "action");
    int row = bl_names_find(BL_NAMES(actions, BL_COUNT(actions), action), action);
    if (strcmp(action, "reset") == 0)
        bl_instance_forget_claims(instance);
    if (row < 0)
        return;
    const char *name = actions[row].has_many ? text_in(control->source, "name") : "";
    bool undoes = strcmp(action, "resume") == 0 || bl_json_is(bl_json_member(control->source, "clear"), BL_JSON_TRUE);
    size_t length = strlen(name);
    if (!undoes && actions[row].has_many && !length)
        return;
    int others = drop_matching(instance, actions[row].claimed, name);
    bl_claim *claim =
        undoes || others >= MOST_CLAIMS || length > LONGEST_NAME ? NULL : malloc(sizeof *claim + length + 1);
    if (!claim)
        return;
    *claim = (bl_claim){watch, actions[row].claimed, instance->claims};
    memcpy(claim->name, name, length + 1);
    instance->claims = claim;
}

void bl_instance_forget_claims(bl_instance *instance) {
    drop_matching(instance, NULL, "");
}

static void send_clear(const bl_instance *instance, const char *action, const char *name) {
    bl_buffer *out = bl_instance_start_message(instance, BL_MESSAGE_CONTROL);
    bl_write_text(out, "action", action);
    bl_write_optional_text(out, "name", *name ? name : NULL);
    bl_write_flag(out, "clear", true);
    bl_write_object_end(out);
    bl_peer_send(instance->game, out);
}

void bl_watch_undo_controls(const bl_watch *watch) {
    bl_instance *instance = watch->instance;
    bl_arena arena = {0};
    bl_json controls = {.arena = &arena};
    bool is_known = instance->claims && instance->controls &&
                    bl_json_read(&controls, instance->controls, strlen(instance->controls), 0);
    const bl_json_value *stop = is_known ? bl_json_member(controls.root, "stoppedBy") : NULL;
    for (bl_claim **link = &instance->claims; *link;) {
        const bl_claim *claim = *link;
        if (claim->watch != watch) {
            link = &(*link)->next;
            continue;
        }
        send_clear(instance, claim->action, claim->name);
        /* The pause that a breakpoint made ends with it. */
        if (stop && strcmp(text_in(stop, "action"), claim->action) == 0 &&
            strcmp(text_in(stop, "name"), claim->name) == 0)
            send_clear(instance, "pause", "");
        drop(link);
    }
    bl_arena_free(&arena);
}
