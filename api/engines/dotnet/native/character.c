/* Characters: their updates, poses and weapons. */
#include "engines/dotnet/native/glue.h"

#include "animation/animator/node.h"
#include "base/error.h"
#include "link/link.h"

#include <backlot/snapshot.h>

#include <string.h>

typedef struct dotnet_character {
    bl_character *character;
    bl_animator *animator;
    const bl_matrix *lent; /**< Where its model pose is in the array that C# lent it, or NULL. */
    bool has_stepped;      /**< A debugger did not hold back its last update. */
    bl_dotnet_link *link;
    void *context;
} dotnet_character;

static void hear_weapon(void *context, const bl_weapon_event *event) {
    const dotnet_character *own = context;
    if (event->reason)
        bl_error_set(&own->link->error, BL_STATUS_NOT_FOUND, "%s", event->reason);
    own->link->on_weapon(own->context, event->change == BL_WEAPON_ATTACHED, (int)event->slot, event->weapon,
                         event->posture, event->attachment_point, event->reason);
}

/** NULL, with the link's error set, when it fails. */
BL_API dotnet_character *bl_dotnet_character_create(bl_dotnet_link *link, void *context, const char *id,
                                                    const char *graph, const char *label, const char *model,
                                                    const char *const *tags, int tag_count, const char *set,
                                                    uint64_t seed, bool logic_only) {
    dotnet_character *own = bl_allocate(NULL, 1, sizeof *own);
    if (!own) {
        bl_dotnet_lack_memory(link);
        return NULL;
    }
    bl_character_options options = {id, graph, label, model, tags, tag_count, set, seed, hear_weapon, own, logic_only};
    bl_character *character = bl_character_create(link->link, &options);
    if (!character) {
        link->error = *bl_link_error(link->link);
        bl_free(NULL, own);
        return NULL;
    }
    *own = (dotnet_character){character, character->animator, .link = link, .context = context};
    return own;
}

BL_API void bl_dotnet_character_destroy(dotnet_character *own) {
    bl_character_destroy(own->character);
    bl_free(NULL, own);
}

BL_API bl_animator *bl_dotnet_character_animator(const dotnet_character *own) {
    return own->animator;
}

BL_API bl_equipment *bl_dotnet_character_equipment(const dotnet_character *own) {
    return &own->character->equipment;
}

BL_API void bl_dotnet_character_update(dotnet_character *own, double seconds) {
    int64_t before = own->animator->updates;
    bl_character_update(own->character, seconds);
    own->has_stepped = own->animator->updates != before;
    if (!own->has_stepped || own->animator->event_count == 0)
        return;
    int count;
    const bl_event *events = bl_animator_events(own->animator, &count);
    for (int i = 0; i < count; i++)
        own->link->on_event(own->context, events[i].name, events[i].path, events[i].weight, events[i].count,
                            (int)events[i].window, bl_animator_event_text(own->animator, i));
}

BL_API void bl_dotnet_link_update(const bl_dotnet_link *link, double seconds) {
    for (const bl_character *character = link->link->first; character; character = character->next)
        bl_dotnet_character_update(character->options.context, seconds);
}

/** `starts` says where each one's name is in `names`. Returns how many were refused, and moves theirs to the front. */
BL_API int bl_dotnet_set_inputs(bl_animator *const *animators, const char *names, int *starts, const double *values,
                                int count) {
    int refusals = 0;
    for (int i = 0; i < count; i++)
        if (!bl_animator_set(animators[i], names + starts[i], values[i]))
            starts[refusals++] = starts[i];
    return refusals;
}

/** Writes three floats, and returns the turn. */
BL_API float bl_dotnet_character_root_motion(const dotnet_character *own, float *translation) {
    bl_motion motion = own->has_stepped ? bl_animator_root_motion(own->animator) : (bl_motion){0};
    for (int i = 0; i < 3; i++)
        translation[i] = (float)motion.translation[i];
    return (float)motion.turn;
}

BL_API bool bl_dotnet_character_save(const dotnet_character *own) {
    bl_animator_save(own->animator, bl_dotnet_start_reply(own->link));
    return bl_dotnet_end_reply(own->link);
}

BL_API bool bl_dotnet_character_restore(const dotnet_character *own, const char *snapshot) {
    bl_status status = bl_animator_restore(own->animator, snapshot, strlen(snapshot));
    if (status != BL_STATUS_OK)
        bl_error_set(&own->link->error, status, "The snapshot can't be restored: %s.", bl_status_name(status));
    return status == BL_STATUS_OK;
}

/*
 * A span of the animator's own memory would dangle after an edit or a Dispose(), and a copy would slow a crowd down. So
 * C# lends the animator a pinned array, in which the model pose is then worked out. An edit or a restore gives the
 * animator new memory of its own, which ends the loan.
 */

/** False when C# must lend it memory again, and the rig may have changed. */
BL_API bool bl_dotnet_character_has_loan(const dotnet_character *own) {
    return own->lent == (own->animator->pose ? own->animator->pose->output.model : NULL);
}

/** As bl_pose_start() lays them out: the identity, and then whole groups of joints. */
static size_t size_of_matrices(const bl_animator *animator) {
    return ((size_t)animator->graph->skeleton->joint_groups * BL_LANES + 1) * sizeof(bl_matrix);
}

/** The bytes to lend it, which are 0 when it has no pose. */
BL_API int bl_dotnet_character_loan_size(const dotnet_character *own) {
    return own->animator->pose ? (int)(size_of_matrices(own->animator) + BL_CACHE_LINE) : 0;
}

/** Returns how many bytes into `memory` the first joint's matrix is. */
BL_API int bl_dotnet_character_lend(dotnet_character *own, char *memory) {
    own->lent = NULL;
    if (!own->animator->pose)
        return 0;
    bl_pose_output *output = &own->animator->pose->output;
    bl_matrix *identity = memcpy(bl_cache_align(memory), output->model - 1, size_of_matrices(own->animator));
    own->lent = output->model = identity + 1;
    return (int)((char *)output->model - memory);
}

/** Works out the model pose, and returns bl_dotnet_character_has_loan(). */
BL_API bool bl_dotnet_character_pose(dotnet_character *own) {
    return bl_animator_model_pose(own->animator) == own->lent;
}

/** The same for a crowd, in which NULL is passed over. True when all of them have their loans. */
BL_API bool bl_dotnet_characters_pose(dotnet_character *const *crowd, int count) {
    enum { BATCH = 128 };
    bool have_loans = true;
    for (int next = 0; next < count;) {
        bl_animator *animators[BATCH];
        int first = next, size = 0;
        for (; next < count && size < BATCH; next++)
            if (crowd[next])
                animators[size++] = crowd[next]->animator;
        bl_crowd_pose(animators, size);
        for (int i = first; i < next; i++)
            have_loans &= !crowd[i] || bl_dotnet_character_has_loan(crowd[i]);
    }
    return have_loans;
}

/** Writes three, four and three floats for each joint. It must have a pose. */
BL_API void bl_dotnet_character_local_pose(const dotnet_character *own, float (*translations)[3], float (*rotations)[4],
                                           float (*scales)[3]) {
    const bl_local_transform *pose = bl_animator_local_pose(own->animator);
    for (int i = 0, count = bl_graph_joint_count(own->animator->graph); i < count; i++) {
        memcpy(translations[i], pose[i].translation, sizeof *translations);
        memcpy(rotations[i], pose[i].rotation, sizeof *rotations);
        memcpy(scales[i], pose[i].scale, sizeof *scales);
    }
}
