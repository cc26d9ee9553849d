#include "animation/rig/binding.h"

#include "animation/rig/retarget.h"

bl_binding bl_binding_between(const bl_rig *from, const bl_rig *to, size_t budget) {
    bool retargets = from->is_generic && !to->is_generic && bl_rig_is_humanoid(to);
    return (bl_binding){from, to,
                        from == to  ? BL_BIND_AS_IT_IS
                        : retargets ? BL_BIND_HUMANOID
                                    : BL_BIND_BY_NAME,
                        budget};
}

static const char *name_of(const bl_rig *rig, bl_property property, int target) {
    return property == BL_PROPERTY_WEIGHT ? rig->morphs[target].name : rig->joints[target].name;
}

static int find_namesake(const bl_binding *binding, bl_property property, int target) {
    const char *name = name_of(binding->from, property, target);
    return property == BL_PROPERTY_WEIGHT ? bl_rig_find_morph(binding->to, name) : bl_rig_find_joint(binding->to, name);
}

bool bl_binding_needs(const bl_binding *binding, bl_property property, int target) {
    if (binding->method == BL_BIND_HUMANOID)
        return bl_retarget_needs(binding, property, target);
    return binding->method == BL_BIND_AS_IT_IS || find_namesake(binding, property, target) >= 0;
}

static void bind_by_name(const bl_binding *binding, const bl_clip *clip, bl_clip_builder *out) {
    for (int i = 0; i < clip->channel_count; i++) {
        bl_clip_channel channel = clip->channels[i];
        channel.target = find_namesake(binding, channel.property, channel.target);
        if (channel.target >= 0)
            bl_clip_add(out, &channel);
        else
            bl_clip_note_unbound(out, name_of(binding->from, channel.property, clip->channels[i].target));
    }
}

const bl_clip *bl_binding_apply(bl_binding *binding, const bl_clip *clip, bl_arena *arena) {
    if (binding->method == BL_BIND_AS_IT_IS)
        return clip;
    bl_arena scratch = {.allocator = arena->allocator};
    bl_clip_builder out;
    const bl_clip *bound = NULL;
    if (bl_clip_start(&out, binding->to, clip->length, arena, &scratch)) {
        if (binding->method == BL_BIND_HUMANOID)
            bl_retarget(binding, clip, &out, &scratch);
        else
            bind_by_name(binding, clip, &out);
        bound = bl_clip_finish(&out);
    }
    arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return arena->failed || binding->is_over_budget ? NULL : bound;
}
