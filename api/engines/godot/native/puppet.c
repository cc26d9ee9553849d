#include "engines/godot/native/puppet.h"

#include "animation/animator/node.h"
#include "base/buffer.h"
#include "base/prefetch.h"

#include <math.h>
#include <string.h>

/* Each call into Godot costs more than the joint's blend did, so a tie keeps what it last wrote and skips a repeat. */

typedef struct joint_tie {
    bl_godot_id object;
    int joint, bone;
    bl_local_transform written;
} joint_tie;

typedef struct morph_tie {
    bl_godot_id mesh;
    int morph, shape;
    float written;
} morph_tie;

typedef struct target_tie {
    bl_godot_id node;
    int chain;
    float weight;
    bl_godot_id pole;
    bool turns;
} target_tie;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration can have none. */
#define EACH(type, item, buffer)                                                                                       \
    for (type *item = (void *)(buffer).bytes; item && (char *)item < (buffer).bytes + (buffer).size; item++)

/* NOLINTEND(bugprone-macro-parentheses) */

static bool add(bl_buffer *ties, const void *tie, size_t size) {
    bl_buffer_append(ties, tie, size);
    return !ties->failed;
}

void bl_puppet_untie(bl_puppet *puppet) {
    bl_buffer_free(&puppet->joints);
    bl_buffer_free(&puppet->morphs);
    bl_buffer_free(&puppet->targets);
    *puppet = (bl_puppet){puppet->handle, puppet->character, puppet->group, puppet->motion, puppet->waits_for_ground};
}

bool bl_puppet_tie_joint(bl_puppet *puppet, int joint, bl_godot_id object, int bone) {
    puppet->is_drawn = false;
    return joint >= 0 &&
           add(&puppet->joints, &(joint_tie){object, joint, bone, {{NAN}, {NAN}, {NAN}}}, sizeof(joint_tie));
}

bool bl_puppet_tie_morph(bl_puppet *puppet, int morph, bl_godot_id mesh, int shape) {
    puppet->is_drawn = false;
    return morph >= 0 && add(&puppet->morphs, &(morph_tie){mesh, morph, shape, NAN}, sizeof(morph_tie));
}

bool bl_puppet_tie_target(bl_puppet *puppet, const char *chain, bl_godot_id node, float weight, bl_godot_id pole,
                          bool turns) {
    target_tie fresh = {node, bl_graph_find_chain(bl_animator_graph(bl_character_animator(puppet->character)), chain),
                        weight, pole, turns};
    EACH (target_tie, tie, puppet->targets) {
        if (tie->chain == fresh.chain) {
            *tie = fresh;
            return true;
        }
    }
    return fresh.chain >= 0 && add(&puppet->targets, &fresh, sizeof fresh);
}

bool bl_puppet_tie_weapon(bl_puppet *puppet, const char *slot, bl_godot_id node) {
    for (bl_weapon_slot each = 0; each < BL_SLOT_COUNT; each++) {
        if (strcmp(bl_weapon_slot_name(each), slot) == 0) {
            puppet->weapons[each] = node;
            return true;
        }
    }
    return false;
}

static bl_godot_object *find_in_tree(bl_godot_id id) {
    bl_godot_object *node = bl_godot_find(id);
    return node && bl_godot_is_in_tree(node) ? node : NULL;
}

/** In a crowd, neither the ties nor the pose are still in the cache. They come while the animator is updated. */
static void fetch_joints(const bl_puppet *puppet) {
    const bl_animator *animator = bl_character_animator(puppet->character);
    if (!puppet->joints.size || !animator->pose || animator->detail.skips)
        return;
    bl_fetch_early(animator->pose->output.local,
                   (size_t)animator->graph->skeleton->joint_count * sizeof(bl_local_transform));
    bl_fetch_early(puppet->joints.bytes, puppet->joints.size);
}

static bl_rotation world_rotation(bl_godot_object *node) {
    bl_matrix world = bl_godot_world_matrix(node);
    bl_affine affine = bl_affine_of(&world);
    return bl_affine_rotation(&affine);
}

void bl_puppet_aim(bl_puppet *puppet) {
    bl_animator *animator = bl_character_animator(puppet->character);
    fetch_joints(puppet);
    EACH (target_tie, tie, puppet->targets) {
        bl_godot_object *node = find_in_tree(tie->node), *space = node ? find_in_tree(puppet->space) : NULL;
        bl_godot_object *pole = space && tie->pole ? find_in_tree(tie->pole) : NULL;
        float place[3] = {0}, rotation[4];
        if (space)
            bl_godot_locate(node, space, place);
        bl_animator_reach(animator, tie->chain, place, space ? tie->weight : 0);
        if (pole)
            bl_godot_locate(pole, space, place);
        bl_animator_pole(animator, tie->chain, pole ? place : NULL);
        bool turns = space && tie->turns &&
                     bl_rotation_put(rotation, bl_rotation_product(bl_rotation_inverse(world_rotation(space)),
                                                                   world_rotation(node)));
        bl_animator_orient(animator, tie->chain, turns ? rotation : NULL);
    }
}

/** A blend of equal keys differs from them by rounding alone, which is no reason for a call. */
static inline void write_part(bl_godot_object *object, int bone, bl_godot_part part, const float *numbers,
                              float *written, int count) {
    float change = 0, size = 0;
    for (int i = 0; i < count; i++) {
        change += fabsf(numbers[i] - written[i]);
        size += fabsf(numbers[i]);
    }
    if (change <= 4e-7F * size)
        return;
    memcpy(written, numbers, (size_t)count * sizeof *numbers);
    bl_godot_pose(object, bone, part, numbers);
}

static void draw_joints(bl_puppet *puppet, bl_animator *animator) {
    const bl_local_transform *pose = puppet->joints.size ? bl_animator_local_pose(animator) : NULL;
    int count = pose ? bl_graph_joint_count(bl_animator_graph(animator)) : 0;
    bl_godot_id found = 0;
    bl_godot_object *object = NULL;
    EACH (joint_tie, tie, puppet->joints) {
        if (tie->object != found)
            object = bl_godot_find(found = tie->object);
        if (!object || tie->joint >= count)
            continue;
        const bl_local_transform *local = &pose[tie->joint];
        write_part(object, tie->bone, BL_GODOT_POSITION, local->translation, tie->written.translation, 3);
        write_part(object, tie->bone, BL_GODOT_ROTATION, local->rotation, tie->written.rotation, 4);
        write_part(object, tie->bone, BL_GODOT_SCALE, local->scale, tie->written.scale, 3);
    }
}

static void draw_morphs(bl_puppet *puppet, bl_animator *animator) {
    const float *weights = puppet->morphs.size ? bl_animator_morph_weights(animator) : NULL;
    int count = weights ? bl_graph_morph_count(bl_animator_graph(animator)) : 0;
    EACH (morph_tie, tie, puppet->morphs) {
        bl_godot_object *mesh =
            weights && tie->morph < count && weights[tie->morph] != tie->written ? bl_godot_find(tie->mesh) : NULL;
        if (mesh)
            bl_godot_set_blend_shape(mesh, tie->shape, tie->written = weights[tie->morph]);
    }
}

static void draw_weapons(bl_puppet *puppet) {
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
        bl_godot_object *weapon = puppet->weapons[slot] ? find_in_tree(puppet->weapons[slot]) : NULL;
        bl_godot_object *space = weapon ? find_in_tree(puppet->space) : NULL;
        if (!space)
            continue;
        bl_matrix world = bl_godot_world_matrix(space), placed;
        if (bl_equipment_place(bl_character_equipment(puppet->character), slot, &world, &placed))
            bl_godot_set_world_matrix(weapon, &placed);
    }
}

void bl_puppet_draw(bl_puppet *puppet) {
    bl_animator *animator = bl_character_animator(puppet->character);
    if (!puppet->is_drawn || !bl_animator_keeps_pose(animator)) {
        draw_joints(puppet, animator);
        draw_morphs(puppet, animator);
    }
    puppet->is_drawn = true;
    draw_weapons(puppet);
}
