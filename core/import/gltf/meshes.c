/** The scene's triangles, and the box around them. */
#include "import/gltf/reading.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

/** For each joint of a skin, what takes a vertex to its place in the scene at rest. */
typedef struct palette {
    bl_affine *items;
    int count;
} palette;

static const bl_json_value *primitives_of(bl_gltf_reading *reading, const bl_gltf_node *node) {
    return node->is_shown && node->mesh >= 0
               ? bl_gltf_member(reading, reading->meshes.items[node->mesh], "primitives", BL_JSON_ARRAY)
               : NULL;
}

static int accessor_in(bl_gltf_reading *reading, const bl_json_value *object, const char *key) {
    return bl_gltf_pick(reading, bl_json_given(object, key), reading->accessors.count);
}

static int attribute_of(bl_gltf_reading *reading, const bl_json_value *primitive, const char *name) {
    return accessor_in(reading, bl_json_member(primitive, "attributes"), name);
}

/** Has no items after a fault. */
static palette read_palette(bl_gltf_reading *reading, bl_arena *arena, int skin) {
    const bl_json_value *joints = bl_gltf_member(reading, reading->skins.items[skin], "joints", BL_JSON_ARRAY);
    const bl_matrix *inverses = bl_gltf_read_inverse_binds(reading, arena, skin);
    if (!inverses)
        return (palette){0};
    palette result = {bl_arena_take(arena, (size_t)bl_json_count(joints), sizeof *result.items)};
    BL_JSON_EACH (joint, result.items ? joints : NULL) {
        int node = bl_gltf_pick(reading, joint, reading->nodes.count);
        if (node < 0)
            return (palette){0};
        bl_affine inverse = bl_affine_of(&inverses[result.count]);
        result.items[result.count++] = bl_affine_product(&reading->tree[node].world, &inverse);
    }
    return result;
}

/** `out` may be `point`. */
static void place_point(const bl_affine *place, const float point[3], float out[3]) {
    bl_vector_put_finite(out, bl_affine_point(place, bl_vector_at(point)));
}

static void enclose(bl_model_file *model, const float point[3]) {
    for (int i = 0; i < 3; i++) {
        model->least[i] = fminf(model->least[i], point[i]);
        model->most[i] = fmaxf(model->most[i], point[i]);
    }
}

static void enclose_primitive(bl_gltf_reading *reading, bl_model_file *model, const bl_json_value *primitive,
                              const bl_affine *place) {
    int accessor = attribute_of(reading, primitive, "POSITION");
    float ends[2][3];
    if (accessor < 0 || !bl_gltf_numbers(reading, reading->accessors.items[accessor], "min", 3, ends[0]) ||
        !bl_gltf_numbers(reading, reading->accessors.items[accessor], "max", 3, ends[1]))
        return;
    for (int corner = 0; corner < 8; corner++) {
        float point[3];
        for (int i = 0; i < 3; i++)
            point[i] = bl_gltf_dequantise(&reading->index->accessors[accessor], ends[corner >> i & 1][i]);
        place_point(place, point, point);
        enclose(model, point);
    }
}

/** A skinned mesh is placed by its first joint. Returns false when its skin has none, or no matrices. */
static bool place_mesh(const bl_gltf_reading *reading, const bl_rig *rig, const bl_gltf_node *node, bl_affine *place) {
    const bl_skin *skin = node->skin < 0 ? NULL : &rig->skins[node->skin];
    *place = node->world;
    if (!skin || !skin->joint_count || !skin->inverse_binds)
        return !skin;
    bl_affine inverse = bl_affine_of(skin->inverse_binds);
    *place = bl_affine_product(&reading->tree[rig->joints[skin->joints[0]].node].world, &inverse);
    return true;
}

/** From the bounds that the file states, so no vertex is read. */
bool bl_gltf_measure(bl_gltf_reading *reading, bl_model_file *model) {
    for (int i = 0; i < 3; i++) {
        model->least[i] = FLT_MAX;
        model->most[i] = -FLT_MAX;
    }
    bool needs_joints = false;
    for (int i = 0; i < reading->nodes.count && bl_gltf_is_ok(reading); i++) {
        const bl_gltf_node *node = &reading->tree[i];
        bl_affine place;
        bool is_placed = place_mesh(reading, &model->rig, node, &place);
        needs_joints |= !is_placed;
        BL_JSON_EACH (primitive, is_placed ? primitives_of(reading, node) : NULL)
            if (bl_gltf_spend(reading, 8, sizeof model->least))
                enclose_primitive(reading, model, primitive, &place);
    }
    needs_joints |= model->least[0] > model->most[0];
    for (int i = 0; needs_joints && i < model->rig.joint_count; i++)
        enclose(model, &model->rig.joints[i].world.m[12]);
    if (model->least[0] > model->most[0])
        enclose(model, (const float[3]){0});
    return bl_gltf_is_ok(reading);
}

typedef struct walk {
    bl_gltf_reading reading;
    bl_arena room; /**< For one node's vertices. */
    bl_triangle_visitor visit;
    void *context;
} walk;

/** Adds what one set of four joints makes of each vertex to `placed`. Returns false when there is no such set. */
static bool add_influences(walk *job, const bl_json_value *primitive, int set, palette skin, const float *points,
                           size_t count, float *placed) {
    bl_gltf_reading *reading = &job->reading;
    int joints_at = attribute_of(reading, primitive, bl_arena_print(&job->room, "JOINTS_%d", set));
    int weights_at = attribute_of(reading, primitive, bl_arena_print(&job->room, "WEIGHTS_%d", set));
    const uint32_t *joints = bl_gltf_read_integers(reading, &job->room, joints_at, 4);
    const float *weights = bl_gltf_read_floats(reading, &job->room, weights_at, 4);
    if (!joints || !weights)
        return false;
    if ((size_t)reading->index->accessors[joints_at].count < count ||
        (size_t)reading->index->accessors[weights_at].count < count)
        return bl_gltf_damaged(reading, primitive, "has fewer joints or weights than positions");
    for (size_t i = 0; i < 4 * count; i++) {
        if (weights[i] == 0)
            continue;
        if (joints[i] >= (uint32_t)skin.count)
            return bl_gltf_damaged(reading, primitive, "uses a joint that its skin does not have");
        float moved[3], *sum = placed + i / 4 * 3;
        place_point(&skin.items[joints[i]], points + i / 4 * 3, moved);
        for (int axis = 0; axis < 3; axis++)
            sum[axis] = bl_finite_float(sum[axis] + (double)weights[i] * moved[axis]);
    }
    return true;
}

static const float *place_points(walk *job, const bl_gltf_node *node, const bl_json_value *primitive, palette skin,
                                 int accessor) {
    size_t count = (size_t)job->reading.index->accessors[accessor].count;
    const float *points = bl_gltf_read_floats(&job->reading, &job->room, accessor, 3);
    float *placed = points ? bl_arena_take(&job->room, count, 3 * sizeof *placed) : NULL;
    int sets = 0;
    while (placed && skin.count && add_influences(job, primitive, sets, skin, points, count, placed))
        sets++;
    for (size_t i = 0; placed && sets == 0 && i < count; i++)
        place_point(&node->world, points + 3 * i, placed + 3 * i);
    return placed;
}

static void visit_primitive(walk *job, const bl_gltf_node *node, const bl_json_value *primitive, palette skin) {
    bl_gltf_reading *reading = &job->reading;
    size_t mode = bl_json_given(primitive, "mode") ? bl_gltf_size(reading, primitive, "mode") : TRIANGLES;
    int positions = attribute_of(reading, primitive, "POSITION"), listed = accessor_in(reading, primitive, "indices");
    int material = bl_gltf_pick(reading, bl_json_given(primitive, "material"), reading->materials.count);
    if (!bl_gltf_spend(reading, 1, sizeof(float[3][3])) || mode < TRIANGLES || mode > TRIANGLE_FAN || positions < 0)
        return;
    if (!reading->index->accessors[positions].span.buffer &&
        bl_json_member(bl_json_member(primitive, "extensions"), "KHR_draco_mesh_compression"))
        bl_gltf_fail(reading, "Its meshes are compressed with Draco, so their triangles can't be read. Unpack it with "
                              "\"gltf-transform copy FILE model.glb\", or export it without compression.");
    const float *points = place_points(job, node, primitive, skin, positions);
    const uint32_t *indices = bl_gltf_read_integers(reading, &job->room, listed, 1);
    if (!points || job->room.failed || !bl_gltf_is_ok(reading))
        return;
    const char *name = material < 0 ? NULL : bl_json_text(reading->materials.items[material], "name");
    size_t point_count = (size_t)reading->index->accessors[positions].count;
    size_t count = indices ? (size_t)reading->index->accessors[listed].count : point_count;
    bool is_mirrored = bl_affine_determinant(skin.count ? skin.items : &node->world) < 0;
    for (size_t first = 0; first + 3 <= count; first += mode == TRIANGLES ? 3 : 1) {
        bool is_reversed = is_mirrored != (mode == TRIANGLE_STRIP && first % 2);
        size_t places[3] = {mode == TRIANGLE_FAN ? 0 : first, first + 1 + is_reversed, first + 2 - is_reversed};
        float corners[3][3];
        for (int i = 0; i < 3; i++) {
            size_t point = indices ? indices[places[i]] : places[i];
            if (point >= point_count) {
                bl_gltf_damaged(reading, primitive, "has an index beyond its positions");
                return;
            }
            memcpy(corners[i], points + 3 * point, sizeof corners[i]);
        }
        job->visit(job->context, (const float(*)[3])corners, name ? name : "");
    }
}

static void visit_node(walk *job, const bl_gltf_node *node) {
    bl_gltf_reading *reading = &job->reading;
    const bl_json_value *primitives = primitives_of(reading, node);
    job->room = (bl_arena){reading->scratch.allocator};
    palette skin = primitives && node->skin >= 0 ? read_palette(reading, &job->room, node->skin) : (palette){0};
    BL_JSON_EACH (primitive, primitives)
        if (!job->room.failed && bl_gltf_is_ok(reading))
            visit_primitive(job, node, primitive, skin);
    reading->scratch.failed |= job->room.failed;
    bl_arena_free(&job->room);
}

bool bl_gltf_visit_triangles(bl_opening *opening, bl_triangle_visitor visit, void *context) {
    walk job = {.visit = visit, .context = context};
    bl_gltf_reading *reading = &job.reading;
    bl_gltf_index index = {0};
    bl_gltf_begin(reading, opening, opening->file, NULL);
    if (bl_gltf_read_container(reading) && bl_gltf_index_accessors(reading, &index) && bl_gltf_read_nodes(reading))
        for (int i = 0; i < reading->nodes.count && bl_gltf_is_ok(reading); i++)
            visit_node(&job, &reading->tree[reading->order[i]]);
    return bl_gltf_end(reading);
}
