/* Triangles, skins and morph targets. Each of a node's meshes in Assimp is a primitive of one mesh in glTF. */
#include "base/hash.h"
#include "convert/program/program.h"

#include <string.h>

enum { INFLUENCES = 4 };

typedef struct influences {
    uint16_t joints[INFLUENCES];
    float weights[INFLUENCES];
} influences;

/** One node's skin. */
typedef struct skin {
    int *nodes;
    bl_matrix *inverse_binds;
    int count;
    bl_table by_name; /**< Each joint's index, plus 1. */
} skin;

/** Assimp has a vertex for each corner of each face. Those that are equal in every respect are written once. */
typedef struct primitive {
    bl_glb *glb;
    const struct aiMesh *mesh;
    influences *influences; /**< NULL without a skin. */
    uint32_t *kept;         /**< For each vertex that is written, Assimp's. */
    size_t count;
} primitive;

static const struct aiMesh *mesh_of(const bl_glb *glb, const struct aiNode *node, unsigned number) {
    const struct aiMesh *mesh = glb->scene->mMeshes[node->mMeshes[number]];
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3)
            return mesh;
    return NULL;
}

unsigned bl_glb_count_targets(const bl_glb *glb, const struct aiNode *node) {
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (mesh_of(glb, node, i))
            return mesh_of(glb, node, i)->mNumAnimMeshes;
    return 0;
}

static int add_joint(bl_glb *glb, skin *joints, const char *name, int node, const bl_affine *inverse_bind) {
    int known = (int)(intptr_t)bl_table_get(&joints->by_name, name);
    if (known)
        return known - 1;
    if (joints->count == UINT16_MAX)
        bl_refuse("One of its meshes has more than %d joints.", UINT16_MAX);
    joints->nodes[joints->count] = node;
    joints->inverse_binds[joints->count++] = bl_matrix_of(inverse_bind);
    if (!bl_table_put(&joints->by_name, name, (void *)(intptr_t)joints->count))
        bl_refuse_for_memory(glb->caps);
    return joints->count - 1;
}

/** Keeps the strongest, as engines do. */
static void add_influence(influences *vertex, int joint, float weight) {
    int weakest = 0;
    for (int i = 1; i < INFLUENCES; i++)
        weakest = vertex->weights[i] < vertex->weights[weakest] ? i : weakest;
    if (weight > vertex->weights[weakest]) {
        vertex->joints[weakest] = (uint16_t)joint;
        vertex->weights[weakest] = weight;
    }
}

static influences *read_influences(bl_glb *glb, const struct aiNode *owner, const struct aiMesh *mesh, skin *joints) {
    influences *all = bl_glb_take(glb, mesh->mNumVertices, sizeof *all);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        int node = bl_glb_find_node(glb, bone->mName.data);
        if (node < 0)
            continue;
        bl_affine inverse_bind = bl_glb_affine(glb, &bone->mOffsetMatrix);
        int joint = add_joint(glb, joints, bone->mName.data, node, &inverse_bind);
        for (unsigned k = 0; bone->mWeights && k < bone->mNumWeights; k++)
            if (bone->mWeights[k].mVertexId < mesh->mNumVertices)
                add_influence(&all[bone->mWeights[k].mVertexId], joint, bone->mWeights[k].mWeight);
    }
    for (influences *vertex = all; vertex < all + mesh->mNumVertices; vertex++) {
        float *weights = vertex->weights, sum = weights[0] + weights[1] + weights[2] + weights[3];
        for (int i = 0; sum > 0 && i < INFLUENCES; i++)
            weights[i] /= sum;
        /* A vertex that no bone moves stays with the mesh's own node. */
        if (!(sum > 0))
            add_influence(vertex,
                          add_joint(glb, joints, owner->mName.data, bl_glb_find_node(glb, owner->mName.data),
                                    &BL_AFFINE_IDENTITY),
                          1);
    }
    return all;
}

static bool is_same_in(const void *items, size_t size, uint32_t a, uint32_t b) {
    return !items || memcmp((const char *)items + a * size, (const char *)items + b * size, size) == 0;
}

static bool is_same_vertex(const primitive *p, uint32_t a, uint32_t b) {
    const struct aiMesh *mesh = p->mesh;
    size_t size = sizeof(struct aiVector3D);
    bool is_same = is_same_in(mesh->mVertices, size, a, b) && is_same_in(mesh->mNormals, size, a, b) &&
                   is_same_in(mesh->mTextureCoords[0], size, a, b) &&
                   is_same_in(p->influences, sizeof(influences), a, b);
    for (unsigned i = 0; is_same && i < mesh->mNumAnimMeshes; i++)
        is_same = is_same_in(mesh->mAnimMeshes[i]->mVertices, size, a, b);
    return is_same;
}

/** Assimp's own step for this joins vertices whose weights differ. Returns each vertex's new number. */
static uint32_t *join_vertices(primitive *p) {
    const struct aiMesh *mesh = p->mesh;
    size_t slot_count = (size_t)mesh->mNumVertices * 2 + 1;
    uint32_t *slots = bl_glb_take(p->glb, slot_count, sizeof *slots);
    uint32_t *numbers = bl_glb_take(p->glb, mesh->mNumVertices, sizeof *numbers);
    p->kept = bl_glb_take(p->glb, mesh->mNumVertices, sizeof *p->kept);
    for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
        size_t slot = bl_hash_bytes(0, &mesh->mVertices[i], sizeof mesh->mVertices[i]) % slot_count;
        while (slots[slot] && !is_same_vertex(p, p->kept[slots[slot] - 1], i))
            slot = (slot + 1) % slot_count;
        if (!slots[slot]) {
            p->kept[p->count++] = i;
            slots[slot] = (uint32_t)p->count;
        }
        numbers[i] = slots[slot] - 1;
    }
    return numbers;
}

/** The first `size` bytes of each kept vertex's item. */
static void *gather(const primitive *p, const void *items, size_t stride, size_t size) {
    char *out = bl_glb_take(p->glb, p->count, size);
    for (size_t i = 0; i < p->count; i++)
        memcpy(out + i * size, (const char *)items + p->kept[i] * stride, size);
    return out;
}

static float *gather_vectors(const primitive *p, const struct aiVector3D *vectors) {
    return gather(p, vectors, sizeof *vectors, sizeof *vectors);
}

static void write_attribute(const primitive *p, const char *name, bl_glb_type type, const void *values) {
    bl_write_integer(&p->glb->meshes.json, name, bl_glb_add_accessor(p->glb, type, values, p->count));
}

/** With a `base`, they are written as offsets from it. */
static void write_positions(const primitive *p, const struct aiVector3D *points, const float *base) {
    float *values = gather_vectors(p, points);
    for (size_t i = 0; i < 3 * p->count; i++)
        values[i] = (values[i] - (base ? base[i] : 0)) * p->glb->metres;
    write_attribute(p, "POSITION", BL_GLB_POSITIONS, values);
}

static void write_attributes(const primitive *p) {
    const struct aiMesh *mesh = p->mesh;
    bl_write_object(&p->glb->meshes.json, "attributes");
    write_positions(p, mesh->mVertices, NULL);
    if (mesh->mNormals) {
        float *normals = gather_vectors(p, mesh->mNormals);
        for (float *normal = normals; normal < normals + 3 * p->count; normal += 3)
            bl_vector_put(normal, bl_direction(bl_vector_at(normal), (bl_vector){0, 1, 0}));
        write_attribute(p, "NORMAL", BL_GLB_VEC3, normals);
    }
    float *places = mesh->mTextureCoords[0]
                        ? gather(p, mesh->mTextureCoords[0], sizeof(struct aiVector3D), sizeof(float[2]))
                        : bl_glb_take(p->glb, p->count, sizeof(float[2]));
    for (size_t i = 0; i < 2 * p->count; i++)
        places[i] = isfinite(places[i]) ? places[i] : 0;
    write_attribute(p, "TEXCOORD_0", BL_GLB_VEC2, places);
    const influences *first = p->influences;
    if (first) {
        write_attribute(p, "JOINTS_0", BL_GLB_JOINTS, gather(p, first->joints, sizeof *first, sizeof first->joints));
        write_attribute(p, "WEIGHTS_0", BL_GLB_VEC4, gather(p, first->weights, sizeof *first, sizeof first->weights));
    }
    bl_write_object_end(&p->glb->meshes.json);
}

static void write_targets(const primitive *p, unsigned count) {
    const struct aiMesh *mesh = p->mesh;
    bl_buffer *out = &p->glb->meshes.json;
    const float *base = gather_vectors(p, mesh->mVertices);
    bl_write_array(out, "targets");
    for (unsigned i = 0; i < count; i++) {
        const struct aiVector3D *points = i < mesh->mNumAnimMeshes ? mesh->mAnimMeshes[i]->mVertices : NULL;
        bl_write_object(out, NULL);
        write_positions(p, points ? points : mesh->mVertices, base);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_primitive(primitive *p, unsigned target_count) {
    const struct aiMesh *mesh = p->mesh;
    bl_buffer *out = &p->glb->meshes.json;
    const uint32_t *numbers = join_vertices(p);
    uint32_t *indices = bl_glb_take(p->glb, mesh->mNumFaces, 3 * sizeof *indices);
    size_t count = 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        for (int corner = 0; face->mNumIndices == 3 && corner < 3; corner++) {
            if (face->mIndices[corner] >= mesh->mNumVertices)
                bl_refuse("It is damaged: a face has a corner that is not there. Export it again.");
            indices[count++] = numbers[face->mIndices[corner]];
        }
    }
    bl_write_object(out, NULL);
    write_attributes(p);
    bl_write_integer(out, "indices", bl_glb_add_accessor(p->glb, BL_GLB_INDICES, indices, count));
    if (mesh->mMaterialIndex < p->glb->scene->mNumMaterials)
        bl_write_integer(out, "material", mesh->mMaterialIndex);
    if (target_count)
        write_targets(p, target_count);
    bl_write_object_end(out);
}

static void write_target_names(bl_buffer *out, const struct aiMesh *mesh) {
    bl_write_object(out, "extras");
    bl_write_array(out, "targetNames");
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        /* FBX has "Deformer.Target". */
        const char *name = mesh->mAnimMeshes[i]->mName.data, *dot = strchr(name, '.');
        bl_write_text(out, NULL, dot ? dot + 1 : name);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

static int add_skin(bl_glb *glb, const skin *joints) {
    bl_buffer *out = &glb->skins.json;
    int index = bl_glb_open(&glb->skins);
    bl_write_integer(out, "inverseBindMatrices",
                     bl_glb_add_accessor(glb, BL_GLB_MATRICES, joints->inverse_binds, (size_t)joints->count));
    bl_write_array(out, "joints");
    for (int i = 0; i < joints->count; i++)
        bl_write_integer(out, NULL, joints->nodes[i]);
    bl_write_array_end(out);
    bl_write_object_end(out);
    return index;
}

void bl_glb_add_mesh(bl_glb *glb, const struct aiNode *node, bl_buffer *out) {
    const struct aiMesh *first = NULL;
    size_t bone_count = 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = mesh_of(glb, node, i);
        first = first ? first : mesh;
        bone_count += mesh ? mesh->mNumBones : 0;
    }
    if (!first)
        return;
    skin joints = {bl_glb_take(glb, bone_count + 1, sizeof(int)), bl_glb_take(glb, bone_count + 1, sizeof(bl_matrix)),
                   .by_name = {&glb->arena}};
    bl_write_integer(out, "mesh", bl_glb_open(&glb->meshes));
    bl_write_text(&glb->meshes.json, "name", node->mName.data);
    bl_write_array(&glb->meshes.json, "primitives");
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = mesh_of(glb, node, i);
        if (mesh)
            write_primitive(&(primitive){glb, mesh, bone_count ? read_influences(glb, node, mesh, &joints) : NULL},
                            first->mNumAnimMeshes);
    }
    bl_write_array_end(&glb->meshes.json);
    if (first->mNumAnimMeshes)
        write_target_names(&glb->meshes.json, first);
    bl_write_object_end(&glb->meshes.json);
    if (joints.count)
        bl_write_integer(out, "skin", add_skin(glb, &joints));
}
