#include "animation/pose/spread.h"

#include "base/maths.h"

enum { BOX_ONE = 127, SQUARINGS = 6 };

static const float PIVOT_LENGTH = 1e6F;

static void widen(bl_rotation_box *box, int i, int lane, bool is_first, double least, double most) {
    int8_t low = (int8_t)floor(bl_clamp(least, -BOX_ONE, BOX_ONE)),
           high = (int8_t)ceil(bl_clamp(most, -BOX_ONE, BOX_ONE));
    if (is_first || low < box->least[i][lane])
        box->least[i][lane] = low;
    if (is_first || high > box->most[i][lane])
        box->most[i][lane] = high;
}

/** The first key is put on the side of the rest pose, and each other on that of the one before. */
void bl_rotation_box_fit(bl_rotation_box *box, const bl_clip_channel *channel, const bl_rig *rig) {
    bool is_cubic = channel->interpolation == BL_KEYS_CUBIC;
    const float *before = rig->joints[channel->target].rest.rotation, *value = channel->values + (is_cubic ? 4 : 0);
    float side = BOX_ONE, least[4] = {BOX_ONE, BOX_ONE, BOX_ONE, BOX_ONE},
          most[4] = {-BOX_ONE, -BOX_ONE, -BOX_ONE, -BOX_ONE};
    for (size_t key = 0; key < (size_t)channel->key_count; key++) {
        const float *now = value + key * (is_cubic ? 12 : 4);
        side = now[0] * before[0] + now[1] * before[1] + now[2] * before[2] + now[3] * before[3] < 0 ? -side : side;
        for (int i = 0; i < 4; i++) {
            least[i] = now[i] * side < least[i] ? now[i] * side : least[i];
            most[i] = now[i] * side > most[i] ? now[i] * side : most[i];
        }
        before = now;
    }
    for (int i = 0; i < 4; i++)
        widen(box, i, channel->target % BL_LANES, true, least[i], most[i]);
}

static void add_rest(bl_spread *spread, const bl_group *rest) {
    for (int lane = 0; lane < BL_LANES; lane++)
        for (int i = 0; i < 4; i++)
            widen(&spread->box, i, lane, !(spread->covers >> lane & 1), rest->rotation[i].lane[lane] * BOX_ONE,
                  rest->rotation[i].lane[lane] * BOX_ONE);
    spread->covers = BL_ALL_LANES;
}

void bl_spread_add(bl_spread *spreads, const bl_baked_clip *clip, const bl_skeleton *skeleton) {
    for (int group = 0; !clip && group < skeleton->joint_groups; group++)
        add_rest(&spreads[group], &skeleton->rest[group]);
    for (int index = 0; clip && index < clip->group_count; index++) {
        bl_spread *spread = &spreads[clip->groups[index].group];
        const bl_rotation_box *box = &clip->boxes[index];
        uint8_t covers = clip->groups[index].covers[BL_PART_ROTATION];
        for (int lane = 0; lane < BL_LANES; lane++)
            for (int i = 0; i < 4 && covers >> lane & 1; i++)
                widen(&spread->box, i, lane, !(spread->covers >> lane & 1), box->least[i][lane], box->most[i][lane]);
        spread->covers |= covers;
    }
}

/** Quaternions that are less than √2 apart have a positive dot product. */
uint8_t bl_spread_lanes(const bl_spread *spread) {
    unsigned lanes = 0;
    for (int lane = 0; lane < BL_LANES; lane++) {
        int square = 0;
        for (int i = 0; i < 4; i++) {
            int width = spread->box.most[i][lane] - spread->box.least[i][lane];
            square += width * width;
        }
        lanes |= (unsigned)(square >= 2 * BOX_ONE * BOX_ONE) << lane;
    }
    return (uint8_t)lanes;
}

void bl_moments_add(bl_moments *moments, const bl_row rotation[4]) {
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            for (int lane = 0; lane < BL_LANES; lane++)
                moments->of[i][k].lane[lane] += rotation[i].lane[lane] * rotation[k].lane[lane];
}

/** Squares each lane's matrix, which is symmetric, after scaling it to a trace of 1. */
static bl_moments squared(const bl_moments *m) {
    bl_moments scaled, square = {0};
    for (int lane = 0; lane < BL_LANES; lane++) {
        float trace = m->of[0][0].lane[lane] + m->of[1][1].lane[lane] + m->of[2][2].lane[lane] + m->of[3][3].lane[lane];
        float scale = 1 / (trace + 1e-9F);
        for (int i = 0; i < 16; i++) {
            /* What is too small to matter would soon be subnormal, and slow. */
            float value = m->of[i / 4][i % 4].lane[lane] * scale;
            scaled.of[i / 4][i % 4].lane[lane] = fabsf(value) < 1e-12F ? 0 : value;
        }
    }
    for (int i = 0; i < 4; i++)
        bl_moments_add(&square, scaled.of[i]);
    return square;
}

/** The mean is the matrix's first eigenvector, and each row of a high power of the matrix is a multiple of that. */
void bl_moments_pivot(const bl_moments *moments, int lanes, bl_row pivot[4]) {
    bl_moments power = *moments;
    for (int i = 0; lanes && i < SQUARINGS; i++)
        power = squared(&power);
    for (int lane = 0; lane < BL_LANES; lane++) {
        int longest = 0;
        for (int i = 1; i < 4; i++)
            longest = power.of[i][i].lane[lane] > power.of[longest][longest].lane[lane] ? i : longest;
        for (int i = 0; i < 4; i++)
            pivot[i].lane[lane] = lanes >> lane & 1 ? power.of[longest][i].lane[lane] * PIVOT_LENGTH : 0;
    }
}
