/* The checks on a play that go beyond single fields. */
#include "kinds/plays/kind.h"
#include "base/table.h"
#include "data/documents/document.h"
#include "data/documents/mend.h"
#include "kinds/plays/compiler.h"
#include "kinds/plays/routes.h"

#include <math.h>

/* With every number within this, no sum or difference of them can overflow. */
static const double FARTHEST = 1e9;

/* An actor, an event or a step takes about as much memory, once compiled, as this many JSON values. */
enum { VALUES_IN_AN_ITEM = 10 };

static void check_size(bl_reader *reader, const bl_json_value *object, const char *key, double value) {
    if (fabs(value) > FARTHEST)
        bl_fault(reader, "out-of-range", bl_field_place(object, key), "\"%s\" must be within %g of 0, not %g.", key,
                 FARTHEST, value);
}

static void check_point(bl_reader *reader, const bl_play_point *point) {
    static const char *const axes[] = {"x", "y", "z"};
    for (int axis = 0; point->source && axis < 3; axis++)
        check_size(reader, point->source, axes[axis], point->xyz[axis]);
}

static bl_table index_actors(bl_reader *reader, const bl_play *play) {
    bl_table actors = {.arena = reader->json->arena};
    for (const bl_actor *actor = play->actors; actor < play->actors + play->actor_count; actor++) {
        check_point(reader, &actor->position);
        check_point(reader, &actor->rotation);
        if (actor->id && bl_table_claim(&actors, actor->id, actor))
            bl_fault(reader, "repeated-actor", bl_field_place(actor->source, "id"),
                     "Two actors have the id \"%.80s\". Rename one.", actor->id);
    }
    return actors;
}

static void check_slot(bl_reader *reader, const bl_play_event *event) {
    const char *slots[BL_SLOT_COUNT + 1] = {0};
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++)
        slots[slot] = bl_weapon_slot_name(slot);
    if (bl_event_slot(event) < 0)
        bl_fault(reader, "unknown-value", bl_field_place(event->source, "slot"),
                 "\"%.80s\" is not a weapon slot, such as \"rightHand\" or \"back\".%s", event->slot,
                 bl_suggest(reader->json, bl_names_of(slots), event->slot));
}

static void check_event(bl_reader *reader, const bl_play *play, const bl_table *actors, bl_play_event *event) {
    bl_json *json = reader->json;
    const bl_json_value *source = event->source;
    event->actor = event->actor_id ? bl_table_get(actors, event->actor_id) : NULL;
    if (event->actor_id && !event->actor)
        bl_fault(reader, "unknown-actor", bl_field_place(source, "actor"), "No actor has the id \"%.80s\".%s",
                 event->actor_id, bl_suggest(json, BL_NAMES(play->actors, play->actor_count, id), event->actor_id));
    else if (!bl_json_given(source, "actor") && event->action != BL_ACTION_CAMERA)
        bl_fault(reader, "missing", source, "This event has no \"actor\". Add one.");
    if (event->action == BL_ACTION_EQUIP)
        check_slot(reader, event);
    check_size(reader, source, "start", event->start);
    check_size(reader, source, "duration", event->duration);
    check_size(reader, source, "heading", event->heading);
    check_point(reader, &event->to);
    check_point(reader, &event->position);
    check_point(reader, &event->target);
    if (event->field_of_view >= 180)
        bl_fault(reader, "out-of-range", bl_field_place(source, "fov"), "\"fov\" must be less than 180, not %g.",
                 event->field_of_view);

    if (event->action == BL_ACTION_ANIMATE && !bl_event_animates(event))
        bl_report(json, BL_WARNING, "no-effect", source,
                  "This event has nothing to play. Add a \"clip\" or \"layers\".");
    else if (event->action == BL_ACTION_SPEAK && !event->audio && !event->lip_sync && !event->text &&
             !event->description)
        bl_report(json, BL_WARNING, "no-effect", source, "This event has nothing to say. Add \"audio\" or \"text\".");
    else if (!bl_json_given(source, "action") && event->to.source)
        bl_report(json, BL_WARNING, "no-effect", event->to.source,
                  "\"to\" has no effect without \"action\": \"move\".");
    else if (!bl_json_given(source, "action") && !bl_event_animates(event) && !bl_event_speaks(event))
        bl_report(json, BL_WARNING, "no-effect", source,
                  "This event does nothing. Give it an \"action\", a \"clip\" or \"audio\".");
}

static void check_step(bl_reader *reader, const bl_play *play, bl_play_step *step) {
    if (step->blend < 0 && play->actor_count)
        step->blend = play->actors[0].default_blend;
    if (bl_text_is_blank(step->clip) && bl_text_is_blank(step->body) && bl_text_is_blank(step->root))
        bl_fault(reader, "missing", step->source, "This step has no \"clip\", nor \"body\" and \"root\". Add one.");
    check_size(reader, step->source, "from", step->from);
    check_size(reader, step->source, "to", step->to);
    if (step->to >= 0 && step->to < step->from)
        bl_fault(reader, "out-of-range", bl_field_place(step->source, "to"),
                 "This step ends at frame %g, before it starts at frame %g.", step->to, step->from);
}

static void settle_shape(bl_reader *reader, bl_play_file *file) {
    const bl_json_value *root = file->play.source;
    bool is_chain = bl_json_given(root, "sequence"), has_timeline = bl_json_given(root, "timeline");
    if (is_chain == has_timeline)
        bl_fault(reader, is_chain ? "conflicting-keys" : "missing", root,
                 "A play has either a \"timeline\" or a \"sequence\". This one has %s.", is_chain ? "both" : "neither");
    if (file->chain_actor.source && file->play.actor_count) {
        bl_fault(reader, "conflicting-keys", file->chain_actor.source,
                 "A play has either \"actors\" or one \"actor\".");
    } else if (file->chain_actor.source) {
        file->play.actors = &file->chain_actor;
        file->play.actor_count = 1;
    } else if (is_chain && file->play.actor_count != 1 && !bl_json_given(root, "actor")) {
        bl_fault(reader, "missing", root, "A play with a \"sequence\" has one \"actor\". Add it.");
    }
}

/** Checked before anything is read, since an item takes its memory however little the file says of it. */
static bool is_within_limit(bl_reader *reader) {
    static const char *const lists[] = {"actors", "timeline", "sequence"};
    size_t count = 0, most = reader->limits.values / VALUES_IN_AN_ITEM;
    for (int i = 0; reader->limits.values && i < BL_COUNT(lists); i++) {
        const bl_json_value *list = bl_json_member(reader->json->root, lists[i]);
        count += (size_t)bl_json_count(list);
        if (count > most) {
            bl_fault(reader, "limit", list,
                     "A play has at most %lu actors, events and steps, a tenth of max-values. Split this one.",
                     (unsigned long)most);
            return false;
        }
    }
    return true;
}

static bl_reading read_play(bl_reader *reader) {
    bl_json *json = reader->json;
    bl_play_file *file = bl_reader_take(reader, 1, sizeof *file);
    if (!file || !is_within_limit(reader) || !bl_read_object(reader, json->root, &bl_play_shape, file))
        return (bl_reading){0};
    const bl_play *play = &file->play;
    settle_shape(reader, file);
    bl_table actors = index_actors(reader, play);
    for (int i = 0; i < play->event_count; i++)
        check_event(reader, play, &actors, (bl_play_event *)&play->events[i]);
    for (int i = 0; i < play->step_count; i++)
        check_step(reader, play, (bl_play_step *)&play->steps[i]);
    bl_play_compile(reader, play, &file->performance);
    const char *length = play->step_count ? bl_counted(json->arena, play->step_count, "step")
                                          : bl_counted(json->arena, play->event_count, "event");
    return (bl_reading){
        file, NULL, bl_arena_print(json->arena, "%s, %s", bl_counted(json->arena, play->actor_count, "actor"), length)};
}

/** True when an item of `timeline` or `sequence` has no key that a play's would not. */
static bool fits_its_list(const bl_json_value *item) {
    bl_names names = BL_NAMES(bl_play_shape.fields, bl_play_shape.field_count, name);
    return bl_has_only_fields(item, bl_play_shape.fields[bl_names_find(names, item->parent->key)].shape);
}

static bool is_event(const bl_json_value *item) {
    const char *action = bl_json_text(item, "action");
    return action && bl_names_find(bl_names_of(bl_play_action_names), action) >= 0 && fits_its_list(item);
}

/** It is asked only of a file that has a cast. */
static bool is_cued(const bl_json_value *item) {
    static const char *const cue[] = {"actor", "action", "start", "clip", NULL};
    return fits_its_list(item) || bl_count_keys(item, cue) == 4;
}

/** Waves, combos and other games' cutscenes have a sequence or a timeline too. */
static bool is_play(const char *path, const bl_json_value *root) {
    static const char *const cast[] = {"actors", "actor", NULL};
    const bl_json_value *timeline = bl_json_member(root, "timeline");
    const bl_json_value *list = timeline ? timeline : bl_json_member(root, "sequence");
    (void)path;
    bool has_avatar = bl_json_member(bl_json_member(root, "actor"), "vrm");
    BL_JSON_EACH (actor, bl_json_member(root, "actors"))
        has_avatar |= bl_json_member(actor, "vrm") != NULL;
    if (!list || has_avatar)
        return list != NULL;
    return bl_json_is(list, BL_JSON_ARRAY) && bl_has_only_fields(root, &bl_play_shape) &&
           (bl_count_keys(root, cast) ? !list->first || bl_most_members(list, is_cued)
                                      : bl_most_members(timeline, is_event));
}

const bl_play *bl_document_play(const bl_document *document) {
    return bl_document_content(document, &bl_plays_kind);
}

const bl_performance *bl_play_performance(const bl_play *play) {
    return &((const bl_play_file *)play)->performance;
}

static const bl_operation operations[] = {{"GET", "cues", bl_play_get_cues}, {"GET", "state", bl_play_get_state}};

static const bl_operation edits[] = {BL_MEND_EDIT};

const bl_kind bl_plays_kind = {
    .name = "plays",
    .merge_rules = bl_plays_merge_rules,
    .noun = "play",
    .extension = ".json",
    .syntax = &bl_javascript_json,
    .folder = "plays",
    .shape = &bl_play_shape,
    .recognises = is_play,
    .read = read_play,
    .operations = operations,
    .operation_count = BL_COUNT(operations),
    .edits = BL_FOR_TOOLS(edits),
    .edit_count = BL_COUNT(edits),
};
