#include "base/limits.h"
#include "data/documents/document.h"
#include "data/sheets/sheet.h"
#include "kinds/kinds.h"
#include "support/allocator.h"
#include "support/unit.h"
#include "json/patch.h"

static const char arsenal[] = "{'AXE': {'slotType': 'melee', 'damage': 2.50, 'sound': {'soundsMap': {'start': 'a'}}},"
                              " 'BOW': {'name': '=1', 'slotType': 'ranged'}}";
static const char arsenal_sheet[] = "sep=;\nkey;name;weaponSpeed;sound.soundsMap.start;sound.soundsMap.stop;ammoUse\n"
                                    "AXE;\"a\"\"b\";1.234,5;;c;2\r\nBOW;'=1;;d;e;\nNEW;é;3;f;;1\n";
static const char models[] = "{'1': {'mass': 2, 'size': [1, 2, 3]}, '02': {'mass': '3', 'size': 4}, '3': 5}";
static const char models_sheet[] =
    "id,mass,size.x,size.y,size.z,shape\n1,2,1,5,3,box\n2,3,1,1,1,\n3,1,,,,\n4,1e3,,,,\n";

static const char *no_parameter(void *context, const char *name) {
    (void)context, (void)name;
    return NULL;
}

static bl_document *read_document(const char *text, size_t size, const bl_kind *kind) {
    return bl_document_read(text, size, &(bl_document_options){"a.json", kind});
}

static bool call(const bl_document *document, bl_outcome (*run)(bl_call *), bl_json *request, bl_buffer *reply) {
    bl_reader reader = {request, bl_limits_resolve(NULL)};
    return run(&(bl_call){document, &reader, no_parameter, .reply = reply}) == BL_DONE && !reply->failed;
}

/** An import that is taken gives a valid document, to which the same sheet and its own export are no change. */
static bool check_import(const bl_document *document, const char *sheet, size_t size) {
    bl_arena arena = {0};
    bl_buffer patch = {0}, text = {0}, exported = {0};
    bl_json request = {&arena, sheet, size}, json = {&arena};
    bool is_taken = call(document, bl_sheet_replace, &request, &patch);
    assert_int_equal(is_taken, request.error_count == 0);
    if (is_taken) {
        assert_true(bl_json_read(&json, patch.bytes, patch.size, 0));
        assert_int_equal(bl_patch_apply(&document->json, &json, BL_JSON_PATCH, NULL, &text), BL_PATCH_APPLIED);
        bl_document *after = read_document(text.bytes, text.size, document->kind);
        assert_true(bl_document_is_valid(after));
        assert_true(call(after, bl_sheet_export, &(bl_json){&arena}, &exported));
        bl_json sheets[] = {{&arena, sheet, size}, {&arena, exported.bytes, exported.size}};
        EACH (again, sheets) {
            bl_buffer_clear(&patch);
            assert_true(call(after, bl_sheet_replace, again, &patch));
            assert_string_equal(patch.bytes, "[]");
        }
        bl_document_destroy(after);
    }
    bl_buffer_free(&patch);
    bl_buffer_free(&text);
    bl_buffer_free(&exported);
    bl_arena_free(&arena);
    return is_taken;
}

static void damage(const char *text, const bl_kind *kind, const char *sheet) {
    static const char bytes[] = ",;\t\"'\r\n .-=#01e~/\xff";
    bl_document *document = read_document(quoted(text), strlen(text), kind);
    size_t size = strlen(sheet);
    uint64_t seed = 6;
    int taken = 0;
    assert_true(check_import(document, sheet, size));
    for (size_t cut = 0; cut < size; cut++)
        check_import(document, sheet, cut);
    for (int i = 0; i < 4000; i++) {
        char *copy = bl_arena_copy(scratch(), sheet, size);
        for (int left = choose(&seed, 3); left >= 0; left--)
            copy[choose(&seed, (int)size)] = CHOOSE(&seed, bytes);
        taken += check_import(document, copy, size);
    }
    assert_in_range(taken, 50, 3950);
    bl_document_destroy(document);
}

TEST(a_damaged_sheet_is_refused_or_settles) {
    damage(arsenal, &bl_arsenals_kind, arsenal_sheet);
    damage(models, &bl_model_settings_kind, models_sheet);
}

static bool go_both_ways(bl_allocator allocator, const void *document) {
    bl_arena arena = {allocator};
    bl_buffer patch = {.allocator = allocator}, sheet = {.allocator = allocator};
    bool is_done = call(document, bl_sheet_replace, &(bl_json){&arena, arsenal_sheet, strlen(arsenal_sheet)}, &patch) &&
                   call(document, bl_sheet_export, &(bl_json){&arena}, &sheet);
    bl_buffer_free(&patch);
    bl_buffer_free(&sheet);
    bl_arena_free(&arena);
    return is_done;
}

TEST(survives_each_failed_allocation) {
    bl_document *document = read_document(quoted(arsenal), strlen(arsenal), NULL);
    fail_each_allocation(go_both_ways, document);
    bl_document_destroy(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_sheet_is_refused_or_settles),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
