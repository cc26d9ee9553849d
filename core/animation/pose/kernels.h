/*
 * The kernels, written once for any `lanes`. The file that includes this has defined that type, its arithmetic,
 * store_across(), store_pair(), place_joint(), and KERNEL and HELPER for the two sorts of function. No multiplication
 * is fused with an addition, so that every version gives the same bits.
 */

/** A quaternion in each lane, or a vector in x, y and z. */
typedef struct quartet {
    lanes x, y, z, w;
} quartet;

#include "animation/pose/sampling.h"

HELPER quartet load_rotation(const bl_row *rows) {
    return (quartet){load(rows), load(rows + 1), load(rows + 2), load(rows + 3)};
}

HELPER quartet load_vector(const bl_row *rows) {
    return (quartet){load(rows), load(rows + 1), load(rows + 2), all(0)};
}

HELPER void store_vector(bl_row *rows, quartet value) {
    store(rows, value.x);
    store(rows + 1, value.y);
    store(rows + 2, value.z);
}

HELPER void store_rotation(bl_row *rows, quartet value) {
    store_vector(rows, value);
    store(rows + 3, value.w);
}

HELPER void add_to(bl_row *row, lanes value) {
    store(row, add(load(row), value));
}

HELPER void add_vector(bl_row *rows, quartet value, lanes weight) {
    store_vector(rows, summed(load_vector(rows), scaled(value, weight)));
}

/** Of the two quaternions for each rotation, this adds the one that is nearer to `side`. */
HELPER quartet with_rotation_by(quartet side, quartet sum, quartet rotation, lanes weight) {
    return summed(sum, scaled(rotation, negate_where_negative(weight, dot(side, rotation))));
}

HELPER quartet with_rotation(quartet sum, quartet rotation, lanes weight) {
    return with_rotation_by(sum, sum, rotation, weight);
}

HELPER quartet product(quartet a, quartet b) {
    return (quartet){
        add(add(multiply(a.w, b.x), multiply(a.x, b.w)), subtract(multiply(a.y, b.z), multiply(a.z, b.y))),
        add(add(multiply(a.w, b.y), multiply(a.y, b.w)), subtract(multiply(a.z, b.x), multiply(a.x, b.z))),
        add(add(multiply(a.w, b.z), multiply(a.z, b.w)), subtract(multiply(a.x, b.y), multiply(a.y, b.x))),
        subtract(subtract(multiply(a.w, b.w), multiply(a.x, b.x)), add(multiply(a.y, b.y), multiply(a.z, b.z)))};
}

HELPER lanes series(lanes x, const float *terms, int count) {
    lanes sum = all(terms[count - 1]);
    for (int i = count - 2; i >= 0; i--)
        sum = add(multiply(sum, x), all(terms[i]));
    return sum;
}

/** The axis times half the angle, the short way round. The angle is halved twice more so that a short series does. */
HELPER quartet logarithm(quartet q) {
    static const float arctangent[] = {1, -1.0F / 3, 1.0F / 5, -1.0F / 7, 1.0F / 9, -1.0F / 11, 1.0F / 13, -1.0F / 15};
    q = scaled(normalised(q), negate_where_negative(all(1), q.w));
    lanes once = add(all(1), q.w), twice = divide(all(1), add(once, square_root(add(once, once))));
    q.w = all(0);
    q = scaled(q, twice);
    return scaled(q, multiply(all(4), series(dot(q, q), arctangent, BL_COUNT(arctangent))));
}

/** The reverse, from a quarter of the angle, which is then doubled twice. A sum beyond two whole turns is cut to that.
 */
HELPER quartet exponential(quartet v) {
    static const float sine[] = {1, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880};
    static const float cosine[] = {1, -1.0F / 2, 1.0F / 24, -1.0F / 720, 1.0F / 40320, -1.0F / 3628800};
    v = scaled(v, divide(all(0.25F), square_root(larger(multiply(dot(v, v), all(0.0253303F)), all(1)))));
    lanes square = dot(v, v), s = series(square, sine, BL_COUNT(sine)), c = series(square, cosine, BL_COUNT(cosine));
    for (int doubling = 0; doubling < 2; doubling++) {
        s = multiply(add(s, s), c);
        c = subtract(multiply(add(c, c), c), all(1));
    }
    v = scaled(v, s);
    v.w = c;
    return v;
}

HELPER lanes weight_of(bl_portion portion, int index, bl_part part) {
    return portion.shares ? multiply(all(portion.weight), load(&portion.shares[index].part[part]))
                          : all(portion.weight);
}

HELPER bl_row *vector_of(bl_sum *sum, bl_part part) {
    return part == BL_PART_SCALE ? sum->value.scale : sum->value.translation;
}

KERNEL void clear(const bl_mixer *mixer) {
    quartet zero = {all(0), all(0), all(0), all(0)};
    bool has_additive = mixer->has_additive;
    for (bl_sum *sum = mixer->sums, *end = sum + mixer->count; sum < end; sum++) {
        store_vector(sum->value.translation, zero);
        store_rotation(sum->value.rotation, zero);
        store_vector(sum->value.scale, zero);
        store_vector(sum->used.part, zero);
        if (has_additive)
            store_vector(sum->additive, zero);
    }
}

/** The clip's groups that lie in the span. */
typedef struct group_range {
    const bl_clip_group *first, *end;
} group_range;

HELPER group_range groups_in(const bl_mixer *mixer, const bl_baked_clip *clip) {
    group_range range = {clip->groups, clip->groups + clip->group_count};
    while (range.first < range.end && range.first->group < mixer->first)
        range.first++;
    while (range.first < range.end && range.end[-1].group >= mixer->first + mixer->count)
        range.end--;
    return range;
}

/** Sampling and adding are two loops, since the processor overlaps the groups better when each chain is short. */
HELPER void add_rotations(const bl_mixer *mixer, group_range range, cursor *at, bl_portion portion) {
    struct {
        quartet rotation;
        lanes weight;
        bl_sum *sum;
    } sampled[BL_SPAN_GROUPS], *end = sampled;
    bl_sum *sums = mixer->sums;
    int first = mixer->first;
    for (const bl_clip_group *group = range.first; group < range.end; group++) {
        int index = group->group - first, covers = group->covers[BL_PART_ROTATION];
        lanes weight = weight_of(portion, index, BL_PART_ROTATION);
        if (covers != BL_ALL_LANES)
            weight = only(covers, weight);
        if (covers == 0 || (portion.shares && !is_any_positive(weight)))
            continue;
        const bl_track *track = group->tracks + group->track_counts[BL_PART_TRANSLATION];
        end->weight = weight;
        end->sum = &sums[index];
        end->rotation = sample_track(track, at, 4);
        for (int i = 1; i < group->track_counts[BL_PART_ROTATION]; i++)
            end->rotation = summed(end->rotation, sample_track(track + i, at, 4));
        end++;
    }
    const bl_group *pivots = mixer->pivots;
    for (ptrdiff_t i = 0; i < end - sampled; i++) {
        bl_sum *sum = sampled[i].sum;
        quartet so_far = load_rotation(sum->value.rotation);
        quartet side = pivots ? summed(so_far, load_rotation(pivots[sum - sums].rotation)) : so_far;
        store_rotation(sum->value.rotation, with_rotation_by(side, so_far, sampled[i].rotation, sampled[i].weight));
        add_to(&sum->used.part[BL_PART_ROTATION], sampled[i].weight);
    }
}

/** Translations or scales. Few groups have tracks for them. */
HELPER void add_vectors(const bl_mixer *mixer, const bl_clip_group *group, bl_part part, cursor *at,
                        bl_portion portion) {
    const uint8_t *counts = group->track_counts;
    if (!counts[part])
        return;
    int index = group->group - mixer->first;
    const bl_track *tracks = group->tracks + (part == BL_PART_SCALE ? counts[0] + counts[1] : 0);
    lanes weight = weight_of(portion, index, part);
    if (portion.shares && !is_any_positive(weight))
        return;
    if (part == BL_PART_TRANSLATION && group->group >= mixer->skeleton->joint_groups)
        add_to(mixer->sums[index].value.translation, multiply(sample(tracks, counts[part], at, 1).x, weight));
    else
        add_vector(vector_of(&mixer->sums[index], part), sample(tracks, counts[part], at, 3), weight);
}

HELPER void use_weight(const bl_mixer *mixer, const bl_clip_group *group, bl_part part, bl_portion portion) {
    int index = group->group - mixer->first;
    if (group->covers[part])
        add_to(&mixer->sums[index].used.part[part], only(group->covers[part], weight_of(portion, index, part)));
}

KERNEL void add_clip(const bl_mixer *mixer, const bl_baked_clip *clip, float time, bl_portion portion) {
    group_range range = groups_in(mixer, clip);
    cursor at;
    start_cursor(&at, time);
    add_rotations(mixer, range, &at, portion);
    for (const bl_clip_group *group = range.first; group < range.end; group++) {
        add_vectors(mixer, group, BL_PART_TRANSLATION, &at, portion);
        add_vectors(mixer, group, BL_PART_SCALE, &at, portion);
    }
    for (const bl_clip_group *group = range.first; mixer->is_layered && group < range.end; group++) {
        use_weight(mixer, group, BL_PART_TRANSLATION, portion);
        use_weight(mixer, group, BL_PART_SCALE, portion);
    }
}

/* These two are long, and are not inlined. */

KERNEL void add_turn(bl_row *rows, const quartet *first, const quartet *second, const lanes *weight) {
    add_vector(rows, logarithm(product(*first, *second)), *weight);
}

KERNEL void load_turn(const bl_row *rows, quartet *turn) {
    *turn = exponential(load_vector(rows));
}

KERNEL void add_additive(const bl_mixer *mixer, const bl_baked_clip *clip, const bl_group *zero, float time,
                         bl_portion portion) {
    group_range range = groups_in(mixer, clip);
    cursor at;
    start_cursor(&at, time);
    for (const bl_clip_group *group = range.first; group < range.end; group++) {
        int index = group->group - mixer->first;
        bl_sum *sum = &mixer->sums[index];
        const bl_group *start = &zero[group->group];
        const bl_track *tracks = group->tracks;
        for (bl_part part = 0; part < BL_PART_COUNT; tracks += group->track_counts[part++]) {
            int count = group->track_counts[part];
            lanes weight = only(group->covers[part], weight_of(portion, index, part));
            if (!is_any_positive(weight))
                continue;
            if (part == BL_PART_ROTATION) {
                quartet undo = load_rotation(start->rotation), now = sample(tracks, count, &at, 4);
                /* Most joints of an aim offset or a flinch stay at their zero, and a logarithm is slow. */
                quartet apart = summed(now, scaled(undo, all(-1)));
                if (!is_any_positive(multiply(weight, dot(apart, apart))))
                    continue;
                undo.w = subtract(all(0), undo.w);
                add_turn(sum->additive, &undo, &now, &weight);
            } else {
                size_t width = group->group < mixer->skeleton->joint_groups ? 3 : 1;
                quartet change =
                    scaled(load_vector(part == BL_PART_SCALE ? start->scale : start->translation), all(-1));
                if (count)
                    change = summed(sample(tracks, count, &at, width), change);
                add_vector(vector_of(sum, part), change, weight);
            }
        }
    }
}

KERNEL void add_mix(const bl_mixer *mixer, const bl_sum *sums, bl_portion portion) {
    for (int index = 0; index < mixer->count; index++) {
        bl_sum *sum = &mixer->sums[index];
        const bl_sum *from = &sums[index];
        lanes weight = weight_of(portion, index, BL_PART_ROTATION);
        store_rotation(sum->value.rotation,
                       with_rotation(load_rotation(sum->value.rotation), load_rotation(from->value.rotation), weight));
        if (mixer->has_additive)
            add_vector(sum->additive, load_vector(from->additive), weight);
        add_vector(sum->value.translation, load_vector(from->value.translation),
                   weight_of(portion, index, BL_PART_TRANSLATION));
        add_vector(sum->value.scale, load_vector(from->value.scale), weight_of(portion, index, BL_PART_SCALE));
        for (bl_part part = 0; part < BL_PART_COUNT; part++)
            add_to(&sum->used.part[part], multiply(load(&from->used.part[part]), weight_of(portion, index, part)));
    }
}

KERNEL void begin_layers(const bl_mixer *mixer, bl_layering *layering, bl_portion portion) {
    for (int index = 0, count = mixer->count; index < count; index++)
        store_vector(layering->left[index].part, (quartet){weight_of(portion, index, BL_PART_TRANSLATION),
                                                           weight_of(portion, index, BL_PART_ROTATION),
                                                           weight_of(portion, index, BL_PART_SCALE), all(0)});
}

KERNEL void begin_layer(const bl_mixer *given, bl_layering *layering, const bl_row *mask) {
    const bl_mixer mixer = *given;
    for (int index = 0; index < mixer.count; index++) {
        store_vector(layering->shares[index].part,
                     scaled(load_vector(layering->left[index].part), mask ? load(&mask[mixer.first + index]) : all(1)));
        store_vector(layering->used[index].part, load_vector(mixer.sums[index].used.part));
    }
}

KERNEL void end_layer(const bl_mixer *given, bl_layering *layering) {
    const bl_mixer mixer = *given;
    for (int index = 0; index < mixer.count; index++) {
        for (bl_part part = 0; part < BL_PART_COUNT; part++) {
            bl_row *left = &layering->left[index].part[part];
            lanes taken = subtract(load(&mixer.sums[index].used.part[part]), load(&layering->used[index].part[part]));
            store(left, larger(subtract(load(left), taken), all(0)));
        }
    }
}

/** store_across() writes each lane's four numbers side by side. A transform has ten, so two are written twice. */
HELPER void write_locals(quartet translation, quartet rotation, quartet scale, bl_local_transform *eight) {
    enum { STRIDE = 10 };
    _Static_assert(sizeof *eight == STRIDE * sizeof(float), "A transform is ten floats.");
    float *out = (float *)(void *)eight;
    lanes square = dot(rotation, rotation);
    quartet q = normalised(rotation);
    /* A cubic can pass through 0. The matrix then has no rotation either. */
    q.w = subtract(q.w, subtract(all(0), larger(subtract(all(1), multiply(square, all(1e30F))), all(0))));
    store_across(out, STRIDE, translation.x, translation.y, translation.z, q.x);
    store_across(out + 4, STRIDE, q.y, q.z, q.w, scale.x);
    store_across(out + 6, STRIDE, q.w, scale.x, scale.y, scale.z);
}

/** The three columns of each lane's rotation, scaled. `q` need not have length 1. */
HELPER void make_columns(quartet q, quartet scale, quartet *columns) {
    quartet twice = scaled(q, divide(all(2), larger(dot(q, q), all(1e-30F))));
    lanes xx = multiply(q.x, twice.x), yy = multiply(q.y, twice.y), zz = multiply(q.z, twice.z);
    lanes xy = multiply(q.x, twice.y), xz = multiply(q.x, twice.z), yz = multiply(q.y, twice.z);
    lanes wx = multiply(q.w, twice.x), wy = multiply(q.w, twice.y), wz = multiply(q.w, twice.z);
    columns[0] = scaled((quartet){subtract(all(1), add(yy, zz)), add(xy, wz), subtract(xz, wy), all(0)}, scale.x);
    columns[1] = scaled((quartet){subtract(xy, wz), subtract(all(1), add(xx, zz)), add(yz, wx), all(0)}, scale.y);
    columns[2] = scaled((quartet){add(xz, wy), subtract(yz, wx), subtract(all(1), add(xx, yy)), all(0)}, scale.z);
}

HELPER int lanes_in(int total, int first) {
    return total - first < BL_LANES ? total - first : BL_LANES;
}

HELPER void store_columns(four_matrices *matrices, int pair, quartet left, quartet right) {
    store_pair(matrices, pair, 0, left.x, right.x);
    store_pair(matrices, pair, 1, left.y, right.y);
    store_pair(matrices, pair, 2, left.z, right.z);
}

/** The mix's rotations, with the rest pose and additive clips. They need not have length 1. */
HELPER quartet whole_rotation(const bl_mixer *mixer, int index) {
    const bl_sum *sum = &mixer->sums[index];
    const bl_group *rest = &mixer->skeleton->rest[mixer->first + index];
    quartet rotation = load_rotation(sum->value.rotation);
    lanes unused = subtract(all(1), load(&sum->used.part[BL_PART_ROTATION]));
    if (is_any_positive(subtract(unused, all(1e-6F))))
        rotation = with_rotation(rotation, load_rotation(rest->rotation), larger(unused, all(0)));
    if (mixer->has_additive) {
        quartet added = load_vector(sum->additive);
        if (is_any_positive(dot(added, added)))
            rotation = product(rotation, exponential(added));
    }
    return rotation;
}

/** Leaves the whole rotations in the sums. */
KERNEL void settle(const bl_mixer *mixer) {
    for (int index = 0; index < mixer->count; index++) {
        bl_sum *sum = &mixer->sums[index];
        store_rotation(sum->value.rotation, whole_rotation(mixer, index));
        store(&sum->used.part[BL_PART_ROTATION], all(1));
        store_vector(sum->additive, (quartet){all(0), all(0), all(0), all(0)});
    }
}

KERNEL void apply(const bl_mixer *mixer, const bl_pose_change *changes) {
    settle(mixer);
    for (int index = 0; index < mixer->count; index++) {
        bl_group *value = &mixer->sums[index].value;
        quartet turn;
        load_turn(changes[index].part[BL_PART_ROTATION], &turn);
        store_rotation(value->rotation, product(load_rotation(value->rotation), turn));
        add_vector(value->translation, load_vector(changes[index].part[BL_PART_TRANSLATION]), all(1));
        add_vector(value->scale, load_vector(changes[index].part[BL_PART_SCALE]), all(1));
    }
}

KERNEL void prepend(const bl_mixer *mixer, bl_pose_change *changes, float sign) {
    settle(mixer);
    for (int index = 0; index < mixer->count; index++) {
        const bl_group *value = &mixer->sums[index].value;
        bl_row *rows = changes[index].part[BL_PART_ROTATION];
        quartet rotation = load_rotation(value->rotation), turn;
        lanes whole = all(1);
        rotation.w = multiply(rotation.w, all(sign));
        load_turn(rows, &turn);
        store_vector(rows, (quartet){all(0), all(0), all(0), all(0)});
        add_turn(rows, &rotation, &turn, &whole);
        add_vector(changes[index].part[BL_PART_TRANSLATION], load_vector(value->translation), all(sign));
        add_vector(changes[index].part[BL_PART_SCALE], load_vector(value->scale), all(sign));
    }
}

HELPER void finish_joints(const bl_mixer *mixer, int index, const bl_pose_output *output, four_matrices *matrices) {
    const bl_sum *sum = &mixer->sums[index];
    const bl_group *rest = &mixer->skeleton->rest[mixer->first + index];
    quartet rotation = whole_rotation(mixer, index), columns[4];
    quartet scale = summed(load_vector(rest->scale), load_vector(sum->value.scale));
    columns[3] = summed(load_vector(rest->translation), load_vector(sum->value.translation));
    if (output->local)
        write_locals(columns[3], rotation, scale, output->local + (ptrdiff_t)(mixer->first + index) * BL_LANES);
    if (!output->model)
        return;
    bl_fetch_early(output->upcoming + (ptrdiff_t)(mixer->first + index) * BL_LANES, 4 * sizeof(bl_matrix));
    make_columns(rotation, scale, columns);
    store_columns(matrices, 0, columns[0], columns[1]);
    store_columns(matrices, 1, columns[2], columns[3]);
}

KERNEL void finish(const bl_mixer *given, const bl_pose_output *output) {
    const bl_mixer mixer = *given;
    const bl_skeleton *skeleton = mixer.skeleton;
    four_matrices matrices[BL_SPAN_GROUPS * 2];
    int index = 0;
    for (; index < mixer.count && mixer.first + index < skeleton->joint_groups; index++)
        finish_joints(&mixer, index, output, &matrices[(ptrdiff_t)2 * index]);
    bl_matrix *model = output->model;
    const bl_matrix *upcoming = output->upcoming;
    int end = model ? (mixer.first + index) * BL_LANES : 0;
    end = end < skeleton->joint_count ? end : skeleton->joint_count;
    const bl_placing *placings = skeleton->placings;
    for (int step = mixer.first * BL_LANES; step < end; step++) {
        const bl_placing *next = &placings[step];
        bl_fetch_early(upcoming + (step | 4), sizeof(bl_matrix));
        place_joint(matrices + next->four, next->joint, &model[next->parent], &model[next->joint]);
    }
    for (; index < mixer.count; index++) {
        int group = mixer.first + index, first = (group - skeleton->joint_groups) * BL_LANES;
        for (int lane = 0; lane < lanes_in(skeleton->morph_count, first); lane++)
            output->morphs[first + lane] =
                skeleton->rest[group].translation[0].lane[lane] + mixer.sums[index].value.translation[0].lane[lane];
    }
}

#define KERNELS(name)                                                                                                  \
    { name, clear, add_clip, add_additive, add_mix, begin_layers, begin_layer, end_layer, apply, prepend, finish }
