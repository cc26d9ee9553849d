/* Binding a clip to another rig, with rigs that came from no file. */
#include "animation/rig/binding.h"
#include "support/allocator.h"
#include "support/unit.h"

/** Hips at `height`, a head, and a joint that is no bone. Each name starts with `prefix`. */
static bl_rig *make_rig(const char *prefix, float height) {
    static const char *const names[] = {"hips", "head", "extra"};
    bl_rig *rig = bl_arena_take(scratch(), 1, sizeof *rig);
    *rig = (bl_rig){
        .joints = bl_arena_take(scratch(), 3, sizeof(bl_joint)), .joint_count = 3, .joints_by_name.arena = scratch()};
    for (int i = 0; i < 3; i++) {
        rig->joints[i] = (bl_joint){text_of("%s%s", prefix, names[i]),
                                    i - 1,
                                    i,
                                    {{0, i ? 0 : height, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                    BL_IDENTITY};
        rig->joints[i].world.m[13] = height;
        bl_table_put(&rig->joints_by_name, rig->joints[i].name, &rig->joints[i]);
    }
    bl_humanoid_detect(rig, scratch());
    rig->humanoid[BL_HUMANOID_HIPS] = 0;
    rig->humanoid[BL_HUMANOID_HEAD] = 1;
    bl_humanoid_orient(rig);
    return rig;
}

static float start_time[] = {0}, travel[] = {1, 1, 3}, nod[] = {0.6F, 0, 0, 0.8F};
static bl_clip_channel channels[] = {{BL_PROPERTY_TRANSLATION, 0, BL_KEYS_LINEAR, 3, 1, start_time, travel},
                                     {BL_PROPERTY_ROTATION, 1, BL_KEYS_LINEAR, 4, 1, start_time, nod},
                                     {BL_PROPERTY_TRANSLATION, 2, BL_KEYS_LINEAR, 3, 1, start_time, travel}};
static const bl_clip clip = {1, channels, 3};

/** From a generic humanoid to one of twice its height that faces the other way, and has a morph target "smile". */
static bl_binding retargeting(size_t budget) {
    static bl_morph smile = {"smile"};
    bl_rig *from = make_rig("a_", 1), *to = make_rig("b_", 2);
    from->is_generic = to->faces_back = true;
    bl_humanoid_orient(to);
    from->joints[2].expression = smile.name;
    to->morphs = &smile;
    to->morph_count = 1;
    to->morphs_by_name.arena = scratch();
    bl_table_put(&to->morphs_by_name, smile.name, &smile);
    return bl_binding_between(from, to, budget, scratch());
}

TEST(names_bones_as_the_constants_do) {
    assert_int_equal(bl_humanoid_find_bone("hips"), BL_HUMANOID_HIPS);
    assert_int_equal(bl_humanoid_find_bone("head"), BL_HUMANOID_HEAD);
}

TEST(needs_no_keys_for_what_the_rig_lacks) {
    bl_rig *unrelated = make_rig("b", 1);
    unrelated->humanoid[BL_HUMANOID_HIPS] = -1;
    bl_binding binding = bl_binding_between(make_rig("a_", 1), unrelated, 0, scratch());
    assert_false(bl_binding_needs(&binding, BL_PROPERTY_ROTATION, 1));
    const bl_clip *bound = bl_binding_apply(&binding, &clip, scratch());
    assert_true(bound->channel_count == 0 && bound->unbound_count == 3);
    assert_string_equal(bound->first_unbound, "a_hips");
    binding = retargeting(0);
    assert_true(bl_binding_needs(&binding, BL_PROPERTY_ROTATION, 1) &&
                bl_binding_needs(&binding, BL_PROPERTY_TRANSLATION, 2));
    assert_false(bl_binding_needs(&binding, BL_PROPERTY_TRANSLATION, 1) ||
                 bl_binding_needs(&binding, BL_PROPERTY_ROTATION, 2));
}

TEST(retargets_and_leaves_the_clip_alone) {
    bl_binding binding = retargeting(1000);
    const bl_clip *bound = bl_binding_apply(&binding, &clip, scratch());
    assert_int_equal(bound->channel_count, 3);
    const float *hips = bound->channels[0].values, *head = bound->channels[1].values;
    assert_true(hips[0] == -2 && hips[1] == 2 && hips[2] == -6);
    assert_near(head[0], -0.6, 1e-6);
    assert_near(head[3], 0.8, 1e-6);
    assert_true(bound->channels[2].property == BL_PROPERTY_WEIGHT && bound->channels[2].values[0] == 1);
    assert_true(travel[2] == 3 && nod[0] == 0.6F);
}

TEST(stops_at_its_budget) {
    bl_binding binding = retargeting(4);
    assert_null(bl_binding_apply(&binding, &clip, scratch()));
    assert_true(binding.is_over_budget);
}

static bool retarget(bl_allocator allocator, const void *context) {
    bl_arena arena = {allocator};
    bl_binding binding = *(const bl_binding *)context;
    bool is_bound = bl_binding_apply(&binding, &clip, &arena) != NULL;
    bl_arena_free(&arena);
    return is_bound;
}

TEST(survives_each_failed_allocation) {
    bl_binding binding = retargeting(1000);
    fail_each_allocation(retarget, &binding);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_bones_as_the_constants_do),     cmocka_unit_test(needs_no_keys_for_what_the_rig_lacks),
        cmocka_unit_test(retargets_and_leaves_the_clip_alone), cmocka_unit_test(stops_at_its_budget),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
