/* Targets for the files that documents refer to, and for bundles. */
#include "targets.h"

#include "data/library/bundle.h"
#include "import/poses.h"
#include "kinds/arsenals/arsenal.h"
#include "kinds/model_settings/collision.h"
#include "kinds/plays/speech.h"

#include <math.h>
#include <string.h>

static const void *open_as(const fuzz_run *run, bl_files *files, const bl_format *format, const char *variant) {
    const char *fault = NULL;
    const void *content = bl_files_open(files, bl_files_at(files, run->target->path), format, variant, &fault);
    REQUIRE(content || fault[0]);
    return content;
}

static bool reads_as(const fuzz_run *run, const bl_format *format) {
    bl_source source = fuzz_project(run);
    source.cache = NULL;
    bl_files files = {&source, run->arena, fuzz_limits};
    bool is_read = open_as(run, &files, format, NULL) != NULL;
    bl_files_let_go(&files);
    return is_read;
}

/** Its first clips are baked for its own skeleton and retargeted to the demo's, and its triangles are measured. */
bool fuzz_gltf(const fuzz_run *run) {
    bl_source source = fuzz_project(run);
    bl_files files = {&source, run->arena, fuzz_limits};
    const bl_model_file *model = open_as(run, &files, &bl_model_file_format, NULL);
    for (int i = 0; model && i < model->rig.joint_count; i++)
        REQUIRE(model->rig.joints[i].parent < i);
    for (int i = 0; model && i < model->clip_count && i < 2; i++) {
        REQUIRE(isfinite(model->clips[i].length));
        const char *rig = i || model->rig.is_generic ? "models/mannequin.vrm" : run->target->path;
        open_as(run, &files, &bl_baked_clip_format,
                bl_baked_clip_variant(run->arena, (bl_clip_recipe){i, i % 2, 0.1F, 0.5F, i < 2}, rig,
                                      (bl_motion_rule){.joint = -1}));
    }
    open_as(run, &files, &bl_collision_format, NULL);
    bl_files_let_go(&files);
    return model != NULL;
}

bool fuzz_wav(const fuzz_run *run) {
    return reads_as(run, &bl_audio_format);
}

bool fuzz_lip_sync(const fuzz_run *run) {
    return reads_as(run, &bl_lip_sync_format);
}

bool fuzz_atlas(const fuzz_run *run) {
    return reads_as(run, &bl_atlas_format);
}

static bool read_bundle(void *context, const char *location, size_t offset, size_t size, void *out) {
    (void)location;
    const fuzz_part *bundle = context;
    REQUIRE(offset <= bundle->size && size <= bundle->size - offset);
    memcpy(out, bundle->bytes + offset, size);
    return true;
}

static bool has_index(const fuzz_run *run, fuzz_part bundle) {
    bl_bundle_index index;
    if (bl_bundle_read_index(&(bl_outside_file){"It", bundle.size, "", read_bundle, &bundle}, run->arena, &index, NULL))
        return false;
    for (int i = 0; i < index.count; i++)
        REQUIRE(index.files[i].offset + index.files[i].size <= bundle.size);
    return true;
}

/** The input is tried as a bundle, and as the index of one with a right checksum, which no mutation would hit. */
bool fuzz_bundle(const fuzz_run *run) {
    fuzz_part index = run->parts[0];
    bl_buffer bundle = {0};
    bl_bundle_write_header(&bundle);
    bl_buffer_print(&bundle, "%100s", "");
    bl_buffer_append(&bundle, index.bytes, index.size);
    uint32_t crc = bl_crc32(0, index.bytes, index.size);
    for (int i = 0; i < 12; i++)
        bl_buffer_add_byte(&bundle, (char)(i < 8 ? (uint64_t)index.size >> 8 * i : crc >> 8 * (i - 8)));
    bl_buffer_append(&bundle, bl_arena_copy(run->arena, bundle.bytes, 8), 8);
    bool is_read = has_index(run, index) || has_index(run, (fuzz_part){bundle.bytes, bundle.size});
    bl_buffer_free(&bundle);
    return is_read;
}
