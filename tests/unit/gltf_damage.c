/* The glTF reader, given files that are damaged, foreign or greedy, and too little memory. */
#include "support/allocator.h"
#include "support/documents.h"
#include "support/models.h"

#include <math.h>
#include <stdlib.h>

static void check_finite(const float *numbers, int count) {
    for (int i = 0; i < count; i++)
        assert_true(isfinite(numbers[i]));
}

static void check_triangle(void *context, const float corners[3][3], const char *material) {
    (void)context;
    assert_non_null(material);
    for (int i = 0; i < 3; i++)
        check_finite(corners[i], 3);
}

static bool play(shelf *files, const bl_model_file *source, int number, const bl_rig *rig) {
    const bl_clip *clip = bl_model_file_read_clip(&files->opening, &files->arena, source, number, rig);
    for (int i = 0; clip && i < clip->channel_count; i++) {
        const bl_clip_channel *channel = &clip->channels[i];
        float value[4];
        assert_in_range(channel->target, 0, (channel->width == 1 ? rig->morph_count : rig->joint_count) - 1);
        bl_clip_channel_sample(channel, 0.4 * clip->length, value);
        check_finite(value, channel->width);
    }
    return clip != NULL;
}

/** Reads all of the first file, plays it on the third too if there is one, and ends the shelf. NULL when all is well.
 */
static const char *fault_of(shelf *files) {
    const bl_model_file *model = bl_model_file_open(&files->opening, files->listings[0].path);
    const bl_model_file *rig =
        model && files->count > 2 ? bl_model_file_open(&files->opening, files->listings[2].path) : model;
    bool is_read = model && rig;
    for (int i = 0; is_read && i < model->rig.joint_count; i++) {
        assert_true(model->rig.joints[i].parent < i && bl_rig_find_joint(&model->rig, model->rig.joints[i].name) == i);
        check_finite(model->rig.joints[i].world.m, 16);
        check_finite(model->rig.joints[i].rest.rotation, 4);
        check_finite(model->most, 3);
    }
    for (int i = 0; is_read && i < model->rig.skin_count; i++) {
        const bl_skin *skin = &model->rig.skins[i];
        for (int k = 0; k < skin->joint_count; k++) {
            assert_in_range(skin->joints[k], 0, model->rig.joint_count - 1);
            if (skin->inverse_binds)
                check_finite(skin->inverse_binds[k].m, 16);
        }
    }
    for (int i = 0; is_read && i < model->clip_count; i++)
        is_read = play(files, model, i, &model->rig) && play(files, model, i, &rig->rig);
    is_read = is_read && bl_model_file_visit_triangles(&files->opening, check_triangle, NULL);
    assert_true(is_read != (files->opening.fault != NULL));
    const char *fault = is_read && !files->arena.failed ? NULL : text_of("%s", is_read ? "" : files->opening.fault);
    shelf_end(files);
    return fault;
}

static const char *fault_of_bytes(const char *path, const void *bytes, size_t size) {
    shelf files;
    shelf_start(&files, (bl_allocator){0});
    shelve(&files, path, bytes, size);
    return fault_of(&files);
}

TEST(says_what_a_foreign_file_is) {
    static const char *const cases[][3] = {
        {"a.glb", "Kaydara FBX Binary  ", "an FBX file, not glTF. Give it a name"},
        {"a.FBX", "anything", "has not been converted"},
        {"a.obj", "v 0 0 0", "OBJ file, not glTF. Import it into Blender"},
        {"a.obj", "version https://git-lfs.github.com/spec/v1", "git lfs pull"},
        {"a.png", "\x89PNG", "not a glTF file"},
        {"a.glb", "", "It is empty."},
        {"a.gltf", "{\"nodes\": []}", "JSON, but not glTF"},
        {"a.gltf", "{\"asset\": {\"version\": \"1.0\"}}", "glTF 1.0, and only glTF 2 can be read. Upgrade"},
        {"a.gltf", "{\n  \"asset\": {,", "line 2, column 13"},
    };
    EACH (item, cases)
        assert_contains(fault_of_bytes((*item)[0], (*item)[1], strlen((*item)[1])), (*item)[2]);
}

TEST(names_the_damage) {
    static const char *const cases[][3] = {
        {"'children': [1, 2]", "'children': [1, 9]", "/nodes/0/children/1 refers to something that the file does not"},
        {"'children': [1, 2]", "'children': [1, 1]", "/nodes/0/children/1 is a node that has a parent already"},
        {"'name': 'Socket'", "'children': [0]", "a node that is its own ancestor"},
        {"[0, 1, 0]", "[0, 1e39, 0]", "/nodes/0/translation must be 3 finite numbers"},
        {"'translation': [0, 1, 0]", "'scale': [3e38, 3e38, 1]", "/nodes/1 is infinitely large"},
        {"'rotation': [0, 0, 0, 1]", "'rotation': [0, 0, 0, 0]", "/nodes/2 has a rotation of length 0"},
        {"'MAT4', 'count': 1", "'MAT4', 'count': 2", "/accessors/6 runs past the end of its buffer view"},
        {"'buffer': 0,", "'buffer': 0, 'byteOffset': 1,", "/bufferViews/0 runs past the end of its buffer"},
        {"'buffer': 0,", "'buffer': 0, 'byteStride': 4,", "/accessors/1 has elements that are longer"},
        {"5126", "5124", "/accessors/0 has no componentType"},
        {"'STEP'", "'SMOOTH'", "must be LINEAR, STEP or CUBICSPLINE"},
        {"'output': 5,", "'output': 1,", "/accessors/1 has 2 values, and its key times need 6"},
        {"'output': 2", "'output': 1", "/accessors/1 is of the wrong type"},
        {"'input': 0, 'output': 2", "'output': 2", "/animations/0/samplers/1 has no \"input\""},
        {"{'bufferView': 0,", "{'bufferView': 0, 'byteOffset': 4,", "key times in /accessors/0 go backwards"},
        {"'mode': 5", "'indices': 6", "/accessors/6 is of the wrong type"},
        {"a%20b.bin", "gone.bin", "Its buffer \"gone.bin\" is missing."},
        {"a%20b.bin", "../../a%20b.bin", "is missing."},
        {"a%20b.bin", "file:///a.bin", "is outside the project"},
        {"a%20b.bin", "/m/a%20b.bin", "is outside the project"},
        {"a%20b.bin", "data:,abc", "not in base64"},
        {"a%20b.bin", "data:;base64,AAAA", "holds fewer bytes"},
        {"bin', 'byteLength': 264", "bin', 'byteLength': 300", "\"m/a b.bin\" is cut short: it has 264 of its 300"},
        {"264}], 'buffers': [{'uri': 'a%20b.bin',",
         "264, 'extensions': {'EXT_meshopt_compression': {}}}], 'buffers': [{", "has no \"buffer\""},
        {"{'POSITION': 4}", "{'POSITION': 7}, 'extensions': {'KHR_draco_mesh_compression': {}}",
         "compressed with Draco"},
    };
    shelf files;
    EACH (item, cases) {
        shelf_start_with(&files, replaced(SAMPLE_MODEL, (*item)[0], (*item)[1]));
        assert_contains(fault_of(&files), (*item)[2]);
    }
    float numbers[BL_COUNT(SAMPLE_NUMBERS)];
    memcpy(numbers, SAMPLE_NUMBERS, sizeof numbers);
    numbers[3] = NAN;
    shelf_start_with(&files, SAMPLE_MODEL);
    files.contents[1] = numbers;
    assert_contains(fault_of(&files), "/accessors/1 holds a number that is not finite");
}

TEST(a_small_file_cannot_ask_for_much) {
    shelf files;
    const char *greedy =
        replaced(SAMPLE_MODEL, "5121, 'type': 'VEC4', 'count': 4", "5121, 'type': 'VEC3', 'count': 2e9");
    shelf_start_with(&files, replaced(greedy, "'POSITION': 4", "'POSITION': 7"));
    assert_contains(fault_of(&files), "more than 256 MiB, which is the limit (max-file)");

    shelf_start_with(&files, SAMPLE_MODEL);
    files.files.limits.document = 1000;
    assert_contains(fault_of(&files), "(max-document)");

    shelf_start_with(&files, replaced(SAMPLE_MODEL, "a%20b.bin", text_of("data:;base64,%s", repeated("A", 9000))));
    files.files.limits.document = 4000;
    assert_non_null(bl_model_file_open(&files.opening, "m/a.gltf"));
    shelf_end(&files);

    shelf_start_with(&files, SAMPLE_MODEL);
    files.files.limits.joints = 2;
    assert_true(bl_model_file_visit_triangles(&files.opening, check_triangle, NULL));
    assert_contains(fault_of(&files), "It has 3 joints, and the limit is 2 (max-joints).");
}

TEST(a_file_that_is_cut_anywhere_is_refused) {
    shelf demo;
    shelf_start(&demo, (bl_allocator){0});
    shelve_demo(&demo, "models/sword.glb");
    assert_null(fault_of_bytes("a.glb", demo.contents[0], demo.listings[0].size));
    for (size_t size = 4; size < demo.listings[0].size; size += size < 40 ? 1 : 13)
        assert_contains(fault_of_bytes("a.glb", demo.contents[0], size), "It is cut short");
    const char *text = quoted(SAMPLE_MODEL);
    for (size_t size = 1; size < strlen(text); size++)
        assert_contains(fault_of_bytes("a.gltf", text, size), "Its JSON is damaged at line 1");
}

static const char AVATAR[] =
    "{'asset': {'version': '2.0'}, 'meshes': [{'primitives': [{'targets': [{}]}]}], 'nodes': [{'translation': [0, 1, "
    "0]},"
    "{'mesh': 0}], 'extensions': {'VRM': {'humanoid': {'humanBones': [{'bone': 'hips', 'node': 0}]}, "
    "'blendShapeMaster':"
    "{'blendShapeGroups': [{'presetName': 'joy', 'binds': [{'mesh': 0, 'index': 0, 'weight': 100}]}]}}}}";

static void start_with_everything(shelf *files) {
    const char *skinned = replaced(sample_vrma(), "'mesh': 0", "'mesh': 0, 'skin': 0");
    shelf_start_with(files, replaced(skinned, "'POSITION': 4", "'POSITION': 4, 'JOINTS_0': 7, 'WEIGHTS_0': 8"));
    shelve(files, "avatar.vrm", quoted(AVATAR), strlen(AVATAR));
}

static void start_like(shelf *files, const shelf *original, bl_allocator allocator) {
    shelf_start(files, allocator);
    for (int i = 0; i < original->count; i++)
        shelve(files, original->listings[i].path, original->contents[i], original->listings[i].size);
}

static void swap_each_value(const shelf *original, int file, const bl_json_value *value, int outcomes[2]) {
    static const char *const others[] = {"-1", "0", "3", "0.5", "3e38", "2147483647", "\"\"", "null", "{}", "[[]]"};
    const char *text = original->contents[file];
    EACH (other, others) {
        shelf files;
        start_like(&files, original, (bl_allocator){0});
        files.contents[file] =
            bl_arena_print(&files.arena, "%.*s%s%s", (int)value->start, text, *other, text + value->end);
        files.listings[file].size = strlen(files.contents[file]);
        outcomes[fault_of(&files) != NULL]++;
    }
    BL_JSON_EACH (item, value)
        swap_each_value(original, file, item, outcomes);
}

TEST(any_value_may_be_any_other) {
    shelf original;
    start_with_everything(&original);
    int outcomes[2] = {0};
    for (int file = 0; file < 3; file += 2) {
        bl_json json = {scratch()};
        assert_true(bl_json_read(&json, original.contents[file], original.listings[file].size, 0));
        swap_each_value(&original, file, json.root, outcomes);
    }
    assert_true(outcomes[0] > 500 && outcomes[1] > 500);
}

TEST(any_byte_may_be_any_other) {
    shelf demo;
    shelf_start(&demo, (bl_allocator){0});
    shelve_demo(&demo, "models/sword.glb");
    shelve_demo(&demo, "clips/slash.vrma");
    uint64_t seed = 3;
    int refused = 0, rounds = 400;
    for (int round = 0; round < rounds; round++) {
        int size = (int)demo.listings[round % 2].size;
        char *bytes = malloc((size_t)size);
        assert_non_null(bytes);
        memcpy(bytes, demo.contents[round % 2], (size_t)size);
        for (int i = 0; i < 3; i++)
            bytes[round % 5 ? size - 1 - choose(&seed, 4000) : choose(&seed, 20)] = (char)choose(&seed, 256);
        refused += fault_of_bytes("a.glb", bytes, (size_t)size) != NULL;
        free(bytes);
    }
    assert_in_range(refused, rounds / 10, rounds - rounds / 10);
}

static bool read_all(bl_allocator allocator, const void *original) {
    shelf files;
    start_like(&files, original, allocator);
    return fault_of(&files) == NULL;
}

TEST(survives_each_failed_allocation) {
    shelf original;
    start_with_everything(&original);
    fail_each_allocation(read_all, &original);
    shelf_start(&original, (bl_allocator){0});
    shelve_demo(&original, "models/sword.glb");
    fail_each_allocation(read_all, &original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(says_what_a_foreign_file_is),      cmocka_unit_test(names_the_damage),
        cmocka_unit_test(a_small_file_cannot_ask_for_much), cmocka_unit_test(a_file_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(any_value_may_be_any_other),       cmocka_unit_test(any_byte_may_be_any_other),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
