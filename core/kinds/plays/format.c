#include "kinds/plays/format.h"

static const bl_field point_fields[] = {
    {"x", BL_NUMBER, BL_AT(bl_play_point, xyz[0]), .help = "To the right."},
    {"y", BL_NUMBER, BL_AT(bl_play_point, xyz[1]), .help = "Up."},
    {"z", BL_NUMBER, BL_AT(bl_play_point, xyz[2]), .help = "Forwards."},
};
static const bl_shape point_shape = {"point", BL_FIELDS(bl_play_point, point_fields)};

static const bl_field metadata_fields[] = {
    {"title", BL_TEXT, BL_AT(bl_play_metadata, title), .help = "For readers."},
    {"description", BL_TEXT, BL_AT(bl_play_metadata, description), .help = "For readers."},
    {"environment", BL_TEXT, BL_AT(bl_play_metadata, environment), .help = "The stem of the file that is the set."},
};
static const bl_shape metadata_shape = {"metadata", BL_FIELDS(bl_play_metadata, metadata_fields), .open = true};

static const bl_field actor_fields[] = {
    {"id", BL_TEXT, BL_AT(bl_actor, id), "What events call this actor.", BL_REQUIRED},
    {"vrm", BL_TEXT, BL_AT(bl_actor, model), .help = "The avatar's path."},
    {"startPosition", BL_OBJECT, BL_AT(bl_actor, position), "Where the actor starts.", .shape = &point_shape},
    {"startRotation", BL_OBJECT, BL_AT(bl_actor, rotation), "Degrees. `y` is the heading, and 0 faces +Z.",
     .shape = &point_shape},
    {"idleClip", BL_TEXT, BL_AT(bl_actor, idle_clip), .help = "Plays when nothing else does."},
    {"defaultBlend", BL_NUMBER, BL_AT(bl_actor, default_blend), "Milliseconds between the steps of a chain.",
     BL_NOT_NEGATIVE, .fallback = 200},
};
static const bl_shape actor_shape = {"actor", BL_FIELDS(bl_actor, actor_fields)};

static const bl_field layers_fields[] = {
    {"ROOT", BL_TEXT, BL_AT(bl_play_layers, root), .help = "The clip that moves the actor."},
    {"BODY", BL_TEXT, BL_AT(bl_play_layers, body), .help = "The clip of the body."},
    {"FACE", BL_TEXT, BL_AT(bl_play_layers, face), .help = "The clip of the face."},
};
static const bl_shape layers_shape = {"set of layers", BL_FIELDS(bl_play_layers, layers_fields)};

#define AT(member) BL_AT(bl_play_event, member)
#define FOR(action) (1U << BL_ACTION_##action)

const char *const bl_play_action_names[] = {"animate",    "move",   "speak", "turn", "stop",
                                            "expression", "camera", "equip", NULL};
static const bl_field event_fields[] = {
    {"action", BL_CHOICE, AT(action),
     "What happens. Without it, the event is speech, animation or both, by its fields.", BL_NO_DEFAULT,
     .fallback = BL_ACTION_IMPLIED, .choices = bl_play_action_names},
    {"start", BL_NUMBER, AT(start), "Seconds. This decides the order, not the place in the list.", BL_NOT_NEGATIVE},
    {"duration", BL_NUMBER, AT(duration), "Seconds; else the length of the clip or the audio.",
     BL_NOT_NEGATIVE | BL_NO_DEFAULT, .fallback = -1},
    {"offset", BL_NUMBER, BL_NOT_KEPT, "Seconds to skip at the start of the audio, and of a clip that does not loop.",
     BL_NOT_NEGATIVE, FOR(ANIMATE) | FOR(SPEAK)},
    {"actor", BL_TEXT, AT(actor_id), .help = "Who does it. Only `camera` needs none."},
    {"description", BL_TEXT, AT(description), .help = "A note or, in an event with no action, the spoken line."},
    {"clip", BL_TEXT, AT(clip), "The animation's path.", .only = FOR(ANIMATE)},
    {"layers", BL_OBJECT, AT(layers), "In place of `clip`.", .only = FOR(ANIMATE), .shape = &layers_shape},
    {"loop", BL_FLAG, AT(loop), "Repeats the clip.", .only = FOR(ANIMATE)},
    {"to", BL_OBJECT, AT(to), "Where the actor goes, in a straight line.", BL_REQUIRED, FOR(MOVE),
     .shape = &point_shape},
    {"audio", BL_TEXT, AT(audio), "The speech's path.", .only = FOR(SPEAK)},
    {"lipSync", BL_TEXT, AT(lip_sync), "The path of its lip-sync file.", .only = FOR(SPEAK)},
    {"text", BL_TEXT, AT(text), "The spoken line.", .only = FOR(SPEAK)},
    {"heading", BL_NUMBER, AT(heading), "Degrees to end at.", BL_REQUIRED, FOR(TURN)},
    {"expression", BL_TEXT, AT(expression), "Its name, such as `happy`.", BL_REQUIRED, FOR(EXPRESSION)},
    {"weight", BL_NUMBER, AT(weight), "How strongly it shows.", BL_FRACTION, FOR(EXPRESSION), .fallback = 1},
    {"position", BL_OBJECT, AT(position), "Where the camera goes.", .only = FOR(CAMERA), .shape = &point_shape},
    {"target", BL_OBJECT, AT(target), "What it looks at; else the actor.", .only = FOR(CAMERA), .shape = &point_shape},
    {"fov", BL_NUMBER, AT(field_of_view), "Degrees from top to bottom.", BL_POSITIVE, FOR(CAMERA), .fallback = 45},
    {"weapon", BL_TEXT, AT(weapon), "A weapon's id or stem; none empties the slot.", .only = FOR(EQUIP)},
    {"posture", BL_TEXT, AT(posture), "One of its postures; else the default.", .only = FOR(EQUIP)},
    {"slot", BL_TEXT, AT(slot), "Where it is held.", .only = FOR(EQUIP), .fallback_text = "rightHand"},
};
static const bl_shape event_shape = {"event", BL_FIELDS(bl_play_event, event_fields), .tagged = true};

static const bl_field step_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_play_step, name), .help = "For readers."},
    {"clip", BL_TEXT, BL_AT(bl_play_step, clip), .help = "The animation's path."},
    {"body", BL_TEXT, BL_AT(bl_play_step, body), .help = "In place of `clip`: the clip of the body."},
    {"root", BL_TEXT, BL_AT(bl_play_step, root), .help = "With `body`: the clip that moves the actor."},
    {"from", BL_NUMBER, BL_AT(bl_play_step, from), "The first frame, at 60 a second.", BL_NOT_NEGATIVE},
    {"to", BL_NUMBER, BL_AT(bl_play_step, to), "The last frame; else the clip's end.", BL_NOT_NEGATIVE | BL_NO_DEFAULT,
     .fallback = -1},
    {"blend", BL_NUMBER, BL_AT(bl_play_step, blend), "Milliseconds of cross-fade; else the actor's `defaultBlend`.",
     BL_NOT_NEGATIVE | BL_NO_DEFAULT, .fallback = -1},
};
static const bl_shape step_shape = {"step", BL_FIELDS(bl_play_step, step_fields)};

static const bl_field play_fields[] = {
    {"metadata", BL_OBJECT, BL_AT(bl_play_file, play.metadata), "About the play.", .shape = &metadata_shape},
    {"actors", BL_LIST, BL_LIST_AT(bl_play_file, play.actors, play.actor_count), "The cast of a timeline.",
     .shape = &actor_shape},
    {"timeline", BL_LIST, BL_LIST_AT(bl_play_file, play.events, play.event_count), "What happens, and when.",
     .shape = &event_shape},
    {"actor", BL_OBJECT, BL_AT(bl_play_file, chain_actor), "The one actor of a chain.", .shape = &actor_shape},
    {"sequence", BL_LIST, BL_LIST_AT(bl_play_file, play.steps, play.step_count),
     "A chain of clips, in place of `timeline`.", .shape = &step_shape},
};
const bl_shape bl_play_shape = {"play", BL_FIELDS(bl_play_file, play_fields)};

bool bl_event_animates(const bl_play_event *event) {
    return !bl_text_is_blank(event->clip) || !bl_text_is_blank(event->layers.root) ||
           !bl_text_is_blank(event->layers.body) || !bl_text_is_blank(event->layers.face);
}

bool bl_event_speaks(const bl_play_event *event) {
    return event->action == BL_ACTION_SPEAK || (event->action == BL_ACTION_IMPLIED &&
                                                (event->audio || event->lip_sync || event->text || event->description));
}

int bl_event_slot(const bl_play_event *event) {
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++)
        if (bl_text_equal(bl_weapon_slot_name(slot), event->slot))
            return (int)slot;
    return -1;
}
