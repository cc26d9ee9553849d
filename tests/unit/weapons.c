#include "support/documents.h"

#include <backlot/weapon.h>

#include <math.h>

TEST(checks_a_weapon) {
    static const fault_case cases[] = {
        {"{'modelAssetId':'m'}", "error missing", "no 'id'"},
        {"{'id':' ','modelAssetId':'m'}", "error blank /id"},
        {"{'id':[],'modelAssetId':'m'}", "error wrong-type /id"},
        {"{'id':'a'}", "warning no-model"},
        {"{'id':'a','modelAssetId':''}", "warning no-model /modelAssetId"},
        {"[]", "error wrong-type"},
    };
    static const fault_case members[] = {
        {"'postures':[]", "error empty /postures"},
        {"'postures':{}", "error wrong-type /postures"},
        {"'postures':null", ""},
        {"'postures':[{'name':'p'},{'id':'q','name':''}]", "error missing /postures/0; error blank /postures/1/name"},
        {"'postures':[{'id':'p','name':'p','transform':{'scaleZ':-1}}]",
         "error out-of-range /postures/0/transform/scaleZ"},
        {"'postures':[{'id':'p','name':'p','attachTo':''}]", "warning no-attachment-point /postures/0/attachTo"},
        {"'postures':[{'id':'p','name':'Ready'},{'id':'READY','name':'q'}]",
         "warning posture-collision /postures/1/id"},
        {"'postures':[{'id':'ready','name':'p'}],'defaultPostureId':'redy'",
         "warning unknown-posture /defaultPostureId", "Did you mean 'ready'?"},
        {"'postures':[{'id':'p','name':'p'}],'attachmentTransform':{}", "warning unused-key /attachmentTransform"},
        {"'postures':[{'id':'p','name':'p'}],'attachmentTransform':null", ""},
        {"'attachmentTransform':{'scaleY':0}", "error out-of-range /attachmentTransform/scaleY"},
        {"'colliders':[{'name':'','shape':'spere','transform':{'scaleX':0}}]",
         "error blank /colliders/0/name; warning unknown-value /colliders/0/shape; "
         "error out-of-range /colliders/0/transform/scaleX"},
        {"'type':'Other','schemaVersion':'2.0'", "warning unknown-value /type; warning schema-version /schemaVersion"},
        {"'designerMetadata':{'anything':1}", ""},
    };
    assert_faults("weapons", "@", cases);
    assert_faults("weapons", "{'id':'a','modelAssetId':'m',@}", members);
}

static const char sword[] = "{'id':'sword','defaultPostureId':'READY','postures':[{'id':'carry','name':'Épaule'},"
                            "{'id':'ready','name':'Carry','attachTo':'hand','transform':"
                            "{'offsetY':0.5,'rotationX':90,'rotationY':90,'scaleZ':'3'}}]}";

TEST(fills_in_defaults_and_finds_postures) {
    const bl_weapon *weapon = bl_document_weapon(read_as("weapons", sword));
    const bl_posture *carry = &weapon->postures[0];
    assert_string_equal(carry->attachment_point, "RightHandSocket");
    assert_true(carry->transform.scale[1] == 1 && carry->transform.offset[1] == 0);
    assert_ptr_equal(bl_weapon_posture(weapon, NULL), &weapon->postures[1]);
    assert_ptr_equal(bl_weapon_posture(weapon, "Carry"), carry);
    assert_ptr_equal(bl_weapon_posture(weapon, "éPAULE"), carry);
    assert_null(bl_weapon_posture(weapon, "attack"));
    weapon = bl_document_weapon(read_as("weapons", replaced(sword, "READY", "gone")));
    assert_ptr_equal(weapon->default_posture, weapon->postures);
}

TEST(converts_the_legacy_form) {
    const bl_document *document = read_as("weapons", "{\n  'id': 'old',\n  'defaultAttachmentPoint': 'hand',\n"
                                                     "  'attachmentTransform': {'scaleX': 0.50},\n  'mine': 1\n}\n");
    const bl_posture *posture = bl_document_weapon(document)->default_posture;
    assert_string_equal(text_of("%s %s %s", posture->id, posture->name, posture->attachment_point),
                        "default Default hand");
    assert_true(bl_document_is_converted(document) && posture->transform.scale[0] == 0.5);
    assert_string_equal(
        document->current_text,
        quoted("{\n  'id': 'old',\n  'mine': 1,\n  'defaultPostureId': 'default',\n  'postures': [\n    {\n"
               "      'id': 'default',\n      'name': 'Default',\n      'attachmentPoint': 'hand',\n"
               "      'transform': {\n        'scaleX': 0.50\n      }\n    }\n  ]\n}\n"));
    assert_false(bl_document_is_converted(read_file("a.smweapon", document->current_text)));
}

/** Makes `q` into a turn about one axis times `q`. */
static void turn(double q[4], int axis, double degrees) {
    double s = sin(degrees * M_PI / 360), c = cos(degrees * M_PI / 360);
    int next = (axis + 1) % 3, last = (axis + 2) % 3;
    double product[4] = {[3] = c * q[3] - s * q[axis]};
    product[axis] = c * q[axis] + s * q[3];
    product[next] = c * q[next] - s * q[last];
    product[last] = c * q[last] + s * q[next];
    memcpy(q, product, sizeof product);
}

TEST(rotates_about_x_then_z_then_y) {
    uint64_t seed = 8;
    for (int round = 0; round < 200; round++) {
        bl_placement placement = {0};
        for (int axis = 0; axis < 3; axis++)
            placement.degrees[axis] = choose(&seed, 1440) - 720;
        double actual[4], expected[4] = {0, 0, 0, 1};
        turn(expected, 0, placement.degrees[0]);
        turn(expected, 2, placement.degrees[2]);
        turn(expected, 1, placement.degrees[1]);
        bl_placement_rotation(&placement, actual);
        for (int i = 0; i < 4; i++)
            assert_near(actual[i], expected[i], 1e-14);
    }
}

TEST(resolves_a_posture) {
    const bl_document *document = read_as("weapons", sword);
    assert_string_equal(ask(document, "resolved", NULL, "carry", NULL).text,
                        quoted("{'posture':'carry','attachmentPoint':'RightHandSocket','translation':[0,0,0],"
                               "'rotation':[0,0,0,1],'scale':[1,1,1]}"));
    answer ready = ask(document, "resolved", NULL, NULL, NULL);
    assert_contains(ready.text, quoted("'attachmentPoint':'hand','translation':[0,0.5,0]"));
    assert_contains(ready.text, quoted("'scale':[1,1,3]"));
    int index = 0;
    BL_JSON_EACH (part, bl_json_member(ready.json, "rotation"))
        assert_near(part->number, index++ == 2 ? -0.5 : 0.5, 1e-15);
    assert_int_equal(index, 4);
    answer unknown = ask(document, "resolved", NULL, "redy", NULL);
    assert_int_equal(unknown.outcome, BL_NOT_FOUND);
    assert_contains(unknown.text, "Did you mean \"ready\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_a_weapon),          cmocka_unit_test(fills_in_defaults_and_finds_postures),
        cmocka_unit_test(converts_the_legacy_form), cmocka_unit_test(rotates_about_x_then_z_then_y),
        cmocka_unit_test(resolves_a_posture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
