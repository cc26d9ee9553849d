#include "base/maths.h"
#include "support/allocator.h"
#include "support/stage.h"

#include <math.h>

#define BOX(max, surface) "{'min':[0,0,0],'max':" max ",'surface':'" surface "'}"

/* Its hull has the volume 1 × 2 × 3 / 6, and its bounds six times that. */
static const float tetrahedron[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 1, 0, 0, 0, 0, 3};

/** Model 1 has these settings and this catalogue entry. */
static const bl_document *catalogued(const char *settings, const char *entry) {
    return STAGE(
        stage_text("models.json",
                   text_of("{'1':{%s},'8':{'shape':'sphere','radius':1},'9':{'shape':'sphere','radius':1}}", settings)),
        stage_text("models.backlot.json", text_of("{'schemaVersion':'1.0','catalogue':{'1':{%s}}}", entry)));
}

static const bl_model *find(const bl_document *document, int id) {
    return bl_model_settings_find(bl_document_model_settings(document), id);
}

static const bl_model *model_of(const char *settings, const char *entry) {
    const bl_document *document = catalogued(settings, entry);
    assert_string_equal(faults_in(&document->json), "");
    assert_string_equal(faults_in(&document->side), "");
    return find(document, 1);
}

static const char *vector(const double *xyz) {
    return text_of("%g %g %g", xyz[0], xyz[1], xyz[2]);
}

TEST(each_surface_has_its_material_s_density_friction_and_bounce) {
    static const struct {
        const char *surfaces, *material;
        double density, friction, bounce;
    } rows[] = {
        {"DEFAULT GRASS_SHORT_LUSH nonsense ", "Unknown", 80, 0.5, 0.3},
        {"THICK_METAL_PLATE LAMP_POST METAL_BARREL CONTAINER CAR ", "Metal", 100, 1.01, 0.2},
        {"WOOD_CRATES WOOD_SOLID DOOR WOOD_PICKET_FENCE WOOD_BENCH ", "Wood", 50, 1.25, 0.3},
        {"GLASS GLASS_WINDOWS_LARGE GLASS_WINDOWS_SMALL UNBREAKABLE_GLASS ", "Glass", 300, 0.61, 0.2},
        {"PLASTIC PLASTICBARRIER PLASTIC_CONE PLASTIC_DUMPSTER ", "Plastic", 70, 0.8, 0.35},
        {"RUBBER WHEELBASE ", "Rubber", 150, 1.8, 0.5},
        {"CARDBOARDBOX ", "Cardboard", 15, 1.25, 0.05},
        {"TRANSPARENT_CLOTH CARPET STAIRSCARPET BIN_BAG ", "Cloth", 30, 1.8, 0.03},
        {"ROCK_DRY FLOORCONCRETE TARMAC PAVEMENT GRAVEL ", "Stone", 1500, 1.25, 0.1},
        {"HEDGE VEGETATION FLOWERBED CORNFIELD HAY_BALE ", "Plant", 50, 1.8, 0.05},
    };
    EACH (row, rows) {
        for (const char *at = row->surfaces, *end; (end = strchr(at, ' ')) != NULL; at = end + 1) {
            const bl_model *model = model_of("", text_of("'boxes':[" BOX("[1,1,2]", "%.*s") "]", (int)(end - at), at));
            assert_string_equal(model->material->name, row->material);
            assert_near(model->mass, 2 * row->density, 1e-9);
            assert_true(model->friction == row->friction && model->bounce == row->bounce);
            assert_int_equal(bl_model_source(model, BL_MODEL_FRICTION),
                             row == rows ? BL_FROM_DEFAULT : BL_FROM_ESTIMATE);
        }
    }
}

TEST(the_material_is_that_of_the_most_area_summed_by_material) {
    /* Two woods of 6 m² each, against 10 m² of glass. */
    static const char parts[] =
        "'boxes':[" BOX("[1,1,2]", "GLASS") "," BOX("[1,1,1]", "DOOR") "," BOX("[1,1,1]", "WOOD_SOLID") "]";
    assert_string_equal(model_of("", parts)->material->name, "Wood");
    assert_string_equal(model_of("", replaced(parts, "DOOR", "CAR"))->material->name, "Glass");
    assert_string_equal(model_of("", replaced(replaced(parts, "DOOR", "x"), "WOOD_SOLID", "y"))->material->name,
                        "Unknown");
    /* A sphere has 4π = 12.57 m², and the triangles 12.5 and 13. */
    assert_string_equal(model_of("", text_of("%s,'spheres':[{'radius':1,'surface':'RUBBER'}]", parts))->material->name,
                        "Rubber");
    static const char mixed[] = "'spheres':[{'radius':1,'surface':'RUBBER'}],"
                                "'triangles':[{'a':[0,0,0],'b':[5,0,0],'c':[0,3,4],'surface':'HEDGE'}]";
    assert_string_equal(model_of("", mixed)->material->name, "Rubber");
    assert_string_equal(model_of("", replaced(mixed, "[5,", "[5.2,"))->material->name, "Plant");
}

TEST(sizes_that_are_left_out_come_from_the_bounds) {
    static const char entry[] = "'boxes':[{'min':[-1,0,1],'max':[0,2,7]}]";
    const bl_model *sphere = model_of("'shape':'sphere'", entry), *box = model_of("'shape':'box'", entry);
    assert_near(sphere->radius, (1 + 2 + 6) / 6.0, 0);
    assert_near(sphere->mass, 80 * 4 * BL_PI / 3 * 1.5 * 1.5 * 1.5, 1e-9);
    assert_string_equal(vector(sphere->offset), "-0.5 1 4");
    assert_string_equal(vector(box->size), "1 2 6");
    assert_near(box->mass, 80 * 12, 1e-9);
    static const struct {
        const char *settings;
        double radius, height;
    } cylinders[] = {{"", 0.75, 6},
                     {",'axis':'x'", 2, 1},
                     {",'axis':'y'", 1.75, 2},
                     {",'radius':0.1", 0.1, 6},
                     {",'height':3", 0.75, 3}};
    EACH (row, cylinders) {
        const bl_model *model = model_of(text_of("'shape':'cylinder'%s", row->settings), entry);
        assert_true(model->radius == row->radius && model->height == row->height);
        assert_near(model->mass, 80 * BL_PI * row->radius * row->radius * row->height, 1e-9);
    }
    box = model_of("'shape':'box','size':[1,1,1],'offset':[0,0,0],'bounce':0", entry);
    assert_true(box->mass == 80 && box->offset[2] == 0 && box->bounce == 0);
}

TEST(a_hull_is_weighed_unless_spheres_and_boxes_have_less) {
    static const char ell[] = "'boxes':[" BOX("[1,1,4]", "LAMP_POST") ",{'min':[1,0,3],'max':[3,1,4]}]";
    assert_near(model_of("", ell)->mass, 100 * (4 + 2), 1e-9);
    /* With a triangle among them the parts don't count. The hull adds a wedge of 2 × 3 / 2. */
    assert_near(model_of("", text_of("%s,'triangles':[{'a':[0,0,0],'b':[1,0,0],'c':[0,1,0]}]", ell))->volume, 9, 1e-9);
    assert_near(model_of("", "'boxes':[" BOX("[1,1,2]", "CAR") "," BOX("[1,1,1]", "CAR") "]")->volume, 2, 1e-9);
    assert_near(model_of("", "'spheres':[{'radius':2}]")->volume, 32 * BL_PI / 3, 1e-9);
    assert_near(model_of("", "'spheres':[{'radius':1},{'radius':1,'centre':[0,0,9]}]")->volume, 8 * BL_PI / 3, 1e-9);
    /* A capsule, to within 0.3%. */
    assert_near(model_of("", "'spheres':[{'radius':1},{'radius':1,'centre':[0.5,0,0]}]")->volume,
                4 * BL_PI / 3 + BL_PI / 2, 0.017);
}

TEST(only_an_estimate_stops_at_50_grams_and_50_tonnes) {
    assert_near(model_of("", "'spheres':[{'radius':0.01}]")->mass, 0.05, 0);
    assert_near(
        model_of("", "'triangles':[{'a':[0,0,0],'b':[1,0,0],'c':[0,1,0]},{'a':[1,1,0],'b':[1,0,0],'c':[0,1,0]}]")->mass,
        0.05, 0);
    assert_near(model_of("", "'spheres':[{'radius':100}]")->mass, 50000, 0);
    assert_near(model_of("'mass':0.001", "'spheres':[{'radius':1}]")->mass, 0.001, 0);
    assert_near(model_of("'mass':1e6", "'spheres':[{'radius':1}]")->mass, 1e6, 0);
}

TEST(a_script_s_mass_wins_unless_it_is_0) {
    const bl_model *model = model_of("'mass':3", "'spheres':[{'radius':1}]");
    bl_model kept = bl_model_with_mass(model, 0), heavy = bl_model_with_mass(model, 1e5);
    assert_true(kept.mass == 3 && bl_model_source(&kept, BL_MODEL_MASS) == BL_FROM_FILE);
    assert_true(heavy.mass == 1e5 && bl_model_source(&heavy, BL_MODEL_MASS) == BL_FROM_SCRIPT);
}

TEST(a_contact_with_the_map_has_the_root_of_the_product) {
    assert_near(bl_combined_friction(1.8, BL_MAP_FRICTION), 0.6, 1e-12);
    assert_near(bl_combined_friction(1.0, BL_MAP_FRICTION), 0.45, 0.005);
}

TEST(a_model_that_the_catalogue_lacks_needs_every_size) {
    static const fault_case cases[] = {
        {"'mass':1", "warning no-geometry /2"},
        {"'shape':'model'", "warning no-geometry /2/shape"},
        {"'shape':'sphere'", "warning no-geometry /2", "radius"},
        {"'shape':'box'", "warning no-geometry /2", "size"},
        {"'shape':'cylinder','radius':1", "warning no-geometry /2", "height"},
        {"'shape':'box','size':[1,2,0.5]", ""},
    };
    EACH (row, cases) {
        bl_file file = stage_text("models.json", text_of("{'2':{%s}}", row->text));
        const bl_document *document = STAGE(file, stage_text("models.backlot.json", "{'catalogue':{}}"));
        assert_string_equal(faults_in(&document->json), row->faults);
        assert_contains(messages_in(&document->json), row->message ? row->message : "");
        assert_true(*row->faults ? !find(document, 2) : find(document, 2)->mass == 80);
        document = STAGE(file);
        assert_true(find(document, 2) && document->json.diagnostic_count == 1);
        assert_string_equal(document->json.diagnostics[0].code, "no-catalogue");
    }
}

TEST(a_model_that_is_left_out_or_unlisted_comes_from_the_catalogue) {
    const bl_model *model = find(catalogued("'mass':7,'bounse':1", "'boxes':[" BOX("[1,1,1]", "DOOR") "]"), 1);
    assert_true(model->status == BL_MODEL_LEFT_OUT && model->mass == 50 && model->given == 0);
    const bl_document *document =
        STAGE(stage_text("models.json", "{'1':{'shape':'sphere','radius':1,'sync_error':0.03}}"),
              stage_text("models.backlot.json", "{'sync_error':0.25,'surfaces':{'Oak':'Wood'},"
                                                "'catalogue':{'-5':{'boxes':[" BOX("[1,1,1]", "Oak") "]}}}"));
    model = find(document, -5);
    assert_true(model->status == BL_MODEL_UNLISTED && model->mass == 50 && model->sync_error == 0.25);
    assert_near(find(document, 1)->sync_error, 0.03, 0);
    assert_string_equal(
        ask(document, "defaults", NULL, NULL, NULL).text,
        quoted(text_of(
            "{'friction':{'value':0.5,'source':'default'},'bounce':{'value':0.3,'source':'default'},"
            "'linear_damping':{'value':0.1,'source':'default'},'angular_damping':{'value':0.3,'source':'default'},"
            "'rolling_friction':{'value':0,'source':'default'},'buoyancy':{'value':0,'source':'default'},"
            "'drag':{'value':1,'source':'default'},'sync_error':{'value':0.25,'source':'default'},"
            "'map_friction':{'value':%.17g,'source':'default'}}",
            sqrt(0.1))));
}

TEST(a_model_file_is_found_by_the_catalogue_its_id_or_its_name) {
    const bl_document *document = STAGE(
        stage_text("a/models.json", "{'1':{'bounce':1},'2':{'bounce':1},'3':{'name':'rock'},'5':{'name':'rock'}}"),
        stage_text("a/models.backlot.json", "{'catalogue':{'1':{'file':'m/crate.glb'}}}"),
        stage_mesh("m/crate.glb", "WOOD_CRATES", tetrahedron, 3), stage_mesh("m/2.glb", "CAR", tetrahedron, 3),
        stage_mesh("m/rock.glb", "ROCK_DRY", tetrahedron, 3), stage_mesh("m/-4.glb", "GLASS", tetrahedron, 3),
        stage_mesh("5.glb", "RUBBER", tetrahedron, 3), stage_text("6.glb", "not a model"), stage_text("7.png", ""));
    assert_string_equal(faults_in(&document->json), "");
    static const double masses[][2] = {{1, 50}, {2, 100}, {3, 1500}, {-4, 300}, {5, 150}};
    for (int i = 0; i < BL_COUNT(masses); i++)
        assert_near(find(document, (int)masses[i][0])->mass, masses[i][1], 1e-9);
    assert_int_equal(bl_document_model_settings(document)->model_count, 5);
    assert_string_equal(find(document, 1)->geometry->file, "m/crate.glb");
    assert_string_equal(vector(find(document, 1)->geometry->max), "1 2 3");
}

TEST(with_nothing_to_measure_hulls_the_bounds_are_weighed_and_a_warning_says_so) {
    bl_library *empty = bl_library_create(NULL);
    bl_library *library = bl_library_change(
        empty, (bl_file[]){stage_text("m.json", "{'1':{'bounce':1}}"), stage_mesh("1.glb", "CAR", tetrahedron, 3)}, 2);
    const bl_document *document = bl_library_document(library, "m.json");
    assert_near(find(document, 1)->mass, 600, 1e-9);
    assert_string_equal(faults_in(&document->json), "warning no-hull");
    bl_library_destroy(library);
    bl_library_destroy(empty);
}

TEST(checks_the_catalogue) {
    static const fault_case cases[] = {
        {"'file':'none.glb'", "warning missing-file /catalogue/1/file"},
        {"'file':'models.json'", "warning unusable-file /catalogue/1/file"},
        {"'spheres':[{'radius':0}]", "error out-of-range /catalogue/1/spheres/0/radius"},
        {"'spheres':[{'radius':1e300}]", "error out-of-range /catalogue/1/spheres/0/radius"},
        {"'boxes':[{'min':[0,0,0]}]", "error missing /catalogue/1/boxes/0"},
        {"'spheres':[{'radius':1,'surface':'LAMP_PSOT'}]", "", "LAMP_POST"},
        {"},'one':{", "error model-id /catalogue/one"},
    };
    EACH (row, cases) {
        const bl_document *document = catalogued("'shape':'sphere','radius':1", row->text);
        assert_string_equal(faults_in(&document->side), row->faults);
        assert_contains(messages_in(&document->side), row->message ? row->message : "");
        assert_near(find(document, 1)->radius, 1, 0);
    }
}

TEST(given_values_need_no_catalogue) {
    const bl_document *document =
        STAGE(stage_text("models.json", "{'7':{'shape':'sphere','radius':0.11,'mass':0.43,'friction':1.2,'bounce':0.7,"
                                        "'linear_damping':0.2,'angular_damping':0.04,'rolling_friction':0.25,"
                                        "'buoyancy':6,'sync_error':0.02},"
                                        "'8':{'shape':'box','size':[0.7,0.6,0.5],'mass':18}}"),
              stage_text("models.backlot.json", "{'catalogue':{}}"));
    const bl_model *ball = find(document, 7), *crate = find(document, 8);
    assert_int_equal(document->json.diagnostic_count, 0);
    assert_string_equal(text_of("%g %g %g %g %g %g %g %g %g", ball->radius, ball->mass, ball->friction, ball->bounce,
                                ball->linear_damping, ball->angular_damping, ball->rolling_friction, ball->buoyancy,
                                ball->sync_error),
                        "0.11 0.43 1.2 0.7 0.2 0.04 0.25 6 0.02");
    assert_string_equal(vector(crate->size), "0.7 0.6 0.5");
    assert_true(crate->mass == 18 && crate->friction == 0.5 && crate->bounce == 0.3);
}

static bool read_project(bl_allocator allocator, const void *context) {
    bl_library *library = stage_library(context, 4, allocator);
    const bl_model_settings *settings = library ? bl_library_model_settings(library, "models") : NULL;
    if (library) {
        assert_near(bl_model_settings_find(settings, 1)->mass, 100, 1e-9);
        assert_near(bl_model_settings_find(settings, 2)->mass, 100, 1e-9);
        assert_near(bl_model_settings_find(settings, 3)->mass, 100, 1e-9);
    }
    bl_library_destroy(library);
    return library != NULL;
}

TEST(survives_each_failed_allocation) {
    fail_each_allocation(
        read_project,
        (bl_file[]){stage_text("models.json", "{'1':{'name':'car','bounce':0}}"),
                    stage_text("models.backlot.json",
                               "{'catalogue':{'2':{'boxes':[" BOX("[1,1,1]", "CAR") "," BOX("[1,1,1]", "CAR") "]}}}"),
                    stage_mesh("car.glb", "CAR", tetrahedron, 3), stage_mesh("3.glb", "CAR", tetrahedron, 3)});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_surface_has_its_material_s_density_friction_and_bounce),
        cmocka_unit_test(the_material_is_that_of_the_most_area_summed_by_material),
        cmocka_unit_test(sizes_that_are_left_out_come_from_the_bounds),
        cmocka_unit_test(a_hull_is_weighed_unless_spheres_and_boxes_have_less),
        cmocka_unit_test(only_an_estimate_stops_at_50_grams_and_50_tonnes),
        cmocka_unit_test(a_script_s_mass_wins_unless_it_is_0),
        cmocka_unit_test(a_contact_with_the_map_has_the_root_of_the_product),
        cmocka_unit_test(a_model_that_the_catalogue_lacks_needs_every_size),
        cmocka_unit_test(a_model_that_is_left_out_or_unlisted_comes_from_the_catalogue),
        cmocka_unit_test(a_model_file_is_found_by_the_catalogue_its_id_or_its_name),
        cmocka_unit_test(with_nothing_to_measure_hulls_the_bounds_are_weighed_and_a_warning_says_so),
        cmocka_unit_test(checks_the_catalogue),
        cmocka_unit_test(given_values_need_no_catalogue),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
