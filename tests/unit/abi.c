/* What a program that was compiled earlier relies on. If a figure here must change, so must BL_ABI. */
#include "support/unit.h"

#include <backlot/actor_pose.h>
#include <backlot/bundle.h>
#include <backlot/combat.h>
#include <backlot/host.h>
#include <backlot/performance.h>
#include <backlot/script.h>

/* A new field goes just before BL_RESERVED, and takes its room from it. The field named is the last that ABI 1 began
 * with. */
#define LAYOUT(type, last, offset, size)                                                                               \
    { #type, offsetof(type, last), offset, sizeof(type), size }

TEST(options_keep_their_size_and_the_places_of_their_fields) {
    static const struct {
        const char *name;
        size_t offset, expected_offset, size, expected_size;
    } layouts[] = {
        LAYOUT(bl_limits, values, 72, 192),
        LAYOUT(bl_error, message, 4, 1024),
        LAYOUT(bl_document_options, allocator, 208, 288),
        LAYOUT(bl_library_options, error, 216, 288),
        LAYOUT(bl_bundle_info, seq, 160, 296),
        LAYOUT(bl_animator_options, logic_only, 32, 104),
        LAYOUT(bl_combat_options, allocator, 40, 120),
        LAYOUT(bl_play_controller_options, allocator, 16, 96),
        LAYOUT(bl_actor_poser_options, pending, 224, 296),
        LAYOUT(bl_script_options, allocator, 16, 96),
        LAYOUT(bl_link_options, error, 344, 480),
        LAYOUT(bl_link_options, branch, 352, 480),
        LAYOUT(bl_link_options, published, 360, 480),
        LAYOUT(bl_character_options, logic_only, 80, 152),
        LAYOUT(bl_host, sha256, 128, 264),
    };
    if (sizeof(void *) != 8)
        skip();
    assert_int_equal(bl_runtime_abi(), 1);
    assert_string_equal(bl_runtime_version(), BL_VERSION);
    EACH (each, layouts)
        assert_string_equal(text_of("%s %zu %zu", each->name, each->offset, each->size),
                            text_of("%s %zu %zu", each->name, each->expected_offset, each->expected_size));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(options_keep_their_size_and_the_places_of_their_fields)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
