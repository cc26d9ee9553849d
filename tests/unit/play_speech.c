#include "support/corpus.h"
#include "support/stage.h"

#include <backlot/performance.h>

static const bl_document *say(const char *field, bl_file file) {
    return STAGE(
        stage_text("p.json", text_of("{'actors':[{'id':'a'}],'timeline':[{'actor':'a','%s':'%s'}]}", field, file.path)),
        file);
}

static const bl_cue *line_of(const bl_document *document) {
    assert_string_equal(faults_in(&document->json), "");
    return bl_play_performance(bl_document_play(document))->cues.items[0];
}

static const bl_cue *lip_sync(const char *text) {
    return line_of(say("lipSync", stage_text("lips.json", text)));
}

static double weight_of(const bl_play_track *track, const char *name, double time) {
    double values[BL_MOST_TRACK_VALUES];
    bl_play_track_sample(track, time, values);
    int index = bl_names_find((bl_names){track->names, track->width, sizeof(const char *)}, name);
    return index < 0 ? 0 : values[index];
}

/** The name with the most weight, or "" for a mouth at rest. */
static const char *strongest(const bl_play_track *track, double time) {
    const char *best = "";
    for (int i = 0; i < track->width; i++)
        best = weight_of(track, track->names[i], time) > weight_of(track, best, time) ? track->names[i] : best;
    return best;
}

TEST(each_of_rhubarb_s_shapes_drives_both_kinds_of_face) {
    static const char *const shapes[][3] = {
        {"A", "", "mouthPressLeft"},   {"B", "ih", "mouthStretchLeft"}, {"C", "ee", "jawOpen"},
        {"D", "aa", "jawOpen"},        {"E", "oh", "mouthFunnel"},      {"F", "ou", "mouthPucker"},
        {"G", "ih", "mouthRollLower"}, {"H", "aa", "jawOpen"},          {"X", "", ""},
    };
    for (int i = 0; i < BL_COUNT(shapes); i++) {
        const bl_mouth *mouth =
            lip_sync(text_of("{'mouthCues':[{'start':1,'end':2,'value':'%s'}]}", shapes[i][0]))->mouth;
        assert_string_equal(strongest(&mouth->vrm, 1.5), shapes[i][1]);
        assert_string_equal(strongest(&mouth->arkit, 1.5), shapes[i][2]);
        assert_string_equal(strongest(&mouth->vrm, 1), "");
        assert_string_equal(strongest(&mouth->arkit, 2.1), "");
    }
}

TEST(reads_a_real_rhubarb_file) {
    const bl_cue *line = lip_sync(corpus_text("plays/audio/houston.json"));
    assert_near(line->duration, 1.76, 0);
    assert_string_equal(strongest(&line->mouth->vrm, 0.15), "ou");
    assert_string_equal(strongest(&line->mouth->vrm, 0.7), "ih");
}

TEST(frames_keep_their_arkit_weights_and_become_vowels) {
    static const char *const files[][2] = {
        {"arkit", "{'metadata':{'fps':2},'names':['jawOpen','mouthPucker','browInnerUp','other'],'frames':["
                  "{'time':0,'weights':[0.8,0,0.25,1]},{'time':0.5,'weights':[0,1,0.25,1]}]}"},
        {"arkit", "{'metadata':{'fps':2},'frames':[{'weights':{'JawOpen':0.8,'mouthPucker':0,'browInnerUp':0.25}},"
                  "{'weights':{'mouthPucker':1.5,'browInnerUp':0.25}}]}"},
        {"audio2face",
         "{'fps':2,'facsNames':['browInnerUp','jawOpen','mouthPucker'],'weightMat':[[0.25,0.8,0],[0.25,-1,1]]}"},
    };
    for (int i = 0; i < BL_COUNT(files); i++) {
        const bl_cue *line = lip_sync(files[i][1]);
        const bl_mouth *mouth = line->mouth;
        assert_string_equal(mouth->format, files[i][0]);
        assert_true(line->duration == 1 && mouth->arkit.width == 3);
        assert_near(weight_of(&mouth->arkit, "jawOpen", 0.25), 0.4, 1e-9);
        assert_near(weight_of(&mouth->arkit, "mouthPucker", 0.5), 1, 0);
        assert_near(weight_of(&mouth->arkit, "browInnerUp", 0.5), 0.25, 0);
        assert_near(weight_of(&mouth->vrm, "aa", 0), 0.8, 0);
        assert_string_equal(strongest(&mouth->vrm, 0.5), "ou");
        assert_string_equal(strongest(&mouth->arkit, 1.1), "");
    }
}

TEST(says_what_is_wrong_with_a_lip_sync_file) {
    static const char *const files[][2] = {
        {"{\n'mouthCues':[,]}", "Line 2"},
        {"{'cues':[]}", "not lip-sync"},
        {"{'mouthCues':[{'start':0,'end':1,'value':'Q'}]}", "A to H"},
        {"{'mouthCues':[{'start':2,'end':1,'value':'A'}]}", "/mouthCues/0"},
        {"{'names':['x'],'frames':[]}", "no ARKit shape"},
        {"{'fps':0,'facsNames':['jawOpen'],'weightMat':[[1]]}", "\"fps\""},
        {"{'facsNames':['jawOpen'],'weightMat':[[1],[1,1]]}", "/weightMat/1"},
        {"{'names':['jawOpen'],'frames':[{'time':1,'weights':[1]},{'time':0,'weights':[1]}]}", "order of time"},
    };
    for (int i = 0; i < BL_COUNT(files); i++) {
        const bl_document *document = say("lipSync", stage_text("lips.json", files[i][0]));
        assert_string_equal(faults_in(&document->json), "warning unusable-file /timeline/0/lipSync");
        assert_contains(messages_in(&document->json), files[i][1]);
    }
}

TEST(without_lip_sync_the_loudness_opens_the_mouth) {
    static const int encodings[][2] = {{8, false}, {16, false}, {24, false}, {32, false}, {32, true}, {64, true}};
    for (int i = 0; i < BL_COUNT(encodings); i++) {
        const bl_cue *line =
            line_of(say("audio", stage_sound("a.wav", encodings[i][0], encodings[i][1], 0.8, 0.125, 0.5)));
        assert_near(line->duration, 0.8, 0);
        assert_near(weight_of(&line->mouth->vrm, "aa", 0.2), 0.25, 0);
        assert_near(weight_of(&line->mouth->vrm, "aa", 0.6), 1, 0);
        assert_near(weight_of(&line->mouth->arkit, "jawOpen", 0.6), 0.7, 0);
        assert_near(weight_of(line->audio->loudness, "aa", 0.8), 0, 0);
    }
    assert_string_equal(
        strongest(&line_of(say("audio", stage_sound("a.wav", 16, false, 0.2, 0, 0.0001)))->mouth->vrm, 0.15), "");
}

TEST(a_wav_file_that_is_cut_anywhere_is_refused_or_shorter) {
    enum { HEADER = 56 };
    bl_file whole = stage_sound("a.wav", 16, false, 0.002, 0.5, 0.5), cut = whole;
    for (cut.size = 0; cut.size <= whole.size; cut.size++) {
        const bl_document *document = say("audio", cut);
        size_t samples = (cut.size - HEADER) / 2;
        assert_string_equal(faults_in(&document->json), cut.size < HEADER ? "warning unusable-file /timeline/0/audio"
                                                        : cut.size < whole.size ? "warning cut-short /timeline/0/audio"
                                                                                : "");
        if (cut.size >= HEADER)
            assert_near(bl_play_performance(bl_document_play(document))->cues.items[0]->duration,
                        (double)samples / 6000, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_rhubarb_s_shapes_drives_both_kinds_of_face),
        cmocka_unit_test(reads_a_real_rhubarb_file),
        cmocka_unit_test(frames_keep_their_arkit_weights_and_become_vowels),
        cmocka_unit_test(says_what_is_wrong_with_a_lip_sync_file),
        cmocka_unit_test(without_lip_sync_the_loudness_opens_the_mouth),
        cmocka_unit_test(a_wav_file_that_is_cut_anywhere_is_refused_or_shorter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
