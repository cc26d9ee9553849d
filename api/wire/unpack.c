/* Reading binary frames, which may come from anyone, and writing them as JSON. */
#include "wire/frame.h"

#include "animation/animator/animator.h"
#include "base/number.h"
#include "json/writer.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { NUMBERS_A_JOINT = 10, NUMBERS_OF_MOTION = 4, SMALLEST_EVENT = 4 };

/** After a fault every read gives 0, so a run of them needs one check. */
typedef struct cursor {
    const unsigned char *at, *end;
    const char *fault;
} cursor;

static uint64_t fail(cursor *in, const char *fault) {
    in->fault = in->fault ? in->fault : fault;
    in->at = in->end;
    return 0;
}

static uint64_t take_bits(cursor *in, size_t size) {
    if ((size_t)(in->end - in->at) < size)
        return fail(in, "The binary frame ends early.");
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= (uint64_t)*in->at++ << 8 * i;
    return bits;
}

static uint64_t take_count(cursor *in) {
    uint64_t count = 0;
    for (int shift = 0; shift < 56; shift += 7) {
        uint64_t byte = take_bits(in, 1);
        count |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return count;
    }
    return fail(in, "A number in the binary frame is too long.");
}

static int take_at_most(cursor *in, ptrdiff_t most) {
    int64_t count = (int64_t)take_count(in);
    return (int)(count <= most ? (uint64_t)count : fail(in, "The binary frame doesn't fit its layout."));
}

static float take_float(cursor *in) {
    uint32_t bits = (uint32_t)take_bits(in, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : (float)fail(in, "A number in the binary frame is not finite.");
}

static double take_share(cursor *in) {
    return (double)take_count(in) / 1e6;
}

static const char *take_text(cursor *in, bl_arena *arena) {
    size_t size = (size_t)take_count(in);
    if (size > (size_t)(in->end - in->at))
        size = (size_t)fail(in, "The binary frame ends early.");
    in->at += size;
    return bl_arena_copy(arena, in->at - size, size);
}

/** The short decimal that a float stands for, so that 0.1 is shown as 0.1. */
static double widen(float value) {
    double scale = 1;
    for (int decimals = 0; decimals <= 12; decimals++) {
        double rounded = round((double)value * scale) / scale;
        if ((float)rounded == value)
            return rounded;
        scale *= 10;
    }
    return value;
}

static double take_input(cursor *in, bl_input_type type) {
    if (type == BL_INPUT_FLOAT)
        return widen(take_float(in));
    uint64_t count = take_count(in), magnitude = (count + 1) / 2;
    return type != BL_INPUT_INT ? count != 0 : count % 2 ? -(double)magnitude : (double)magnitude;
}

static void take_node(cursor *in, const bl_layout *layout, bl_arena *arena, bl_active_node *active) {
    const bl_layout_node *node = &layout->nodes[take_at_most(in, layout->node_count - 1)];
    active->path = node->path;
    active->layer = node->layer;
    active->weight = take_share(in);
    active->phase = take_share(in);
    active->clip_count = take_at_most(in, node->slot_count);
    bl_active_clip *clips = bl_arena_take(arena, (size_t)active->clip_count, sizeof *clips);
    for (int i = 0; clips && i < active->clip_count && !in->fault; i++) {
        clips[i].slot = node->slots[take_at_most(in, node->slot_count - 1)];
        clips[i].weight = take_share(in);
    }
    active->clips = clips;
}

static void take_lists(cursor *in, const bl_layout *layout, bl_arena *arena, bl_frame *frame) {
    double *values = bl_arena_take(arena, (size_t)layout->input_count, sizeof *values);
    for (int i = 0; values && i < layout->input_count; i++)
        values[i] = take_input(in, layout->inputs[i].type);
    frame->active_count = take_at_most(in, layout->node_count);
    bl_active_node *active = bl_arena_take(arena, (size_t)frame->active_count, sizeof *active);
    for (int i = 0; i < frame->active_count && !in->fault && !arena->failed; i++)
        take_node(in, layout, arena, &active[i]);
    frame->event_count = take_at_most(in, (in->end - in->at) / SMALLEST_EVENT);
    bl_event *events = bl_arena_take(arena, (size_t)frame->event_count, sizeof *events);
    for (int i = 0; events && i < frame->event_count; i++) {
        events[i].name = take_text(in, arena);
        events[i].path = take_text(in, arena);
        events[i].weight = take_share(in);
        events[i].count = take_at_most(in, INT_MAX);
    }
    frame->values = values;
    frame->active = active;
    frame->events = events;
}

/** NULL for an empty text. It is passed on as it is, so it must be JSON. */
static const char *take_data(cursor *in, bl_arena *arena) {
    const char *text = take_text(in, arena);
    bl_json json = {.arena = arena};
    if (!text || !*text)
        return NULL;
    if (!bl_json_read(&json, text, strlen(text), 0) || bl_json_mark_size(text, strlen(text)))
        fail(in, "The data of an event in the binary frame is not JSON.");
    return text;
}

/** Reads a list's count, and returns room for it. */
static void *take_list(cursor *in, bl_arena *arena, int *count, size_t size) {
    *count = take_at_most(in, (in->end - in->at) / 2);
    return bl_arena_take(arena, (size_t)*count, size);
}

static void take_signals(cursor *in, bl_arena *arena, bl_frame *frame) {
    bl_event *events = (bl_event *)frame->events;
    const char **data = bl_arena_take(arena, (size_t)frame->event_count, sizeof *data);
    for (int i = 0; events && data && i < frame->event_count; i++) {
        events[i].window = (bl_window_edge)take_at_most(in, BL_WINDOW_CLOSES);
        data[i] = take_data(in, arena);
    }
    bl_open_window *windows = take_list(in, arena, &frame->window_count, sizeof *windows);
    for (int i = 0; windows && i < frame->window_count; i++) {
        windows[i].name = take_text(in, arena);
        windows[i].path = take_text(in, arena);
    }
    bl_curve_value *curves = take_list(in, arena, &frame->curve_count, sizeof *curves);
    for (int i = 0; curves && i < frame->curve_count; i++) {
        curves[i].name = take_text(in, arena);
        curves[i].value = widen(take_float(in));
    }
    bl_waiting_trigger *waiting = take_list(in, arena, &frame->waiting_count, sizeof *waiting);
    for (int i = 0; waiting && i < frame->waiting_count; i++) {
        waiting[i].name = take_text(in, arena);
        const char *path = take_text(in, arena);
        waiting[i].path = path && *path ? path : NULL;
        waiting[i].seconds = take_share(in);
    }
    frame->event_data = data;
    frame->windows = windows;
    frame->curves = curves;
    frame->waiting = waiting;
}

const char *bl_frame_open(bl_packed_frame *packed, const void *bytes, size_t size) {
    cursor in = {bytes, (const unsigned char *)bytes + size};
    uint64_t format = take_count(&in);
    if (format > BL_FRAME_FORMAT && format != '{')
        return "This Backlot knows binary frames of format 1, and this one's is later. Upgrade Backlot.";
    if (format != BL_FRAME_FORMAT)
        return "A binary message is a frame, whose first byte is 1. Send JSON as a text message.";
    *packed = (bl_packed_frame){.stream = take_count(&in), .end = in.end};
    packed->flags = (unsigned)take_at_most(&in, BL_FRAME_IS_PAST | BL_FRAME_HAS_POSE | BL_FRAME_HAS_SIGNALS);
    packed->body = in.at;
    return in.fault;
}

const char *bl_frame_unpack(bl_packed_frame *packed, const bl_layout *layout, bl_arena *arena) {
    cursor in = {packed->body, packed->end};
    bl_frame *frame = &packed->frame;
    *frame = (bl_frame){.step = (int64_t)take_count(&in), .inputs = layout->inputs, .input_count = layout->input_count};
    uint64_t time = take_bits(&in, sizeof time);
    memcpy(&frame->time, &time, sizeof time);
    if (!isfinite(frame->time))
        fail(&in, "A number in the binary frame is not finite.");
    int set = take_at_most(&in, layout->set_count ? layout->set_count - 1 : 0);
    packed->set = layout->set_count ? layout->sets[set] : NULL;
    packed->layout = layout;
    take_lists(&in, layout, arena, frame);
    if (packed->flags & BL_FRAME_HAS_SIGNALS)
        take_signals(&in, arena, frame);
    packed->pose = in.at;
    int numbers = layout->joint_count * NUMBERS_A_JOINT + layout->morph_count + NUMBERS_OF_MOTION;
    for (int i = 0; packed->flags & BL_FRAME_HAS_POSE && i < numbers && !in.fault; i++)
        take_float(&in);
    if (in.at != in.end)
        fail(&in, "The binary frame is longer than its layout allows.");
    return arena->failed ? "There is not enough memory to read the frame." : in.fault;
}

/** To six decimals, by hand: a history with poses has several hundred thousand numbers. */
static void spell_floats(bl_buffer *out, const char *key, cursor *in, int count) {
    bl_write_array(out, key);
    for (int i = 0; i < count; i++) {
        double value = take_float(in);
        if (fabs(value) >= 1e9) {
            bl_write_number(out, NULL, value);
            continue;
        }
        char text[24], *start = text + sizeof text;
        uint64_t digits = (uint64_t)(fabs(value) * 1e6 + 0.5);
        int decimals = 6;
        bool is_negative = value < 0 && digits;
        for (; decimals && digits % 10 == 0; decimals--)
            digits /= 10;
        for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
            if (place && place == decimals)
                *--start = '.';
            *--start = (char)('0' + digits % 10);
        }
        if (is_negative)
            *--start = '-';
        bl_write_raw(out, NULL, start, (size_t)(text + sizeof text - start));
    }
    bl_write_array_end(out);
}

void bl_frame_spell(bl_buffer *out, const bl_packed_frame *packed, bool with_pose) {
    bl_frame_write(out, &packed->frame);
    bl_write_optional_text(out, "set", packed->set);
    if (packed->flags & BL_FRAME_IS_PAST)
        bl_write_flag(out, "past", true);
    if (!with_pose || packed->pose == packed->end)
        return;
    cursor in = {packed->pose, packed->end};
    bl_write_object(out, "pose");
    spell_floats(out, "transforms", &in, packed->layout->joint_count * NUMBERS_A_JOINT);
    spell_floats(out, "morphs", &in, packed->layout->morph_count);
    spell_floats(out, "motion", &in, NUMBERS_OF_MOTION);
    bl_write_object_end(out);
}
