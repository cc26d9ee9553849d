/** A file's skins: their joints and inverse bind matrices. */
#include "import/gltf/reading.h"

static const bl_json_value *joints_of(bl_gltf_reading *reading, int skin) {
    return bl_gltf_member(reading, reading->skins.items[skin], "joints", BL_JSON_ARRAY);
}

const bl_matrix *bl_gltf_read_inverse_binds(bl_gltf_reading *reading, bl_arena *arena, int skin) {
    const bl_json_value *json = reading->skins.items[skin];
    int count = bl_json_count(joints_of(reading, skin));
    int accessor = bl_gltf_pick(reading, bl_json_given(json, "inverseBindMatrices"), reading->accessors.count);
    if (accessor >= 0 && reading->index->accessors[accessor].count < count)
        bl_gltf_damaged(reading, json, "has fewer inverse bind matrices than joints");
    /* The accessor may hold more than the skin needs, so it is not kept. */
    bl_arena room = {reading->scratch.allocator};
    const bl_matrix *given = (const bl_matrix *)bl_gltf_read_floats(reading, &room, accessor, 16);
    bool fits = bl_gltf_is_ok(reading) && bl_gltf_spend(reading, (size_t)count, sizeof(bl_affine));
    bl_matrix *matrices = fits ? bl_arena_take(arena, (size_t)count, sizeof *matrices) : NULL;
    for (int i = 0; matrices && i < count; i++)
        matrices[i] = given ? given[i] : BL_IDENTITY;
    bl_arena_free(&room);
    return matrices;
}

/** A skin whose matrices can't be had, as when its buffer is missing, is no reason to refuse the skeleton. */
static const bl_matrix *try_inverse_binds(bl_gltf_reading *reading, int skin) {
    const char *fault = reading->opening->fault;
    const bl_matrix *matrices = bl_gltf_read_inverse_binds(reading, reading->arena, skin);
    reading->opening->fault = fault;
    reading->failed = false;
    return matrices;
}

bool bl_gltf_list_skins(bl_gltf_reading *reading, bl_rig *rig) {
    rig->skins = bl_arena_take(reading->arena, (size_t)reading->skins.count, sizeof *rig->skins);
    for (int i = 0; i < reading->skins.count && bl_gltf_is_ok(reading); i++) {
        const bl_json_value *nodes = joints_of(reading, i);
        int *joints = bl_arena_take(reading->arena, (size_t)bl_json_count(nodes), sizeof *joints), count = 0;
        /* Choosing the joints has checked that each of these is a node, and made it a joint. */
        BL_JSON_EACH (node, joints ? nodes : NULL)
            joints[count++] = reading->tree[(int)node->number].joint;
        rig->skins[rig->skin_count++] = (bl_skin){joints, try_inverse_binds(reading, i), count};
    }
    return bl_gltf_is_ok(reading);
}
