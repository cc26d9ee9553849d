#include "scenery.h"

#include <math.h>

/** To a thousandth, so that the last bits of another machine's hull don't count. */
static void note(scenery *self, double value) {
    self->hash = (self->hash ^ (uint64_t)llround(fmod(value, 1e9) * 1000)) * 0x100000001b3U;
}

/* A game with sound would start cue->audio here. */
static void hear_cue(void *context, const bl_cue *cue) {
    note(context, cue->start + (int)cue->action);
}

static void follow_edits(scenery *self, const bl_play *play) {
    if (play && self->controller && play != self->play) {
        bl_play_controller_reload(self->controller, play);
    } else if (play && !self->controller) {
        self->controller =
            bl_play_controller_create(play, &(bl_play_controller_options){.on_cue = hear_cue, .context = self});
    } else if (!play) {
        bl_play_controller_destroy(self->controller);
        self->controller = NULL;
    }
    self->play = play;
}

void scenery_step(scenery *self, const bl_library *library, double seconds) {
    follow_edits(self, bl_library_play(library, "gate"));
    if (!self->controller)
        return;
    bl_play_controller_play(self->controller);
    bl_play_controller_update(self->controller, seconds);
    const bl_performance *performance = bl_play_performance(self->play);
    for (int i = 0; i < performance->performer_count; i++) {
        bl_performer_state now =
            bl_performer_at(&performance->performers[i], bl_play_controller_time(self->controller));
        for (int axis = 0; axis < 3; axis++)
            note(self, now.position[axis]);
        note(self, now.heading);
    }
}

uint64_t scenery_end(scenery *self, const bl_library *library) {
    const bl_model_settings *props = bl_library_model_settings(library, "models");
    for (int i = 0; props && i < props->model_count; i++) {
        note(self, props->models[i].mass);
        note(self, bl_combined_friction(props->models[i].friction, BL_MAP_FRICTION));
    }
    bl_play_controller_destroy(self->controller);
    return self->hash;
}
