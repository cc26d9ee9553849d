/* What the copy of an FBX file must lose and gain, so that Assimp poses its models as FBX does. */
#include "base/number.h"
#include "convert/program/objects.h"

#include <math.h>
#include <stdio.h>

void bl_fbx_hide(bl_fbx_objects *all, size_t place) {
    size_t *hidden = place ? bl_arena_grow(&all->arena, all->hidden, all->hidden_count, sizeof *hidden) : NULL;
    if (!hidden)
        return;
    hidden[all->hidden_count++] = place;
    all->hidden = hidden;
}

/** Assimp always uses the rotation order and the pre- and post-rotation, which a model can turn off. */
static void repair_model(bl_fbx_objects *all, const bl_fbx_transform *transform) {
    if (transform->values[BL_FBX_ROTATION_ACTIVE][0] != 0 && transform->values[BL_FBX_SPACE_FOR_LIMIT_ONLY][0] == 0)
        return;
    for (int property = BL_FBX_ROTATION_ORDER; property <= BL_FBX_POST_ROTATION; property++)
        bl_fbx_hide(all, transform->places[property]);
}

static int64_t unused_id(const bl_fbx_objects *all) {
    int64_t id = all->constant_count ? all->constants[all->constant_count - 1].id : 0;
    char text[24];
    do
        snprintf(text, sizeof text, "%lld", (long long)++id);
    while (bl_table_get(&all->by_id, text));
    return id;
}

static void add_constant(bl_fbx_objects *all, const bl_fbx_object *channel, int axis, double time, double value) {
    bl_fbx_constant constant = {unused_id(all), 0, (int64_t)time, axis, value};
    if (!bl_integer_parse(channel->id, &constant.channel))
        return;
    bl_fbx_constant *constants = bl_arena_grow(&all->arena, all->constants, all->constant_count, sizeof constant);
    if (!constants)
        return;
    constants[all->constant_count++] = constant;
    all->constants = constants;
}

static bool differ(double a, double b) {
    return fabs(a - b) > 1e-6;
}

/**
 * An axis with no curve holds the value that its channel states. Assimp takes the model's own instead; or, for a model
 * with a pivot or an offset, that of no transform at all. Where either would be wrong, the axis is given a curve.
 */
static void repair_channel(bl_fbx_objects *all, const bl_fbx_object *channel, double time) {
    const double *own = channel->target->transform->values[channel->property];
    double wanted[3], neutral = channel->property == BL_FBX_SCALING;
    bool is_played = false;
    for (int axis = 0; axis < 3; axis++) {
        wanted[axis] = isnan(channel->settings[axis]) ? own[axis] : channel->settings[axis];
        is_played |= channel->has_curve[axis] || differ(wanted[axis], own[axis]);
    }
    for (int axis = 0; is_played && axis < 3; axis++)
        if (!channel->has_curve[axis] && (differ(wanted[axis], own[axis]) || differ(wanted[axis], neutral)))
            add_constant(all, channel, axis, time, wanted[axis]);
}

/** The first that Assimp keeps, as it drops keys outside the take. It is infinite for a take with no keys. */
static double first_time(const bl_fbx_object *take) {
    double first = INFINITY;
    for (const bl_fbx_object *layer = take->parts; layer; layer = layer->next)
        for (const bl_fbx_object *channel = layer->parts; channel; channel = channel->next)
            for (const bl_fbx_object *curve = bl_fbx_channel_poses(channel) ? channel->parts : NULL; curve;
                 curve = curve->next)
                first = fmin(first, curve->outline.times[0]);
    return isfinite(first) && bl_fbx_take_has_times(take)
               ? fmin(fmax(first, take->settings[BL_FBX_START]), take->settings[BL_FBX_STOP])
               : first;
}

static void repair_take(bl_fbx_objects *all, const bl_fbx_object *take) {
    double time = first_time(take);
    if (!(fabs(time) < BL_FBX_LATEST))
        return;
    for (const bl_fbx_object *layer = take->parts; layer; layer = layer->next)
        for (const bl_fbx_object *channel = layer->parts; channel; channel = channel->next)
            /* On a layer above the first, a channel with no curves is judged in takes.c. */
            if (channel->target && channel->target->transform && channel->property <= BL_FBX_SCALING &&
                (layer == take->parts || channel->parts))
                repair_channel(all, channel, time);
}

void bl_fbx_find_repairs(bl_fbx_objects *all) {
    size_t cursor = 0;
    for (const bl_fbx_object *object; !all->arena.failed && (object = bl_table_next(&all->by_id, &cursor));) {
        if (object->sort == BL_FBX_MODEL)
            repair_model(all, object->transform);
        if (object->sort == BL_FBX_TAKE)
            repair_take(all, object);
    }
}
