#include "wire/message.h"

#include "base/number.h"
#include "json/writer.h"

#include <math.h>
#include <string.h>

static const char *const type_names[BL_MESSAGE_TYPE_COUNT + 1] = {
    "hello",
    "welcome",
    "commit",
    "reset",
    "applied",
    "rejected",
    "game.joined",
    "game.left",
    "instance.added",
    "instance.removed",
    "attach",
    "detach",
    "debugger.attached",
    "debugger.detached",
    "frame",
    "frames.dropped",
    "weapon.attached",
    "weapon.detached",
    "weapon.failed",
    "error",
};
static const char *const roles[] = {"editor", "game", NULL};

static const bl_field file_fields[] = {
    {"path", BL_TEXT, BL_AT(bl_listed_file, path), .rules = BL_REQUIRED},
    {"kind", BL_TEXT, BL_AT(bl_listed_file, kind)},
    {"sha256", BL_TEXT, BL_AT(bl_listed_file, sha256)},
    {"revision", BL_NUMBER, BL_AT(bl_listed_file, revision)},
    {"size", BL_NUMBER, BL_AT(bl_listed_file, size), .rules = BL_NOT_NEGATIVE},
};
const bl_shape bl_listed_file_shape = {"file", BL_FIELDS(bl_listed_file, file_fields), .open = true};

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
#define IN(type) (1U << BL_MESSAGE_##type)
#define WEAPON_EVENTS (IN(WEAPON_ATTACHED) | IN(WEAPON_DETACHED) | IN(WEAPON_FAILED))
#define ABOUT_A_WATCHER (IN(ATTACH) | IN(DETACH) | IN(DEBUGGER_ATTACHED) | IN(DEBUGGER_DETACHED))
#define NAMES_A_GAME (ABOUT_A_WATCHER | IN(GAME_JOINED) | IN(GAME_LEFT))

static const bl_field message_fields[] = {
    {"type", BL_CHOICE, AT(type), .rules = BL_REQUIRED, .fallback = BL_MESSAGE_UNKNOWN, .choices = type_names},
    {"instance", BL_TEXT, AT(instance), .rules = BL_REQUIRED,
     .only = IN(INSTANCE_ADDED) | IN(INSTANCE_REMOVED) | IN(FRAME) | ABOUT_A_WATCHER | WEAPON_EVENTS},
    {"step", BL_NUMBER, AT(step), .only = IN(FRAME)},
    {"time", BL_NUMBER, AT(time), .only = IN(FRAME)},
    {"inputs", BL_OPEN, AT(inputs), .only = IN(FRAME)},
    {"active", BL_LIST, BL_LIST_AT(bl_message, active, active_count), .only = IN(FRAME), .shape = &active_shape},
    {"events", BL_LIST, BL_LIST_AT(bl_message, events, event_count), .only = IN(FRAME), .shape = &event_shape},
    {"game", BL_TEXT, AT(game), .rules = BL_REQUIRED, .only = NAMES_A_GAME},
    {"game", BL_TEXT, AT(game), .only = ~NAMES_A_GAME},
    {"role", BL_CHOICE, AT(role), .rules = BL_REQUIRED, .only = IN(HELLO), .choices = roles},
    {"project", BL_TEXT, AT(project), .rules = BL_REQUIRED, .only = IN(HELLO)},
    {"name", BL_TEXT, AT(name)},
    {"since", BL_NUMBER, AT(since), .rules = BL_NOT_NEGATIVE, .fallback = -1},
    {"epoch", BL_TEXT, AT(epoch)},
    {"channel", BL_TEXT, AT(channel)},
    {"id", BL_TEXT, AT(id), .rules = BL_REQUIRED, .only = IN(WELCOME)},
    {"seq", BL_NUMBER, AT(seq), .rules = BL_REQUIRED | BL_NOT_NEGATIVE,
     .only = IN(WELCOME) | IN(COMMIT) | IN(RESET) | IN(APPLIED) | IN(REJECTED)},
    {"changes", BL_LIST, BL_LIST_AT(bl_message, changes, change_count), .only = IN(COMMIT),
     .shape = &bl_listed_file_shape},
    {"editor", BL_TEXT, AT(editor)},
    {"graph", BL_TEXT, AT(graph), .rules = BL_REQUIRED, .only = IN(INSTANCE_ADDED)},
    {"label", BL_TEXT, AT(label)},
    {"model", BL_TEXT, BL_NOT_KEPT},
    {"tags", BL_TEXTS, BL_NOT_KEPT},
    {"count", BL_NUMBER, AT(count)},
    {"weapon", BL_TEXT, AT(weapon), .fallback_text = ""},
    {"slot", BL_TEXT, AT(slot), .fallback_text = "rightHand"},
    {"posture", BL_TEXT, AT(posture), .fallback_text = ""},
    {"attachmentPoint", BL_TEXT, AT(attachment_point), .fallback_text = ""},
    {"reason", BL_TEXT, AT(reason), .fallback_text = ""},
    {"code", BL_TEXT, AT(code), .fallback_text = ""},
    {"message", BL_TEXT, AT(message), .fallback_text = ""},
};
static const bl_shape message_shape = {"message", BL_FIELDS(bl_message, message_fields), .tagged = true, .open = true};

_Static_assert(BL_COUNT(message_fields) <= 32 && BL_MESSAGE_TYPE_COUNT <= 32, "A shape's masks have 32 bits.");

static bool is_seq(double number) {
    return number == floor(number) && number <= BL_LARGEST_INTEGER;
}

/** What a document would be forgiven is a fault here, since the server passes a message on as it came. */
static const char *find_fault(const bl_json *json, const bl_message *message) {
    for (int i = 0; i < json->diagnostic_count; i++)
        if (json->diagnostics[i].severity == BL_ERROR || strcmp(json->diagnostics[i].code, "quoted-number") == 0)
            return json->diagnostics[i].message;
    if (json->error_count)
        return "The message has too many faults.";
    return is_seq(message->since) && is_seq(message->seq) ? NULL : "\"seq\" and \"since\" are whole numbers.";
}

const char *bl_message_read(bl_json *json, const char *text, size_t size, bl_message *message) {
    *message = (bl_message){.type = BL_MESSAGE_UNKNOWN};
    if (bl_json_read(json, text, size, 0))
        bl_read_object(&(bl_reader){.json = json}, json->root, &message_shape, message);
    message->text = text;
    return json->arena->failed ? "There is not enough memory to read the message." : find_fault(json, message);
}

const char *bl_message_type_name(bl_message_type type) {
    return type_names[type];
}

void bl_message_start(bl_buffer *out, bl_message_type type) {
    bl_buffer_clear(out);
    bl_write_object(out, NULL);
    bl_write_text(out, "type", type_names[type]);
}
