/** The tree of nodes, and the joints and morph targets in it. */
#include "import/gltf/reading.h"

#include "base/limits.h"

#include <float.h>
#include <math.h>

enum { MORPHS_PER_JOINT = 16 };

static void read_node(bl_gltf_reading *reading, const bl_json_value *json, bl_gltf_node *node) {
    *node = (bl_gltf_node){.parent = -1, .joint = -1, .rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}}};
    node->mesh = bl_gltf_pick(reading, bl_json_given(json, "mesh"), reading->meshes.count);
    node->skin = bl_gltf_pick(reading, bl_json_given(json, "skin"), reading->skins.count);
    bl_matrix matrix;
    if (bl_gltf_numbers(reading, json, "matrix", 16, matrix.m)) {
        node->world = bl_affine_of(&matrix);
        node->rest = bl_affine_decompose(&node->world);
        return;
    }
    bl_gltf_numbers(reading, json, "translation", 3, node->rest.translation);
    bl_gltf_numbers(reading, json, "rotation", 4, node->rest.rotation);
    bl_gltf_numbers(reading, json, "scale", 3, node->rest.scale);
    if (!bl_rotation_normalise(node->rest.rotation))
        bl_gltf_damaged(reading, json, "has a rotation of length 0");
    node->world = bl_affine_compose(&node->rest);
}

static const bl_json_value *children_of(bl_gltf_reading *reading, int node) {
    return bl_gltf_member(reading, reading->nodes.items[node], "children", BL_JSON_ARRAY);
}

static void link_children(bl_gltf_reading *reading, int parent) {
    BL_JSON_EACH (item, children_of(reading, parent)) {
        int child = bl_gltf_pick(reading, item, reading->nodes.count);
        if (child >= 0 && reading->tree[child].parent >= 0)
            bl_gltf_damaged(reading, item, "is a node that has a parent already");
        else if (child >= 0)
            reading->tree[child].parent = parent;
    }
}

/** Without recursion, since a chain may be as long as the file allows. */
static bool put_in_order(bl_gltf_reading *reading) {
    const bl_json_value **next_child =
        bl_arena_take(&reading->scratch, (size_t)reading->nodes.count, sizeof(const bl_json_value *));
    int placed = 0;
    for (int root = 0; next_child && root < reading->nodes.count; root++) {
        for (int node = reading->tree[root].parent < 0 ? root : -1; node >= 0;) {
            reading->order[placed++] = node;
            next_child[node] = bl_json_first(children_of(reading, node));
            while (node >= 0 && !next_child[node])
                node = reading->tree[node].parent;
            if (node >= 0) {
                const bl_json_value *child = next_child[node];
                next_child[node] = child->next;
                node = (int)child->number;
            }
        }
    }
    return placed == reading->nodes.count ||
           bl_gltf_damaged(reading, bl_json_member(reading->root, "nodes"), "has a node that is its own ancestor");
}

static void place_in_scene(bl_gltf_reading *reading) {
    bl_gltf_list scenes = bl_gltf_list_of(reading, reading->root, "scenes");
    int scene = scenes.count ? bl_gltf_pick(reading, bl_json_given(reading->root, "scene"), scenes.count) : -1;
    const bl_json_value *chosen = scenes.count ? scenes.items[scene < 0 ? 0 : scene] : NULL;
    BL_JSON_EACH (item, bl_gltf_member(reading, chosen, "nodes", BL_JSON_ARRAY)) {
        int root = bl_gltf_pick(reading, item, reading->nodes.count);
        if (root >= 0)
            reading->tree[root].is_shown = true;
    }
    for (int i = 0; i < reading->nodes.count && bl_gltf_is_ok(reading); i++) {
        bl_gltf_node *node = &reading->tree[reading->order[i]];
        node->is_shown |= !chosen || (node->parent >= 0 && reading->tree[node->parent].is_shown);
        if (node->parent >= 0)
            node->world = bl_affine_product(&reading->tree[node->parent].world, &node->world);
        for (const bl_vector *v = node->world.column; v < node->world.column + 4; v++)
            if (!(fabs(v->x) <= FLT_MAX && fabs(v->y) <= FLT_MAX && fabs(v->z) <= FLT_MAX))
                bl_gltf_damaged(reading, reading->nodes.items[reading->order[i]], "is infinitely large or far away");
    }
}

bool bl_gltf_read_nodes(bl_gltf_reading *reading) {
    int count = reading->nodes.count;
    if (!bl_gltf_spend(reading, (size_t)count, sizeof *reading->tree))
        return false;
    reading->tree = bl_arena_take(&reading->scratch, (size_t)count, sizeof *reading->tree);
    reading->order = bl_arena_take(&reading->scratch, (size_t)count, sizeof *reading->order);
    for (int i = 0; i < count && bl_gltf_is_ok(reading); i++)
        read_node(reading, reading->nodes.items[i], &reading->tree[i]);
    for (int i = 0; i < count && bl_gltf_is_ok(reading); i++)
        link_children(reading, i);
    if (bl_gltf_is_ok(reading) && put_in_order(reading))
        place_in_scene(reading);
    return bl_gltf_is_ok(reading);
}

static void mark_used(bl_gltf_reading *reading, const bl_json_value *reference) {
    int node = bl_gltf_pick(reading, reference, reading->nodes.count);
    if (node >= 0)
        reading->tree[node].is_used = true;
}

/** Marks every node that is a joint as used, and returns their number. */
static int mark_joints(bl_gltf_reading *reading) {
    for (int i = 0; i < reading->skins.count; i++)
        BL_JSON_EACH (joint, bl_gltf_member(reading, reading->skins.items[i], "joints", BL_JSON_ARRAY))
            mark_used(reading, joint);
    for (int i = 0; i < reading->animations.count; i++) {
        BL_JSON_EACH (channel, bl_gltf_member(reading, reading->animations.items[i], "channels", BL_JSON_ARRAY)) {
            const bl_json_value *target = bl_json_member(channel, "target");
            if (!bl_text_equal(bl_json_text(target, "path"), "weights"))
                mark_used(reading, bl_json_given(target, "node"));
        }
    }
    bool *holds_mesh = bl_arena_take(&reading->scratch, (size_t)reading->nodes.count, sizeof *holds_mesh);
    int count = 0;
    for (int i = reading->nodes.count; holds_mesh && i-- > 0;) {
        int index = reading->order[i];
        bl_gltf_node *node = &reading->tree[index];
        holds_mesh[index] |= node->mesh >= 0;
        node->is_used |= !holds_mesh[index] || reading->skins.count == 0;
        count += node->is_used;
        if (node->parent >= 0) {
            holds_mesh[node->parent] |= holds_mesh[index];
            reading->tree[node->parent].is_used |= node->is_used;
        }
    }
    return count;
}

bool bl_gltf_choose_joints(bl_gltf_reading *reading, bl_rig *rig) {
    size_t count = (size_t)mark_joints(reading), most = bl_limits_resolve(&reading->opening->files->limits).joints;
    if (count > most)
        return bl_gltf_fail(reading, "It has %lu joints, and the limit is %lu (max-joints).", (unsigned long)count,
                            (unsigned long)most);
    rig->joints = bl_arena_take(reading->arena, count, sizeof *rig->joints);
    const char **fallbacks = bl_arena_take(&reading->scratch, count, sizeof *fallbacks);
    for (int i = 0; i < reading->nodes.count && bl_gltf_is_ok(reading); i++) {
        int number = reading->order[i];
        bl_gltf_node *node = &reading->tree[number];
        if (!node->is_used)
            continue;
        node->joint = rig->joint_count++;
        fallbacks[node->joint] = bl_arena_print(&reading->scratch, "node_%d", number);
        bl_joint *joint = &rig->joints[node->joint];
        *joint = (bl_joint){bl_gltf_name(reading->arena, bl_json_text(reading->nodes.items[number], "name")),
                            node->parent < 0 ? -1 : reading->tree[node->parent].joint, number, node->rest,
                            bl_matrix_of(&node->world)};
    }
    bl_gltf_name_apart(reading, &rig->joints_by_name, rig->joints, rig->joint_count, sizeof *rig->joints, fallbacks);
    return bl_gltf_is_ok(reading);
}

static const bl_json_value *first_primitive(bl_gltf_reading *reading, int mesh) {
    return bl_json_first(bl_gltf_member(reading, reading->meshes.items[mesh], "primitives", BL_JSON_ARRAY));
}

static void describe_morphs(bl_gltf_reading *reading, int number, bl_morph *morphs, const char **fallbacks) {
    const bl_gltf_node *node = &reading->tree[number];
    const bl_json_value *json = reading->nodes.items[number], *mesh = reading->meshes.items[node->mesh];
    const bl_json_value *names = bl_json_member(bl_json_member(mesh, "extras"), "targetNames");
    /* Older VRM exporters put the names in each primitive. */
    if (!names)
        names = bl_json_member(bl_json_member(first_primitive(reading, node->mesh), "extras"), "targetNames");
    const bl_json_value *name = bl_json_first(names);
    const bl_json_value *weight =
        bl_json_first(bl_json_member(bl_json_given(json, "weights") ? json : mesh, "weights"));
    const char *owner = bl_gltf_name(&reading->scratch, bl_json_text(json, "name"));
    owner = owner ? owner : bl_arena_print(&reading->scratch, "node_%d", number);
    for (int i = 0; i < node->morph_count; i++) {
        morphs[i] = (bl_morph){bl_gltf_name(reading->arena, bl_json_is(name, BL_JSON_STRING) ? name->text : NULL),
                               number, i, bl_json_is(weight, BL_JSON_NUMBER) ? bl_finite_float(weight->number) : 0};
        fallbacks[i] = bl_arena_print(&reading->scratch, "%s.%d", owner, i);
        name = name ? name->next : NULL;
        weight = weight ? weight->next : NULL;
    }
}

bool bl_gltf_list_morphs(bl_gltf_reading *reading, bl_rig *rig) {
    size_t most = bl_limits_resolve(&reading->opening->files->limits).joints * MORPHS_PER_JOINT;
    for (int i = 0; i < reading->nodes.count; i++) {
        bl_gltf_node *node = &reading->tree[i];
        const bl_json_value *primitive = node->mesh < 0 ? NULL : first_primitive(reading, node->mesh);
        node->first_morph = rig->morph_count;
        node->morph_count = bl_json_count(bl_gltf_member(reading, primitive, "targets", BL_JSON_ARRAY));
        rig->morph_count += node->morph_count;
        if ((size_t)rig->morph_count > most)
            return bl_gltf_fail(reading,
                                "It has more than %lu morph targets, which is the limit (%d times max-joints).",
                                (unsigned long)most, MORPHS_PER_JOINT);
    }
    rig->morphs = bl_arena_take(reading->arena, (size_t)rig->morph_count, sizeof *rig->morphs);
    const char **fallbacks = bl_arena_take(&reading->scratch, (size_t)rig->morph_count, sizeof *fallbacks);
    for (int i = 0; i < reading->nodes.count && bl_gltf_is_ok(reading); i++) {
        const bl_gltf_node *node = &reading->tree[i];
        if (node->morph_count)
            describe_morphs(reading, i, rig->morphs + node->first_morph, fallbacks + node->first_morph);
    }
    if (bl_gltf_is_ok(reading))
        bl_gltf_name_apart(reading, &rig->morphs_by_name, rig->morphs, rig->morph_count, sizeof *rig->morphs,
                           fallbacks);
    return bl_gltf_is_ok(reading);
}
