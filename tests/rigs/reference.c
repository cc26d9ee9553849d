#include "reference.h"

#include <math.h>

static void lerp(const float *a, const float *b, float t, float *out) {
    for (int i = 0; i < 3; i++)
        out[i] = a[i] + (b[i] - a[i]) * t;
}

static inline void nlerp(const float *a, const float *b, float t, float *out) {
    float dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3], other = dot < 0 ? -t : t, q[4];
    for (int i = 0; i < 4; i++)
        q[i] = a[i] * (1 - t) + b[i] * other;
    float scale = 1 / sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 4; i++)
        out[i] = q[i] * scale;
}

void reference_sample(const bl_rig *rig, const bl_clip *clip, float time, bl_local_transform *pose) {
    for (int joint = 0; joint < rig->joint_count; joint++)
        pose[joint] = rig->joints[joint].rest;
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        const float *times = channel->times;
        int low = 0, high = channel->key_count - 1;
        while (high - low > 1) {
            int middle = (low + high) / 2;
            if (times[middle] <= time)
                low = middle;
            else
                high = middle;
        }
        float t = time >= times[high] ? 1 : time <= times[low] ? 0 : (time - times[low]) / (times[high] - times[low]);
        const float *a = channel->values + (ptrdiff_t)low * channel->width,
                    *b = channel->values + (ptrdiff_t)high * channel->width;
        if (channel->property == BL_PROPERTY_ROTATION)
            nlerp(a, b, t, pose[channel->target].rotation);
        else if (channel->property == BL_PROPERTY_TRANSLATION)
            lerp(a, b, t, pose[channel->target].translation);
        else if (channel->property == BL_PROPERTY_SCALE)
            lerp(a, b, t, pose[channel->target].scale);
    }
}

void reference_blend(const bl_local_transform *a, const bl_local_transform *b, float weight, int count,
                     bl_local_transform *out) {
    for (int joint = 0; joint < count; joint++) {
        lerp(a[joint].translation, b[joint].translation, weight, out[joint].translation);
        nlerp(a[joint].rotation, b[joint].rotation, weight, out[joint].rotation);
        lerp(a[joint].scale, b[joint].scale, weight, out[joint].scale);
    }
}

static bl_matrix matrix_of(const bl_local_transform *local) {
    const float *s = local->scale, *t = local->translation;
    float x = local->rotation[0], y = local->rotation[1], z = local->rotation[2], w = local->rotation[3];
    return (bl_matrix){{(1 - 2 * (y * y + z * z)) * s[0], 2 * (x * y + z * w) * s[0], 2 * (x * z - y * w) * s[0], 0,
                        2 * (x * y - z * w) * s[1], (1 - 2 * (x * x + z * z)) * s[1], 2 * (y * z + x * w) * s[1], 0,
                        2 * (x * z + y * w) * s[2], 2 * (y * z - x * w) * s[2], (1 - 2 * (x * x + y * y)) * s[2], 0,
                        t[0], t[1], t[2], 1}};
}

static bl_matrix multiply(const bl_matrix *a, const bl_matrix *b) {
    bl_matrix out;
    for (int column = 0; column < 16; column += 4)
        for (int row = 0; row < 4; row++)
            out.m[column + row] = a->m[row] * b->m[column] + a->m[4 + row] * b->m[column + 1] +
                                  a->m[8 + row] * b->m[column + 2] + a->m[12 + row] * b->m[column + 3];
    return out;
}

void reference_matrices(const bl_rig *rig, const bl_local_transform *pose, bl_matrix *model) {
    for (int joint = 0; joint < rig->joint_count; joint++) {
        bl_matrix local = matrix_of(&pose[joint]);
        int parent = rig->joints[joint].parent;
        model[joint] = parent < 0 ? local : multiply(&model[parent], &local);
    }
}
