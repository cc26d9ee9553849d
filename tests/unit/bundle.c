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

static bl_status check(bl_library *library, const bl_bundle_info *info, const bl_error *error) {
    assert_int_equal(!library, error->status != BL_STATUS_OK && error->message[0]);
    if (library) {
        bl_buffer bytes = {0};
        assert_non_null(bl_library_weapon(library, "club"));
        assert_string_equal(text_of("%s %s %d", info->project, info->release, (int)info->seq), "demo v1 7");
        assert_int_equal(bl_library_read_file(library, bl_library_path_at(library, 0), &bytes, NULL), BL_STATUS_OK);
        assert_int_equal(bl_library_read_file(library, "b.bin", &bytes, NULL), BL_STATUS_NOT_FOUND);
        assert_string_equal(take_text(&bytes), "123456789");
    }
    bl_library_destroy(library);
    return error->status;
}

static bl_status load_from(bool is_file, size_t size, bl_allocator allocator) {
    bl_bundle_info info;
    bl_error error = {0};
    bl_library_options options = {.allocator = allocator, .error = &error};
    save(size);
    return check(is_file ? bl_library_load_bundle(path, &options, &info)
                         : bl_library_read_bundle(bundle.bytes, size, &options, &info),
                 &info, &error);
}

static bool load(bl_allocator allocator, const void *is_file) {
    bl_status status = load_from(is_file, bundle.size, allocator);
    assert_true(status == BL_STATUS_OK || status == BL_STATUS_NO_MEMORY);
    return status == BL_STATUS_OK;
}

TEST(loads_unless_an_allocation_fails) {
    fail_each_allocation(load, NULL);
    fail_each_allocation(load, path);
}

TEST(refuses_a_bundle_that_is_cut_or_changed_at_any_byte) {
    for (size_t i = 0; i < bundle.size * 2; i++) {
        size_t at = i / 2;
        bool is_in_version = at >= 8 && at < BL_BUNDLE_HEADER_SIZE;
        assert_int_equal(load_from(i % 2, at, (bl_allocator){0}), BL_STATUS_DAMAGED);
        bundle.bytes[at] ^= 0x10;
        assert_int_equal(load_from(i % 2, bundle.size, (bl_allocator){0}),
                         is_in_version ? BL_STATUS_TOO_NEW : BL_STATUS_DAMAGED);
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
