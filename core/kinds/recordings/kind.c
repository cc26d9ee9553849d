/* The fields of a .recording file, and reading one. */
#include "kinds/recordings/recordings.h"

#include "kinds/graphs/graphs.h"
#include "kinds/recordings/kind.h"
#include "kinds/weapons/kind.h"

#include <backlot/equipment.h>

#include <math.h>
#include <string.h>

static const bl_field graph_fields[] = {
    {"text", BL_TEXT, BL_AT(bl_recorded_graph, text), "The graph's file, as it was.", BL_REQUIRED},
    {"lengths", BL_ANY, BL_AT(bl_recorded_graph, lengths), .help = "The seconds of each clip of each set, in order."},
    {"travels", BL_ANY, BL_AT(bl_recorded_graph, travels),
     .help = "For each of those clips, whether it has root motion."},
    {"subGraphs", BL_ANY, BL_AT(bl_recorded_graph, sub_graphs),
     .help = "The `path` and `text` of each file that it ran, with the file `from` which a node named it as `graph`."},
};
const bl_shape bl_recorded_graph_shape = {"recorded graph", BL_FIELDS(bl_recorded_graph, graph_fields)};

static const bl_field state_fields[] = {
    {"graph", BL_INTEGER, BL_AT(bl_recorded_state, graph), "Which of `graphs` runs from here on.", BL_NOT_NEGATIVE},
    {"snapshot", BL_OBJECT, BL_AT(bl_recorded_state, snapshot), "The animator, just before the update.", BL_REQUIRED,
     .shape = &bl_snapshot_shape},
};
static const bl_shape state_shape = {"recorded state", BL_FIELDS(bl_recorded_state, state_fields)};

static const bl_field weapon_fields[] = {
    {"step", BL_NUMBER, BL_AT(bl_recorded_weapon, step), "The first in which the slot holds it.", BL_NOT_NEGATIVE},
    {"slot", BL_TEXT, BL_AT(bl_recorded_weapon, slot), "Such as `rightHand`.", .fallback_text = "rightHand"},
    {"weapon", BL_TEXT, BL_AT(bl_recorded_weapon, weapon), .help = "Its id. With none, the slot is empty."},
    {"posture", BL_TEXT, BL_AT(bl_recorded_weapon, posture), .help = "The posture's id."},
};
static const bl_shape weapon_shape = {"held weapon", BL_FIELDS(bl_recorded_weapon, weapon_fields)};

#define AT(member) BL_AT(bl_recorded_step, member)

static const bl_field step_fields[] = {
    {"dt", BL_NUMBER, AT(seconds), "The update's seconds; else those of the step before.", BL_NO_DEFAULT,
     .fallback = NAN},
    {"count", BL_INTEGER, AT(count), "The updates that it stands for. Its changes come before the first.", BL_POSITIVE,
     .fallback = 1},
    {"inputs", BL_OPEN, AT(inputs), .help = "The inputs that were set, by name."},
    {"set", BL_ANY, AT(set), .help = "The animation set that it switched to, by name or index."},
    {"force", BL_TEXT, AT(force), .help = "The path of a state that a debugger held from here on, or \"\" to let go."},
    {"ik", BL_MAP, BL_LIST_AT(bl_recorded_step, reaches, reach_count), "The IK targets that moved, by chain.",
     .shape = &bl_saved_reach_shape},
    {"reload", BL_OPEN, AT(reload_source),
     .help = "Where the game took an edit of the graph. It has the fields of `start`."},
};
static const bl_shape step_shape = {"step", BL_FIELDS(bl_recorded_step, step_fields)};

static const bl_field recording_fields[] = {
    {"type", BL_TEXT, BL_AT(bl_recording, type), "Marks the format.", .fallback_text = "BacklotRecording"},
    {"schemaVersion", BL_TEXT, BL_AT(bl_recording, schema_version), "The format's version.", .fallback_text = "1.0"},
    {"graph", BL_TEXT, BL_AT(bl_recording, graph_path), .help = "The path of the graph that it tests."},
    {"note", BL_TEXT, BL_AT(bl_recording, notes.note), .help = "What it shows, for people."},
    {"game", BL_TEXT, BL_AT(bl_recording, notes.game), .help = "The game that it came from."},
    {"instance", BL_TEXT, BL_AT(bl_recording, notes.instance), .help = "The character in that game."},
    {"start", BL_OBJECT, BL_AT(bl_recording, start), "Where it begins.", BL_REQUIRED, .shape = &state_shape},
    {"steps", BL_LIST, BL_LIST_AT(bl_recording, steps, step_count), "Its updates, in order.", .shape = &step_shape},
    {"weapons", BL_LIST, BL_LIST_AT(bl_recording, notes.weapons, notes.weapon_count),
     "What the character held, in the order of the steps.", .shape = &weapon_shape},
    {"poses", BL_OBJECT, BL_AT(bl_recording, poses), "What a test expects of its poses.",
     .shape = &bl_recorded_poses_shape},
    {"graphs", BL_LIST, BL_LIST_AT(bl_recording, graphs, graph_count),
     "What it ran. Their frames are what a test expects.", BL_REQUIRED, .shape = &bl_recorded_graph_shape},
    {"editor", BL_ANY, BL_NOT_KEPT, .help = "For editors, such as marks on a timeline."},
};
static const bl_shape recording_shape = {"recording", BL_FIELDS(bl_recording, recording_fields)};

static void check_state(bl_reader *reader, const bl_recording *recording, bl_recorded_state *state) {
    if (state->snapshot.source)
        bl_snapshot_prepare(reader, &state->snapshot);
    if (state->source && recording->graph_count && state->graph >= recording->graph_count)
        bl_fault(reader, "out-of-range", bl_field_place(state->source, "graph"),
                 "\"graph\" must be an index into \"graphs\", from 0 to %d.", recording->graph_count - 1);
}

static void check_step(bl_reader *reader, const bl_recording *recording, bl_recorded_step *step) {
    if (isnan(step->seconds) && step == recording->steps && !bl_json_given(step->source, "dt"))
        bl_fault(reader, "missing", step->source, "The first step has no \"dt\". Add its seconds.");
    else if (isnan(step->seconds) && step > recording->steps)
        step->seconds = step[-1].seconds;
    BL_JSON_EACH (value, step->inputs)
        if (!bl_json_is(value, BL_JSON_NUMBER | BL_JSON_TRUE | BL_JSON_FALSE))
            bl_fault(reader, "wrong-type", value, "\"%.80s\" must be a number, true or false.", value->key);
    if (step->set && !bl_json_is(step->set, BL_JSON_STRING | BL_JSON_NUMBER))
        bl_fault(reader, "wrong-type", step->set, "\"set\" must be the name of a set, or its index.");
    step->reload = step->reload_source ? bl_reader_take(reader, 1, sizeof *step->reload) : NULL;
    if (step->reload && bl_read_object(reader, step->reload_source, &state_shape, step->reload))
        check_state(reader, recording, step->reload);
}

static void check_weapon(bl_reader *reader, const bl_recorded_weapon *held) {
    bl_weapon_slot slot = 0;
    while (slot < BL_SLOT_COUNT && !bl_text_equal(bl_weapon_slot_name(slot), held->slot))
        slot++;
    if (slot == BL_SLOT_COUNT)
        bl_fault(reader, "unknown-value", bl_field_place(held->source, "slot"),
                 "\"slot\" must be a weapon's slot, such as \"rightHand\".");
    bl_refer_to_document(reader, bl_json_member(held->source, "weapon"), &bl_weapons_kind);
}

static bl_reading read_recording(bl_reader *reader) {
    bl_json *json = reader->json;
    bl_recording *recording = bl_reader_take(reader, 1, sizeof *recording);
    if (!recording || bl_refuse_newer(reader) || !bl_read_object(reader, json->root, &recording_shape, recording))
        return (bl_reading){0};
    if (strcmp(recording->type, "BacklotRecording") != 0)
        bl_report(json, BL_WARNING, "unknown-value", bl_field_place(json->root, "type"),
                  "\"type\" should be \"BacklotRecording\", not \"%.80s\".", recording->type);
    check_state(reader, recording, &recording->start);
    int64_t count = 0;
    for (int i = 0; i < recording->step_count; i++) {
        check_step(reader, recording, &recording->steps[i]);
        count += recording->steps[i].count;
    }
    for (int i = 0; i < recording->notes.weapon_count; i++)
        check_weapon(reader, &recording->notes.weapons[i]);
    bl_recorded_poses_check(reader, &recording->poses);
    bl_recording_open_graphs(reader, recording);
    if (json->error_count)
        return (bl_reading){0};
    int64_t first = (int64_t)recording->start.snapshot.updates;
    recording->range = (bl_step_range){first, first + count - 1};
    return (bl_reading){recording, NULL,
                        bl_arena_print(json->arena, "%lld step%s", (long long)count, count == 1 ? "" : "s")};
}

const bl_recording *bl_document_recording(const bl_document *document) {
    return bl_document_content(document, &bl_recordings_kind);
}

bool bl_path_is_capture(const char *path) {
    return bl_text_starts_with(path, "captures/") && bl_kind_of_path(path) == &bl_recordings_kind;
}

bool bl_path_is_test(const char *path) {
    return bl_kind_of_path(path) == &bl_recordings_kind && !bl_path_is_capture(path);
}

const char *bl_recording_over_limit(const bl_recording *recording, const bl_limits *limits, bl_arena *scratch) {
    double steps = (double)(recording->range.last - recording->range.first + 1);
    return bl_simulation_over_limit(steps, recording->most_nodes, limits, scratch);
}

static const bl_operation operations[] = {
    {"GET", "frames", bl_recording_get_frames},   {"GET", "why-not", bl_recording_get_why_not},
    {"GET", "what-if", bl_recording_get_what_if}, {"GET", "coverage", bl_recording_get_coverage},
    {"GET", "excerpt", bl_recording_get_excerpt},
};

static const bl_operation edits[] = {{"PUT", "accepted", bl_recording_put_accepted}};

const bl_kind bl_recordings_kind = {
    .name = "recordings",
    .noun = "recording",
    .extension = ".recording",
    .folder = "recordings",
    .shape = &recording_shape,
    .read = read_recording,
    .operations = operations,
    .operation_count = BL_COUNT(operations),
    .edits = BL_FOR_TOOLS(edits),
    .edit_count = BL_COUNT(edits),
    .is_for_tools = true,
};
