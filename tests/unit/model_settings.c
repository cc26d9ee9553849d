#include "support/corpus.h"
#include "support/documents.h"

#include <backlot/model_settings.h>

#include <cjson/cJSON.h>
#include <stdlib.h>

TEST(leaves_out_only_the_model_with_a_mistake) {
    static const fault_case cases[] = {
        {"'7':{'bounse':1}", "warning unknown-key /7/bounse", "model 7 is left out"},
        {"'7':{'Mass':1}", "warning key-case /7/Mass", "write 'mass'"},
        {"'seven':{}", "warning model-id /seven"},
        {"'7.5':{}", "warning model-id /7.5"},
        {"'4294967297':{}", "warning model-id /4294967297"},
        {"'7':[]", "warning wrong-type /7"},
        {"'7':null", "warning wrong-type /7"},
        {"'7':{'mass':'1'}", "warning wrong-type /7/mass", "without quotes"},
        {"'7':{'mass':null}", "warning wrong-type /7/mass"},
        {"'7':{'shape':'cube'}", "warning unknown-value /7/shape"},
        {"'7':{'axis':'Z'}", "warning unknown-value /7/axis"},
        {"'7':{'size':[1,2]}", "warning wrong-type /7/size"},
        {"'7':{'size':[1,0,1]}", "warning out-of-range /7/size/1"},
        {"'7':{'offset':[0,5,1,1]}", "warning wrong-type /7/offset", "decimal commas"},
        {"'7':{'friction':-1}", "warning out-of-range /7/friction"},
        {"'7':{'mass':0,'sync_error':0,'radius':0,'height':0}",
         "warning out-of-range /7/mass; warning out-of-range /7/sync_error; warning out-of-range /7/radius; "
         "warning out-of-range /7/height"},
        {"'1':{'mass':9}", "warning repeated-key /1"},
        {"'01':{'mass':9}", "warning repeated-key /01"},
    };
    static const char frame[] = "{'1':{'mass':2},@,'-3':{'offset':[-1,0,0],'bounce':0,'mass':1e-3}}";
    assert_faults("model-settings", frame, cases);
    EACH (row, cases) {
        const bl_document *document = read_as("model-settings", replaced(frame, "@", row->text));
        const bl_model_settings *settings = bl_document_model_settings(document);
        assert_string_equal(bl_document_summary(document), "2 models, 1 left out");
        assert_null(bl_model_settings_find(settings, 7));
        assert_near(bl_model_settings_find(settings, 1)->mass, 2, 0);
        assert_near(bl_model_settings_find(settings, -3)->offset[0], -1, 0);
    }
}

TEST(fills_in_defaults_and_marks_what_is_given) {
    const bl_document *document = read_as("model-settings", "{'0':{'name':'a','sync_error':1}}");
    const bl_model *model = bl_model_settings_find(bl_document_model_settings(document), 0);
    assert_int_equal(model->given, 1U << BL_MODEL_NAME | 1U << BL_MODEL_SYNC_ERROR);
    assert_true(model->shape == BL_SHAPE_MODEL && model->axis == BL_AXIS_Z);
    assert_string_equal(text_of("%g %g %g %g %g %g %g", model->friction, model->bounce, model->linear_damping,
                                model->angular_damping, model->rolling_friction, model->buoyancy, model->drag),
                        "0.5 0.3 0.1 0.3 0 0 1");
    assert_int_equal(document->json.diagnostic_count, 1);
    assert_string_equal(document->json.diagnostics[0].code, "no-catalogue");
}

TEST(loads_every_model_of_a_real_file) {
    const char *text = corpus_text("model-settings/models.json");
    const bl_model_settings *settings = bl_document_model_settings(read_file("models.json", text));
    cJSON *theirs = cJSON_Parse(text);
    int by_shape[4] = {0};
    for (const cJSON *entry = theirs->child; entry; entry = entry->next) {
        const bl_model *model = bl_model_settings_find(settings, (int)strtol(entry->string, NULL, 10));
        assert_near(model->mass, cJSON_GetObjectItemCaseSensitive(entry, "mass")->valuedouble, 0);
        by_shape[model->shape]++;
    }
    cJSON_Delete(theirs);
    assert_memory_equal(by_shape, ((int[]){85, 6, 92, 20}), sizeof by_shape);

    const bl_document *misspelled = read_file("models.json", replaced(text, "\"bounce\"", "\"bounse\""));
    assert_string_equal(bl_document_summary(misspelled), "202 models, 1 left out");
    assert_string_equal(faults_in(&misspelled->json), "warning unknown-key /321/bounse");
    const bl_diagnostic *warning = bl_diagnostics_first(&misspelled->json, BL_WARNING);
    assert_contains(warning->message, "Did you mean \"bounce\"?");
    assert_true(warning->line == 9 && warning->column == 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaves_out_only_the_model_with_a_mistake),
        cmocka_unit_test(fills_in_defaults_and_marks_what_is_given),
        cmocka_unit_test(loads_every_model_of_a_real_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
