/* The process that reads a source with Assimp. It may crash or run away, so it first gives up what it doesn't need. */
#include "base/text.h"
#include "convert/program/objects.h"
#include "convert/program/program.h"
#include "hosts/hasher.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

void bl_refuse(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    _exit(BL_CONVERTER_REFUSED);
}

void bl_refuse_for_memory(bl_convert_caps caps) {
    bl_refuse("It needs more than %lld MiB to convert, which is the limit (max-convert-mib).",
              (long long)caps.mebibytes);
}

/** A limit that is lower already, as a service manager may have set it, stays. */
static void lower_limit(int resource, rlim_t soft, rlim_t hard) {
    struct rlimit limit;
    getrlimit((__rlimit_resource_t)resource, &limit);
    limit =
        (struct rlimit){soft < limit.rlim_cur ? soft : limit.rlim_cur, hard < limit.rlim_max ? hard : limit.rlim_max};
    if (setrlimit((__rlimit_resource_t)resource, &limit) != 0)
        bl_refuse("The converter can't set its own limits.");
}

/** What the program and its libraries have mapped, which is no part of the job. */
static rlim_t mapped_size(void) {
    char text[64] = {0};
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return 0;
    rlim_t pages = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return pages * (rlim_t)sysconf(_SC_PAGESIZE);
}

static void confine(bl_convert_caps caps) {
    lower_limit(RLIMIT_CPU, (rlim_t)caps.seconds, (rlim_t)caps.seconds + 1);
    rlim_t memory = mapped_size() + ((rlim_t)caps.mebibytes << 20);
    lower_limit(RLIMIT_AS, memory, memory);
    lower_limit(RLIMIT_FSIZE, caps.file + 4096, caps.file + 4096);
    lower_limit(RLIMIT_CORE, 0, 0);
    /* From here on it can open no file and no socket, and start no process. */
    lower_limit(RLIMIT_NOFILE, 0, 0);
    lower_limit(RLIMIT_NPROC, 0, 0);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    setpriority(PRIO_PROCESS, 0, 10);
}

static const struct aiScene *import(const char *bytes, size_t size, const char *format, bl_convert_caps caps) {
    struct aiPropertyStore *options = aiCreatePropertyStore();
    /* See pivots.c. */
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, 0);
    const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
        bytes, (unsigned)size, aiProcess_Triangulate | aiProcess_FlipUVs, format, options);
    if (scene && scene->mRootNode)
        return scene;
    const char *error = aiGetErrorString();
    if (strstr(error, "bad_alloc"))
        bl_refuse_for_memory(caps);
    if (strstr(error, "old format version"))
        bl_refuse("It is in a format from before FBX 2011. Export it again as a later version.");
    const char *name = strstr(error, "$$$___magic___$$$"), *rest = name ? strchr(name, ' ') : NULL;
    bl_refuse("It is damaged, or no %s file. Copy or export it again. Assimp says: %.200s",
              strcmp(format, "bvh") == 0 ? "BVH" : "FBX", rest ? rest + 1 : error);
}

double bl_metadata_number(const struct aiMetadata *all, const char *key, double fallback) {
    for (unsigned i = 0; all && i < all->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &all->mValues[i];
        if (strcmp(all->mKeys[i].data, key) == 0)
            return entry->mType == AI_INT32    ? *(const int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? (double)*(const float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                               : fallback;
    }
    return fallback;
}

/** Some versions of Assimp put these on the root and some don't, so the root's own transform is never used. */
static void read_fbx_space(bl_glb *glb) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    bl_matrix axes = {{0}};
    for (int row = 0; row < 3; row++) {
        double axis = bl_metadata_number(glb->scene->mMetaData, keys[row][0], row);
        if (axis >= 0 && axis < 3)
            axes.m[4 * (int)axis + row] = bl_metadata_number(glb->scene->mMetaData, keys[row][1], 1) < 0 ? -1 : 1;
    }
    bl_affine turn = bl_affine_of(&axes);
    glb->axes = bl_affine_determinant(&turn) != 0 ? turn : BL_AFFINE_IDENTITY;
    double centimetres = bl_metadata_number(glb->scene->mMetaData, "UnitScaleFactor", 1);
    glb->metres = centimetres > 1e-9 && centimetres < 1e9 ? (float)(centimetres / 100) : 0.01F;
}

/** The length of the longest chain of bones below `node`. */
static double reach(const struct aiNode *node) {
    double longest = 0;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiMatrix4x4 *m = &node->mChildren[i]->mTransformation;
        longest = fmax(longest, bl_length((bl_vector){m->a4, m->b4, m->c4}) + reach(node->mChildren[i]));
    }
    return longest;
}

/** BVH states no unit. It is mostly centimetres, and no body's chain of bones is under 5 of those. */
static void guess_bvh_space(bl_glb *glb) {
    glb->axes = BL_AFFINE_IDENTITY;
    glb->metres = reach(glb->scene->mRootNode) < 5 ? 1 : 0.01F;
}

void bl_convert_confined(const char *format, bl_convert_caps caps) {
    struct stat file;
    if (fstat(STDIN_FILENO, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        bl_refuse("It is empty.");
    size_t size = (size_t)file.st_size;
    const char *bytes = size <= UINT_MAX && size >> 20 < (size_t)caps.mebibytes
                            ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0)
                            : MAP_FAILED;
    if (bytes == MAP_FAILED)
        bl_refuse_for_memory(caps);
    static const char POINTER[] = "version https://git-lfs";
    if (size > strlen(POINTER) && memcmp(bytes, POINTER, strlen(POINTER)) == 0)
        bl_refuse("It is a Git LFS pointer. Run \"git lfs pull\" to get the real file.");
    bl_digest digest = bl_digest_of(bytes, size);
    confine(caps);
    bl_buffer rewritten = {.limit = UINT_MAX};
    bl_fbx_objects objects = {0};
    bool is_rewritten = strcmp(format, "fbx") == 0 && bl_fbx_rewrite(bytes, size, &rewritten, &objects);
    bl_fbx_judge_takes(&objects);
    if (rewritten.failed || objects.arena.failed)
        bl_refuse_for_memory(caps);
    if (is_rewritten) {
        bytes = rewritten.bytes;
        size = rewritten.size;
    } else {
        bl_buffer_free(&rewritten);
    }
    bl_glb glb = {import(bytes, size, format, caps), caps, .rest_fault = objects.rest_fault};
    glb.clip_faults = bl_glb_take(&glb, glb.scene->mNumAnimations, sizeof(const char *));
    for (unsigned i = 0; i < glb.scene->mNumAnimations; i++)
        glb.clip_faults[i] = bl_table_get(&objects.faults, glb.scene->mAnimations[i]->mName.data);
    if (strcmp(format, "bvh") == 0) {
        guess_bvh_space(&glb);
    } else {
        read_fbx_space(&glb);
        glb.scene->mRootNode->mTransformation = (struct aiMatrix4x4){.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1};
        bl_fold_pivots(&glb);
        bl_mend_scales(&glb);
    }
    bl_glb_write(&glb, &digest);
    _exit(0);
}
