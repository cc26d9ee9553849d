#include "animation/rig/binding.h"

#include "animation/rig/expressions.h"
#include "animation/rig/names.h"
#include "animation/rig/retarget.h"
#include "base/limits.h"

void *bl_binding_take(bl_binding *binding, bl_arena *arena, size_t count, size_t size, size_t cost) {
    binding->is_over_budget = binding->is_over_budget || !bl_budget_spend(&binding->budget, count, cost);
    return binding->is_over_budget ? NULL : bl_arena_take(arena, count, size);
}

/** To within the noise of exporters. */
static bool is_near(bl_vector a, bl_vector b, double size) {
    return bl_length(bl_minus(a, b)) <= 1e-4 * size;
}

static bool rest_alike(const bl_joint *a, const bl_joint *b) {
    bl_affine ours = bl_affine_compose(&a->rest), theirs = bl_affine_compose(&b->rest);
    bool is_alike = is_near(ours.column[3], theirs.column[3], 0.1 + bl_length(ours.column[3]));
    for (int axis = 0; axis < 3; axis++)
        is_alike &= is_near(ours.column[axis], theirs.column[axis], 10 * bl_length(ours.column[axis]));
    return is_alike;
}

static bool is_at_origin(const bl_rig *rig, int joint) {
    static const bl_joint origin = {.rest = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}}};
    while (joint >= 0 && rest_alike(&origin, &rig->joints[joint]))
        joint = rig->joints[joint].parent;
    return joint < 0;
}

/** Each pair of namesakes rests alike, under parents that are namesakes too. `to` may have more joints above. */
static bool are_alike(const bl_binding *binding) {
    const bl_rig *from = binding->from, *to = binding->to;
    for (int joint = 0; joint < from->joint_count; joint++) {
        if (binding->namesakes[joint] < 0)
            continue;
        const bl_joint *ours = &from->joints[joint], *theirs = &to->joints[binding->namesakes[joint]];
        bool hangs_alike = ours->parent < 0 ? is_at_origin(to, theirs->parent)
                                            : theirs->parent >= 0 && binding->namesakes[ours->parent] == theirs->parent;
        if (!hangs_alike || !rest_alike(ours, theirs))
            return false;
    }
    return true;
}

/** Some files of clips list their joints by name alone. There is then no rest pose to correct for. */
static bool lacks_rest_pose(const bl_rig *rig) {
    for (int joint = 0; joint < rig->joint_count; joint++)
        if (!is_at_origin(rig, joint))
            return false;
    return rig->joint_count > 1;
}

static bool bones_are_namesakes(const bl_binding *binding) {
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
        int ours = binding->from->humanoid[bone], theirs = binding->to->humanoid[bone];
        if (ours >= 0 && theirs >= 0 && binding->namesakes[ours] != theirs)
            return false;
    }
    return true;
}

static int count_namesakes(const bl_binding *binding) {
    int count = 0;
    for (int joint = 0; joint < binding->from->joint_count; joint++)
        count += binding->namesakes[joint] >= 0;
    return count;
}

static bl_binding_method choose_method(const bl_binding *binding) {
    const bl_rig *from = binding->from, *to = binding->to;
    if (bl_rig_is_humanoid(from) && bl_rig_is_humanoid(to))
        return !from->is_generic && bones_are_namesakes(binding) && are_alike(binding) ? BL_BIND_ALIKE
                                                                                       : BL_BIND_HUMANOID;
    int shared = count_namesakes(binding);
    int fewer = from->joint_count < to->joint_count ? from->joint_count : to->joint_count;
    bool is_stray = shared < 3 && (bl_rig_is_humanoid(from) || bl_rig_is_humanoid(to)) && shared < from->joint_count;
    if (from->is_generic || shared == 0 || 2 * shared < fewer || is_stray)
        return BL_BIND_NOTHING;
    return are_alike(binding) || lacks_rest_pose(from) ? BL_BIND_ALIKE : BL_BIND_BY_NAME;
}

/** Retargeting works in the rig's space, so it needs all that is above a joint too. */
static void mark_used(const bl_binding *binding, bool *is_used) {
    const bl_rig *from = binding->from;
    bool retargets = binding->method == BL_BIND_HUMANOID || binding->method == BL_BIND_BY_NAME;
    for (int bone = 0; binding->method == BL_BIND_HUMANOID && bone < BL_HUMANOID_BONE_COUNT; bone++)
        if (from->humanoid[bone] >= 0 && (binding->to->humanoid[bone] >= 0 || from->is_generic))
            is_used[from->humanoid[bone]] = true;
    for (int joint = from->joint_count; !from->is_generic && joint-- > 0;) {
        is_used[joint] |= binding->namesakes[joint] >= 0;
        if (retargets && is_used[joint] && from->joints[joint].parent >= 0)
            is_used[from->joints[joint].parent] = true;
    }
}

bl_binding bl_binding_between(const bl_rig *from, const bl_rig *to, size_t budget, bl_arena *arena) {
    bl_binding binding = {from, to, BL_BIND_AS_IT_IS, .budget = budget, .carrier = -1};
    if (from == to)
        return binding;
    bool *is_used = bl_arena_take(arena, (size_t)from->joint_count, sizeof *is_used);
    binding.namesakes = bl_names_match(arena, from, to);
    binding.is_used = is_used;
    if (!arena->failed) {
        binding.method = choose_method(&binding);
        mark_used(&binding, is_used);
    }
    return binding;
}

static int find_morph(const bl_binding *binding, int morph) {
    return bl_rig_find_morph(binding->to, binding->from->morphs[morph].name);
}

bool bl_binding_needs(const bl_binding *binding, bl_property property, int target) {
    const bl_rig *from = binding->from;
    if (binding->needs_no_keys || binding->method == BL_BIND_AS_IT_IS)
        return !binding->needs_no_keys;
    if (property == BL_PROPERTY_WEIGHT)
        return find_morph(binding, target) >= 0;
    const char *expression = bl_expression_of(from, property, target);
    if (expression && bl_expression_is_bound(binding->to, expression))
        return true;
    /* A generic rig has only the turns of its bones, and the travel of its hips. */
    return binding->is_used[target] &&
           (!from->is_generic || property == BL_PROPERTY_ROTATION ||
            (property == BL_PROPERTY_TRANSLATION && target == from->humanoid[BL_HUMANOID_HIPS]));
}

/**
 * Two scenes may share one door and little else, and a clip that moves only such joints needs no more in common. One
 * that moves no joint of a shared name was made for something else.
 */
static bl_binding_method method_for(const bl_binding *binding, const bl_clip *clip) {
    int shared = 0, others = 0;
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++)
        if (channel->property != BL_PROPERTY_WEIGHT)
            ++*(binding->namesakes[channel->target] >= 0 ? &shared : &others);
    if (binding->method == BL_BIND_NOTHING && !others && !bl_rig_is_humanoid(binding->from) && are_alike(binding))
        return BL_BIND_ALIKE;
    return binding->method == BL_BIND_BY_NAME && !shared ? BL_BIND_NOTHING : binding->method;
}

static const char *name_of(const bl_rig *rig, const bl_clip_channel *channel) {
    const char *expression = bl_expression_of(rig, channel->property, channel->target);
    return channel->property == BL_PROPERTY_WEIGHT ? rig->morphs[channel->target].name
           : expression                            ? expression
                                                   : rig->joints[channel->target].name;
}

static bool is_of_face(const bl_rig *rig, const bl_clip_channel *channel) {
    return channel->property == BL_PROPERTY_WEIGHT || bl_expression_of(rig, channel->property, channel->target);
}

static bool is_bound(const bl_binding *binding, bl_binding_method method, const bl_clip_channel *channel) {
    if (channel->property == BL_PROPERTY_WEIGHT)
        return find_morph(binding, channel->target) >= 0;
    if (is_of_face(binding->from, channel))
        return bl_expression_is_bound(binding->to, name_of(binding->from, channel));
    return method != BL_BIND_NOTHING && binding->is_used[channel->target];
}

/** The first required bone that `to` has no joint for, though the clip moves it in `from`; or -1. */
static int find_lost_bone(const bl_binding *binding, bl_binding_method method, const bl_clip *clip) {
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
        int joint = binding->from->humanoid[bone];
        if (joint < 0 || !bl_humanoid_is_required(bone) ||
            (method == BL_BIND_HUMANOID ? binding->to->humanoid[bone] : binding->namesakes[joint]) >= 0)
            continue;
        for (int i = 0; i < clip->channel_count; i++)
            if (clip->channels[i].property != BL_PROPERTY_WEIGHT && clip->channels[i].target == joint)
                return bone;
    }
    return -1;
}

static const char *advice(const bl_binding *binding, bl_arena *arena) {
    const bl_rig *unmapped = bl_rig_is_humanoid(binding->from) ? binding->to : binding->from;
    if (!bl_rig_is_humanoid(binding->from) && !bl_rig_is_humanoid(binding->to))
        return "Use a clip that was made for this rig. If both are humanoids, map their bones in each model's view, or "
               "as \"humanoid\" in its side file.";
    return bl_arena_print(arena,
                          "If \"%s\" is a humanoid, map its bones in the model's view, or as \"humanoid\" in its side "
                          "file.",
                          unmapped->path);
}

const char *bl_binding_judge(const bl_binding *binding, const bl_clip *clip, bl_arena *arena) {
    const bl_rig *from = binding->from, *to = binding->to;
    if (binding->method == BL_BIND_AS_IT_IS)
        return NULL;
    if (from->map_fault || to->map_fault)
        return bl_arena_copy_text(arena, to->map_fault ? to->map_fault : from->map_fault);
    bl_binding_method method = method_for(binding, clip);
    int bound = 0, of_joints = 0, lost_of_joints = 0;
    const char *lost = NULL;
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        bool is_lost = !is_bound(binding, method, channel), is_of_joint = !is_of_face(from, channel);
        if (is_lost && (is_of_joint ? lost_of_joints++ == 0 : !lost))
            lost = name_of(from, channel);
        bound += !is_lost;
        of_joints += is_of_joint;
    }
    if (method == BL_BIND_NOTHING && of_joints)
        return bl_arena_print(arena,
                              "This clip moves no joint of \"%s\", whose skeleton has too little in common with the "
                              "clip's, which has \"%.80s\". %s",
                              to->path, lost, advice(binding, arena));
    if (lost && !bound)
        return bl_arena_print(arena, "This clip changes nothing, as \"%s\" lacks all that it moves, such as \"%.80s\".",
                              to->path, lost);
    /* A rig that is only a part of the clip's, such as a pair of arms, plays right. One with joints to spare may not.
     */
    int spare = to->joint_count - count_namesakes(binding), bone = find_lost_bone(binding, method, clip);
    if (bone >= 0 && (method == BL_BIND_HUMANOID || (spare > 0 && !bl_rig_is_humanoid(to))))
        return bl_arena_print(arena, "This clip moves the bone \"%s\", and no joint of \"%s\" is known to be that. %s",
                              bl_humanoid_bones[bone], to->path, advice(binding, arena));
    bool are_humanoids = bl_rig_is_humanoid(from) && bl_rig_is_humanoid(to);
    if (!are_humanoids && 4 * lost_of_joints > of_joints && 4 * spare > to->joint_count)
        return bl_arena_print(arena, "Only a part of this clip plays, as \"%s\" lacks joints such as \"%.80s\". %s",
                              to->path, lost, advice(binding, arena));
    return NULL;
}

/** Adds the channels that need no new keys, and counts those that are lost. */
static void copy_channels(const bl_binding *binding, bl_binding_method method, const bl_clip *clip,
                          bl_clip_builder *out) {
    for (int i = 0; i < clip->channel_count; i++) {
        bl_clip_channel channel = clip->channels[i];
        bool is_weight = channel.property == BL_PROPERTY_WEIGHT;
        if (!is_bound(binding, method, &channel)) {
            /* Humanoids differ in fingers and helpers as a matter of course. */
            if (method != BL_BIND_HUMANOID || is_weight)
                bl_clip_note_unbound(out, name_of(binding->from, &channel));
        } else if (is_weight || method == BL_BIND_ALIKE) {
            channel.target = is_weight ? find_morph(binding, channel.target) : binding->namesakes[channel.target];
            bl_clip_add(out, &channel);
        }
    }
}

static void bind_channels(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch) {
    bl_binding_method method = method_for(binding, clip);
    if (method == BL_BIND_HUMANOID || method == BL_BIND_BY_NAME)
        bl_retarget(binding, clip, out, scratch);
    copy_channels(binding, method, clip, out);
    bl_expressions_carry(binding, clip, out, scratch);
}

static const bl_clip *build(bl_binding *binding, const bl_clip *clip, bl_arena *arena,
                            void (*fill)(bl_binding *, const bl_clip *, bl_clip_builder *, bl_arena *)) {
    bl_arena scratch = {.allocator = arena->allocator};
    bl_clip_builder out;
    const bl_clip *built = NULL;
    if (bl_clip_start(&out, binding->to, clip->length, arena, &scratch)) {
        out.clip.unbound_count = clip->unbound_count;
        out.clip.first_unbound = clip->first_unbound;
        fill(binding, clip, &out, &scratch);
        built = bl_clip_finish(&out);
    }
    arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return arena->failed || binding->is_over_budget ? NULL : built;
}

const bl_clip *bl_binding_apply(bl_binding *binding, const bl_clip *clip, bl_arena *arena) {
    return binding->method == BL_BIND_AS_IT_IS ? clip : build(binding, clip, arena, bind_channels);
}

const bl_clip *bl_binding_mirror(bl_binding *binding, const bl_clip *clip, bl_arena *arena) {
    return build(binding, clip, arena, bl_mirror);
}
