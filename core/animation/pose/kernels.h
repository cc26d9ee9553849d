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

HELPER lanes two_terms(lanes x, const float *terms) {
    return add(all(terms[0]), multiply(x, all(terms[1])));
}

/** A polynomial of 6 or 10 terms, summed in pairs that the processor works on side by side. Higher powers of x would be
 * subnormal. */
HELPER lanes series(lanes x, const float *terms, int count) {
    lanes square = multiply(x, x), sum = two_terms(x, terms + count - 2);
    if (count > 6)
        sum = add(two_terms(x, terms + 4), multiply(square, add(two_terms(x, terms + 6), multiply(square, sum))));
    return add(two_terms(x, terms), multiply(square, add(two_terms(x, terms + 2), multiply(square, sum))));
}

HELPER lanes square_length(quartet v) {
    return add(add(multiply(v.x, v.x), multiply(v.y, v.y)), multiply(v.z, v.z));
}

/** The axis times half the angle, the short way round. `q` has length 1. */
HELPER quartet logarithm(quartet q) {
    /* A fit of acos(w) / sqrt(1 - w²) in 1 - w, for a w from 0 to 1. */
    static const float terms[] = {1,
                                  0.333333364F,
                                  0.133328436F,
                                  0.0572714833F,
                                  0.0241140986F,
                                  0.0178409234F,
                                  -0.0116120743F,
                                  0.0282145895F,
                                  -0.0199459579F,
                                  0.00825140601F};
    lanes scale = series(subtract(all(1), negate_where_negative(q.w, q.w)), terms, BL_COUNT(terms));
    return scaled(q, negate_where_negative(scale, q.w));
}

/** The reverse, for up to half a turn. */
HELPER quartet small_exponential(quartet v, lanes square) {
    /* Fits of sin(x) / x and cos(x) in x², up to π/2. */
    static const float sine[] = {1, -0.166666667F, 0.00833333277F, -0.000198410865F, 2.75364619e-06F, -2.40801517e-08F};
    static const float cosine[] = {1, -0.5F, 0.0416666594F, -0.00138886516F, 2.47745776e-05F, -2.6297468e-07F};
    v = scaled(v, series(square, sine, BL_COUNT(sine)));
    v.w = series(square, cosine, BL_COUNT(cosine));
    return v;
}

/** It takes a quarter of the angle, and doubles that twice. A sum beyond two whole turns is cut to that. */
KERNEL void large_exponential(quartet *v) {
    quartet q =
        scaled(*v, divide(all(0.25F), square_root(larger(multiply(square_length(*v), all(0.0253303F)), all(1)))));
    q = small_exponential(q, square_length(q));
    for (int doubling = 0; doubling < 2; doubling++) {
        lanes w = q.w;
        q = scaled(q, add(w, w));
        q.w = subtract(multiply(add(w, w), w), all(1));
    }
    *v = q;
}

HELPER quartet exponential(quartet v) {
    lanes square = square_length(v);
    if (!is_any_positive(subtract(square, all(2.4674F))))
        return small_exponential(v, square);
    quartet large = v;
    large_exponential(&large);
    return large;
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

typedef struct sampled_group {
    quartet rotation;
    lanes weight; /**< 0 in the lanes that the clip has no channel for. */
    bl_sum *sum;
} sampled_group;

/**
 * Returns how many groups have any weight. With a `zero`, it leaves out those that stay there. Adding them is another
 * loop, since the processor overlaps the groups better when each chain is short.
 */
HELPER ptrdiff_t sample_rotations(const bl_mixer *mixer, group_range range, cursor *at, bl_portion portion,
                                  const bl_zero *zero, sampled_group *sampled) {
    sampled_group *end = sampled;
    bl_sum *sums = mixer->sums;
    int first = mixer->first;
    for (const bl_clip_group *group = range.first; group < range.end; group++) {
        int index = group->group - first, covers = group->covers[BL_PART_ROTATION];
        lanes weight = weight_of(portion, index, BL_PART_ROTATION);
        if (covers != BL_ALL_LANES)
            weight = only(covers, weight);
        if (covers == 0 || (zero && zero[group->group].is_unturned) || (portion.shares && !is_any_positive(weight)))
            continue;
        const bl_track *track = group->tracks + group->track_counts[BL_PART_TRANSLATION];
        end->weight = weight;
        end->sum = &sums[index];
        end->rotation = sample_track(track, at, 4);
        for (int i = 1; i < group->track_counts[BL_PART_ROTATION]; i++)
            end->rotation = summed(end->rotation, sample_track(track + i, at, 4));
        end++;
    }
    return end - sampled;
}

HELPER void add_rotations(const bl_mixer *mixer, group_range range, cursor *at, bl_portion portion) {
    sampled_group sampled[BL_SPAN_GROUPS];
    ptrdiff_t count = sample_rotations(mixer, range, at, portion, NULL, sampled);
    const bl_sum *sums = mixer->sums;
    const bl_group *pivots = mixer->pivots;
    for (ptrdiff_t i = 0; i < count; i++) {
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

/** `weight` is 0 in the lanes that the clip has no channel for. */
HELPER void add_turns(bl_sum *sum, const bl_row *zero, quartet now, lanes weight) {
    quartet undo = load_rotation(zero);
    undo.w = subtract(all(0), undo.w);
    add_vector(sum->additive, logarithm(product(undo, now)), weight);
}

HELPER void add_changes(const bl_mixer *mixer, const bl_clip_group *group, bl_part part, const bl_zero *zero,
                        cursor *at, bl_portion portion) {
    const uint8_t *counts = group->track_counts;
    bool has_zero = zero && zero->moves[part];
    if (!counts[part] && !has_zero)
        return;
    int index = group->group - mixer->first;
    lanes weight = only(group->covers[part], weight_of(portion, index, part));
    if (portion.shares && !is_any_positive(weight))
        return;
    const bl_track *tracks = group->tracks + (part == BL_PART_SCALE ? counts[0] + counts[1] : 0);
    quartet change = {all(0), all(0), all(0), all(0)};
    if (counts[part])
        change = sample(tracks, counts[part], at, group->group < mixer->skeleton->joint_groups ? 3 : 1);
    if (has_zero)
        change = summed(
            change, scaled(load_vector(part == BL_PART_SCALE ? zero->pose.scale : zero->pose.translation), all(-1)));
    add_vector(vector_of(&mixer->sums[index], part), change, weight);
}

KERNEL void add_additive(const bl_mixer *mixer, const bl_baked_clip *clip, const bl_zero *zero, float time,
                         bl_portion portion) {
    group_range range = groups_in(mixer, clip);
    cursor at;
    start_cursor(&at, time);
    sampled_group sampled[BL_SPAN_GROUPS];
    for (ptrdiff_t i = 0, count = sample_rotations(mixer, range, &at, portion, zero, sampled); i < count; i++) {
        ptrdiff_t group = mixer->first + (sampled[i].sum - mixer->sums);
        add_turns(sampled[i].sum, (zero ? &zero[group].pose : &mixer->skeleton->rest[group])->rotation,
                  sampled[i].rotation, sampled[i].weight);
    }
    for (const bl_clip_group *group = range.first; group < range.end; group++)
        for (bl_part part = BL_PART_TRANSLATION; part < BL_PART_COUNT; part += BL_PART_SCALE)
            add_changes(mixer, group, part, zero ? &zero[group->group] : NULL, &at, portion);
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
HELPER void write_locals(quartet translation, quartet q, quartet scale, bl_local_transform *eight) {
    enum { STRIDE = 10 };
    _Static_assert(sizeof *eight == STRIDE * sizeof(float), "A transform is ten floats.");
    float *out = (float *)(void *)eight;
    store_across(out, STRIDE, translation.x, translation.y, translation.z, q.x);
    store_across(out + 4, STRIDE, q.y, q.z, q.w, scale.x);
    store_across(out + 6, STRIDE, q.w, scale.x, scale.y, scale.z);
}

/** The three columns of each lane's rotation, scaled. `doubling` is 2 over the square of the length of `q`. */
HELPER void make_columns(quartet q, lanes doubling, quartet scale, quartet *columns) {
    quartet twice = scaled(q, doubling);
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
        if (is_any_positive(square_length(added)))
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

/** It is not inlined, which keeps the WebAssembly small. */
KERNEL void load_turn(const bl_row *rows, quartet *turn) {
    *turn = exponential(load_vector(rows));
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
        rotation.w = multiply(rotation.w, all(sign));
        load_turn(rows, &turn);
        store_vector(rows, logarithm(normalised(product(rotation, turn))));
        add_vector(changes[index].part[BL_PART_TRANSLATION], load_vector(value->translation), all(sign));
        add_vector(changes[index].part[BL_PART_SCALE], load_vector(value->scale), all(sign));
    }
}

HELPER quartet whole_vector(const bl_row *rest, const bl_row *difference) {
    return summed(load_vector(rest), load_vector(difference));
}

/* In these two a division has a loop to itself, so that the work on one group needn't wait for it. */

HELPER void finish_locals(const bl_mixer *mixer, const quartet *rotations, int count, bl_local_transform *local) {
    const bl_group *rest = &mixer->skeleton->rest[mixer->first];
    lanes inverse_lengths[BL_SPAN_GROUPS], lacks[BL_SPAN_GROUPS];
    for (int index = 0; index < count; index++) {
        lanes square = dot(rotations[index], rotations[index]);
        inverse_lengths[index] = divide(all(1), square_root(larger(square, all(1e-30F))));
        /* A cubic can pass through 0. The matrix then has no rotation either. */
        lacks[index] = larger(subtract(all(1), multiply(square, all(1e30F))), all(0));
    }
    for (int index = 0; index < count; index++) {
        const bl_group *value = &mixer->sums[index].value;
        quartet q = scaled(rotations[index], inverse_lengths[index]);
        q.w = add(q.w, lacks[index]);
        write_locals(whole_vector(rest[index].translation, value->translation), q,
                     whole_vector(rest[index].scale, value->scale),
                     local + (ptrdiff_t)(mixer->first + index) * BL_LANES);
    }
}

HELPER void make_matrices(const bl_mixer *mixer, const quartet *rotations, int count, const bl_matrix *upcoming,
                          four_matrices *matrices) {
    const bl_group *rest = &mixer->skeleton->rest[mixer->first];
    lanes doublings[BL_SPAN_GROUPS];
    for (int index = 0; index < count; index++)
        doublings[index] = divide(all(2), larger(dot(rotations[index], rotations[index]), all(1e-30F)));
    for (int index = 0; index < count; index++, matrices += 2) {
        const bl_group *value = &mixer->sums[index].value;
        quartet columns[3];
        bl_fetch_early(upcoming + (ptrdiff_t)(mixer->first + index) * BL_LANES, 4 * sizeof(bl_matrix));
        make_columns(rotations[index], doublings[index], whole_vector(rest[index].scale, value->scale), columns);
        store_columns(matrices, 0, columns[0], columns[1]);
        store_columns(matrices, 1, columns[2], whole_vector(rest[index].translation, value->translation));
    }
}

KERNEL void finish(const bl_mixer *given, const bl_pose_output *output) {
    const bl_mixer mixer = *given;
    const bl_skeleton *skeleton = mixer.skeleton;
    four_matrices matrices[BL_SPAN_GROUPS * 2];
    quartet rotations[BL_SPAN_GROUPS];
    int index = 0;
    for (; index < mixer.count && mixer.first + index < skeleton->joint_groups; index++)
        rotations[index] = whole_rotation(&mixer, index);
    if (output->local)
        finish_locals(&mixer, rotations, index, output->local);
    if (output->model)
        make_matrices(&mixer, rotations, index, output->upcoming, matrices);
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
