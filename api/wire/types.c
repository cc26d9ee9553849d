/* The fields of each type of message. To add a type: a name in bl_message_type, its fields, and a row at the end. */
#include "wire/message.h"

static const char *const roles[] = {"editor", "game", NULL};

static const bl_field file_fields[] = {
    {"path", BL_TEXT, BL_AT(bl_listed_file, path), .rules = BL_REQUIRED},
    {"kind", BL_TEXT, BL_AT(bl_listed_file, kind)},
    {"sha256", BL_TEXT, BL_AT(bl_listed_file, sha256)},
    {"revision", BL_NUMBER, BL_AT(bl_listed_file, revision)},
    {"size", BL_NUMBER, BL_AT(bl_listed_file, size), .rules = BL_NOT_NEGATIVE},
    {"draft", BL_FLAG, BL_AT(bl_listed_file, is_draft)},
};
const bl_shape bl_listed_file_shape = {"file", BL_FIELDS(bl_listed_file, file_fields), .open = true};

static const bl_field unsaved_fields[] = {
    {"path", BL_TEXT, BL_AT(bl_unsaved_file, path), .rules = BL_REQUIRED},
    {"text", BL_TEXT, BL_AT(bl_unsaved_file, text), .fallback_text = ""},
    {"ifRevision", BL_NUMBER, BL_AT(bl_unsaved_file, if_revision), .rules = BL_NOT_NEGATIVE, .fallback = -1},
};
static const bl_shape unsaved_shape = {"file", BL_FIELDS(bl_unsaved_file, unsaved_fields), .open = true};

#define PART(member) BL_AT(bl_frame_part, member)

static const bl_field clip_fields[] = {
    {"slot", BL_TEXT, PART(name), .rules = BL_REQUIRED},
    {"weight", BL_NUMBER, PART(weight), .fallback = 1},
};
static const bl_shape clip_shape = {"clip", BL_FIELDS(bl_frame_part, clip_fields), .shorthand = true, .open = true};

static const bl_field active_fields[] = {
    {"path", BL_TEXT, PART(path), .rules = BL_REQUIRED},
    {"weight", BL_NUMBER, PART(weight), .fallback = 1},
    {"phase", BL_NUMBER, PART(phase)},
    {"clips", BL_LIST, BL_LIST_AT(bl_frame_part, clips, clip_count), .shape = &clip_shape},
};
static const bl_shape active_shape = {"active node", BL_FIELDS(bl_frame_part, active_fields), .shorthand = true,
                                      .open = true};

static const bl_field event_fields[] = {
    {"name", BL_TEXT, PART(name), .rules = BL_REQUIRED},
    {"path", BL_TEXT, PART(path), .fallback_text = ""},
    {"weight", BL_NUMBER, PART(weight), .fallback = 1},
};
static const bl_shape event_shape = {"event", BL_FIELDS(bl_frame_part, event_fields), .shorthand = true, .open = true};

#define AT(member) BL_AT(bl_message, member)
#define TEXT(name, member)                                                                                             \
    { name, BL_TEXT, AT(member) }
#define NEEDED_TEXT(name, member)                                                                                      \
    { name, BL_TEXT, AT(member), .rules = BL_REQUIRED }
#define TEXT_OR(name, member, otherwise)                                                                               \
    { name, BL_TEXT, AT(member), .fallback_text = (otherwise) }
#define SEQ                                                                                                            \
    { "seq", BL_NUMBER, AT(seq), .rules = BL_REQUIRED | BL_NOT_NEGATIVE }

#define FLAG(name, member)                                                                                             \
    { name, BL_FLAG, AT(member) }
#define STEP(name, member)                                                                                             \
    { name, BL_NUMBER, AT(member), .rules = BL_NOT_NEGATIVE, .fallback = -1 }
#define FILES                                                                                                          \
    { "files", BL_LIST, BL_LIST_AT(bl_message, files, file_count), .shape = &unsaved_shape }
#define PATHS                                                                                                          \
    { "paths", BL_TEXTS, BL_LIST_AT(bl_message, paths, path_count) }
#define FEATURES                                                                                                       \
    { "features", BL_TEXTS, BL_LIST_AT(bl_message, features, feature_count) }
#define COMMIT TEXT("commit", commit)
#define REQUEST TEXT("request", request)

/* A game leaves `game` out of its reports, and the server adds it. An editor says which game it means. */
#define FROM_AN_INSTANCE TEXT("game", game), NEEDED_TEXT("instance", instance)
#define TO_AN_INSTANCE NEEDED_TEXT("game", game), NEEDED_TEXT("instance", instance)

static const bl_field hello_fields[] = {
    {"role", BL_CHOICE, AT(role), .rules = BL_REQUIRED, .choices = roles},
    NEEDED_TEXT("project", project),
    TEXT("name", name),
    {"since", BL_NUMBER, AT(since), .rules = BL_NOT_NEGATIVE, .fallback = -1},
    TEXT("epoch", epoch),
    TEXT("known", known),
    TEXT("branch", branch),
    TEXT("channel", channel),
    FLAG("binary", binary),
    FEATURES,
};
static const bl_field welcome_fields[] = {NEEDED_TEXT("id", id), SEQ, COMMIT, TEXT("epoch", epoch),
                                          TEXT("channel", channel)};
static const bl_field error_fields[] = {TEXT_OR("code", code, ""), TEXT_OR("message", message, ""), REQUEST};

static const bl_field commit_fields[] = {
    SEQ,
    COMMIT,
    {"changes", BL_LIST, BL_LIST_AT(bl_message, changes, change_count), .shape = &bl_listed_file_shape},
};
static const bl_field reset_fields[] = {SEQ, COMMIT};
static const bl_field follow_fields[] = {TEXT("branch", branch), TEXT("pass", pass)};
static const bl_field changed_fields[] = {NEEDED_TEXT("what", what)};
static const bl_field revision_fields[] = {TEXT("game", game), SEQ, TEXT_OR("reason", reason, "")};

static const bl_field game_fields[] = {NEEDED_TEXT("game", game), TEXT("name", name), FEATURES};
static const bl_field added_fields[] = {
    FROM_AN_INSTANCE,     NEEDED_TEXT("graph", graph),     TEXT("path", path),
    TEXT("label", label), {"model", BL_TEXT, BL_NOT_KEPT}, {"tags", BL_TEXTS, BL_NOT_KEPT},
};
static const bl_field removed_fields[] = {FROM_AN_INSTANCE};

static const bl_field attach_fields[] = {
    TO_AN_INSTANCE, REQUEST, FLAG("pose", pose), {"history", BL_FLAG, AT(history), .fallback = 1}};
static const bl_field watcher_fields[] = {TO_AN_INSTANCE, TEXT("editor", editor), TEXT("name", name),
                                          FLAG("pose", pose)};
static const bl_field frame_fields[] = {
    FROM_AN_INSTANCE,
    {"step", BL_NUMBER, AT(step)},
    {"time", BL_NUMBER, AT(time)},
    {"inputs", BL_OPEN, AT(inputs)},
    {"active", BL_LIST, BL_LIST_AT(bl_message, active, active_count), .shape = &active_shape},
    {"events", BL_LIST, BL_LIST_AT(bl_message, events, event_count), .shape = &event_shape},
    FLAG("past", past),
};
static const bl_field layout_fields[] = {FROM_AN_INSTANCE,
                                         {"stream", BL_INTEGER, AT(stream), .rules = BL_REQUIRED | BL_NOT_NEGATIVE}};
static const bl_field history_fields[] = {
    FROM_AN_INSTANCE,
    NEEDED_TEXT("editor", editor),
    FLAG("pose", pose),
    {"first", BL_NUMBER, AT(first)},
    {"last", BL_NUMBER, AT(last)},
};
static const bl_field dropped_fields[] = {{"count", BL_NUMBER, AT(count)}};

static const bl_field weapon_fields[] = {
    FROM_AN_INSTANCE,
    TEXT_OR("weapon", weapon, ""),
    TEXT_OR("slot", slot, "rightHand"),
    TEXT_OR("posture", posture, ""),
    TEXT_OR("attachmentPoint", attachment_point, ""),
    TEXT_OR("reason", reason, ""),
};

static const bl_field presence_fields[] = {PATHS, TEXT("editor", editor), TEXT("name", name)};
static const bl_field face_fields[] = {
    NEEDED_TEXT("actor", name), {"weights", BL_OPEN, AT(weights), .rules = BL_REQUIRED}, {"time", BL_NUMBER, AT(time)}};

/* What a control says is read with bl_control_shape. */
static const bl_field control_fields[] = {
    TO_AN_INSTANCE, REQUEST, {"action", BL_TEXT, BL_NOT_KEPT, .rules = BL_REQUIRED}};
static const bl_field controls_fields[] = {FROM_AN_INSTANCE, FLAG("paused", paused), {"step", BL_NUMBER, AT(step)}};
static const bl_field why_not_fields[] = {TO_AN_INSTANCE, REQUEST, STEP("step", step), TEXT("to", to)};
static const bl_field record_fields[] = {TO_AN_INSTANCE, REQUEST, STEP("first", first), STEP("last", last),
                                         TEXT("note", note)};
static const bl_field script_fields[] = {NEEDED_TEXT("game", game), REQUEST, NEEDED_TEXT("text", body)};
static const bl_field try_fields[] = {NEEDED_TEXT("game", game), REQUEST, FILES};
static const bl_field trial_fields[] = {NEEDED_TEXT("game", game), PATHS, TEXT("name", name)};
static const bl_field preview_fields[] = {
    NEEDED_TEXT("path", path), REQUEST, FILES, {"seed", BL_NUMBER, AT(seed), .rules = BL_NOT_NEGATIVE}};
static const bl_field stop_fields[] = {NEEDED_TEXT("game", game), REQUEST};
static const bl_field reply_fields[] = {TEXT("game", game), REQUEST, TEXT("refusal", refusal), TEXT("text", body),
                                        FLAG("more", more)};

#define ROW(name, fields)                                                                                              \
    {                                                                                                                  \
        name, {                                                                                                        \
            "message", BL_FIELDS(bl_message, fields), .open = true                                                     \
        }                                                                                                              \
    }

const bl_message_row bl_message_rows[BL_MESSAGE_TYPE_COUNT] = {
    [BL_MESSAGE_HELLO] = ROW("hello", hello_fields),
    [BL_MESSAGE_WELCOME] = ROW("welcome", welcome_fields),
    [BL_MESSAGE_ERROR] = ROW("error", error_fields),
    [BL_MESSAGE_COMMIT] = ROW("commit", commit_fields),
    [BL_MESSAGE_RESET] = ROW("reset", reset_fields),
    [BL_MESSAGE_APPLIED] = ROW("applied", revision_fields),
    [BL_MESSAGE_REJECTED] = ROW("rejected", revision_fields),
    [BL_MESSAGE_GAME_JOINED] = ROW("game.joined", game_fields),
    [BL_MESSAGE_GAME_LEFT] = ROW("game.left", game_fields),
    [BL_MESSAGE_INSTANCE_ADDED] = ROW("instance.added", added_fields),
    [BL_MESSAGE_INSTANCE_REMOVED] = ROW("instance.removed", removed_fields),
    [BL_MESSAGE_ATTACH] = ROW("attach", attach_fields),
    [BL_MESSAGE_DETACH] = ROW("detach", attach_fields),
    [BL_MESSAGE_DEBUGGER_ATTACHED] = ROW("debugger.attached", watcher_fields),
    [BL_MESSAGE_DEBUGGER_DETACHED] = ROW("debugger.detached", watcher_fields),
    [BL_MESSAGE_FRAME] = ROW("frame", frame_fields),
    [BL_MESSAGE_FRAMES_DROPPED] = ROW("frames.dropped", dropped_fields),
    [BL_MESSAGE_WEAPON_ATTACHED] = ROW("weapon.attached", weapon_fields),
    [BL_MESSAGE_WEAPON_DETACHED] = ROW("weapon.detached", weapon_fields),
    [BL_MESSAGE_WEAPON_FAILED] = ROW("weapon.failed", weapon_fields),
    [BL_MESSAGE_PRESENCE] = ROW("presence", presence_fields),
    [BL_MESSAGE_FACE] = ROW("face", face_fields),
    [BL_MESSAGE_LAYOUT] = ROW("layout", layout_fields),
    [BL_MESSAGE_HISTORY_WANTED] = ROW("history.wanted", history_fields),
    [BL_MESSAGE_HISTORY] = ROW("history", history_fields),
    [BL_MESSAGE_HISTORY_END] = ROW("history.end", history_fields),
    [BL_MESSAGE_REPLY] = ROW("reply", reply_fields),
    [BL_MESSAGE_CONTROL] = ROW("control", control_fields),
    [BL_MESSAGE_CONTROLS] = ROW("controls", controls_fields),
    [BL_MESSAGE_WHY_NOT] = ROW("why-not", why_not_fields),
    [BL_MESSAGE_RECORD] = ROW("record", record_fields),
    [BL_MESSAGE_SCRIPT] = ROW("script", script_fields),
    [BL_MESSAGE_TRY] = ROW("try", try_fields),
    [BL_MESSAGE_TRIAL] = ROW("trial", trial_fields),
    [BL_MESSAGE_PREVIEW] = ROW("preview", preview_fields),
    [BL_MESSAGE_PREVIEW_STOP] = ROW("preview.stop", stop_fields),
    [BL_MESSAGE_FOLLOW] = ROW("follow", follow_fields),
    [BL_MESSAGE_GAME_BRANCH] = ROW("game.branch", game_fields),
    [BL_MESSAGE_CHANGED] = ROW("changed", changed_fields),
};
