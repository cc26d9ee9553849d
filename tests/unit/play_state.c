#include "base/maths.h"
#include "support/allocator.h"
#include "support/corpus.h"
#include "support/stage.h"

#include <backlot/performance.h>

#include <math.h>

#define SWORD                                                                                                          \
    "{'id':'sword','modelAssetId':'blade','defaultPostureId':'held','postures':[{'id':'held','name':'Held',"           \
    "'attachmentPoint':'hand'},{'id':'stowed','name':'Stowed','attachmentPoint':'spine'}]}"

/** In glTF's axes, "walk" goes 2 m forwards in 2 s, and "bend" 1 m to its left and 1 m forwards as it turns left. */
static int list_project(const char *play, bl_file *files) {
    const bl_file all[] = {
        stage_text("plays/p.json", play),
        stage_figure("hero.vrm", 1, 1, 0, 0, 0),
        stage_figure("short0.vrm", 0.5F, 1, 0, 0, 0),
        stage_figure("idle.vrma", 1, 3, 0, 0, 0),
        stage_figure("walk.vrma", 1, 2, 0, 2, 0),
        stage_figure("bend.vrma", 1, 1, 1, 1, 90),
        stage_figure("set.glb", 1, 4, 0, 4, 0),
        stage_sound("line.wav", 16, false, 0.5, 0.5, 0.5),
        stage_text("lips.json", "{'mouthCues':[{'start':0,'end':0.75,'value':'D'}]}"),
        stage_text("weapons/s.smweapon", SWORD),
        stage_figure("blade.glb", 1, 1, 0, 0, 0),
    };
    memcpy(files, all, sizeof all);
    return BL_COUNT(all);
}

static const bl_document *read_play(const char *play) {
    bl_file files[16];
    return stage_read(files, list_project(play, files));
}

/** Gives the hero each event that begins with its start and no space. */
static const char *timeline(const char *hero, const char *events) {
    while (strstr(events, "{'start'"))
        events = replaced(events, "{'start'", "{'actor':'hero','start'");
    return text_of("{'actors':[{'id':'hero','vrm':'hero.vrm'%s}],'timeline':[%s]}", hero, events);
}

static const bl_performance *performance_of(const bl_document *document) {
    assert_true(bl_document_is_valid(document));
    return bl_play_performance(bl_document_play(document));
}

static const bl_performance *perform(const char *events) {
    return performance_of(read_play(timeline("", events)));
}

static const bl_performance *chain(const char *actor, const char *steps) {
    return performance_of(read_play(text_of("{'actor':{'id':'a',%s},'sequence':[%s]}", actor, steps)));
}

static double tidy(double value) {
    return round(value * 1e3) / 1e3 + 0.0;
}

static const char *xyz(const double *point) {
    return text_of("%g %g %g", tidy(point[0]), tidy(point[1]), tidy(point[2]));
}

static const char *place_of(const bl_performer *performer, double time) {
    bl_performer_state now = bl_performer_at(performer, time);
    return text_of("%s facing %g", xyz(now.position), tidy(now.heading));
}

/** Each clip as "name@time×weight". */
static const char *clips_of(const bl_performer *performer, double time) {
    bl_shown_clip clips[8];
    const char *text = "";
    for (int i = 0, count = bl_performer_clips(performer, time, clips, 8); i < count; i++)
        text = text_of("%s%s%s@%g×%g", text, i ? " " : "", clips[i].span->name, tidy(clips[i].time),
                       tidy(clips[i].weight));
    return text;
}

static const char *face_of(const bl_performance *performance, double time, bl_face face) {
    bl_face_weight weights[16];
    const char *text = "";
    for (int i = 0, count = bl_performer_face(performance->performers, time, face, weights, 16); i < count; i++)
        text = text_of("%s%s%s %g", text, i ? ", " : "", weights[i].name, tidy(weights[i].weight));
    return text;
}

static const char *camera_of(const bl_performance *performance, double time) {
    bl_play_camera camera;
    return bl_performance_camera(performance, time, &camera)
               ? text_of("%s at %s fov %g", xyz(camera.position), xyz(camera.target), camera.field_of_view)
               : "none";
}

#define assert_place(performance, time, text) assert_string_equal(place_of((performance)->performers, time), text)
#define assert_clips(performance, time, text) assert_string_equal(clips_of((performance)->performers, time), text)

TEST(performs_a_scene_of_two_actors) {
    const bl_performance *p = performance_of(read_file(
        "scene.json",
        quoted(
            "{'metadata':{'environment':'yard'},'actors':["
            "{'id':'guard','vrm':'guard.vrm','startPosition':{'z':4},'startRotation':{'y':180}},"
            "{'id':'cook','vrm':'cook.vrm','startPosition':{'x':3}}],'timeline':["
            "{'start':0,'actor':'guard','action':'animate','clip':'walk.vrma','loop':true,'duration':3},"
            "{'start':0,'actor':'guard','action':'move','to':{'z':1},'duration':3},"
            "{'start':3.5,'actor':'cook','action':'animate','clip':'wave.vrma'},"
            "{'start':4,'actor':'cook','action':'speak','audio':'soup.wav','lipSync':'soup.json','text':'Soup!'}]}")));
    const bl_performer *cook = &p->performers[1];
    assert_near(p->duration, 5, 0);
    assert_place(p, 0, "0 0 4 facing 180");
    assert_place(p, 1, "0 0 3 facing 180");
    assert_place(p, 60, "0 0 1 facing 180");
    assert_clips(p, 2.5, "walk.vrma@0.5×1");
    assert_clips(p, 3.31, "");
    assert_string_equal(place_of(cook, 4), "3 0 0 facing 0");
    assert_string_equal(clips_of(cook, 3.4), "");
    assert_string_equal(clips_of(cook, 4), "wave.vrma@0.5×1");
    assert_null(bl_performer_at(cook, 3.9).line);
    assert_string_equal(bl_performer_at(cook, 4).line->text, "Soup!");
    assert_null(bl_performer_at(cook, 5).line);
    /* The set, two avatars, two clips, the audio and its lip-sync. */
    assert_int_equal(p->asset_count, 7);
}

TEST(a_later_move_takes_over_from_wherever_the_actor_is) {
    const bl_performance *p = perform("{'start':2,'duration':1,'action':'move','to':{'x':4}},"
                                      "{'start':1,'duration':8,'action':'move','to':{'z':16}},"
                                      "{'start':4,'action':'move','to':{'y':1}}");
    assert_place(p, 1, "0 0 0 facing 0");
    assert_place(p, 2, "0 0 2 facing 0");
    assert_place(p, 2.5, "2 0 1 facing 0");
    assert_place(p, 3.9, "4 0 0 facing 0");
    assert_place(p, 4, "0 1 0 facing 0");
    assert_true(p->cues.items[0]->end == 2 && p->duration == 4);
}

TEST(a_turn_goes_the_shorter_way) {
    const bl_performance *p = perform("{'start':0,'duration':2,'action':'turn','heading':340},"
                                      "{'start':3,'duration':1,'action':'turn','heading':180}");
    assert_place(p, 1, "0 0 0 facing -10");
    assert_place(p, 2, "0 0 0 facing 340");
    assert_place(p, 3.5, "0 0 0 facing 260");
}

TEST(stop_ends_a_move_a_turn_a_clip_and_a_line) {
    const bl_performance *p =
        perform("{'start':0,'duration':4,'action':'move','to':{'z':4}},"
                "{'start':0,'duration':4,'action':'turn','heading':80},"
                "{'start':0,'duration':4,'clip':'idle.vrma','text':'Hi'},{'start':1,'action':'stop'}");
    assert_place(p, 3, "0 0 1 facing 20");
    assert_clips(p, 1.15, "idle.vrma@1.15×0.5");
    assert_true(bl_performer_at(p->performers, 0.9).line && !bl_performer_at(p->performers, 1).line);
    assert_near(p->duration, 1, 0);
}

TEST(clips_cross_fade_for_0_3_seconds_and_return_to_the_idle_one) {
    const bl_performance *p = performance_of(read_play(timeline(
        ",'idleClip':'idle.vrma'", "{'start':4,'clip':'walk.vrma'},{'start':5,'clip':'bend.vrma','duration':2}")));
    assert_clips(p, 3.5, "idle.vrma@0.5×1");
    assert_clips(p, 4.075, "idle.vrma@1.075×0.75 walk.vrma@0.075×0.25");
    assert_clips(p, 4.31, "walk.vrma@0.31×1");
    assert_clips(p, 5.15, "walk.vrma@1.15×0.5 bend.vrma@0.15×0.5");
    assert_clips(p, 6.5, "bend.vrma@1×1");
    assert_clips(p, 7.15, "bend.vrma@1×0.5 idle.vrma@0.15×0.5");
    assert_place(p, 7, "0 0 0 facing 0");
}

TEST(a_missing_duration_is_the_file_s_length) {
    static const struct {
        const char *fields;
        double duration;
    } rows[] = {
        {"'clip':'walk.vrma'", 2},
        {"'clip':'set.glb#Go'", 4},
        {"'clip':'none.vrma'", 1},
        {"'layers':{'BODY':'walk.vrma','FACE':'idle.vrma'}", 3},
        {"'audio':'line.wav','lipSync':'lips.json'", 0.5},
        {"'lipSync':'lips.json'", 0.75},
        {"'audio':'none.wav'", 1},
        {"'text':'Hi'", 1},
        {"'audio':'line.wav','clip':'walk.vrma'", 2},
        {"'clip':'walk.vrma','duration':0.25", 0.25},
    };
    EACH (row, rows)
        assert_near(perform(text_of("{'start':10,%s}", row->fields))->duration, 10 + row->duration, 1e-9);
    const bl_performance *p = perform("{'start':0,'clip':'walk.vrma','loop':true}");
    assert_near(p->duration, 2, 0);
    assert_clips(p, 9, "walk.vrma@1×1");
}

TEST(a_chain_carries_position_and_heading_from_step_to_step) {
    /* Facing +Z in a left-handed world, the left is -X, and a left turn lowers the heading. */
    const char *bends = repeated("{'body':'idle.vrma','root':'bend.vrma','to':60},", 3);
    const bl_performance *p = chain("'vrm':'hero.vrm'", text_of("%s{'clip':'bend.vrma'}", bends));
    assert_near(p->duration, 4, 0);
    assert_place(p, 0.5, "-0.5 0 0.5 facing -45");
    assert_place(p, 1, "-1 0 1 facing -90");
    assert_place(p, 2, "-2 0 0 facing -180");
    assert_place(p, 3, "-1 0 -1 facing -270");
    assert_place(p, 4, "0 0 0 facing -360");
    p = chain("'startPosition':{'x':1,'y':2},'startRotation':{'y':90}",
              "{'clip':'walk.vrma','from':30,'to':90},{'clip':'set.glb'}");
    assert_place(p, 1, "2 2 0 facing 90");
    assert_place(p, 5, "6 2 0 facing 90");
    assert_clips(p, 0.25, "walk.vrma@0.75×1");
    /* From the middle of a bend, what is left of it lies straight ahead. */
    assert_place(chain("'vrm':'hero.vrm'", "{'clip':'bend.vrma','from':30}"), 0.5, "0 0 0.707 facing -45");
    /* A VRM 0 goes the same way, and one of half the height half as far. */
    assert_place(chain("'vrm':'short0.vrm'", "{'clip':'bend.vrma'}"), 1, "-0.5 0 0.5 facing -90");
}

TEST(a_step_blends_for_its_own_time_and_a_missing_one_stands_still) {
    const bl_performance *p =
        chain("'defaultBlend':500", "{'clip':'walk.vrma'},{'clip':'none','from':70},"
                                    "{'clip':'bend.vrma','blend':0},{'clip':'walk.vrma','blend':9000}");
    assert_clips(p, 2.125, "walk.vrma@2×0.75 none@1.292×0.25");
    assert_place(p, 3, "0 0 2 facing 0");
    assert_clips(p, 3.001, "bend.vrma@0.001×1");
    assert_clips(p, 5, "bend.vrma@1×0.5 walk.vrma@1×0.5");
    assert_clips(chain("'vrm':'hero.vrm'", "{'clip':'walk.vrma'},{'clip':'bend.vrma'}"), 2.1,
                 "walk.vrma@2×0.5 bend.vrma@0.1×0.5");
}

TEST(a_root_layer_moves_the_actor_until_another_takes_over) {
    const bl_performance *p = perform("{'start':0,'duration':9,'action':'move','to':{'x':9}},"
                                      "{'start':1,'loop':true,'layers':{'ROOT':'walk.vrma','BODY':'idle.vrma'}},"
                                      "{'start':6,'duration':1,'action':'move','to':{}}");
    assert_place(p, 6, "1 0 5 facing 0");
    assert_place(p, 6.5, "0.5 0 2.5 facing 0");
    assert_clips(p, 4.5, "idle.vrma@0.5×1 walk.vrma@1.5×1");
    const bl_document *endless =
        read_play(timeline("", "{'start':0,'loop':true,'duration':1e9,'layers':{'ROOT':'walk.vrma'}}"));
    assert_string_equal(faults_in(&endless->json), "warning limit /timeline/0");
    assert_place(performance_of(endless), 90001, "0 0 90001 facing 0");
}

TEST(a_loop_that_travels_is_shown_in_place) {
    const bl_performance *p =
        perform("{'start':0,'clip':'bend.vrma','loop':true},{'start':5,'clip':'idle.vrma','loop':true},"
                "{'start':9,'clip':'walk.vrma'}");
    const bl_play_span *spans = p->performers->layers[BL_LAYER_BODY].items;
    double taken_out[3];
    bl_play_track_sample(&p->motions[spans[0].motion], 0.5, taken_out);
    assert_string_equal(xyz(taken_out), "-0.5 0.5 0");
    assert_true(spans[1].motion == -1 && spans[2].motion == -1);
    assert_place(p, 11, "0 0 0 facing 0");
}

TEST(expressions_fade_and_add_to_the_mouth) {
    const bl_performance *p = perform("{'start':1,'action':'expression','expression':'Joy','weight':0.5},"
                                      "{'start':2,'duration':1,'action':'expression','expression':'aa','weight':0.25},"
                                      "{'start':2.4,'lipSync':'lips.json','duration':0.25},"
                                      "{'start':5,'action':'expression','expression':'happy','weight':0}");
    assert_string_equal(face_of(p, 1, BL_FACE_VRM), "");
    assert_string_equal(face_of(p, 1.15, BL_FACE_VRM), "happy 0.25");
    assert_contains(face_of(p, 1.5, BL_FACE_ARKIT), "mouthSmileLeft 0.4, mouthSmileRight 0.4");
    assert_string_equal(face_of(p, 2.5, BL_FACE_VRM), "aa 1, happy 0.5");
    assert_string_equal(face_of(p, 3.15, BL_FACE_VRM), "happy 0.5, aa 0.125");
    assert_string_equal(face_of(p, 5.4, BL_FACE_VRM), "");
    assert_int_equal(p->performers[0].face, BL_FACE_VRM);
}

TEST(the_camera_cuts_glides_and_follows) {
    const bl_performance *p =
        perform("{ 'start':1,'action':'camera','position':{'z':-4},'target':{'y':1}},"
                "{ 'start':2,'duration':2,'action':'camera','position':{'x':2,'z':-4},'fov':25},"
                "{'start':5,'action':'camera'},{'start':4,'duration':4,'action':'move','to':{'x':8}},"
                "{ 'start':7,'action':'camera','position':{}}");
    assert_string_equal(camera_of(p, 0.9), "none");
    assert_string_equal(camera_of(p, 1.9), "0 0 -4 at 0 1 0 fov 45");
    assert_string_equal(camera_of(p, 3), "1 0 -4 at 0 1 0 fov 35");
    assert_string_equal(camera_of(p, 6), "2 0 -4 at 4 1.5 0 fov 45");
    assert_string_equal(camera_of(p, 8), "0 0 0 at 6 1.5 0 fov 45");
}

TEST(a_slot_holds_its_weapon_until_the_next_equip) {
    const bl_performance *p = perform("{'start':1,'action':'equip','weapon':'sword'},{'start':3,'action':'equip'},"
                                      "{'start':2,'action':'equip','weapon':'s','posture':'STOWED','slot':'back'}");
    assert_null(bl_performer_at(p->performers, 0.5).weapons[BL_SLOT_RIGHT_HAND]);
    const bl_play_weapon *held = bl_performer_at(p->performers, 2.5).weapons[BL_SLOT_RIGHT_HAND]->weapon;
    assert_string_equal(text_of("%s %s %s %d", held->path, held->model, held->posture->id, held->node),
                        "weapons/s.smweapon blade.glb held 2");
    bl_performer_state later = bl_performer_at(p->performers, 99);
    assert_null(later.weapons[BL_SLOT_RIGHT_HAND]);
    assert_string_equal(later.weapons[BL_SLOT_BACK]->weapon->posture->id, "stowed");
}

TEST(is_checked_against_the_project) {
    static const fault_case cases[] = {
        {"'clip':'walk.vrma','audio':'line.wav','lipSync':'lips.json'", "warning no-mouth /actors/0/vrm"},
        {"'clip':'clips/walk.vrma'", "warning missing-file /timeline/0/clip", "Did you mean \"walk.vrma\"?"},
        {"'layers':{'FACE':'line.wav'}", "warning unusable-file /timeline/0/layers/FACE"},
        {"'clip':'set.glb#go'", "warning unknown-clip /timeline/0/clip", "\"Go\""},
        {"'audio':'x.wav','lipSync':'x.json'",
         "warning missing-file /timeline/0/audio; warning missing-file /timeline/0/lipSync"},
        {"'audio':'set.glb'", "warning unknown-length /timeline/0/audio"},
        {"'audio':'line.wav'},{'start':0.49,'text':'Hi'",
         "warning no-mouth /actors/0/vrm; warning overlapping-speech /timeline/1/start"},
        {"'audio':'line.wav'},{'start':0.5,'text':'Hi'", "warning no-mouth /actors/0/vrm"},
        {"'action':'equip','weapon':'axe'", "warning missing-file /timeline/0/weapon"},
        {"'action':'equip','weapon':'sword','posture':'hold'", "warning unknown-posture /timeline/0/posture",
         "\"held\""},
        {"'action':'equip','weapon':'sword','posture':'stowed'", "warning unknown-joint /timeline/0/posture", "spine"},
        {"'action':'expression','expression':'hapy'", "warning unknown-expression /timeline/0/expression", "\"happy\""},
        {"'action':'move','duration':1e308,'to':{'x':-1e10}",
         "error out-of-range /timeline/0/duration; error out-of-range /timeline/0/to/x"},
    };
    EACH (row, cases) {
        const bl_document *document = read_play(timeline("", text_of("{'start':0,%s}", row->text)));
        assert_string_equal(faults_in(&document->json), row->faults);
        assert_contains(messages_in(&document->json), row->message ? row->message : "");
    }
    assert_string_equal(faults_in(&read_play("{'metadata':{'environment':'x'},'actor':{'id':'a','vrm':'y'},"
                                             "'sequence':[{'clip':'bend.vrma','to':62}]}")
                                       ->json),
                        "warning missing-file /metadata/environment; warning missing-file /actor/vrm; "
                        "warning beyond-clip /sequence/0/to");
}

TEST(however_fast_clips_change_their_weights_add_up_to_1_and_never_jump) {
    for (uint64_t round = 0; round < 30; round++) {
        uint64_t seed = round;
        const char *events = "{'start':0,'action':'stop'}";
        for (int i = 0; i < 12; i++)
            events = text_of("%s,{'start':%g,'duration':%g,%s}", events, (1 + choose(&seed, 40)) / 20.0,
                             choose(&seed, 12) / 20.0, choose(&seed, 6) ? "'clip':'c'" : "'action':'stop'");
        const bl_performer *hero = performance_of(read_as("plays", timeline(",'idleClip':'i'", events)))->performers;
        double before[32] = {1};
        for (int step = 0; step < 300; step++) {
            bl_shown_clip clips[32];
            double sum = 0, weights[32] = {0};
            for (int i = bl_performer_clips(hero, step / 100.0, clips, 32); i-- > 0;)
                sum += weights[clips[i].span - hero->layers[BL_LAYER_BODY].items] = clips[i].weight;
            assert_near(sum, 1, 1e-9);
            for (int i = 0; i < 32; i++)
                assert_near(weights[i], before[i], 0.1);
            memcpy(before, weights, sizeof before);
        }
    }
}

TEST(every_real_play_has_a_state_at_any_time) {
    static const struct {
        const char *path;
        int cues;
        double duration;
    } plays[] = {{"plays/traffic_scene.json", 24, 81.16}, {"plays/chain.json", 4, 4}, {"plays/chain_walk2.json", 2, 2}};
    EACH (play, plays) {
        const char *text = corpus_text(play->path);
        const bl_document *document = STAGE((bl_file){"p.json", text, strlen(text)});
        assert_int_equal(performance_of(document)->cues.count, play->cues);
        assert_near(performance_of(document)->duration, play->duration, 1e-9);
        assert_int_equal(ask(document, "cues", NULL, NULL, NULL).outcome, BL_DONE);
        for (int step = 0; step <= 100; step++) {
            answer now =
                ask(document, "state", NULL, text_of("%g", step < 100 ? play->duration * step / 90 : 1e300), NULL);
            BL_JSON_EACH (actor, bl_json_member(now.json, "actors"))
                assert_near(bl_json_number(actor, "heading", -1), 0, 0);
            assert_non_null(bl_json_first(bl_json_member(now.json, "actors")));
        }
    }
    const bl_performance *traffic = performance_of(read_file("p.json", corpus_text(plays[0].path)));
    assert_string_equal(bl_performer_at(traffic->performers, 5).line->text, "What? I'm already late.");
    assert_clips(traffic, 5.5, "VRMA/05_01.vrma@0.58×1");
}

typedef struct project {
    bl_file files[16];
    int count;
    const char *cues;
} project;

static bool read_project(bl_allocator allocator, const void *context) {
    const project *given = context;
    bl_library *library = stage_library(given->files, given->count, allocator);
    if (library)
        assert_string_equal(ask(bl_library_document(library, "plays/p.json"), "cues", NULL, NULL, NULL).text,
                            given->cues);
    bl_library_destroy(library);
    return library != NULL;
}

TEST(survives_each_failed_allocation) {
    const char *play = timeline(",'idleClip':'idle.vrma'",
                                "{'start':1,'layers':{'ROOT':'bend.vrma'},'audio':'line.wav','lipSync':'lips.json'},"
                                "{'start':0,'action':'equip','weapon':'sword'},{'start':0,'action':'camera'},"
                                "{'start':0,'action':'expression','expression':'happy'}");
    project given = {.cues = ask(read_play(play), "cues", NULL, NULL, NULL).text};
    given.count = list_project(play, given.files);
    fail_each_allocation(read_project, &given);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(performs_a_scene_of_two_actors),
        cmocka_unit_test(a_later_move_takes_over_from_wherever_the_actor_is),
        cmocka_unit_test(a_turn_goes_the_shorter_way),
        cmocka_unit_test(stop_ends_a_move_a_turn_a_clip_and_a_line),
        cmocka_unit_test(clips_cross_fade_for_0_3_seconds_and_return_to_the_idle_one),
        cmocka_unit_test(a_missing_duration_is_the_file_s_length),
        cmocka_unit_test(a_chain_carries_position_and_heading_from_step_to_step),
        cmocka_unit_test(a_step_blends_for_its_own_time_and_a_missing_one_stands_still),
        cmocka_unit_test(a_root_layer_moves_the_actor_until_another_takes_over),
        cmocka_unit_test(a_loop_that_travels_is_shown_in_place),
        cmocka_unit_test(expressions_fade_and_add_to_the_mouth),
        cmocka_unit_test(the_camera_cuts_glides_and_follows),
        cmocka_unit_test(a_slot_holds_its_weapon_until_the_next_equip),
        cmocka_unit_test(is_checked_against_the_project),
        cmocka_unit_test(however_fast_clips_change_their_weights_add_up_to_1_and_never_jump),
        cmocka_unit_test(every_real_play_has_a_state_at_any_time),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
