/* What the glTF reader makes of sound files. The expected values are worked out from the specifications. */
#include "support/documents.h"
#include "support/models.h"

#include <math.h>

static const bl_model_file *open_model(shelf *files, int file) {
    const bl_model_file *model = bl_model_file_open(&files->opening, files->listings[file].path);
    if (!model)
        fail_msg("%s", files->opening.fault);
    return model;
}

static const bl_clip *clip_on(shelf *files, int source, int rig) {
    const bl_clip *clip = bl_model_file_read_clip(&files->opening, &files->arena, open_model(files, source), 0,
                                                  &open_model(files, rig)->rig);
    if (!clip)
        fail_msg("%s", files->opening.fault);
    return clip;
}

static void shelve_json(shelf *files, const char *path, const char *json) {
    shelve(files, path, quoted(json), strlen(json));
}

static const char *spelled(const float *numbers, int count) {
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = text_of("%s%s%g", text, i ? " " : "", round(numbers[i] * 1e4) / 1e4 + 0);
    return text;
}

static const char *value_of(const bl_clip *clip, bl_property property, int target, double time) {
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        float value[4];
        bl_clip_channel_sample(channel, time, value);
        if (channel->property == property && channel->target == target)
            return spelled(value, channel->width);
    }
    return "none";
}

static void spell_triangle(void *out, const float corners[3][3], const char *material) {
    bl_buffer_print(out, "%s(%s, %s, %s)", material, spelled(corners[0], 3), spelled(corners[1], 3),
                    spelled(corners[2], 3));
}

static const char *triangles_of(shelf *files) {
    bl_buffer out = {0};
    if (!bl_model_file_visit_triangles(&files->opening, spell_triangle, &out))
        fail_msg("%s", files->opening.fault);
    shelf_end(files);
    return take_text(&out);
}

TEST(lists_joints_morphs_and_clips) {
    shelf files;
    shelf_start_with(&files, SAMPLE_MODEL);
    const bl_model_file *model = open_model(&files, 0);
    assert_int_equal(model->rig.joint_count, 3);
    assert_int_equal(bl_rig_find_joint(&model->rig, "Socket"), 2);
    assert_int_equal(bl_rig_find_joint(&model->rig, "Skin"), -1);
    assert_int_equal(bl_rig_find_joint(&model->rig, "arm"), -1);
    assert_string_equal(spelled(model->rig.joints[1].rest.rotation, 4), "0 0 0.7071 0.7071");
    assert_string_equal(spelled(model->rig.joints[1].rest.scale, 3), "2 2 2");
    assert_string_equal(spelled(model->rig.joints[1].world.m, 16), "0 2 0 0 -2 0 0 0 0 0 2 0 1 1 0 1");
    assert_int_equal(bl_rig_find_morph(&model->rig, "Skin.1"), 1);
    assert_near(model->rig.morphs[bl_rig_find_morph(&model->rig, "smile")].rest, 0.25, 0);
    assert_int_equal(model->rig.humanoid[BL_HUMANOID_HIPS], -1);
    assert_near(model->clips[0].length, 2, 0);
    static const struct {
        const char *fragment;
        int clip;
    } cases[] = {{NULL, 0},          {"", 0},   {"1", 0},   {"01", 1},
                 {"animation_1", 1}, {"2", -1}, {"-1", -1}, {"4294967296", -1}};
    EACH (item, cases)
        assert_int_equal(bl_model_file_find_clip(model, item->fragment), item->clip);
    shelf_end(&files);
}

TEST(samples_the_three_interpolations) {
    shelf files;
    shelf_start_with(&files, SAMPLE_MODEL);
    const bl_clip *clip = clip_on(&files, 0, 0);
    assert_int_equal(clip->channel_count, 6);
    assert_string_equal(value_of(clip, BL_PROPERTY_TRANSLATION, 0, 0.5), "0.5 1 1.5");
    assert_string_equal(value_of(clip, BL_PROPERTY_TRANSLATION, 0, -1), "0 0 0");
    assert_string_equal(value_of(clip, BL_PROPERTY_TRANSLATION, 0, 9), "2 4 6");
    /* 22.5 degrees, the short way round. A plain lerp would give 0.1874. */
    assert_string_equal(value_of(clip, BL_PROPERTY_ROTATION, 0, 0.5), "0 0.1951 0 0.9808");
    assert_string_equal(value_of(clip, BL_PROPERTY_SCALE, 1, 1.999), "0 0 0");
    assert_string_equal(value_of(clip, BL_PROPERTY_SCALE, 1, 2), "2 4 6");
    assert_string_equal(value_of(clip, BL_PROPERTY_TRANSLATION, 1, 0.5), "0.4375 -0.1875 0");
    assert_string_equal(value_of(clip, BL_PROPERTY_WEIGHT, 0, 0.5), "0.25");
    assert_string_equal(value_of(clip, BL_PROPERTY_WEIGHT, 1, 0.5), "0.875");
    shelf_end(&files);
}

TEST(binds_another_file_by_name) {
    shelf files;
    shelf_start_with(&files, SAMPLE_MODEL);
    shelve_json(&files, "rig.gltf", "{'asset': {'version': '2.0'}, 'nodes': [{'name': 'Other'}, {'name': 'Root'}]}");
    const bl_clip *clip = clip_on(&files, 0, 2);
    /* "Root" rests 1 lower here. */
    assert_string_equal(value_of(clip, BL_PROPERTY_TRANSLATION, 1, 1), "1 1 3");
    assert_int_equal(clip->channel_count, 2);
    assert_int_equal(clip->unbound_count, 4);
    assert_string_equal(clip->first_unbound, "smile");
    shelf_end(&files);
}

static const char *triangle_model(const char *accessor, const char *view, const char *uri, int size) {
    return text_of("{'asset': {'version': '2.0'}, 'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes':"
                   "{'POSITION': 0}}]}], 'accessors': [{'type': 'VEC3', 'count': 3, %s}], 'bufferViews': [{'buffer': 0,"
                   "%s}], 'buffers': [{'uri': '%s', 'byteLength': %d}]}",
                   accessor, view, uri, size);
}

TEST(reads_every_component_type) {
    static const uint8_t bytes[36] = {0x00, 0x80, 0xff, 0x7f, 0x01, 0x00, 0x00, 0x00};
    static const char *const cases[][2] = {
        {"5120", "(0 -128 -1, 0 0 0"},
        {"5120, 'normalized': true", "(0 -1 -0.0079, 0 0 0"},
        {"5121", "(0 128 255, 0 0 0"},
        {"5121, 'normalized': true", "(0 0.502 1, 0 0 0"},
        {"5122", "(-32768 32767 1, 0 0 0"},
        {"5122, 'normalized': true", "(-1 1 0, 0 0 0"},
        {"5123", "(32768 32767 1, 0 0 0"},
        {"5123, 'normalized': true", "(0.5 0.5 0, 0 0 0"},
        {"5125", "(2.14745e+09 1 0, 0 0 0"},
        {"5121, 'sparse': {'count': 1, 'indices': {'bufferView': 0, 'byteOffset': 4, 'componentType': 5125},"
         "'values': {'bufferView': 0, 'byteOffset': 2}}",
         "(0 128 255, 255 127 1, 0 0 0)"},
    };
    EACH (item, cases) {
        shelf files;
        shelf_start_with(&files, triangle_model(text_of("'bufferView': 0, 'componentType': %s", (*item)[0]),
                                                "'byteLength': 36, 'byteStride': 12", "../data/b.bin", 36));
        shelve(&files, "data/b.bin", bytes, sizeof bytes);
        assert_contains(triangles_of(&files), (*item)[1]);
    }
}

TEST(reads_any_part_of_a_data_uri) {
    /* The bytes 1 to 11, 255 and 255. Some exporters escape the slashes. */
    static const char *const uris[] = {"data:application/octet-stream;base64,AQIDBAUGBwgJCgv//w==",
                                       "data:application\\/gltf-buffer;base64,AQIDBAUGBwgJCgv\\/\\/w"};
    static const char *const expected[] = {"(1 2 3, 4 5 6, 7 8 9)", "(2 3 4, 5 6 7, 8 9 10)", "(3 4 5, 6 7 8, 9 10 11)",
                                           "(4 5 6, 7 8 9, 10 11 255)", "(5 6 7, 8 9 10, 11 255 255)"};
    EACH (uri, uris) {
        for (int offset = 0; offset < BL_COUNT(expected); offset++) {
            shelf files;
            shelf_start_with(&files, triangle_model("'bufferView': 0, 'componentType': 5121",
                                                    text_of("'byteLength': 9, 'byteOffset': %d", offset), *uri, 13));
            assert_string_equal(triangles_of(&files), expected[offset]);
        }
    }
}

TEST(gives_triangles_in_the_scenes_space) {
    static const char *const cases[][3] = {
        {"'mode': 5", "'mode': 5", "GLASS(0 0 0, 1 0 0, 0 1 0)GLASS(1 0 0, 1 1 0, 0 1 0)"},
        {"'mode': 5, 'material': 0", "'mode': 6", "(0 0 0, 1 0 0, 0 1 0)(0 0 0, 0 1 0, 1 1 0)"},
        {"'mode': 5", "'mode': 1", ""},
        {"'nodes': [0, 3]", "'nodes': [0]", ""},
        {"'scale': [1, 1, 1]", "'scale': [-2, 1, 1]", "GLASS(0 0 0, 0 1 0, -2 0 0)GLASS(-2 0 0, 0 1 0, -2 1 0)"},
    };
    shelf files;
    EACH (item, cases) {
        shelf_start_with(&files, replaced(SAMPLE_MODEL, (*item)[0], (*item)[1]));
        assert_string_equal(triangles_of(&files), (*item)[2]);
    }
    const char *skinned = replaced(SAMPLE_MODEL, "'mesh': 0", "'mesh': 0, 'skin': 0, 'translation': [9, 9, 9]");
    shelf_start_with(&files, replaced(skinned, "'POSITION': 4", "'POSITION': 4, 'JOINTS_0': 7, 'WEIGHTS_0': 8"));
    assert_string_equal(spelled(open_model(&files, 0)->most, 3), "1 2 -3");
    assert_contains(triangles_of(&files), "GLASS(0 1 -3, ");
}

static void add_volume(void *sum, const float corners[3][3], const char *material) {
    const float *a = corners[0], *b = corners[1], *c = corners[2];
    for (int i = 0; i < 3 && strcmp(material, "METAL_BARREL") == 0; i++)
        *(double *)sum += a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]) / 6;
}

TEST(the_demos_barrel_encloses_a_barrels_volume) {
    shelf files;
    shelf_start(&files, (bl_allocator){0});
    shelve_demo(&files, "models/barrel.glb");
    double volume = 0;
    assert_true(bl_model_file_visit_triangles(&files.opening, add_volume, &volume));
    assert_near(volume, 3.1416 * 0.286 * 0.286 * 0.87, 0.005);
    shelf_end(&files);
}

TEST(reads_only_part_of_a_file_and_in_few_steps) {
    shelf files;
    shelf_start(&files, (bl_allocator){0});
    shelve_demo(&files, "models/mannequin.glb");
    const bl_model_file *model = open_model(&files, 0);
    assert_true(files.bytes_read < files.listings[0].size * 2 / 3);
    files.reads = 0;
    assert_int_equal(bl_model_file_read_clip(&files.opening, &files.arena, model, 1, &model->rig)->channel_count, 53);
    assert_in_range(files.reads, 1, 4);
    shelf_end(&files);
}

static const char *avatar(const char *extension) {
    return text_of(
        "{'asset': {'version': '2.0'}, 'extensions': {%s}, 'meshes': [{'primitives': [{'targets': [{}, {}]}]}],"
        "'nodes': [{'scale': [0.1, 0.1, 0.1], 'children': [1]}, {'translation': [0, 20, 0]}, {'mesh': 0}]}",
        extension);
}

TEST(retargets_to_a_vrm_0_of_twice_the_height) {
    shelf files;
    shelf_start_with(&files, sample_vrma());
    shelve_json(&files, "old.vrm",
                avatar("'VRM': {'humanoid': {'humanBones': [{'bone': 'hips', 'node': 1}, {'bone': 'jaw', 'node': -1}]},"
                       "'blendShapeMaster': {'blendShapeGroups': [{'name': 'Joy', 'presetName': 'joy', 'binds':"
                       "[{'mesh': 0, 'index': 1, 'weight': 50}, {'mesh': 0, 'index': 7}]}]}}"));
    const bl_clip *clip = clip_on(&files, 0, 2);
    assert_string_equal(value_of(clip, BL_PROPERTY_TRANSLATION, 1, 1), "-20 40 -60");
    assert_string_equal(value_of(clip, BL_PROPERTY_ROTATION, 1, 0.5), "0 0.1951 0 0.9808");
    assert_string_equal(value_of(clip, BL_PROPERTY_WEIGHT, 1, 1), "0.375");
    assert_int_equal(clip->channel_count, 3);
    shelf_end(&files);
}

TEST(expressions_that_share_a_morph_target_add_up) {
    shelf files;
    const char *two = replaced(sample_vrma(), "'happy': {'node': 1}", "'happy': {'node': 1}, 'aa': {'node': 2}");
    shelf_start_with(&files,
                     replaced(two, "'target': {'path': 'pointer'}", "'target': {'node': 2, 'path': 'translation'}"));
    shelve_json(&files, "new.vrm",
                avatar("'VRMC_vrm': {'humanoid': {'humanBones': {'hips': {'node': 1}}}, 'expressions': {'preset': {"
                       "'happy': {'isBinary': true, 'morphTargetBinds': [{'node': 2, 'index': 0, 'weight': 0.5}]},"
                       "'aa': {'morphTargetBinds': [{'node': 2, 'index': 0, 'weight': 0.2}]}}}}"));
    const bl_clip *clip = clip_on(&files, 0, 2);
    assert_string_equal(value_of(clip, BL_PROPERTY_WEIGHT, 0, 0.5), "0.1");
    assert_string_equal(value_of(clip, BL_PROPERTY_WEIGHT, 0, 1.5), "0.7");
    assert_string_equal(value_of(clip, BL_PROPERTY_TRANSLATION, 1, 1), "20 40 60");
    shelf_end(&files);
}

TEST(a_vrma_moves_a_mixamo_rig_as_its_own_clip_does) {
    shelf files;
    shelf_start(&files, (bl_allocator){0});
    shelve_demo(&files, "models/mannequin.glb");
    shelve_demo(&files, "clips/slash.vrma");
    const bl_model_file *model = open_model(&files, 0);
    const bl_clip *carried = clip_on(&files, 1, 0);
    const bl_clip *own = bl_model_file_read_clip(&files.opening, &files.arena, model,
                                                 bl_model_file_find_clip(model, "slash"), &model->rig);
    assert_int_equal(carried->channel_count, 53);
    for (int i = 0; i < carried->channel_count; i++) {
        float a[4] = {0}, b[4] = {0};
        bl_clip_channel_sample(&carried->channels[i], 0.37, a);
        for (const bl_clip_channel *same = own->channels; same < own->channels + own->channel_count; same++)
            if (same->target == carried->channels[i].target && same->property == carried->channels[i].property)
                bl_clip_channel_sample(same, 0.37, b);
        float sign = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0 ? -1 : 1;
        for (int k = 0; k < 4; k++)
            assert_near(a[k], sign * b[k], 1e-5);
    }
    shelf_end(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_joints_morphs_and_clips),
        cmocka_unit_test(samples_the_three_interpolations),
        cmocka_unit_test(binds_another_file_by_name),
        cmocka_unit_test(reads_every_component_type),
        cmocka_unit_test(reads_any_part_of_a_data_uri),
        cmocka_unit_test(gives_triangles_in_the_scenes_space),
        cmocka_unit_test(the_demos_barrel_encloses_a_barrels_volume),
        cmocka_unit_test(reads_only_part_of_a_file_and_in_few_steps),
        cmocka_unit_test(retargets_to_a_vrm_0_of_twice_the_height),
        cmocka_unit_test(expressions_that_share_a_morph_target_add_up),
        cmocka_unit_test(a_vrma_moves_a_mixamo_rig_as_its_own_clip_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
