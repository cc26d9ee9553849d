#include "support/documents.h"

#include <backlot/performance.h>

static const char script[] = "{'actors':[{'id':'a'},{'id':'b'}],'timeline':[{'actor':'a','start':2,'text':'d'},"
                             "{'actor':'a','start':0,'text':'a'},{'actor':'b','start':1,'text':'b'},"
                             "{'actor':'a','start':1,'text':'c'},{'actor':'b','start':3,'duration':0,'text':'e'}]}";

typedef struct audience {
    bl_play_controller *controller;
    const char *heard;
    const char *pauses_at;
} audience;

static void hear(void *context, const bl_cue *cue) {
    audience *self = context;
    assert_near(bl_play_controller_time(self->controller), cue->start, 0);
    self->heard = text_of("%s%s", self->heard, cue->text);
    if (bl_text_equal(cue->text, self->pauses_at))
        bl_play_controller_pause(self->controller);
}

static bl_play_controller *start(audience *self) {
    self->controller = bl_play_controller_create(bl_document_play(read_as("plays", script)),
                                                 &(bl_play_controller_options){hear, self});
    return self->controller;
}

static const char *run_for(audience *self, double seconds) {
    self->heard = "";
    bl_play_controller_update(self->controller, seconds);
    return self->heard;
}

TEST(fires_each_cue_once_whatever_the_frame_rate) {
    for (uint64_t round = 0; round < 50; round++) {
        uint64_t seed = round;
        audience self = {.heard = ""};
        bl_play_controller_play(start(&self));
        while (bl_play_controller_status(self.controller) != BL_PLAY_FINISHED) {
            bl_play_controller_pause(self.controller);
            bl_play_controller_update(self.controller, 1);
            bl_play_controller_seek(self.controller, bl_play_controller_time(self.controller));
            bl_play_controller_play(self.controller);
            bl_play_controller_update(self.controller, choose(&seed, 2 + (int)round) / 8.0);
        }
        assert_string_equal(self.heard, "abcde");
        assert_near(bl_play_controller_time(self.controller), 3, 0);
        bl_play_controller_destroy(self.controller);
    }
}

TEST(plays_pauses_seeks_and_stops) {
    audience self = {0};
    bl_play_controller *controller = start(&self);
    assert_string_equal(run_for(&self, 5), "");
    bl_play_controller_seek(controller, 1.5);
    assert_int_equal(bl_play_controller_status(controller), BL_PLAY_PAUSED);
    bl_play_controller_play(controller);
    assert_string_equal(run_for(&self, 1), "d");
    bl_play_controller_seek(controller, 1);
    assert_string_equal(run_for(&self, 0), "bc");
    bl_play_controller_stop(controller);
    assert_true(bl_play_controller_status(controller) == BL_PLAY_STOPPED && bl_play_controller_time(controller) == 0);
    bl_play_controller_play(controller);
    assert_string_equal(run_for(&self, 9), "abcde");
    assert_string_equal(run_for(&self, 9), "");
    bl_play_controller_play(controller);
    assert_string_equal(run_for(&self, 0.5), "a");
    bl_play_controller_destroy(controller);
}

TEST(a_cue_may_pause_it_and_an_edit_repeats_nothing) {
    audience self = {.pauses_at = "b"};
    bl_play_controller *controller = start(&self);
    bl_play_controller_play(controller);
    assert_string_equal(run_for(&self, 9), "ab");
    bl_play_controller_reload(controller, bl_document_play(read_as("plays", replaced(script, "'d'", "'D'"))));
    assert_near(bl_play_controller_time(controller), 1, 0);
    bl_play_controller_play(controller);
    assert_string_equal(run_for(&self, 9), "cDe");
    bl_play_controller_destroy(controller);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fires_each_cue_once_whatever_the_frame_rate),
        cmocka_unit_test(plays_pauses_seeks_and_stops),
        cmocka_unit_test(a_cue_may_pause_it_and_an_edit_repeats_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
