/* Loading bundles that are whole, cut short, damaged, and short of memory. */
#include "data/library/bundle.h"
#include "support/allocator.h"
#include "support/unit.h"

#include <backlot/bundle.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/backlot-bundle-XXXXXX";
static bl_buffer bundle;

static void save(size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bundle.bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static int make_bundle(void **state) {
    (void)state;
    const char *weapon = quoted("{'id': 'club', 'postures': [{'id': 'held', 'name': 'Held'}]}");
    size_t size = strlen(weapon);
    /* The check value of CRC-32 is that of these nine digits. */
    bl_bundled_file files[] = {
        {"a.bin", NULL, "", BL_BUNDLE_HEADER_SIZE, 9, 0xcbf43926},
        {"a.smweapon", "weapons", "", BL_BUNDLE_HEADER_SIZE + 9, size, bl_crc32(0, weapon, size)}};
    bl_buffer end = {0};
    bl_bundle_write_header(&bundle);
    bl_buffer_print(&bundle, "123456789%s", weapon);
    bl_bundle_write_end(&end, &(bl_bundle_index){"demo", "v1", 7, files, BL_COUNT(files)});
    bl_buffer_append(&bundle, end.bytes, end.size);
    bl_buffer_free(&end);
    return close(mkstemp(path));
}

static int remove_bundle(void **state) {
    (void)state;
    bl_buffer_free(&bundle);
    return unlink(path);
}

static bool load(bl_allocator allocator, const void *context) {
    (void)context;
    bl_bundle_info info;
    bl_library *library = bl_library_load_bundle(path, &(bl_library_options){.allocator = allocator}, &info);
    if (library) {
        assert_non_null(bl_library_weapon(library, "club"));
        assert_string_equal(text_of("%s %s %d", info.project, info.release, (int)info.seq), "demo v1 7");
    }
    assert_int_equal(!library, info.fault[0] != 0);
    bl_library_destroy(library);
    return !info.fault[0];
}

TEST(loads_unless_an_allocation_fails) {
    save(bundle.size);
    fail_each_allocation(load, NULL);
}

TEST(refuses_a_bundle_that_is_cut_or_changed_at_any_byte) {
    for (size_t at = 0; at < bundle.size; at++) {
        save(at);
        assert_false(load((bl_allocator){0}, NULL));
        bundle.bytes[at] ^= 0x10;
        save(bundle.size);
        assert_false(load((bl_allocator){0}, NULL));
        bundle.bytes[at] ^= 0x10;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_unless_an_allocation_fails),
        cmocka_unit_test(refuses_a_bundle_that_is_cut_or_changed_at_any_byte),
    };
    return cmocka_run_group_tests(tests, make_bundle, remove_bundle);
}
