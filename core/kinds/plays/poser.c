/* Loading what an actor's pose needs: its avatar's rig, and each of its clips fitted to that. */
#include "kinds/plays/poser.h"

#include "base/error.h"
#include "base/limits.h"
#include "data/library/library.h"
#include "import/bound_clips.h"
#include "kinds/plays/compiler.h"

#include <string.h>

/** A library's files by its public call, which refuses those that only a link's loader may fetch. */
typedef struct loading {
    bl_actor_poser *poser;
    const bl_library *library;
    bl_buffer path, bytes; /**< Of the file that was read last. */
    bl_error error;
    bl_buffer *pending;
    bl_table fitted; /**< By clip and path. */
} loading;

static void find_files(void *context, const char *key, bl_listing_visitor visit, void *visitor) {
    bl_source source = bl_library_source(((const loading *)context)->library);
    source.find(source.context, key, visit, visitor);
}

static bool read_file(void *context, const bl_listing *file, size_t offset, size_t size, void *out) {
    loading *load = context;
    if (load->error.status != BL_STATUS_OK)
        return false;
    if (strcmp(bl_buffer_text(&load->path), file->path) != 0) {
        bl_buffer_clear(&load->path);
        bl_buffer_clear(&load->bytes);
        bl_status status = bl_library_read_file(load->library, file->path, &load->bytes, &load->error);
        if (status == BL_STATUS_PENDING && load->pending)
            bl_buffer_add(load->pending, file->path);
        if (status != BL_STATUS_OK)
            return false;
        bl_buffer_add(&load->path, file->path);
        load->poser->arena.failed |= load->path.failed;
    }
    memcpy(out, bl_buffer_text(&load->bytes) + offset, size);
    return true;
}

static const void *read_fitted_clip(bl_opening *opening) {
    const bl_rig *avatar;
    const bl_clip *keys = bl_bound_clip_read(opening, opening->arena, &avatar);
    bl_fitted_clip *fitted = keys ? bl_arena_take(opening->arena, 1, sizeof *fitted) : NULL;
    if (fitted)
        *fitted = (bl_fitted_clip){keys, bl_motion_joint(avatar, keys)};
    return fitted;
}

static const bl_format fitted_clip_format = {"actor's clip", read_fitted_clip};

static void add_notice(bl_actor_poser *poser, const char *notice) {
    const char **all = bl_arena_grow(&poser->arena, poser->notices, poser->notice_count, sizeof *all);
    if (all) {
        all[poser->notice_count++] = notice;
        poser->notices = all;
    }
}

static const bl_fitted_clip *fit_clip(loading *load, const bl_play_span *span) {
    bl_actor_poser *poser = load->poser;
    bl_arena *arena = &poser->arena;
    const char *path = span->clip->path, *fault;
    if (!path)
        return NULL;
    const char *key = bl_arena_print(arena, "%d %s", span->animation, path);
    const bl_fitted_clip **known = bl_table_get(&load->fitted, key);
    if (known)
        return *known;
    const bl_listing *file = bl_files_at(&poser->files, path);
    known = bl_arena_take(arena, 1, sizeof(bl_fitted_clip *));
    if (!file || !known || !bl_table_put(&load->fitted, key, known))
        return NULL;
    *known = bl_files_open(&poser->files, file, &fitted_clip_format,
                           bl_bound_clip_variant(arena, span->animation, poser->rig), &fault);
    if (!*known)
        add_notice(poser, bl_arena_print(arena, "The clip %s can't be used. %s", span->name, fault));
    else if (!(*known)->keys->channel_count)
        add_notice(poser, bl_arena_print(arena, "The clip %s moves nothing of %s's avatar %s.", span->name,
                                         poser->performer->actor->id, poser->rig->path));
    return *known;
}

static void fit_clips(loading *load) {
    bl_actor_poser *poser = load->poser;
    for (int layer = 0; layer < BL_LAYER_COUNT; layer++) {
        bl_play_spans spans = poser->performer->layers[layer];
        poser->clips[layer] = bl_arena_take(&poser->arena, (size_t)spans.count, sizeof(bl_fitted_clip *));
        for (int i = 0; i < spans.count && !poser->arena.failed; i++)
            poser->clips[layer][i] = fit_clip(load, &spans.items[i]);
        poser->shown_room += spans.count;
    }
}

/** A rig numbers a name that several meshes have, such as the jaw of a head and that of its teeth: "jawOpen_2". */
static int shape_of(bl_arena *arena, const char *name) {
    const char *mark = strrchr(name, '_');
    bool is_numbered = mark && mark[1] && !mark[1 + strspn(mark + 1, "0123456789")];
    return bl_arkit_shape_find(is_numbered ? bl_arena_print(arena, "%.*s", (int)(mark - name), name) : name);
}

static void mark_face_joints(bl_actor_poser *poser) {
    static const char *const bones[] = {"neck", "head", "jaw", "leftEye", "rightEye"};
    const bl_rig *rig = poser->rig;
    for (int joint = 0; joint < rig->joint_count; joint++)
        poser->is_of_face[joint] = !bl_rig_is_humanoid(rig);
    for (int i = 0; i < BL_COUNT(bones); i++) {
        int joint = rig->humanoid[bl_humanoid_find_bone(bones[i])];
        if (joint >= 0)
            poser->is_of_face[joint] = true;
    }
}

static void make_room(bl_actor_poser *poser) {
    bl_arena *arena = &poser->arena;
    const bl_rig *rig = poser->rig;
    size_t joint_count = (size_t)rig->joint_count, morph_count = (size_t)rig->morph_count;
    bl_actor_joint *joints = bl_arena_take(arena, joint_count, sizeof *joints);
    bl_actor_morph *morphs = bl_arena_take(arena, morph_count, sizeof *morphs);
    poser->is_of_face = bl_arena_take(arena, joint_count, sizeof *poser->is_of_face);
    poser->local = bl_arena_take(arena, joint_count, sizeof *poser->local);
    poser->under = bl_arena_take(arena, joint_count, sizeof *poser->under);
    poser->sampled = bl_arena_take(arena, joint_count, sizeof *poser->sampled);
    poser->model = bl_arena_take(arena, joint_count, sizeof *poser->model);
    poser->shapes = bl_arena_take(arena, morph_count, sizeof *poser->shapes);
    poser->morph_weights = bl_arena_take(arena, morph_count, sizeof *poser->morph_weights);
    poser->morph_sums = bl_arena_take(arena, morph_count, sizeof *poser->morph_sums);
    poser->layer_sums = bl_arena_take(arena, morph_count, sizeof *poser->layer_sums);
    poser->shown = bl_arena_take(arena, (size_t)poser->shown_room, sizeof *poser->shown);
    poser->face_room = BL_MOST_TRACK_VALUES + poser->performer->expression_count;
    poser->face = bl_arena_take(arena, (size_t)poser->face_room, sizeof *poser->face);
    if (arena->failed)
        return;
    for (int i = 0; i < rig->joint_count; i++)
        joints[i] = (bl_actor_joint){rig->joints[i].name, rig->joints[i].parent, rig->joints[i].node};
    for (int i = 0; i < rig->morph_count; i++) {
        morphs[i] = (bl_actor_morph){rig->morphs[i].name, rig->morphs[i].node, rig->morphs[i].target};
        poser->shapes[i] = shape_of(arena, morphs[i].name);
    }
    mark_face_joints(poser);
    poser->pose = (bl_actor_pose){rig->joint_count, joints, poser->local,         poser->model,
                                  rig->morph_count, morphs, poser->morph_weights, rig->faces_back};
}

static void load_actor(loading *load) {
    bl_actor_poser *poser = load->poser;
    const bl_play_asset *avatar = poser->performer->avatar;
    const bl_listing *file = avatar && avatar->path ? bl_files_at(&poser->files, avatar->path) : NULL;
    const char *fault = "";
    const bl_model_file *model = file ? bl_files_open(&poser->files, file, &bl_model_file_format, NULL, &fault) : NULL;
    if (model) {
        poser->rig = &model->rig;
        fit_clips(load);
        make_room(poser);
    } else if (load->error.status == BL_STATUS_OK) {
        bl_error_set(&load->error, file ? BL_STATUS_DAMAGED : BL_STATUS_NOT_FOUND,
                     "The actor \"%.80s\" has no avatar that can be used.%s%s", poser->performer->actor->id,
                     *fault ? " " : "", fault);
    }
}

bl_actor_poser *bl_actor_poser_create(const bl_library *library, const bl_performance *performance, int actor,
                                      const bl_actor_poser_options *options) {
    bl_actor_poser_options given = options ? *options : (bl_actor_poser_options){0};
    if (actor < 0 || actor >= performance->performer_count) {
        bl_error_set(given.error, BL_STATUS_NOT_FOUND, "The play has no actor number %d.", actor);
        return NULL;
    }
    bl_actor_poser *poser = bl_allocate(&given.allocator, 1, sizeof *poser);
    loading load = {poser, library, .path.allocator = given.allocator, .bytes.allocator = given.allocator,
                    .pending = given.pending};
    if (poser) {
        bl_cache cache = {.resources.allocator = given.allocator};
        bl_source source = {find_files, read_file, &load, &cache};
        *poser = (bl_actor_poser){{.allocator = given.allocator},
                                  {&source, &poser->arena, bl_limits_resolve(&given.limits)},
                                  performance,
                                  &performance->performers[actor]};
        load.fitted.arena = &poser->arena;
        poser->arena.failed = given.similar && !bl_cache_adopt(&cache, &given.similar->files);
        load_actor(&load);
        poser->files.source = NULL;
        bl_cache_clear(&cache);
        bl_buffer_free(&load.path);
        bl_buffer_free(&load.bytes);
    }
    if (!poser || poser->arena.failed)
        bl_error_set(&load.error, BL_STATUS_NO_MEMORY, "There is not enough memory for an actor's pose.");
    if (load.error.status == BL_STATUS_OK) {
        bl_actor_poser_at(poser, 0);
        return poser;
    }
    if (given.error)
        *given.error = load.error;
    bl_actor_poser_destroy(poser);
    return NULL;
}

void bl_actor_poser_destroy(bl_actor_poser *poser) {
    if (!poser)
        return;
    bl_allocator allocator = poser->arena.allocator;
    bl_files_let_go(&poser->files);
    bl_arena_free(&poser->arena);
    bl_free(&allocator, poser);
}

const char *bl_actor_poser_notice(const bl_actor_poser *poser, int index) {
    return index >= 0 && index < poser->notice_count ? poser->notices[index] : NULL;
}
