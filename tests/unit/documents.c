/* What holds for a file of every kind. */
#include "support/documents.h"
#include "support/allocator.h"
#include "support/corpus.h"

#include <backlot/weapon.h>

#include <iconv.h>

static const char *const samples[][2] = {
    {"a.smweapon", "{'id':'a','defaultAttachmentPoint':'hand','attachmentTransform':{'scaleX':'2'}}"},
    {"b.smweapon", "{'id':'b','postures':[{'id':'p','name':'P'},{'id':'P','name':'q','attachTo':''}],"
                   "'defaultPostureId':'x','colliders':[{'name':'c','shape':'box'}],'designerMetadata':{}}"},
    {"weapons.json", "{'A':{'slotType':'mele','ammoUse':1,'weaponSpeed':1,'sound':{'soundsMap':{'start':'a.wav'}}}}"},
    {"models.json", "{'1':{'shape':'box','size':[1,2,3]},'2':{'bounse':1},'01':{}}"},
    {"scene.json", "{'actors':[{'id':'a','vrm':'v'}],'timeline':[{'actor':'a','audio':'x','layers':{'BODY':'b'}},"
                   "{'actor':'a','action':'speak'},{'actor':'a','action':'equip','slot':'back'}]}"},
    {"chain.json", "{'actor':{'id':'a','vrm':'v','startPosition':{'x':1}},'sequence':[{'clip':'c','from':1,'to':2}]}"},
    {"a.graph",
     "{'inputs':[{'name':'x','default':1},{'name':'b','type':'bool'}],'constants':[{'name':'K','value':2}],"
     "'slots':['s','t'],'sets':[{'name':'n','animations':{'s':{'clip':'f','events':[{'name':'e'}]}}},{}],"
     "'masks':[{'name':'m','bones':['a']}],'ik':[{'name':'i','bones':['a','b']}],'root':{'type':'layers','children':["
     "{'name':'m','type':'stateMachine','children':[{'name':'a','id':'1','type':'timed','input':'x','slot':'s',"
     "'condition':'eq(x,K,.1) or not b','interrupt':true,'transitions':[{'to':'b','exitTime':1}]},"
     "{'name':'b','type':'direct','animations':[{'slot':'t','input':'x'}],'entryEvents':['e']}]},"
     "{'name':'p','mask':'m','type':'blend2d','inputX':'x','inputY':'x','animations':[{'slot':'s','x':0,'y':0},"
     "{'slot':'s','x':1,'y':0},{'slot':'s','x':0,'y':1}]}]}}"},
};

static const char *kind_of(const char *path, const char *text) {
    const bl_kind *kind = bl_document_kind(read_file(path, quoted(text)));
    return kind ? bl_kind_name(kind) : "none";
}

TEST(tells_a_file_s_kind) {
    static const char *const cases[][3] = {
        {"a.SMWEAPON", "", "weapons"},
        {"a.graph", "[", "graphs"},
        {"a.json", "{'actors':[],'timeline':[]}", "plays"},
        {"a.json", "{'timeline':[{'action':'camera','start':1}]}", "plays"},
        {"a.json", "{'actor':{'vrm':'a.vrm'},'sequence':[],'mine':1}", "plays"},
        {"a.json", "{'timeline':[]}", "none"},
        {"a.json", "{'timeline':[{'year':1066,'event':'A battle'}]}", "none"},
        {"a.json", "{'actors':['hero'],'timeline':[{'who':'hero','says':'Hello'}]}", "none"},
        {"a.json", "{'sequence':['jab','jab','cross']}", "none"},
        {"a.json", "{'name':'Ambush','sequence':[{'enemy':'goblin','count':4}]}", "none"},
        {"a.json", "{'1':{'name':'Goblin','hp':30,'mass':40}}", "none"},
        {"a.json", "{'1':{'name':'Goblin','height':1.1}}", "none"},
        {"a.json", "{'helm':{'slotType':'head'}}", "none"},
        {"a.json", "{'axe':{'slotType':'melee','rarity':4}}", "none"},
        {"backlot.json", "{}", "settings"},
        {"a/backlot.json", "{}", "none"},
        {"a.json", "{'1':{'mass':1},'-2':{},'note':''}", "model-settings"},
        {"a.json", "{'1':{'name':'A table of something else'}}", "none"},
        {"a.json", "{'a':{'weaponSpeed':1},'b':{'slotType':'melee'},'c':{}}", "arsenals"},
        {"a.json", "{'a':{'textureAtlas':''},'b':{}}", "none"},
        {"a.json", "{}", "none"},
        {"a.json", "[1]", "none"},
        {"a.backlot.json", "{'actors':[],'timeline':[]}", "none"},
        {"a.txt", "{'actors':[],'timeline':[]}", "none"},
    };
    EACH (row, cases)
        assert_string_equal(kind_of((*row)[0], (*row)[1]), (*row)[2]);
}

TEST(only_warns_of_a_json_file_that_does_not_parse) {
    const bl_document *document = read_file("a.json", "{\"timeline\":\n [1], \"a\": 1 \"b\": 2}");
    int count;
    const bl_diagnostic *diagnostics = bl_document_diagnostics(document, &count);
    assert_true(bl_document_is_valid(document) && !bl_document_kind(document) && count == 1);
    assert_string_equal(diagnostics->code, "missing-comma");
    assert_int_equal(diagnostics->line, 2);
}

TEST(reports_faults_of_syntax_and_of_content_together) {
    static const fault_case cases[] = {
        {"'ID':1,'postures':[{'id':'p','transform':{'scaleX':0,'scaleY':1 'scaleZ':1}}] /**/",
         "warning key-case /ID; error missing /postures/0; error out-of-range /postures/0/transform/scaleX; "
         "error missing-comma /postures/0/transform; error comment",
         "write 'id'"},
        {"'attachmentTransform':{'scaleX':' 2e0 '}", "warning quoted-number /attachmentTransform/scaleX"},
        {"'attachmentTransform':{'scaleX':'0,5'}", "error decimal-comma /attachmentTransform/scaleX"},
        {"'attachmentTransform':{'scaleX':'NaN'}", "error wrong-type /attachmentTransform/scaleX"},
        {"'attachmentTransform':{'scaleX':null}", ""},
        {"'id':'b'", "warning repeated-key /id"},
        {"'posturs':[]", "warning unknown-key /posturs", "Did you mean 'postures'?"},
    };
    assert_faults("weapons", "{'id':'a','modelAssetId':'m',@}", cases);
}

TEST(cuts_a_long_name_in_a_message_between_characters) {
    const bl_document *document = read_as("weapons", text_of("{'id':'a','%s':1}", repeated("剣", 50)));
    const char *messages = messages_in(&document->json);
    assert_contains(messages, "剣\" is not a field");
    assert_true(bl_utf8_is_valid(messages, strlen(messages)));
}

static const bl_document *read_encoded(const char *encoding, const char *text) {
    char bytes[512], *out = bytes, *in = (char *)text;
    size_t left = strlen(text), room = sizeof bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    return read_bytes(bytes, sizeof bytes - room, &(bl_document_options){.path = "a.smweapon"});
}

TEST(reads_each_encoding_that_windows_saves) {
    static const char *const cases[][3] = {
        {"UTF-8", "\xef\xbb\xbf", "é剣😀"},
        {"UTF-16LE", "\xef\xbb\xbf", "é剣😀"},
        {"UTF-16BE", "\xef\xbb\xbf", "é剣😀"},
        {"UTF-16LE", "", "é剣😀"},
        {"UTF-16BE", "", "é剣😀"},
        {"WINDOWS-1252", "", "Épée “€” œ"},
    };
    EACH (row, cases) {
        const char *text = quoted(text_of("{'id':'%s','postures':[{'id':'p','name':'p'}],\r\n'é':1}", (*row)[2]));
        const bl_document *document = read_encoded((*row)[0], text_of("%s%s", (*row)[1], text));
        assert_string_equal(bl_document_weapon(document)->id, (*row)[2]);
        assert_int_equal(bl_document_is_converted(document), true);
        assert_string_equal(document->current_text + bl_json_mark_size(document->current_text, 3), text);
        const bl_diagnostic *last = &document->json.diagnostics[document->json.diagnostic_count - 1];
        assert_true(last->line == 2 && last->column == 1);
    }
}

TEST(does_not_guess_at_damaged_text) {
    assert_string_equal(faults_in(&read_as("arsenals", "{'é':{'name':'\xe9'}}")->json), "error encoding /é/name");
    bl_document_options options = {.path = "a.graph"};
    assert_false(bl_document_is_valid(read_bytes("\xff\xfe{\0\0\xd8}\0", 8, &options)));
    assert_false(bl_document_is_valid(read_bytes("\xff\xfe", 2, &options)));
    assert_false(bl_document_is_valid(read_bytes(NULL, 0, &options)));
}

TEST(names_the_document_limit) {
    const bl_document *document = read_bytes("{ }", 3, &(bl_document_options){"a.graph", .limits.document = 2});
    assert_string_equal(faults_in(&document->json), "error limit");
    assert_contains(messages_in(&document->json), "2 bytes (max-document)");
}

TEST(finds_no_fault_in_real_files) {
    static const char *const files[][4] = {
        {"arsenal/weapons.json", "arsenals", "16 weapons", "warning unused-key /STICK/sound/soundsMap/stop"},
        {"model-settings/models.json", "model-settings", "203 models"},
        {"weapons/bcd0c1ad/player_weapon.smweapon", "weapons", "2 postures"},
        {"weapons/3999cded/player_weapon.smweapon", "weapons", "2 postures"},
        {"plays/traffic_scene.json", "plays", "2 actors, 12 events"},
        {"plays/chain.json", "plays", "1 actor, 4 steps"},
        {"plays/chain_walk2.json", "plays", "1 actor, 2 steps"},
        {"plays/audio/houston.json", "", ""},
    };
    EACH (file, files) {
        const bl_document *document = read_file((*file)[0], corpus_text((*file)[0]));
        assert_string_equal(faults_in(&document->json), (*file)[3] ? (*file)[3] : "");
        assert_ptr_equal(bl_document_kind(document), bl_kind_named((*file)[1]));
        assert_string_equal(bl_document_summary(document), (*file)[2]);
    }
}

TEST(says_that_the_game_refuses_its_own_early_files) {
    static const char *const files[][2] = {{"arsenal/weapons-2023-09-29.json", "10 weapons"},
                                           {"arsenal/weapons-2023-09-10.json", "8 weapons"}};
    EACH (file, files) {
        const bl_document *document = read_file((*file)[0], corpus_text((*file)[0]));
        assert_string_equal(bl_document_summary(document), (*file)[1]);
        assert_true(document->json.diagnostic_count > 0);
        for (int i = 0; i < document->json.diagnostic_count; i++)
            assert_string_equal(document->json.diagnostics[i].code, "retired-key");
    }
}

TEST(finds_no_fault_in_the_manual_s_examples) {
    static const char *const kinds[] = {"weapons", "model-settings", "plays", "graphs"};
    EACH (kind, kinds) {
        const bl_document *document = read_file(text_of("a%s", bl_kind_named(*kind)->extension), manual_example(*kind));
        assert_string_equal(bl_kind_name(bl_document_kind(document)), *kind);
        assert_string_equal(faults_in(&document->json), "");
    }
}

static bool is_valid_as(const bl_kind *kind, const char *text, size_t size) {
    bl_document *document = bl_document_read(text, size, &(bl_document_options){.kind = kind});
    bool is_valid = bl_document_is_valid(document);
    assert_int_equal(is_valid, bl_document_content(document, kind) != NULL);
    bl_document_destroy(document);
    return is_valid;
}

TEST(refuses_a_document_cut_at_any_byte) {
    EACH (sample, samples) {
        const char *text = quoted((*sample)[1]);
        const bl_kind *kind = bl_document_kind(read_file((*sample)[0], text));
        for (size_t size = 0; size <= strlen(text); size++)
            assert_int_equal(is_valid_as(kind, text, size), size == strlen(text));
    }
}

static void try_other_values(const bl_document *document, const bl_json_value *value) {
    static const char *const others[] = {"null", "true", "0",   "-1e300", "\"\"", "\"x\"",
                                         "[]",   "[{}]", "[1]", "{}",     "NaN"};
    const char *text = document->json.text;
    EACH (other, others) {
        const char *changed = text_of("%.*s%s%s", (int)value->start, text, *other, text + value->end);
        assert_true(!is_valid_as(document->kind, changed, strlen(changed)) || strcmp(*other, "NaN") != 0 ||
                    bl_kind_syntax(document->kind)->text_ends);
    }
    BL_JSON_EACH (item, value)
        try_other_values(document, item);
}

TEST(takes_any_value_in_any_place) {
    EACH (sample, samples) {
        const bl_document *document = read_file((*sample)[0], quoted((*sample)[1]));
        try_other_values(document, document->json.root);
    }
}

static bool read_sample(bl_allocator allocator, const void *context) {
    const char *const *sample = context;
    bl_document *document =
        bl_document_read(sample[1], strlen(sample[1]), &(bl_document_options){sample[0], .allocator = allocator});
    bool was_read = document != NULL;
    assert_true(!was_read || (bl_document_kind(document) && bl_document_is_valid(document)));
    bl_document_destroy(document);
    return was_read;
}

/* Padding moves the point at which the arena takes a new block, so each request to it comes to fail. */
TEST(survives_each_failed_allocation) {
    EACH (sample, samples) {
        for (int padding = 0; padding < 128; padding++) {
            const char *key = repeated("k", padding % 16 * 8 + 1),
                       *items = repeated("0,", padding / 16 * 40 + padding % 40);
            const char *text = strstr((*sample)[0], "weapons.json") || strstr((*sample)[0], "models")
                                   ? replaced((*sample)[1], ":{", text_of(":{'%s':[%s0],", key, items))
                                   : replaced((*sample)[1], "{", text_of("{'%s':[%s0],", key, items));
            fail_each_allocation(read_sample, (const char *[]){(*sample)[0], quoted(text)});
        }
    }
    fail_each_allocation(read_sample, (const char *[]){"a.smweapon", "{\"id\":\"\xe9\"}"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_a_file_s_kind),
        cmocka_unit_test(only_warns_of_a_json_file_that_does_not_parse),
        cmocka_unit_test(reports_faults_of_syntax_and_of_content_together),
        cmocka_unit_test(cuts_a_long_name_in_a_message_between_characters),
        cmocka_unit_test(reads_each_encoding_that_windows_saves),
        cmocka_unit_test(does_not_guess_at_damaged_text),
        cmocka_unit_test(names_the_document_limit),
        cmocka_unit_test(finds_no_fault_in_real_files),
        cmocka_unit_test(says_that_the_game_refuses_its_own_early_files),
        cmocka_unit_test(finds_no_fault_in_the_manual_s_examples),
        cmocka_unit_test(refuses_a_document_cut_at_any_byte),
        cmocka_unit_test(takes_any_value_in_any_place),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
