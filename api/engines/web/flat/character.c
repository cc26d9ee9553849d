/* Characters: their inputs, updates, weapons and poses. */
#include "engines/web/flat/link.h"

#include "animation/animator/animator.h"
#include "animation/pose/skeleton.h"
#include "engines/web/flat/poses.h"
#include "kinds/weapons/weapon.h"
#include "link/link.h"
#include "json/writer.h"

#include <backlot/snapshot.h>

#include <string.h>

typedef struct flat_character {
    bl_character *character;
    bl_flat_link *link;
    bl_handle handle;
    bl_error *refusal; /**< During a call that changes its weapons: where a failure goes. */
} flat_character;

static void destroy_character(void *object) {
    bl_character_destroy(((flat_character *)object)->character);
    bl_free(NULL, object);
}

static void write_weapon_matrices(const bl_equipment *equipment, float scale, bl_buffer *out) {
    bl_matrix holder = bl_flat_scaling(scale);
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
        if (!equipment->slots[slot].weapon)
            continue;
        bl_matrix matrix = holder;
        bl_equipment_place(equipment, slot, &holder, &matrix);
        bl_buffer_append(out, &matrix, sizeof matrix);
    }
}

static void write_pose(void *object, int part, float scale, bl_buffer *out) {
    bl_character *character = ((flat_character *)object)->character;
    bl_animator *animator = character->animator;
    const bl_graph *graph = animator->graph;
    size_t joints = (size_t)bl_graph_joint_count(graph);
    if (part == BL_POSE_WEAPONS) {
        write_weapon_matrices(&character->equipment, scale, out);
    } else if (!animator->pose) {
        return;
    } else if (part == BL_POSE_JOINTS) {
        bl_buffer_append(out, bl_animator_model_pose(animator), joints * sizeof(bl_matrix));
    } else if (part == BL_POSE_LOCALS) {
        bl_buffer_append(out, bl_animator_local_pose(animator), joints * sizeof(bl_local_transform));
    } else if (part == BL_POSE_MORPHS) {
        bl_buffer_append(out, bl_animator_morph_weights(animator), (size_t)bl_graph_morph_count(graph) * sizeof(float));
    } else {
        bl_flat_write_skin(out, graph->skeleton->rig, part - BL_POSE_SKINS, bl_animator_model_pose(animator));
    }
}

static const bl_flat_type character_type = {"character", destroy_character, .write_pose = write_pose};

void bl_flat_release_character(bl_flat *flat, const bl_character *character) {
    bl_flat_release(flat, ((const flat_character *)character->options.context)->handle);
}

static bl_character *character_of(bl_flat *flat, bl_handle handle) {
    const flat_character *own = bl_flat_get(flat, &character_type, handle);
    return own ? own->character : NULL;
}

static bl_buffer *start_news(const flat_character *own, const char *type) {
    bl_buffer *out = bl_flat_start_news(own->link, type);
    bl_write_integer(out, "character", own->handle);
    return out;
}

static void hear_weapon(void *context, const bl_weapon_event *event) {
    static const char *const changes[] = {"attached", "detached", "failed"};
    const flat_character *own = context;
    if (event->reason)
        bl_error_set(own->refusal, BL_STATUS_NOT_FOUND, "%s", event->reason);
    bl_buffer *out = start_news(own, "weapon");
    bl_write_text(out, "change", changes[event->change]);
    bl_write_text(out, "slot", bl_weapon_slot_name(event->slot));
    bl_write_text(out, "weapon", event->weapon);
    bl_write_text(out, "posture", event->posture);
    bl_write_text(out, "attachmentPoint", event->attachment_point);
    bl_write_optional_text(out, "reason", event->reason);
    bl_write_object_end(out);
}

static bl_character_options read_options(bl_arena *arena, const char *settings) {
    bl_json json = {arena};
    bl_json_read(&json, settings, strlen(settings), 0);
    const bl_json_value *listed = bl_json_member(json.root, "tags");
    const char **tags = bl_arena_take(arena, (size_t)bl_json_count(listed), sizeof *tags);
    int count = 0;
    BL_JSON_EACH (tag, listed)
        if (tags && bl_json_as_text(tag))
            tags[count++] = bl_json_as_text(tag);
    return (bl_character_options){bl_json_text(json.root, "id"),
                                  bl_json_text(json.root, "graph"),
                                  bl_json_text(json.root, "label"),
                                  bl_json_text(json.root, "model"),
                                  tags,
                                  count,
                                  bl_json_text(json.root, "set"),
                                  .on_weapon = hear_weapon,
                                  .logic_only = bl_json_is(bl_json_member(json.root, "logicOnly"), BL_JSON_TRUE)};
}

/** `settings` is a JSON object of `id`, `graph`, `label`, `model`, `tags`, `set` and `logicOnly`. */
BL_FLAT bl_handle bl_flat_character_create(bl_flat *flat, bl_handle link, const char *settings, uint64_t seed) {
    bl_flat_link *owner = bl_flat_get(flat, &bl_flat_link_type, link);
    if (!owner)
        return bl_flat_failure(flat);
    flat_character *own = bl_allocate(NULL, 1, sizeof *own);
    bl_handle handle = bl_flat_add(flat, &character_type, own);
    if (handle < 0)
        return handle;
    bl_arena arena = {0};
    bl_character_options options = read_options(&arena, settings);
    options.seed = seed;
    options.context = own;
    *own = (flat_character){bl_character_create(owner->link, &options), owner, handle};
    bl_arena_free(&arena);
    if (own->character)
        return handle;
    bl_flat_release(flat, handle);
    return bl_flat_fail_with(flat, bl_link_error(owner->link));
}

/** Replies with the path of the graph that it runs now. */
BL_FLAT int bl_flat_character_graph(bl_flat *flat, bl_handle handle) {
    const bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    bl_buffer_add(bl_flat_start_reply(flat), bl_document_path(bl_session_document(character->session)));
    return bl_flat_end_reply(flat);
}

/** Replies with that graph's `inputs`, in the order of their indexes, and its `rig`. They hold until the next edit. */
BL_FLAT int bl_flat_character_describe(bl_flat *flat, bl_handle handle) {
    static const char *const types[] = {"float", "int", "bool", "trigger"};
    const bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    const bl_graph *graph = character->animator->graph;
    int count;
    const bl_input *inputs = bl_graph_inputs(graph, &count);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_object(out, NULL);
    bl_write_array(out, "inputs");
    for (int i = 0; i < count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", inputs[i].name);
        bl_write_text(out, "type", types[inputs[i].type]);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_flat_write_rig(out, "rig", graph->skeleton ? graph->skeleton->rig : NULL);
    bl_write_object_end(out);
    return bl_flat_end_reply(flat);
}

/* These return 0 when the graph has no such input, set, mask or chain, or a number is out of range. */

BL_FLAT int bl_flat_character_set(bl_flat *flat, bl_handle handle, int input, double value) {
    bl_character *character = character_of(flat, handle);
    return character ? bl_animator_set_at(character->animator, input, value) : bl_flat_failure(flat);
}

BL_FLAT int bl_flat_character_use_set(bl_flat *flat, bl_handle handle, const char *set) {
    bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    return bl_animator_use_set(character->animator, bl_graph_find_set(character->animator->graph, set));
}

/** Handles count up, so characters take turns by them. */
BL_FLAT int bl_flat_character_set_detail(bl_flat *flat, bl_handle handle, int every, const char *without) {
    bl_character *character = character_of(flat, handle);
    return character ? bl_animator_set_detail(character->animator, every, handle, without) : bl_flat_failure(flat);
}

/** NULL unless `size`, which is in bytes, is that of `count` floats. */
static const float *given(const float *numbers, size_t size, size_t count) {
    return size == count * sizeof *numbers ? numbers : NULL;
}

/** `pole` and `rotation` may be empty. */
BL_FLAT int bl_flat_character_reach(bl_flat *flat, bl_handle handle, const char *name, float x, float y, float z,
                                    float weight, const float *pole, size_t pole_size, const float *rotation,
                                    size_t rotation_size) {
    bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    bl_animator *animator = character->animator;
    int chain = bl_graph_find_chain(animator->graph, name);
    return bl_animator_reach(animator, chain, (float[]){x, y, z}, weight) &&
           bl_animator_pole(animator, chain, given(pole, pole_size, 3)) &&
           bl_animator_orient(animator, chain, given(rotation, rotation_size, 4));
}

/** Replies with six floats for each foot: the two ends of its ray. */
BL_FLAT int bl_flat_character_foot_rays(bl_flat *flat, bl_handle handle) {
    bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    bl_buffer *out = bl_flat_start_reply(flat);
    float ends[6];
    for (int foot = 0; bl_animator_foot_ray(character->animator, foot, ends, ends + 3); foot++)
        bl_buffer_append(out, ends, sizeof ends);
    return bl_flat_end_reply(flat);
}

/** `hit` is a point and then a normal, or empty for no ground. */
BL_FLAT int bl_flat_character_ground(bl_flat *flat, bl_handle handle, int foot, const float *hit, size_t size) {
    bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    hit = given(hit, size, 6);
    return bl_animator_ground(character->animator, foot, hit, hit ? hit + 3 : NULL);
}

static void tell_events(const flat_character *own) {
    int count;
    const bl_event *events = bl_animator_events(own->character->animator, &count);
    for (int i = 0; i < count; i++) {
        bl_buffer *out = start_news(own, "event");
        bl_event_write(out, &events[i], bl_animator_event_text(own->character->animator, i));
        bl_write_integer(out, "count", events[i].count);
        bl_write_object_end(out);
    }
}

/**
 * Updates each of `handles`, whose size is in bytes. Their events become news. The reply has five doubles for each: its
 * root motion's x, y, z and turn, and 1 if it keeps its pose.
 */
BL_FLAT int bl_flat_characters_update(bl_flat *flat, const bl_handle *handles, size_t size, double seconds) {
    bl_buffer *out = bl_flat_start_reply(flat);
    for (size_t i = 0; i < size / sizeof *handles; i++) {
        const flat_character *own = bl_flat_get(flat, &character_type, handles[i]);
        if (!own)
            return bl_flat_failure(flat);
        const bl_animator *animator = own->character->animator;
        int64_t before = animator->updates;
        bl_character_update(own->character, seconds);
        tell_events(own);
        bl_motion motion = animator->updates == before ? (bl_motion){0} : bl_animator_root_motion(animator);
        const double *moved = motion.translation;
        double reply[] = {moved[0], moved[1], moved[2], motion.turn, bl_animator_keeps_pose(animator)};
        bl_buffer_append(out, reply, sizeof reply);
    }
    return bl_flat_end_reply(flat);
}

BL_FLAT int bl_flat_character_is_paused(bl_flat *flat, bl_handle handle) {
    const bl_character *character = character_of(flat, handle);
    return character ? bl_session_is_paused(character->session) : bl_flat_failure(flat);
}

BL_FLAT int bl_flat_character_in_window(bl_flat *flat, bl_handle handle, const char *name) {
    const bl_character *character = character_of(flat, handle);
    return character ? bl_animator_in_window(character->animator, name) : bl_flat_failure(flat);
}

/** Replies with one double. */
BL_FLAT int bl_flat_character_curve(bl_flat *flat, bl_handle handle, const char *name) {
    const bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    bl_buffer_append(bl_flat_start_reply(flat), &(double){bl_animator_curve(character->animator, name)},
                     sizeof(double));
    return bl_flat_end_reply(flat);
}

/** Replies with the last update, as a frame of `simulate`. */
BL_FLAT int bl_flat_character_frame(bl_flat *flat, bl_handle handle) {
    bl_character *character = character_of(flat, handle);
    const bl_frame *frame = character ? bl_animator_frame(character->animator) : NULL;
    if (!frame)
        return character ? bl_flat_lack_memory(flat) : bl_flat_failure(flat);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_object(out, NULL);
    bl_frame_write(out, frame);
    bl_write_object_end(out);
    return bl_flat_end_reply(flat);
}

BL_FLAT int bl_flat_character_save(bl_flat *flat, bl_handle handle) {
    const bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    bl_animator_save(character->animator, bl_flat_start_reply(flat));
    return bl_flat_end_reply(flat);
}

BL_FLAT int bl_flat_character_restore(bl_flat *flat, bl_handle handle, const char *snapshot) {
    bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    bl_status status = bl_animator_restore(character->animator, snapshot, strlen(snapshot));
    return status ? bl_flat_fail(flat, status, "The snapshot can't be restored: %s.", bl_status_name(status)) : 0;
}

/* Weapons */

/** The character, and the slot called `name`; or NULL, with the failure set. */
static flat_character *holder_of(bl_flat *flat, bl_handle handle, const char *name, bl_weapon_slot *slot) {
    for (*slot = 0; *slot < BL_SLOT_COUNT; (*slot)++)
        if (bl_text_equal(bl_weapon_slot_name(*slot), name))
            return bl_flat_get(flat, &character_type, handle);
    bl_flat_fail(flat, BL_STATUS_INVALID, "There is no slot \"%.200s\".", name);
    return NULL;
}

/** With NULL for `weapon` it changes the posture, and with NULL for both it empties the slot. */
BL_FLAT int bl_flat_character_equip(bl_flat *flat, bl_handle handle, const char *slot_name, const char *weapon,
                                    const char *posture) {
    bl_weapon_slot slot;
    flat_character *own = holder_of(flat, handle, slot_name, &slot);
    if (!own)
        return bl_flat_failure(flat);
    bl_equipment *equipment = &own->character->equipment;
    bl_error refusal = {BL_STATUS_OK};
    own->refusal = &refusal;
    if (weapon)
        bl_equipment_equip(equipment, slot, weapon, posture);
    else if (posture)
        bl_equipment_set_posture(equipment, slot, posture);
    else
        bl_equipment_unequip(equipment, slot);
    own->refusal = NULL;
    return refusal.status ? bl_flat_fail_with(flat, &refusal) : 0;
}

/** Replies with a list of what it holds. */
BL_FLAT int bl_flat_character_weapons(bl_flat *flat, bl_handle handle) {
    const bl_character *character = character_of(flat, handle);
    if (!character)
        return bl_flat_failure(flat);
    const bl_held_weapon *held = character->equipment.slots;
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_array(out, NULL);
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++)
        if (held[slot].weapon)
            bl_flat_write_weapon(out, slot, held[slot].weapon, held[slot].posture, held[slot].weapon->model_path);
    bl_write_array_end(out);
    return bl_flat_end_reply(flat);
}

/** Replies with the `matrix` and `colliders` of the slot's weapon, or null. `world` is the character's matrix. */
BL_FLAT int bl_flat_character_place_weapon(bl_flat *flat, bl_handle handle, const char *slot_name,
                                           const bl_matrix *world, size_t size) {
    bl_weapon_slot slot;
    const flat_character *own = holder_of(flat, handle, slot_name, &slot);
    if (!own)
        return bl_flat_failure(flat);
    if (size != sizeof *world)
        return bl_flat_fail(flat, BL_STATUS_INVALID, "A matrix has 16 numbers.");
    const bl_equipment *equipment = &own->character->equipment;
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_matrix matrix;
    if (!bl_equipment_place(equipment, slot, world, &matrix)) {
        bl_write_text(out, NULL, NULL);
        return bl_flat_end_reply(flat);
    }
    const bl_weapon *weapon = equipment->slots[slot].weapon;
    bl_write_object(out, NULL);
    bl_write_floats(out, "matrix", matrix.m, 16);
    bl_write_array(out, "colliders");
    for (int i = 0; i < weapon->collider_count; i++)
        bl_collider_write(out, &weapon->colliders[i], &matrix);
    bl_write_array_end(out);
    bl_write_object_end(out);
    return bl_flat_end_reply(flat);
}
