/*
 * The class BacklotRuntime: one link and its characters, for the addon's scripts. As in engines/web/flat, a method
 * returns 0 or more when it succeeds, and what doesn't fit in that number is in the reply, which text() and bytes()
 * give.
 */
#include "engines/godot/native/flat_calls.h"
#include "engines/godot/native/host.h"
#include "engines/godot/native/puppet.h"
#include "link/link.h"

#include <string.h>

typedef struct runtime {
    bl_handle link;
    bl_godot_host host;
    bl_puppet *puppets; /**< In the order of their handles. */
    size_t count;
    bool is_updating; /**< Moving a node can run a game's script, which must not change the puppets meanwhile. */
} runtime;

/** Every link's handles. It is used from Godot's main thread only. */
static bl_flat *flat;

static void *create(void) {
    flat = flat ? flat : bl_flat_create();
    return flat ? bl_allocate(NULL, 1, sizeof(runtime)) : NULL;
}

static int refuse_while_updating(void) {
    return bl_flat_fail(flat, BL_STATUS_INVALID, "This can't be done while characters are being posed.");
}

static int close_link(runtime *self) {
    if (self->is_updating)
        return refuse_while_updating();
    for (size_t i = 0; i < self->count; i++)
        bl_puppet_untie(&self->puppets[i]);
    bl_flat_release(flat, self->link);
    bl_free(NULL, self->puppets);
    *self = (runtime){0};
    return 0;
}

static void destroy(void *self) {
    close_link(self);
    bl_free(NULL, self);
}

static int open_link(runtime *self, bl_godot_id script, const char *url, const char *settings, bl_godot_value bundle) {
    if (close_link(self) < 0)
        return bl_flat_failure(flat);
    self->host.script = script;
    bl_host hooks = bl_godot_host_hooks(&self->host, url);
    return self->link =
               bl_flat_link_create(flat, &hooks, NULL, settings, bundle.size ? bundle.bytes : NULL, bundle.size, 0);
}

/** Where the puppet with this handle is, or would go. */
static size_t place_of(const runtime *self, int64_t handle) {
    size_t low = 0, high = self->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->puppets[middle].handle < handle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/** NULL, with the failure set, when there is none. */
static bl_puppet *find_puppet(runtime *self, int64_t handle) {
    size_t place = place_of(self, handle);
    if (self->is_updating)
        refuse_while_updating();
    else if (place == self->count || self->puppets[place].handle != handle)
        bl_flat_fail(flat, BL_STATUS_INVALID, "This character has not started.");
    else
        return &self->puppets[place];
    return NULL;
}

static int add_character(runtime *self, const char *settings, uint64_t seed) {
    if (self->is_updating)
        return refuse_while_updating();
    bl_puppet *puppets = bl_reallocate(NULL, self->puppets, (self->count + 1) * sizeof *puppets);
    if (!puppets)
        return bl_flat_lack_memory(flat);
    self->puppets = puppets;
    bl_handle handle = bl_flat_character_create(flat, self->link, settings, seed);
    if (handle < 0)
        return handle;
    const bl_flat_link *owner = bl_flat_get(flat, &bl_flat_link_type, self->link);
    size_t place = place_of(self, handle);
    memmove(puppets + place + 1, puppets + place, (self->count++ - place) * sizeof *puppets);
    puppets[place] = (bl_puppet){handle, owner->link->last};
    return handle;
}

static int remove_character(runtime *self, bl_puppet *puppet) {
    bl_puppet_untie(puppet);
    bl_flat_release(flat, puppet->handle);
    memmove(puppet, puppet + 1, (size_t)(self->puppets + --self->count - puppet) * sizeof *puppet);
    return 0;
}

static int draw(runtime *self, bl_puppet *puppet) {
    self->is_updating = true;
    bl_puppet_draw(puppet);
    self->is_updating = false;
    return 0;
}

static int step(runtime *self, bl_puppet *puppet, double seconds) {
    bl_puppet_aim(puppet);
    if (bl_flat_characters_update(flat, &puppet->handle, sizeof puppet->handle, seconds) < 0)
        return bl_flat_failure(flat);
    memcpy(&puppet->motion, bl_flat_reply(flat), sizeof puppet->motion);
    return puppet->waits_for_ground ? 0 : draw(self, puppet);
}

/** Returns whether it now does, which takes a graph with feet. When it stops, they let go of their ground. */
static int wait_for_ground(bl_puppet *puppet, bool is_wanted) {
    bl_animator *animator = bl_character_animator(puppet->character);
    int count = bl_graph_foot_count(bl_animator_graph(animator));
    for (int foot = 0; puppet->waits_for_ground && !is_wanted && foot < count; foot++)
        bl_animator_ground(animator, foot, NULL, NULL);
    return puppet->waits_for_ground = is_wanted && count > 0;
}

static int step_group(runtime *self, int64_t group, double seconds) {
    if (self->is_updating)
        return refuse_while_updating();
    for (size_t i = 0; i < self->count; i++)
        if (self->puppets[i].group == group && step(self, &self->puppets[i], seconds) < 0)
            return bl_flat_failure(flat);
    return 0;
}

static int reply_with(const void *bytes, size_t size) {
    bl_buffer_append(bl_flat_start_reply(flat), bytes, size);
    return bl_flat_end_reply(flat);
}

/** Replies with the 16 floats of a joint in model space. */
static int find_joint(const bl_puppet *puppet, const char *name) {
    bl_animator *animator = bl_character_animator(puppet->character);
    int joint = bl_graph_find_joint(bl_animator_graph(animator), name);
    const bl_matrix *pose = joint < 0 ? NULL : bl_animator_model_pose(animator);
    return pose ? reply_with(&pose[joint], sizeof *pose)
                : bl_flat_fail(flat, BL_STATUS_NOT_FOUND, "The character has no joint \"%.200s\".", name);
}

/** Replies with a double for each input: the value that it starts with. */
static int list_defaults(const bl_puppet *puppet) {
    int count;
    const bl_input *inputs = bl_graph_inputs(bl_animator_graph(bl_character_animator(puppet->character)), &count);
    bl_buffer *out = bl_flat_start_reply(flat);
    for (int i = 0; i < count; i++)
        bl_buffer_append(out, &inputs[i].initial, sizeof(double));
    return bl_flat_end_reply(flat);
}

static int retie(bl_puppet *puppet, bl_godot_id space) {
    bl_puppet_untie(puppet);
    puppet->space = space;
    return 0;
}

/* Each row is a method's name, its signature and its result. The arguments are `a`. */

#define INT(i) ((int)a[i].integer)
#define ID(i) ((bl_godot_id)a[i].integer)
#define TEXT(i) (a[i].bytes)

#define LINK_METHODS(X)                                                                                                \
    X(open, "iTtb", open_link(self, ID(0), TEXT(1), TEXT(2), a[3]))                                                    \
    X(close, "", close_link(self))                                                                                     \
    X(poll, "", self->is_updating ? refuse_while_updating() : bl_flat_link_poll(flat, self->link))                     \
    X(wait, "i", self->is_updating ? refuse_while_updating() : bl_flat_link_wait(flat, self->link, INT(0)))            \
    X(news, "", bl_flat_link_news(flat, self->link))                                                                   \
    X(has_server, "", bl_flat_link_is_connected(flat, self->link))                                                     \
    X(revision, "", bl_flat_link_revision(flat, self->link))                                                           \
    X(prepare_graph, "t", bl_flat_link_prepare_graph(flat, self->link, TEXT(0)))                                       \
    X(read_file, "t", bl_flat_link_read_file(flat, self->link, TEXT(0)))                                               \
    X(capture, "T", bl_flat_link_capture(flat, self->link, TEXT(0)))                                                   \
    X(paths, "T", bl_flat_paths(flat, self->link, TEXT(0)))                                                            \
    X(file_version, "t", bl_flat_file_version(flat, self->link, TEXT(0)))                                              \
    X(document, "tt", bl_flat_document(flat, self->link, TEXT(0), TEXT(1), false))                                     \
    X(ask, "ttttT", bl_flat_ask(flat, self->link, TEXT(0), TEXT(1), TEXT(2), TEXT(3), TEXT(4)))                        \
    X(add_character, "ti", add_character(self, TEXT(0), (uint64_t)a[1].integer))                                       \
    X(step_group, "in", step_group(self, a[0].integer, a[1].number))                                                   \
    X(socket_opened, "", bl_godot_host_opened(&self->host))                                                            \
    X(socket_received, "b", bl_godot_host_received(&self->host, TEXT(0), a[0].size))                                   \
    X(socket_closed, "i", bl_godot_host_closed(&self->host, INT(0), NULL))                                             \
    X(request_receive, "ib", bl_godot_host_receive(&self->host, a[0].integer, TEXT(1), a[1].size))                     \
    X(request_set_etag, "ib", bl_godot_host_set_etag(&self->host, a[0].integer, TEXT(1), a[1].size))                   \
    X(request_finish, "iin", bl_godot_host_finish(&self->host, a[0].integer, INT(1), a[2].number, NULL))               \
    X(visit_cached, "t", bl_godot_host_visit(&self->host, TEXT(0)))

/* The first argument of these is a character's handle. */
#define CHARACTER_METHODS(X)                                                                                           \
    X(remove_character, "i", remove_character(self, puppet))                                                           \
    X(graph, "i", bl_flat_character_graph(flat, puppet->handle))                                                       \
    X(describe, "i", bl_flat_character_describe(flat, puppet->handle))                                                 \
    X(defaults, "i", list_defaults(puppet))                                                                            \
    X(set_input, "itn", bl_animator_set(bl_character_animator(puppet->character), TEXT(1), a[2].number))               \
    X(use_set, "it", bl_flat_character_use_set(flat, puppet->handle, TEXT(1)))                                         \
    X(set_detail, "iit", bl_flat_character_set_detail(flat, puppet->handle, INT(1), TEXT(2)))                          \
    X(set_group, "ii", puppet->group = INT(1))                                                                         \
    X(step, "in", step(self, puppet, a[1].number))                                                                     \
    X(draw, "i", draw(self, puppet))                                                                                   \
    X(wait_for_ground, "ii", wait_for_ground(puppet, INT(1)))                                                          \
    X(foot_rays, "i", bl_flat_character_foot_rays(flat, puppet->handle))                                               \
    X(ground, "iib", bl_flat_character_ground(flat, puppet->handle, INT(1), (const void *)TEXT(2), a[2].size))         \
    X(motion, "i", reply_with(&puppet->motion, sizeof puppet->motion))                                                 \
    X(joint, "it", find_joint(puppet, TEXT(1)))                                                                        \
    X(is_paused, "i", bl_flat_character_is_paused(flat, puppet->handle))                                               \
    X(in_window, "it", bl_flat_character_in_window(flat, puppet->handle, TEXT(1)))                                     \
    X(curve, "it", bl_flat_character_curve(flat, puppet->handle, TEXT(1)))                                             \
    X(frame, "i", bl_flat_character_frame(flat, puppet->handle))                                                       \
    X(save, "i", bl_flat_character_save(flat, puppet->handle))                                                         \
    X(restore, "it", bl_flat_character_restore(flat, puppet->handle, TEXT(1)))                                         \
    X(equip, "itTT", bl_flat_character_equip(flat, puppet->handle, TEXT(1), TEXT(2), TEXT(3)))                         \
    X(weapons, "i", bl_flat_character_weapons(flat, puppet->handle))                                                   \
    X(place_weapon, "itb",                                                                                             \
      bl_flat_character_place_weapon(flat, puppet->handle, TEXT(1), (const void *)TEXT(2), a[2].size))                 \
    X(retie, "ii", retie(puppet, ID(1)))                                                                               \
    X(tie_joint, "iiii", bl_puppet_tie_joint(puppet, INT(1), ID(2), INT(3)))                                           \
    X(tie_morph, "iiii", bl_puppet_tie_morph(puppet, INT(1), ID(2), INT(3)))                                           \
    X(tie_target, "itinii", bl_puppet_tie_target(puppet, TEXT(1), ID(2), (float)a[3].number, ID(4), INT(5)))           \
    X(tie_weapon, "iti", bl_puppet_tie_weapon(puppet, TEXT(1), ID(2)))

#define DEFINE_LINK_METHOD(name, signature, result)                                                                    \
    static bl_godot_value call_##name(void *instance, const bl_godot_value *a) {                                       \
        runtime *self = instance;                                                                                      \
        (void)a;                                                                                                       \
        return (bl_godot_value){(result)};                                                                             \
    }
#define DEFINE_CHARACTER_METHOD(name, signature, result)                                                               \
    static bl_godot_value call_##name(void *instance, const bl_godot_value *a) {                                       \
        runtime *self = instance;                                                                                      \
        bl_puppet *puppet = find_puppet(self, a[0].integer);                                                           \
        return (bl_godot_value){puppet ? (result) : bl_flat_failure(flat)};                                            \
    }
LINK_METHODS(DEFINE_LINK_METHOD)
CHARACTER_METHODS(DEFINE_CHARACTER_METHOD)

static bl_godot_value give_reply(void *instance, const bl_godot_value *arguments) {
    (void)instance, (void)arguments;
    return (bl_godot_value){.bytes = bl_flat_reply(flat), .size = bl_flat_reply_size(flat)};
}

static bl_godot_value name_failure(void *instance, const bl_godot_value *arguments) {
    (void)instance, (void)arguments;
    const char *name = bl_flat_failure_name(flat);
    return (bl_godot_value){.bytes = name, .size = strlen(name)};
}

#define ROW(name, signature, result) {#name, signature, 'i', call_##name},
static const bl_godot_method methods[] = {{"text", "", 't', give_reply},
                                          {"bytes", "", 'b', give_reply},
                                          {"failure", "", 't', name_failure},
                                          LINK_METHODS(ROW) CHARACTER_METHODS(ROW)};

/** The entry point that backlot.gdextension names. */
BL_FLAT uint8_t bl_godot_main(void (*find)(void), void *library, void *initialization) {
    static const bl_godot_class type = {"BacklotRuntime", create, destroy, methods, sizeof methods / sizeof *methods};
    return bl_godot_start(find, library, initialization, &type);
}
