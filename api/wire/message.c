#include "wire/message.h"

#include "base/number.h"
#include "json/writer.h"

#include <math.h>
#include <string.h>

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

static void read_fields(bl_json *json, bl_message *message) {
    bl_reader reader = {.json = json};
    bl_names names = BL_NAMES(bl_message_rows, BL_MESSAGE_TYPE_COUNT, name);
    const char *name = bl_json_text(json->root, "type");
    int type = bl_names_find(names, name);
    if (type >= 0)
        bl_read_object(&reader, json->root, &bl_message_rows[type].shape, message);
    else if (name)
        bl_fault(&reader, "unknown-value", json->root, "There is no message whose \"type\" is \"%.80s\".%s", name,
                 bl_suggest(json, names, name));
    else
        bl_fault(&reader, "missing", json->root, "A message is an object with a \"type\", as text.");
    message->type = type;
}

const char *bl_message_read(bl_json *json, const char *text, size_t size, bl_message *message) {
    *message = (bl_message){.type = BL_MESSAGE_UNKNOWN};
    if (bl_json_read(json, text, size, 0))
        read_fields(json, message);
    message->text = text;
    return json->arena->failed ? "There is not enough memory to read the message." : find_fault(json, message);
}

const char *bl_message_type_name(bl_message_type type) {
    return bl_message_rows[type].name;
}

static const char *const feature_names[] = {"history", "why-not", "record", "control", "script", "try", "follow", NULL};

unsigned bl_features_of(const bl_message *hello) {
    unsigned features = 0;
    for (int i = 0; i < hello->feature_count; i++) {
        int bit = bl_names_find(bl_names_of(feature_names), hello->features[i]);
        features |= bit < 0 ? 0 : 1U << bit;
    }
    return features;
}

void bl_features_write(bl_buffer *out, unsigned features) {
    bl_write_array(out, "features");
    for (int bit = 0; feature_names[bit]; bit++)
        if (features >> bit & 1)
            bl_write_text(out, NULL, feature_names[bit]);
    bl_write_array_end(out);
}

void bl_message_start(bl_buffer *out, bl_message_type type) {
    bl_buffer_clear(out);
    bl_write_object(out, NULL);
    bl_write_text(out, "type", bl_message_rows[type].name);
}
